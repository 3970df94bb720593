//===- Expr.h - A notation for emitting arithmetic --------------*- C++ -*-===//
#ifndef TS_IR_EXPR_H
#define TS_IR_EXPR_H

#include "ts/IR/IRBuilder.h"

namespace ts::notation {
/// An IR value, whose operators emit IR.
struct Expr {
  IRBuilder *Builder = nullptr;
  Value *V = nullptr;

  unsigned getWidth() const { return V->getType().getWidth(); }
  /// Whether this is the constant \p Number.
  bool is(int64_t Number) const;
  /// A constant of the same type.
  Expr like(int64_t Number) const;
};

/// A value, or a number that takes the type of the other operand.
class ExprOrNumber {
public:
  ExprOrNumber(Expr E) : E(E) {}
  ExprOrNumber(int64_t Number) : Number(Number) {}
  Expr like(Expr Other) const { return E.V ? E : Other.like(Number); }

private:
  Expr E;
  int64_t Number = 0;
};

/// Folds constants, and drops operations that change nothing.
Expr emit(Op O, Expr A, ExprOrNumber B);
Expr operator~(Expr A);
inline Expr operator+(Expr A, ExprOrNumber B) { return emit(Op::Add, A, B); }
inline Expr operator-(Expr A, ExprOrNumber B) { return emit(Op::Sub, A, B); }
inline Expr operator*(Expr A, ExprOrNumber B) { return emit(Op::Mul, A, B); }
inline Expr operator&(Expr A, ExprOrNumber B) { return emit(Op::And, A, B); }
inline Expr operator|(Expr A, ExprOrNumber B) { return emit(Op::Or, A, B); }
inline Expr operator^(Expr A, ExprOrNumber B) { return emit(Op::Xor, A, B); }
inline Expr operator<<(Expr A, ExprOrNumber B) { return emit(Op::Shl, A, B); }
inline Expr lshr(Expr A, ExprOrNumber B) { return emit(Op::LShr, A, B); }
inline Expr ashr(Expr A, ExprOrNumber B) { return emit(Op::AShr, A, B); }
inline Expr eq(Expr A, ExprOrNumber B) { return emit(Op::Eq, A, B); }
inline Expr ne(Expr A, ExprOrNumber B) { return emit(Op::Ne, A, B); }
inline Expr lt(Expr A, ExprOrNumber B) { return emit(Op::Lt, A, B); }
inline Expr le(Expr A, ExprOrNumber B) { return emit(Op::Le, A, B); }
inline Expr ult(Expr A, ExprOrNumber B) { return emit(Op::ULt, A, B); }
inline Expr ule(Expr A, ExprOrNumber B) { return emit(Op::ULe, A, B); }
Expr choose(Expr Condition, Expr IfTrue, ExprOrNumber IfFalse);

Expr extend(Expr A, unsigned Width, bool IsSigned = false);
Expr extract(Expr A, unsigned Low, unsigned Width);
/// Extends with zeros, or truncates.
Expr resize(Expr A, unsigned Width);
/// The first of \p Parts is the lowest.
Expr concatenate(ArrayRef<Expr> Parts);
} // namespace ts::notation

#endif // TS_IR_EXPR_H
