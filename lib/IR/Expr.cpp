//===- Expr.cpp - A notation for emitting arithmetic ----------------------===//

#include "ts/IR/Expr.h"

namespace ts::notation {
static const BigInt *findNumber(Expr A) {
  auto *C = dyn_cast<Constant>(A.V);
  return C ? &C->getValue() : nullptr;
}

static Expr makeConstant(IRBuilder *Builder, Type Ty, const BigInt &Number) {
  return {Builder, Builder->getConstant(Ty, normalize(Ty, Number))};
}

bool Expr::is(int64_t Number) const {
  const BigInt *Own = findNumber(*this);
  return Own && *Own == normalize(V->getType(), Number);
}

Expr Expr::like(int64_t Number) const {
  return makeConstant(Builder, V->getType(), Number);
}

static Expr emitUnary(Op O, Expr A, Type Result) {
  if (const BigInt *Number = findNumber(A))
    return makeConstant(A.Builder, Result,
                        evaluate(O, Result, A.V->getType(), *Number, *Number));
  return {A.Builder, A.Builder->createOp(O, A.V, Result)};
}

Expr operator~(Expr A) {
  if (auto *Inner = dyn_cast<Instruction>(A.V); Inner && Inner->is(Op::Not))
    return {A.Builder, Inner->getOperand(0)};
  return emitUnary(Op::Not, A, A.V->getType());
}

/// Instruction sets spell moves and clears as arithmetic.
static std::optional<Expr> findIdentity(Op O, Expr A, Expr B) {
  switch (O) {
  case Op::And:
  case Op::Or:
    if (A.V == B.V || B.is(O == Op::And ? -1 : 0))
      return A;
    if (B.is(O == Op::And ? 0 : -1))
      return B;
    break;
  case Op::Xor:
    if (A.V == B.V)
      return A.like(0);
    [[fallthrough]];
  case Op::Add:
  case Op::Shl:
  case Op::LShr:
  case Op::AShr:
    if (B.is(0))
      return A;
    break;
  default:
    break;
  }
  return std::nullopt;
}

Expr emit(Op O, Expr A, ExprOrNumber Second) {
  Expr B = Second.like(A);
  const BigInt *X = findNumber(A), *Y = findNumber(B);
  if (X && Y) {
    Type Ty = A.V->getType(), Result = inferSort(O, {Ty, Ty});
    return makeConstant(A.Builder, Result, evaluate(O, Result, Ty, *X, *Y));
  }
  if (Y && O == Op::Sub)
    return A + (B.like(0) - B);
  if (X && (O == Op::Add || O == Op::And || O == Op::Or || O == Op::Xor))
    return emit(O, B, A);
  if (std::optional<Expr> Same = findIdentity(O, A, B))
    return *Same;
  return {A.Builder, A.Builder->createOp(O, {A.V, B.V})};
}

Expr choose(Expr Condition, Expr IfTrue, ExprOrNumber IfFalse) {
  Expr Other = IfFalse.like(IfTrue);
  if (findNumber(Condition))
    return Condition.is(0) ? Other : IfTrue;
  if (IfTrue.V == Other.V)
    return IfTrue;
  return {IfTrue.Builder,
          IfTrue.Builder->createOp(Op::Ite, {Condition.V, IfTrue.V, Other.V})};
}

Expr extend(Expr A, unsigned Width, bool IsSigned) {
  if (A.getWidth() == Width)
    return A;
  return emitUnary(IsSigned ? Op::SExt : Op::ZExt, A, Type::getBits(Width));
}

Expr extract(Expr A, unsigned Low, unsigned Width) {
  if (A.getWidth() == Width)
    return A;
  return emitUnary(Op::Trunc, lshr(A, Low), Type::getBits(Width));
}

Expr resize(Expr A, unsigned Width) {
  if (Width >= A.getWidth())
    return extend(A, Width);
  auto *I = dyn_cast<Instruction>(A.V);
  if (I && I->is(Op::ZExt) &&
      I->getOperand(0)->getType() == Type::getBits(Width))
    return {A.Builder, I->getOperand(0)};
  return extract(A, 0, Width);
}

Expr concatenate(ArrayRef<Expr> Parts) {
  unsigned Each = Parts[0].getWidth(), Width = Each * Parts.size();
  Expr Result = extend(Parts[0], Width);
  for (unsigned I = 1; I < Parts.size(); ++I)
    Result = Result | extend(Parts[I], Width) << I * Each;
  return Result;
}

} // namespace ts::notation
