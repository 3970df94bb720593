//===- ProductExpander.cpp - Products of unknowns only --------------------===//

#include "ProductExpander.h"

using namespace ts;

bool ts::isIntegerProduct(Term T) {
  return T->is(Op::Mul) && T->getSort().isInt() &&
         !T->getOperand(0)->isConstant() && !T->getOperand(1)->isConstant();
}

static bool isCompound(Term T) {
  return T->isConstant() || T->is(Op::Ite) || T->is(Op::Add) ||
         (T->is(Op::Mul) && !isIntegerProduct(T));
}

Term ProductExpander::distribute(Term A, Term B, unsigned Depth) {
  constexpr size_t MaxDegree = 8;
  if (A->isConstant() || B->isConstant())
    return Terms.mul(A, B);
  if (!isCompound(A))
    std::swap(A, B);
  if (!isCompound(A)) {
    std::optional<Polynomial> Monomial = Polynomial::expand(Terms.mul(A, B));
    if (!Monomial ||
        Monomial->getCoefficients().begin()->first.size() > MaxDegree)
      return nullptr;
    return Monomial->toTerm(Terms, A->getSort());
  }

  // The folder keeps a constant factor on the right.
  SmallVector<Term, 3> Operands(A->operands());
  for (Term &Operand : MutableArrayRef(Operands)
                           .drop_front(A->is(Op::Ite))
                           .drop_back(A->is(Op::Mul)))
    if (!(Operand = multiply(Operand, B, Depth + 1)))
      return nullptr;
  return Terms.apply(A->getOp(), Operands);
}

Term ProductExpander::multiply(Term A, Term B, unsigned Depth) {
  constexpr unsigned MaxDepth = 400;
  if (Term Known = Products.lookup({A, B}))
    return Known;
  if (StepsLeft == 0 || Depth == MaxDepth)
    return nullptr;
  --StepsLeft;
  Term Product = distribute(A, B, Depth);
  return Products[{A, B}] = Product;
}

Term ProductExpander::copyNode(Term T) {
  if (T->isConstant())
    return Terms.getConstant(T->getSort(), T->getValue());
  if (T->isVariable()) {
    Term Copy = Terms.createVariable(T->getSort(), T->getName());
    Originals[Copy] = T;
    return Copy;
  }
  SmallVector<Term, 4> Operands;
  for (Term Operand : T->operands())
    Operands.push_back(Copies.lookup(Operand));
  if (llvm::is_contained(Operands, nullptr))
    return nullptr;
  return isIntegerProduct(T) ? multiply(Operands[0], Operands[1], 0)
                             : Terms.apply(T->getOp(), Operands, T->getSort());
}

Term ProductExpander::expand(Term Root) {
  constexpr size_t MaxSteps = 4000;
  StepsLeft = MaxSteps;
  visitBottomUp(
      Root, [&](Term T) { return Copies.contains(T); },
      [&](Term T) { Copies.try_emplace(T, copyNode(T)); });
  return Copies.lookup(Root);
}
