//===- CircuitSolver.cpp - Formulas on arrays, as circuits ----------------===//

#include "CircuitSolver.h"

using namespace ts;

bool CircuitSolver::load(ArrayRef<Term> Formulas) {
  bool Reads = false;
  for (Term T : collectSubterms(Formulas)) {
    if (T->is(Op::Eq) && T->getOperand(0)->getSort().isArray())
      return false;
    Reads |= T->is(Op::Read);
  }
  if (!Reads)
    return false;
  SmallVector<Term> Copies;
  for (Term Formula : Formulas)
    Copies.push_back(Copy(Formula));
  Term Plain = Remover.remove(Terms.conjoin(Copies));
  Owner.chargeFor(Terms);
  if (Plain)
    Backend.add(Plain);
  return Plain != nullptr;
}

BigInt CircuitSolver::getValue(Term T) {
  if (!Model)
    Model.emplace(Terms, [this](Term Variable) {
      return Terms.getConstant(Variable->getSort(),
                               Remover.getValue(Variable, [&](Term Part) {
                                 return Backend.getValue(Part);
                               }));
    });
  Term Value = (*Model)(Copy(T));
  return Value->isConstant() ? Value->getValue() : BigInt();
}
