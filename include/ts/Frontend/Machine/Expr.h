//===- Expr.h - A notation for what machine code does -----------*- C++ -*-===//
#ifndef TS_FRONTEND_MACHINE_EXPR_H
#define TS_FRONTEND_MACHINE_EXPR_H

#include "ts/IR/Expr.h"

namespace ts::machine {
using namespace notation;

Expr testBit(Expr A, unsigned Index);
/// The bits of \p New that \p Mask selects, and the others of \p Old.
Expr merge(Expr Old, Expr New, uint64_t Mask);
/// \p Amount is at most the width.
Expr rotateRight(Expr A, ExprOrNumber Amount);
Expr reverseBytes(Expr A);
Expr reverseBits(Expr A);
Expr countLeadingZeros(Expr A);
Expr countOnes(Expr A);
/// The whole product, of twice the width.
Expr multiplyWide(Expr A, Expr B, bool IsSigned);
} // namespace ts::machine

#endif // TS_FRONTEND_MACHINE_EXPR_H
