//===- Solver.cpp - Choosing how Z3 sees a query --------------------------===//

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
  /// Which of the two gave the last answer, and so goes first.
  bool UsesIntegers = false;
};

/// Either view can take seconds where the other takes a millisecond, so they
/// take turns under a growing budget.
Satisfiability Solver::State::decideBits(uint64_t Budget) {
  constexpr uint64_t FirstShare = 60000, Growth = 8;
  if (!Integers)
    UsesIntegers = Integers.emplace(Context, Limit).suits(Direct.getFormulas());
  uint64_t Most = Budget ? Budget : INT_MAX;
  for (uint64_t Share = FirstShare; !Limit.hasPassed(); Share *= Growth) {
    if (2 * Share > Most)
      Share = Most;

    for (int Turn = 0; Turn < 2; ++Turn, UsesIntegers = !UsesIntegers)
      if (Satisfiability Answer =
              UsesIntegers ? Integers->check(Direct.getFormulas(), Share)
                           : Direct.check(Share);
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
  return Self->Direct.sawBits() ? Self->decideBits(Budget)
                                : Self->Direct.check(Budget);
}

BigInt Solver::getValue(Term T) {
  return Self->UsesIntegers ? Self->Integers->getValue(T)
                            : Self->Direct.getValue(T);
}

std::optional<std::pair<BigInt, BigInt>> Solver::getRational(Term T) {
  return Self->UsesIntegers ? Self->Integers->getRational(T)
                            : Self->Direct.getRational(T);
}
