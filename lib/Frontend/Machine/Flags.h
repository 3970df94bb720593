//===- Flags.h - The condition flags of ARM and AArch64 ---------*- C++ -*-===//
#ifndef TS_LIB_FRONTEND_MACHINE_FLAGS_H
#define TS_LIB_FRONTEND_MACHINE_FLAGS_H

#include "Emitter.h"

namespace ts::machine {
/// Less is N xor V. Keeping it in place of V makes each signed condition one
/// comparison of the values that were compared.
struct Flags {
  /// Of \p Result, which is A - B - 1 + NoBorrow. An addition subtracts the
  /// complement.
  static Flags ofDifference(Expr Result, Expr A, Expr B, Expr NoBorrow);
  static Flags ofFloats(Expr A, Expr B);
  /// They lie in four registers, in this order.
  void write(Emitter &E, Register First) const;

  Expr Negative, Zero, Carry, Less;
};

/// \p Code is a condition as instructions encode it.
Expr testCondition(Emitter &E, Register FirstFlag, unsigned Code);
} // namespace ts::machine

#endif // TS_LIB_FRONTEND_MACHINE_FLAGS_H
