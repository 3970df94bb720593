//===- Implicant.cpp - The case that a model is in ------------------------===//

#include "ts/SMT/Implicant.h"

using namespace ts;

bool Implicant::wraps(Term T) {
  if (!T->getSort().isBits())
    return false;
  return Evaluate(T) != evaluate(T->getOp(), Sort::getInt(), Sort::getInt(),
                                 Evaluate(T->operands().front()),
                                 Evaluate(T->operands().back()));
}

/// The terms that \p T is computed from in this case; none if it is an unknown.
SmallVector<Term, 2> Implicant::getParts(Term T) {
  if (T->is(Op::Ite)) {
    Pending.push_back(T->getOperand(0));
    return {T->getOperand(holds(T->getOperand(0)) ? 1 : 2)};
  }
  bool KeepsValue = (T->is(Op::SExt) || T->is(Op::ZExt) || T->is(Op::Trunc)) &&
                    T->getOperand(0)->getSort().isIntegral() &&
                    Evaluate(T) == Evaluate(T->getOperand(0));
  if (KeepsValue || (isRingOperation(T) && !wraps(T)))
    return SmallVector<Term, 2>(T->operands());
  return {};
}

Polynomial Implicant::assemble(Term T, ArrayRef<Term> Parts) {
  constexpr size_t MaxMonomials = 128, MaxDegree = 8;
  if (!Parts.empty()) {
    const Polynomial &Last = Expanded.at(Parts.back());
    Polynomial Whole = isRingOperation(T)
                           ? combine(T->getOp(), Expanded.at(Parts[0]), Last)
                           : Last;
    const Polynomial::CoefficientMap &Summands = Whole.getCoefficients();
    if (Summands.empty() || (Summands.size() <= MaxMonomials &&
                             Summands.begin()->first.size() <= MaxDegree))
      return Whole;
  }
  Polynomial Single;
  if (T->isConstant())
    Single.add({}, T->getValue());
  else
    Single.add({T}, 1);
  return Single;
}

Polynomial Implicant::expand(Term Root) {
  for (SmallVector<Term> Stack{Root}; !Stack.empty();) {
    Term T = Stack.back();
    if (Expanded.contains(T)) {
      Stack.pop_back();
      continue;
    }
    SmallVector<Term, 2> Parts = getParts(T);
    size_t Height = Stack.size();
    for (Term Part : Parts)
      if (!Expanded.contains(Part))
        Stack.push_back(Part);
    if (Stack.size() == Height)
      Expanded.try_emplace(T, assemble(T, Parts));
  }
  return Expanded.at(Root);
}

void Implicant::explainComparison(Term Comparison) {
  Term A = Comparison->getOperand(0), B = Comparison->getOperand(1);
  BigInt Left = Evaluate(A), Right = Evaluate(B);
  if (Comparison->is(Op::ULe) && (Left.isNegative() || Right.isNegative()))
    return;
  if (Left > Right)
    std::swap(A, B);
  Polyhedron::Fact Gap{expand(B), Comparison->is(Op::Eq) && Left == Right};
  Gap.Sum.addMultiple(expand(A), -1);
  if (!holds(Comparison))
    Gap.Sum.add({}, -1);
  Facts.add(std::move(Gap));
}

void Implicant::explainPending() {
  while (!Pending.empty()) {
    Term T = Pending.pop_back_val();
    if (!Explained.insert(T).second || !T->isApplication())
      continue;
    if (T->is(Op::Ite)) {
      llvm::append_range(Pending, getParts(T));
    } else if (T->is(holds(T) ? Op::Or : Op::And)) {
      // One operand settles it: the last, if no other does.
      Pending.push_back(
          *llvm::find_if(T->operands().drop_back(), [&](Term Operand) {
            return holds(Operand) == T->is(Op::Or);
          }));
    } else if (T->getOperand(0)->getSort().isBool()) {
      llvm::append_range(Pending, T->operands());
    } else if (isComparison(T->getOp()) &&
               T->getOperand(0)->getSort().isIntegral()) {
      explainComparison(T);
    }
  }
}

void Implicant::explain(Term Formula) {
  Pending.push_back(Formula);
  explainPending();
}

Polynomial Implicant::read(Term T) {
  Polynomial Result = expand(T);
  explainPending();
  return Result;
}
