//===- KernelOperators.h - What each of the kernel's operators must do ----===//
#ifndef TS_LIB_TNUM_KERNELOPERATORS_H
#define TS_LIB_TNUM_KERNELOPERATORS_H

#include "ts/Tnum/Lemma.h"

namespace ts::tnum {
/// Any operands of an operator, and what its result is held to.
struct Trial {
  /// Holds the operands' variables, and what is assumed of them.
  LemmaBuilder &L;
  /// In 64 bits; an integer is a constant.
  SmallVector<SymbolicTnum, 3> Arguments;
  /// The same with only the bits that they may use, and whether each is a tnum.
  SmallVector<std::pair<SymbolicTnum, bool>, 3> Variables;

  /// For an operator that gives a tnum: any value that it must hold, and the
  /// optimal result if that is known.
  std::optional<SymbolicWord> Needed;
  std::optional<SymbolicTnum> Best;
  /// For one that gives a number: when that is right, and when it is as good as
  /// it can be.
  std::function<SymbolicBool(SymbolicWord)> IsSound, IsOptimal;

  /// A new variable for any member of an argument; of an integer, itself.
  SymbolicWord anyMember(size_t Argument);
};

struct KernelOperator {
  /// Less `tnum_`; and our own name for it, if that differs.
  StringRef Name, Alias;
  /// The kernel's first, and then any others that make sense.
  std::array<StringRef, 3> Signatures;
  /// Narrows the operands to what the verifier passes, and states the result.
  void (*Describe)(Trial &);
  /// What soundness means, if the result is a number.
  StringRef Promise = {};
  /// Whether its integers after the first operand count bits or bytes.
  bool TakesCounts = false;
};

ArrayRef<KernelOperator> getKernelOperators();
/// By either name, with or without `tnum_`.
const KernelOperator *findKernelOperator(StringRef Name);
} // namespace ts::tnum

#endif // TS_LIB_TNUM_KERNELOPERATORS_H
