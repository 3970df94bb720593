//===- KernelFunction.h - A C function on struct tnum, as terms -*- C++ -*-===//
#ifndef TS_LIB_TNUM_KERNELFUNCTION_H
#define TS_LIB_TNUM_KERNELFUNCTION_H

#include "ts/Tnum/SymbolicWord.h"
#include "ts/VCGen/VerificationCondition.h"
#include "llvm/ADT/DenseSet.h"

namespace ts::tnum {
inline constexpr unsigned KernelWidth = 64;

/// A function whose parameters and result are `struct tnum`s or integers.
class KernelFunction {
public:
  /// An integer has no mask.
  struct Operand {
    const Value *Bits, *Mask = nullptr;
  };
  struct Call {
    VerificationCondition VC;
    /// When the function returns Result; when it fails a built-in check; and
    /// when a loop outlasts its unrolling.
    SymbolicBool Returns, Fails, IsCut;
    SymbolicTnum Result;
    /// When what it fails is an assumption of its own.
    SymbolicBool IsRuledOut;
  };

  /// Takes the entry of \p IR.
  static Expected<std::unique_ptr<KernelFunction>>
  create(std::unique_ptr<Module> IR);
  /// The only function on tnums that no other calls, or null.
  static Function *findOutermostOperator(const Module &M);

  const Function &getFunction() const { return IR->getEntry(); }
  StringRef getName() const { return getFunction().getName(); }
  /// Whether it calls the function \p Name, directly or not.
  bool calls(StringRef Name) const {
    return IR->findFunction(Name) && Name != getName();
  }
  ArrayRef<Operand> parameters() const { return Parameters; }
  /// As in "tti>t", with t for a tnum and i for an integer.
  StringRef getSignature() const { return Signature; }
  ArrayRef<Loop> loops() const { return Nest->loops(); }

  /// An integer is passed as a tnum's value. The loops in \p Inductive have an
  /// invariant on their phis, and the others are unrolled for each bit of a
  /// word.
  Call call(ArrayRef<SymbolicTnum> Arguments,
            ArrayRef<const Loop *> Inductive = {}) const;

private:
  Error prepare();
  void captureResults();

  std::unique_ptr<Module> IR;
  std::optional<CFG> Graph;
  std::optional<LoopNest> Nest;
  std::vector<Operand> Parameters;
  std::string Signature;
  /// The assertions that have taken the place of its assumptions.
  llvm::DenseSet<const Instruction *> Assumptions;
  /// Inputs that each return is assumed to equal.
  std::array<Slot *, 2> Returned;
};
} // namespace ts::tnum

#endif // TS_LIB_TNUM_KERNELFUNCTION_H
