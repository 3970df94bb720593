//===- Gates.h - A Boolean circuit ------------------------------*- C++ -*-===//
#ifndef TS_LIB_SMT_GATES_H
#define TS_LIB_SMT_GATES_H

#include "llvm/ADT/DenseMap.h"
#include <array>
#include <vector>

namespace ts {
/// The number of a gate, negated for the opposite of its output.
using Wire = int;
inline constexpr Wire High = 1, Low = -1;

/// Builds each gate once, and none whose output is plain from its inputs.
class Gates {
public:
  enum Kind { Input, And, Xor, Choice, Majority };
  struct Gate {
    Kind What = Input;
    /// Those that it does not use are 0.
    std::array<Wire, 3> Inputs{};
  };

  Wire createInput();
  Wire both(Wire A, Wire B);
  Wire either(Wire A, Wire B) { return -both(-A, -B); }
  Wire differ(Wire A, Wire B);
  Wire choose(Wire Test, Wire Then, Wire Else);
  Wire most(Wire A, Wire B, Wire C);

  /// Every gate's number is less than this, and greater than its inputs'.
  size_t size() const { return All.size(); }
  const Gate &operator[](size_t Number) const { return All[Number]; }

private:
  Wire intern(Kind What, Wire A, Wire B, Wire C = 0);

  /// There is no gate 0, and gate 1 is High.
  std::vector<Gate> All{2};
  llvm::DenseMap<std::pair<uint64_t, uint64_t>, Wire> Known;
};
} // namespace ts

#endif
