//===- Lanes.h - Vectors, as lists of their elements ------------*- C++ -*-===//
#ifndef TS_LIB_FRONTEND_MACHINE_LANES_H
#define TS_LIB_FRONTEND_MACHINE_LANES_H

// A vector register is two registers of 64 bits, so that a pointer which is
// copied through one stays a plain value.

#include "ts/Frontend/Machine/Expr.h"

namespace ts::machine {
/// Of one width, with the least significant first.
using Lanes = SmallVector<Expr, 16>;

/// The same bits, in lanes of \p Width.
Lanes regroup(ArrayRef<Expr> From, unsigned Width);
Lanes mapLanes(ArrayRef<Expr> A, function_ref<Expr(Expr)> Compute);
Lanes zipLanes(ArrayRef<Expr> A, ArrayRef<Expr> B,
               function_ref<Expr(Expr, Expr)> Compute);
/// \p Low and then \p High.
Lanes joinLanes(ArrayRef<Expr> Low, ArrayRef<Expr> High);
/// A[0], B[0], A[1], B[1] and so on.
Lanes interleave(ArrayRef<Expr> A, ArrayRef<Expr> B);
/// Lane \p Index of \p Table, or \p Otherwise if it has none.
Expr lookUp(ArrayRef<Expr> Table, Expr Index, Expr Otherwise);

/// All ones if \p Condition holds, or else zero.
inline Expr spread(Expr Condition, Expr Like) {
  return choose(Condition, Like.like(-1), 0);
}
/// The bits of \p IfSet that \p Mask has, and the others of \p IfClear.
inline Expr selectBits(Expr Mask, Expr IfSet, Expr IfClear) {
  Expr Kept = IfSet & Mask;
  return Kept | (IfClear & ~Mask);
}
inline Expr selectInteger(Expr A, Expr B, bool IsMaximum, bool IsSigned) {
  Expr IsLess = emit(IsSigned ? Op::Lt : Op::ULt, A, B);
  return IsMaximum ? choose(IsLess, B, A) : choose(IsLess, A, B);
}
} // namespace ts::machine

#endif // TS_LIB_FRONTEND_MACHINE_LANES_H
