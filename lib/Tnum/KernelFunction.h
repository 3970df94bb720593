//===- KernelFunction.h - A C function on struct tnum, as terms -*- C++ -*-===//
#ifndef TS_LIB_TNUM_KERNELFUNCTION_H
#define TS_LIB_TNUM_KERNELFUNCTION_H

#include "ts/Frontend/C/Request.h"
#include "ts/Tnum/SymbolicWord.h"
#include "ts/VCGen/VerificationCondition.h"

namespace ts::tnum {
/// A function whose parameters and result are `struct tnum`s or integers.
class KernelFunction {
public:
  /// An integer has no mask.
  struct Operand {
    const Value *Bits, *Mask = nullptr;
  };
  struct Call {
    VerificationCondition VC;
    /// When the function returns Result; and when it fails a built-in check.
    SymbolicBool Returns, Fails;
    SymbolicTnum Result;
  };

  /// Takes the entry in \p Options; or else the first of \p Names that exists;
  /// or else the only function on tnums that no other calls.
  static Expected<std::unique_ptr<KernelFunction>>
  load(const SourceFile &Source, c::CompileOptions Options,
       ArrayRef<std::string> Names);

  const Function &getFunction() const { return IR->getEntry(); }
  ArrayRef<Operand> parameters() const { return Parameters; }
  /// As in "tti>t", with t for a tnum and i for an integer.
  StringRef getSignature() const { return Signature; }
  ArrayRef<Loop> loops() const { return Nest->loops(); }
  /// The tnums that change from one iteration of \p L to the next.
  std::vector<Operand> getLoopState(const Loop &L) const;

  /// An integer is passed as a tnum's value.
  Call call(ArrayRef<SymbolicTnum> Arguments, LoopPlan Plan,
            const LoopVocabularies &Vocabularies = {}) const;

private:
  Error prepare();

  std::unique_ptr<Module> IR;
  std::optional<CFG> Graph;
  std::optional<LoopNest> Nest;
  std::vector<Operand> Parameters;
  std::string Signature;
  /// Inputs that each return is assumed to equal.
  std::array<Slot *, 2> Returned;
};
} // namespace ts::tnum

#endif // TS_LIB_TNUM_KERNELFUNCTION_H
