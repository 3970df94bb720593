//===- Tracer.h - One path between loop headers, as a fact ------*- C++ -*-===//
#ifndef TS_LIB_INTERPRETER_TRACER_H
#define TS_LIB_INTERPRETER_TRACER_H

#include "Bytecode.h"
#include "ts/IR/CFG.h"
#include "ts/Interpreter/Transition.h"
#include "llvm/ADT/DenseSet.h"

namespace ts {
class Tracer {
public:
  /// Larger numbers are not traced, since they may be opaque.
  static constexpr size_t MaxBits = 256;
  static bool canFollow(const BigInt &Value) {
    return Value.isSmall() ||
           (Value.isNumber() && Value.bitLength() <= MaxBits);
  }

  explicit Tracer(const Bytecode &Program);

  /// The path that the run in \p State takes from the cut point \p From to the
  /// next one. It is void if the run ends, makes a choice, uses an array, or
  /// calls a function and meets a loop there. Adds to \p NumExecuted.
  Transition trace(const BasicBlock &From, const MachineState &State,
                   uint64_t &NumExecuted);

private:
  class Walk;
  struct Layout {
    explicit Layout(const Function &F);
    /// Whether a run at \p Block may yet read what \p I last gave.
    bool mayBeLive(const Instruction &I, const BasicBlock &Block) const;

    CFG Graph;
    /// By block; and by value, whether a phi or another block uses it.
    SmallVector<bool, 128> IsCutPoint, Escapes;
  };
  const Layout &getLayout(const Function &F);

  llvm::DenseSet<const Instruction *> Watched;
  llvm::DenseMap<const Function *, std::unique_ptr<Layout>> Layouts;
};
} // namespace ts

#endif // TS_LIB_INTERPRETER_TRACER_H
