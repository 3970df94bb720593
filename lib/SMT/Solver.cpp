//===- Solver.cpp - Choosing how a query is put ---------------------------===//

// A query on wrapping integers is put in turn as a circuit, to CaDiCaL and to
// Z3, and as bounded integers, since each can take seconds where another takes
// a millisecond.
// One on products of unbounded integers goes first to the ProductSolver, and
// what that leaves open to Z3's own non-linear solvers.

#include "CircuitSolver.h"
#include "IntegerSolver.h"
#include "ProductSolver.h"

using namespace ts;

SolverContext::SolverContext() = default;
SolverContext::~SolverContext() = default;

std::shared_ptr<Z3Context> SolverContext::acquire() {
  // Z3 never gives some memory back, so a long-lived process starts afresh.
  constexpr uint64_t QueriesPerContext = 20000;
  if (!Current || Current->isSpoiled() || NumQueries >= RenewAt) {
    Current.reset();
    Current = std::make_shared<Z3Context>(*this);
    RenewAt = NumQueries + QueriesPerContext;
  }
  return Current;
}

struct Solver::State {
  enum class View { Clauses, Circuit, Integers };

  State(SolverContext &Owner, Deadline Limit)
      : Owner(Owner), Context(Owner.acquire()), Limit(Limit) {}
  Satisfiability decideBits(uint64_t Budget);
  Satisfiability decideNumbers(uint64_t Budget);

  SolverContext &Owner;
  std::shared_ptr<Z3Context> Context;
  Deadline Limit;
  Z3Solver Direct{Context, Limit};
  std::optional<IntegerSolver> Integers;
  /// For one query.
  std::optional<CircuitSolver> Circuit;
  /// In the order of their turns. The one that gave the last answer is first.
  std::array<View, 3> Views{View::Clauses, View::Circuit, View::Integers};
  bool UsesIntegers = false;
  bool HasWonAsCircuit = false, KeepsBits = false;
  std::optional<ProductSolver> Products;
  /// Whether the last answer, or near model, came from Products.
  bool UsesProducts = false;
  bool KeepsLinear = false;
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
    if (T->isApplication() && isOnFloats(T->getOp()))
      Cells += Width * (T->is(Op::FMul)                       ? Width
                        : T->is(Op::FDiv) || T->is(Op::FSqrt) ? 4 * Width
                                                              : 16);
  }
  return Cells;
}

/// The views take turns under a growing budget.
Satisfiability Solver::State::decideBits(uint64_t Budget) {
  constexpr uint64_t FirstShare = 60000, Growth = 8;
  bool IsFirst = !Integers;
  bool SuitsIntegers = (IsFirst ? Integers.emplace(Context, Limit) : *Integers)
                           .suits(Direct.getFormulas());
  if (IsFirst && SuitsIntegers)
    Views = {View::Integers, View::Clauses, View::Circuit};
  Circuit.reset();
  uint64_t Cells = 0;
  bool HasCounted = false;
  auto Check = [&](View How, uint64_t Share) {
    if ((UsesIntegers = How == View::Integers))
      return Integers->check(Direct.getFormulas(), Share);
    // A unit of the budget takes several times longer on a multiplier, and Z3
    // does not count the time to build one.
    if (!std::exchange(HasCounted, true))
      Cells = countCells(Direct.getFormulas());
    if (SuitsIntegers && !HasWonAsCircuit && (Cells > 0 || Share <= FirstShare))
      Share = Share / 4 + 1;
    if (Cells > Share / 2)
      return Satisfiability::Unknown;
    if (!Circuit)
      Circuit.emplace(Direct, Context, Limit);
    if (How == View::Clauses)
      return Circuit->checkByCaDiCaL(Share);
    // A multiplier that Z3's rewriting leaves is better searched by CaDiCaL.
    bool IsSecondBest = Cells > 0 && Share > FirstShare && !Direct.sawFloats();
    return Circuit->checkByZ3(IsSecondBest ? Share / 4 : Share);
  };
  uint64_t Most = Budget ? Budget : INT_MAX;
  for (uint64_t Share = FirstShare; !Limit.hasPassed(); Share *= Growth) {
    if (2 * Share > Most)
      Share = Most;
    for (View &How : Views)
      if (Satisfiability Answer = Check(How, Share);
          Answer != Satisfiability::Unknown) {
        HasWonAsCircuit |= !UsesIntegers;
        std::rotate(Views.begin(), &How, &How + 1);
        return Answer;
      }
    if (Share == Most)
      break;
  }
  return Satisfiability::Unknown;
}

Satisfiability Solver::State::decideNumbers(uint64_t Budget) {
  if (!Direct.sawProducts() || !ProductSolver::suits(Direct.getFormulas()))
    return Direct.check(Budget);
  Satisfiability Answer =
      (Products ? *Products : Products.emplace(Context, Limit))
          .check(Direct.getFormulas(), Budget);
  if (Answer != Satisfiability::Unknown || KeepsLinear) {
    UsesProducts = true;
    return Answer;
  }
  Answer = Direct.check(Budget);
  UsesProducts = Answer == Satisfiability::Unknown;
  return Answer;
}

Solver::Solver(SolverContext &Context, Deadline Limit)
    : Self(std::make_unique<State>(Context, Limit)) {}

Solver::~Solver() = default;

void Solver::keepBits() { Self->KeepsBits = true; }

void Solver::keepLinear() { Self->KeepsLinear = true; }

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
  Self->UsesProducts = false;
  if (!Self->Direct.sawBits())
    return Self->decideNumbers(Budget);
  return Self->KeepsBits ? Self->Direct.check(Budget)
                         : Self->decideBits(Budget);
}

bool Solver::hasNearModel() const {
  return Self->UsesProducts && Self->Products->hasModel();
}

std::vector<ProductLemma> Solver::getProductLemmas(TermBuilder &Terms) {
  if (!Self->UsesProducts)
    return {};
  return Self->Products->getLemmas(Terms);
}

BigInt Solver::getValue(Term T) {
  if (Self->UsesProducts)
    return Self->Products->getValue(T);
  return Self->UsesIntegers ? Self->Integers->getValue(T)
         : Self->Circuit    ? Self->Circuit->getValue(T)
                            : Self->Direct.getValue(T);
}

std::optional<std::pair<BigInt, BigInt>> Solver::getRational(Term T) {
  return Self->UsesIntegers ? Self->Integers->getRational(T)
                            : Self->Direct.getRational(T);
}
