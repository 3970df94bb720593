//===- Constraints.h - What assumptions ask of each choice ------*- C++ -*-===//
#ifndef TS_INFER_CONSTRAINTS_H
#define TS_INFER_CONSTRAINTS_H

#include "ts/IR/CFG.h"

namespace ts {
/// The comparisons that are assumed between an arbitrary value and what is
/// known before it. A run that heeds them is seldom discarded, even if it must
/// guess the exact result of a thousand calls.
class Constraints {
public:
  /// Gives the value of an earlier input, choice or phi.
  using Lookup = function_ref<BigInt(const Value *)>;
  struct Allowed {
    std::optional<BigInt> Low, High, Excluded;
  };

  explicit Constraints(const CFG &Graph);
  bool empty() const { return Limits.empty(); }
  /// \p V is an argument, an `input` or a `havoc`.
  Allowed getAllowed(const Value *V, Lookup Known) const;

private:
  struct Limit {
    Op Relation;
    const Value *Other;
    bool IsUnsigned;
  };
  /// When a value is defined; and the first block of its stretch of code with
  /// no branch or join.
  struct Moment {
    unsigned Order = 0;
    const BasicBlock *Stretch = nullptr;
  };

  void addCondition(const Value *Condition, bool Holds,
                    const BasicBlock *Stretch, unsigned Depth);
  bool isKnownBefore(const Value *Other, const Value *V, unsigned Depth) const;

  std::vector<Moment> Moments;
  llvm::DenseMap<const Value *, SmallVector<Limit, 2>> Limits;
};
} // namespace ts

#endif // TS_INFER_CONSTRAINTS_H
