//===- Oracle.cpp - The terms of a pair, and queries on them --------------===//

#include "Pair/Oracle.h"
#include "ts/Infer/Values.h"
#include "ts/SMT/ArrayRemover.h"
#include "ts/SMT/Simplify.h"

using namespace ts;
using namespace ts::equiv;

/// A model only shows the elements that are read, so this reads where arrays
/// differ.
static Term readDifferences(TermBuilder &Terms, Term Formula) {
  std::vector<Term> Parts{Formula};
  for (Term T : collectSubterms(Formula)) {
    if (!T->is(Op::Eq) || !T->getOperand(0)->getSort().isArray())
      continue;
    Term Index =
        Terms.createVariable(T->getOperand(0)->getSort().getIndex(), "index");
    Term Left = Terms.apply(Op::Read, {T->getOperand(0), Index});
    Parts.push_back(Terms.implies(
        Terms.eq(Left, Terms.apply(Op::Read, {T->getOperand(1), Index})), T));
  }
  return Terms.conjoin(Parts);
}

Satisfiability Oracle::decide(Term Formula, ModelReader Read) {
  if (std::optional<Valuation> Guess = guessModel(Formula)) {
    Read([&](Term T) { return (*Guess)(T); });
    return Satisfiability::Sat;
  }
  Formula = simplifyQuery(Terms, Formula);
  if (Formula->isFalse())
    return Satisfiability::Unsat;

  ArrayRemover Remover(Terms);
  if (Term Words = Remover.remove(Formula)) {
    Solver Blaster(Solvers, Limit);
    if (Satisfiability Answer = Blaster.check(Budget, Words);
        Answer != Satisfiability::Sat)
      return Answer;
    Valuation Found([&](Term T, Valuation &) {
      return Remover.getValue(
          T, [&](Term Word) { return Blaster.getValue(Word); });
    });
    if (Found.holds(Formula)) {
      Read([&](Term T) { return Found(T); });
      return Satisfiability::Sat;
    }
  }
  Solver Decider(Solvers, Limit);
  Satisfiability Answer = Decider.check(Budget, Formula);
  if (Answer == Satisfiability::Sat)
    Read([&](Term T) { return Decider.getValue(T); });
  return Answer;
}

/// Two sides mostly do the same to their floats, which takes no circuits to
/// see.
bool Oracle::isRefutedWithoutFloats(Term Formula) {
  // Each two of a kind cost an axiom.
  constexpr size_t MaxOperations = 64;
  std::vector<Term> Operations = collectSubterms(Formula);
  std::erase_if(Operations, [](Term T) {
    return !T->isApplication() || !isOnFloats(T->getOp());
  });
  if (Operations.empty() || Operations.size() > MaxOperations)
    return false;
  Substitution Abstract(Terms);
  for (Term T : Operations) {
    SmallVector<Term, 2> Operands;
    for (Term Operand : T->operands())
      Operands.push_back(Abstract(Operand));
    const Symbol &Unknown = Terms.getSymbol(
        {.Name = "float operation " + std::to_string(unsigned(T->getOp())),
         .Result = T->getSort()},
        getSorts(Operands));
    Abstract.set(T, Terms.call(Unknown, Operands));
  }
  return check(Abstract(Formula)) == Satisfiability::Unsat;
}

Satisfiability Oracle::check(Term Formula, Valuation *Model) {
  if (wasRefuted(Formula))
    return Satisfiability::Unsat;
  if (Limit.hasPassed())
    return Satisfiability::Unknown;
  std::vector<Term> Subterms = collectSubterms(Formula);
  // For the guesses, which build no terms.
  Solvers.charge(std::min<Work>(2 * Subterms.size(), 1000));
  auto Read = [&](function_ref<BigInt(Term)> ValueOf) {
    if (!Model)
      return;
    Model->clear();
    for (Term T : Subterms)
      if (T->isVariable() || T->isCall())
        Model->set(T, ValueOf(Calls.getStandIn(T)));
  };
  Satisfiability Answer =
      isRefutedWithoutFloats(Formula)
          ? Satisfiability::Unsat
          : decide(readDifferences(Terms, Calls.remove(Formula)), Read);
  if (Answer == Satisfiability::Unsat)
    Refuted.insert(Formula);
  return Answer;
}

Work Oracle::getWork() {
  Solvers.chargeFor(Terms);
  return Solvers.getWork();
}

double equiv::getSecondsLeft(Deadline Limit) {
  return std::chrono::duration<double>(Limit.getTime() - Deadline::Clock::now())
      .count();
}

Deadline equiv::shortenDeadline(Deadline Limit, double Share) {
  return Limit.isSet() ? Deadline::after(getSecondsLeft(Limit) * Share) : Limit;
}
