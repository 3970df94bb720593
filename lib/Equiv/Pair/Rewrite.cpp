//===- Rewrite.cpp - Cheaper forms of operations --------------------------===//

#include "Pair/Rewrite.h"

using namespace ts;
using namespace ts::equiv;

/// \p Divisor is positive.
static Term divideByConstant(TermBuilder &Terms, Op O, Term X,
                             const BigInt &Divisor) {
  Sort S = X->getSort();
  auto With = [&](Op Operation, Term A, const BigInt &B) {
    return Terms.apply(Operation, {A, Terms.getConstant(S, B)});
  };
  bool IsQuotient = O == Op::Div || O == Op::UDiv;
  if (Divisor == 1)
    return IsQuotient ? X : Terms.getConstant(S, 0);
  if (IsQuotient && X->is(O) && X->getOperand(1)->isConstant())
    if (BigInt Both = X->getOperand(1)->getValue() * Divisor;
        Both.sign() > 0 && normalize(S, Both) == Both)
      return With(O, X->getOperand(0), Both);
  if (O == Op::Div || O == Op::Rem || !(Divisor & (Divisor - 1)).isZero())
    return With(O, X, Divisor);
  return IsQuotient ? With(Op::LShr, X, Divisor.bitLength() - 1)
                    : With(Op::And, X, Divisor - 1);
}

Term equiv::applyRewriting(TermBuilder &Terms, Op O, ArrayRef<Term> Operands,
                           Sort Target) {
  Term A = Operands.front(), B = Operands.back();
  switch (O) {
  case Op::And:
  case Op::Or:
  case Op::Xor:
    if (A->isConstant() || (!B->isConstant() && A->getId() > B->getId()))
      return Terms.apply(O, {B, A});
    break;
  case Op::Div:
  case Op::Rem:
  case Op::UDiv:
  case Op::URem:
    if (B->isConstant() && B->getValue().sign() > 0)
      return divideByConstant(Terms, O, A, B->getValue());
    break;
  default:
    break;
  }
  return Terms.apply(O, Operands, Target);
}
