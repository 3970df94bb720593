//===- Liberties.h - What compilers do in different ways --------*- C++ -*-===//
#ifndef TS_LIB_FRONTEND_C_LIBERTIES_H
#define TS_LIB_FRONTEND_C_LIBERTIES_H

#include "ts/IR/IRBuilder.h"

namespace ts::c {
class Linker;

/// A way to depart from what Clang does.
enum class Liberty {
  ReversesArguments,
  ReversesAssignments,
  ReversesOperands,
  /// These two concern an operand that only reads, beside one with effects.
  ReadsLeftLate,
  ReadsRightEarly,
  NarrowsBitFields
};
inline constexpr size_t NumLiberties = 6;

/// Whether the run takes \p Which.
Value *isTaken(Linker &Whole, IRBuilder &B, Liberty Which);
/// Has \p Start decide on each that isTaken() was asked about.
void chooseLiberties(Linker &Whole, Function &Start);
} // namespace ts::c

#endif // TS_LIB_FRONTEND_C_LIBERTIES_H
