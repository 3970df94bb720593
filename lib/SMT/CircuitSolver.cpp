//===- CircuitSolver.cpp - Formulas on bits, as circuits ------------------===//

#include "CircuitSolver.h"

using namespace ts;

CircuitSolver::CircuitSolver(Z3Solver &Direct,
                             std::shared_ptr<Z3Context> Context, Deadline Limit)
    : Direct(Direct), OnPlain(Context, Limit) {
  Plain = removeArrays();
  Context->Owner.chargeFor(Terms);
  Sat.emplace(Plain ? ArrayRef(Plain) : Direct.getFormulas(), Context->Owner,
              Limit);
}

Term CircuitSolver::removeArrays() {
  bool Reads = false;
  for (Term T : collectSubterms(Direct.getFormulas())) {
    if (T->is(Op::Eq) && T->getOperand(0)->getSort().isArray())
      return nullptr;
    Reads |= T->is(Op::Read);
  }
  if (!Reads)
    return nullptr;
  SmallVector<Term> Copies;
  for (Term Formula : Direct.getFormulas())
    Copies.push_back(Copy(Formula));
  return Remover.remove(Terms.conjoin(Copies));
}

Satisfiability CircuitSolver::checkByCaDiCaL(uint64_t Budget) {
  // As long as Z3 would take to spend it on a circuit.
  constexpr uint64_t BudgetPerUnit = 3;
  WasByZ3 = false;
  return Sat->check(Budget / BudgetPerUnit);
}

Satisfiability CircuitSolver::checkByZ3(uint64_t Budget) {
  WasByZ3 = true;
  if (Plain && OnPlain.getFormulas().empty())
    OnPlain.add(Plain);
  return (Plain ? OnPlain : Direct).check(Budget);
}

BigInt CircuitSolver::getPlainValue(Term T) {
  return WasByZ3 ? (Plain ? OnPlain : Direct).getValue(T) : Sat->getValue(T);
}

BigInt CircuitSolver::getValue(Term T) {
  if (!Plain)
    return getPlainValue(T);
  if (!Model)
    Model.emplace(Terms, [this](Term Variable) {
      return Terms.getConstant(Variable->getSort(),
                               Remover.getValue(Variable, [&](Term Part) {
                                 return getPlainValue(Part);
                               }));
    });
  Term Value = (*Model)(Copy(T));
  return Value->isConstant() ? Value->getValue() : BigInt();
}
