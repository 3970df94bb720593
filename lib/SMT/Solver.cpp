//===- Solver.cpp - Choosing how Z3 sees a query --------------------------===//

#include "CircuitSolver.h"
#include "IntegerSolver.h"

using namespace ts;

SolverContext::SolverContext() = default;
SolverContext::~SolverContext() = default;

std::shared_ptr<Z3Context> SolverContext::acquire() {
  // Z3 never gives some memory back, so a long-lived process starts afresh.
  constexpr uint64_t QueriesPerContext = 20000;
  if (!Current || Current->isSpoiled() || NumQueries >= RenewAt) {
    Current.reset();
    Current = std::make_shared<Z3Context>();
    RenewAt = NumQueries + QueriesPerContext;
  }
  return Current;
}

struct Solver::State {
  State(SolverContext &Owner, Deadline Limit)
      : Owner(Owner), Context(Owner.acquire()), Limit(Limit) {}
  Satisfiability decideBits(uint64_t Budget);

  SolverContext &Owner;
  std::shared_ptr<Z3Context> Context;
  Deadline Limit;
  Z3Solver Direct{Context, Limit};
  std::optional<IntegerSolver> Integers;
  /// Stands in for Direct during one query, if that reads arrays.
  std::optional<CircuitSolver> Circuit;
  /// Which of the two gave the last answer, and so goes first.
  bool UsesIntegers = false;
  bool HasWonAsCircuit = false, KeepsBits = false;
};

/// The cells of the multipliers and dividers in a circuit for \p Formulas.
static uint64_t countCells(ArrayRef<Term> Formulas) {
  uint64_t Cells = 0;
  for (Term T : collectSubterms(Formulas)) {
    uint64_t Width = T->getSort().getWidth();
    bool Divides =
        T->is(Op::Div) || T->is(Op::Rem) || T->is(Op::UDiv) || T->is(Op::URem);
    if (T->is(Op::Mul) ? !T->getOperand(1)->isConstant()
                       : Divides && !getExponent(T->getOperand(1)))
      Cells += Width * Width;
  }
  return Cells;
}

/// Either view can take seconds where the other takes a millisecond, so they
/// take turns under a growing budget.
Satisfiability Solver::State::decideBits(uint64_t Budget) {
  constexpr uint64_t FirstShare = 60000, Growth = 8;
  bool IsFirst = !Integers;
  bool SuitsIntegers = (IsFirst ? Integers.emplace(Context, Limit) : *Integers)
                           .suits(Direct.getFormulas());
  UsesIntegers |= IsFirst && SuitsIntegers;
  Circuit.reset();
  bool IsLoaded = false;
  auto Blast = [&](uint64_t Share) {
    if (!std::exchange(IsLoaded, true) &&
        !Circuit.emplace(Context, Limit).load(Direct.getFormulas()))
      Circuit.reset();
    return Circuit ? Circuit->check(Share) : Direct.check(Share);
  };
  // A unit of the budget takes several times longer on a multiplier, and Z3
  // does not count the time to build one.
  auto CheckCircuit = [&](uint64_t Share) {
    uint64_t Cells = countCells(Direct.getFormulas());
    if (SuitsIntegers && !HasWonAsCircuit && (Cells > 0 || Share <= FirstShare))
      Share = Share / 4 + 1;
    Satisfiability Answer =
        Cells <= Share / 2 ? Blast(Share) : Satisfiability::Unknown;
    HasWonAsCircuit |= Answer != Satisfiability::Unknown;
    return Answer;
  };
  uint64_t Most = Budget ? Budget : INT_MAX;
  for (uint64_t Share = FirstShare; !Limit.hasPassed(); Share *= Growth) {
    if (2 * Share > Most)
      Share = Most;
    for (int Turn = 0; Turn < 2; ++Turn, UsesIntegers = !UsesIntegers)
      if (Satisfiability Answer =
              UsesIntegers ? Integers->check(Direct.getFormulas(), Share)
                           : CheckCircuit(Share);
          Answer != Satisfiability::Unknown)
        return Answer;
    if (Share == Most)
      break;
  }
  return Satisfiability::Unknown;
}

Solver::Solver(SolverContext &Context, Deadline Limit)
    : Self(std::make_unique<State>(Context, Limit)) {}

Solver::~Solver() = default;

void Solver::keepBits() { Self->KeepsBits = true; }

void Solver::add(Term Formula) { Self->Direct.add(Formula); }

void Solver::push() { Self->Direct.push(); }

void Solver::pop() { Self->Direct.pop(); }

Satisfiability Solver::check(uint64_t Budget, Term Extra) {
  if (Extra) {
    if (Extra->isFalse())
      return Satisfiability::Unsat;
    push();
    add(Extra);
    Satisfiability Answer = check(Budget);
    pop();
    return Answer;
  }
  Self->Owner.countQuery();
  if (!Self->Direct.sawBits() || Self->KeepsBits)
    return Self->Direct.check(Budget);
  constexpr uint64_t UsualEffort = 10000;
  Satisfiability Answer = Self->decideBits(Budget);
  Self->Owner.countEffort(Answer == Satisfiability::Unknown ? Budget
                                                            : UsualEffort);
  return Answer;
}

BigInt Solver::getValue(Term T) {
  return Self->UsesIntegers ? Self->Integers->getValue(T)
         : Self->Circuit    ? Self->Circuit->getValue(T)
                            : Self->Direct.getValue(T);
}

std::optional<std::pair<BigInt, BigInt>> Solver::getRational(Term T) {
  return Self->UsesIntegers ? Self->Integers->getRational(T)
                            : Self->Direct.getRational(T);
}
