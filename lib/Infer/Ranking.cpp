//===- Ranking.cpp - Inequalities by linear programming -------------------===//

// Each loop gets a function f of the state that starts at no more than zero,
// never rises from one header to the next, and is positive wherever a run is
// about to fail. For a bound on steps, f is the steps so far plus a ranking
// function, which bounds those to come, less the bound. It is also what control
// theory calls a barrier certificate.
//
// Each state on a path makes these conditions linear in the weights of f, and
// the corners of the path's polyhedron stand for all its states. Both paths and
// corners are too many to list, so only those are added that the current f gets
// wrong (Gonnord, Monniaux and Radanne, "Synthesis of ranking functions using
// extremal counterexamples", 2015). When one f cannot exclude all failures, it
// is kept, and another begun.

#include "ts/Infer/Ranking.h"
#include "ts/Infer/Joins.h"
#include <numeric>

using namespace ts;
using llvm::BitVector;

static std::vector<Invariant>
getVocabulary(Problem &P, ArrayRef<std::vector<Term>> Features) {
  std::vector<Invariant> Vocabulary = P.Established;
  for (const Loop &L : P.loops())
    for (Term Feature : Features[L.Index])
      Vocabulary.push_back({&L, Feature});
  return Vocabulary;
}

RankingSearch::RankingSearch(Problem &P,
                             std::vector<std::vector<Term>> AllFeatures,
                             Budget B)
    : P(P), Features(std::move(AllFeatures)),
      Queries(P, std::vector(P.loops().size(), LoopPlan{0, 0}),
              getVocabulary(P, Features), 8 * P.getFunction().getNumIds(),
              B.forSolver()),
      B(B), Allowance(static_cast<int64_t>(B.scale(60000))),
      Proved(P.Established.size(), true) {
  Queries.keepLinear();
  for (const Invariant &I : P.Established)
    Queries.add(I);
  // Plain variables make the simpler proof.
  for (ArrayRef<Term> OfLoop : Features) {
    FirstWeight.push_back(Costs.size());
    for (Term Feature : OfLoop)
      Costs.push_back(Feature->isConstant()   ? 0
                      : Feature->isVariable() ? 1
                                              : 2);
  }
  restart();
}

/// Forgets the weights, and all failures but the last.
void RankingSearch::restart() {
  Weights.emplace(Costs);
  IsNeeded = BitVector(P.loops().size());
  auto NumFailures = llvm::count_if(Paths, std::mem_fn(&Path::Fails));
  std::erase_if(
      Paths, [&](const Path &Way) { return Way.Fails && --NumFailures > 0; });
  for (const Path &Way : Paths)
    if (Way.Fails)
      markNeeded(*Way.Last);
}

void RankingSearch::markNeeded(const Loop &L) {
  const CFG &Graph = P.getNest().getCFG();
  llvm::SetVector<const BasicBlock *> Before;
  Before.insert(L.Header);
  for (size_t Next = 0; Next < Before.size(); ++Next)
    Before.insert(Graph.predecessors(Before[Next]).begin(),
                  Graph.predecessors(Before[Next]).end());
  for (const Loop &Other : P.loops())
    if (Before.contains(Other.Header))
      IsNeeded.set(Other.Index);
}

/// Describes the model's way to \p Condition. \returns the last header on it.
const RankingSearch::Visit *RankingSearch::explainPath(Implicant &Case,
                                                       Term Condition) {
  Case.explain(Condition);
  SmallVector<const Visit *> Passed;
  for (const Visit &V : Queries.getVC().Hypotheses)
    if (Case.dependsOn(V.Condition) && Queries.holds(V.Condition))
      Passed.push_back(&V);
  for (const Invariant &I : Queries.select(Proved))
    for (const Visit *V : Passed)
      if (I.Where == V->Where && (V == Passed.back() || !isCutAtJoin(*I.Where)))
        Case.explain(Queries.instantiate(*V, I.Formula));
  return Passed.empty() ? nullptr : Passed.back();
}

/// The facts of \p Case and their products, as far as they bear on \p Sums.
static std::vector<Polyhedron::Fact>
findRelevantFacts(Polyhedron &Case,
                  ArrayRef<std::pair<size_t, Polynomial>> Sums) {
  Polyhedron::MonomialSet Products = Case.getProductMonomials(), Kept;
  for (const auto &[Weight, Sum] : Sums)
    for (const auto &[Factors, Coefficient] : Sum.getCoefficients())
      (Factors.size() > 1 ? Products : Kept).insert(Factors);
  Kept.insert(Products.begin(), Products.end());
  Case.project(Kept);
  std::vector<Polyhedron::Fact> Facts = Case.getFacts();
  for (Polyhedron::Product &Both : Case.findProducts(Products, 0))
    Facts.push_back({std::move(Both.Sum), Both.Left.IsEquation});
  return Facts;
}

/// Adds the model's way to \p To, or with none, to a failure.
/// \returns false if that passes no header at all.
bool RankingSearch::addPath(Term Condition, const Visit *To) {
  constexpr unsigned WorkPerFact = 40;
  Implicant Case([&](Term T) { return Queries.evaluate(T); });
  const Visit *From = explainPath(Case, Condition);
  if (!From && !To)
    return false;
  std::vector<std::pair<size_t, Polynomial>> Falls;
  for (const Visit *V : {From, To})
    if (V)
      for (auto [Index, Feature] : llvm::enumerate(Features[V->Where->Index]))
        Falls.emplace_back(FirstWeight[V->Where->Index] + Index, Polynomial())
            .second.addMultiple(Case.read(Queries.instantiate(*V, Feature)),
                                V == From ? 1 : -1);
  P.charge(WorkPerFact * Case.Facts.getFacts().size());
  std::vector<Polyhedron::Fact> Facts = findRelevantFacts(Case.Facts, Falls);
  P.charge(WorkPerFact * Facts.size());
  // A state is scaled by the constant entry, which is zero for a direction.
  Facts.emplace_back().Sum.add({}, 1);

  std::map<Polynomial::Monomial, size_t, Polynomial::MonomialOrder> Columns{
      {{}, 0}};
  auto Number = [&](const Polynomial &Sum) {
    for (const auto &[Factors, Coefficient] : Sum.getCoefficients())
      Columns.try_emplace(Factors, Columns.size());
  };
  llvm::for_each(llvm::make_second_range(Falls), Number);
  for (const Polyhedron::Fact &F : Facts)
    Number(F.Sum);
  auto ToVector = [&](const Polynomial &Sum, int Sign) {
    Vector Entries(Columns.size());
    for (const auto &[Factors, Coefficient] : Sum.getCoefficients())
      Entries[Columns[Factors]] = Coefficient * Sign;
    return Entries;
  };

  Path Way{(To ? To : From)->Where,
           !To,
           LinearProgram(Vector(Columns.size(), 1)),
           {}};
  for (const Polyhedron::Fact &F : Facts) {
    Way.States.require(ToVector(F.Sum, 1));
    if (F.IsEquation)
      Way.States.require(ToVector(F.Sum, -1));
  }
  for (const auto &[Weight, Sum] : Falls)
    Way.Falls.emplace_back(Weight, ToVector(Sum, 1));
  Paths.push_back(std::move(Way));
  return !Paths.back().Falls.empty();
}

bool RankingSearch::addFailure() {
  for (const Encoding::Failure &F : Queries.getVC().Failures)
    if (Queries.holds(F.Condition)) {
      if (!addPath(F.Condition, nullptr))
        return false;
      markNeeded(*Paths.back().Last);
      return true;
    }
  return false;
}

bool RankingSearch::addBreaches() {
  bool HasAdded = false;
  for (const Visit &To : Queries.getVC().Obligations)
    for (const Invariant &I : Queries.select(Guess))
      if (I.Where == To.Where && Queries.holds(To.Condition) &&
          !Queries.holds(Queries.instantiate(To, I.Formula)))
        HasAdded |= addPath(To.Condition, &To);
  return HasAdded;
}

/// Looks for a state on \p Way at which \p F rises, or is below one before a
/// failure. If there is one, requires that the weights get it right.
Satisfiability RankingSearch::findRise(const Path &Way,
                                       const LinearProgram::Solution &F) {
  Vector Rise(Way.Falls.front().second.size());
  Rise[0] = Way.Fails ? F.Denominator : 0;
  for (const auto &[Weight, Fall] : Way.Falls)
    if (!F.Numerators[Weight].isZero())
      for (auto [Entry, Part] : llvm::zip_equal(Rise, Fall))
        Entry -= F.Numerators[Weight] * Part;
  LinearProgram Search = Way.States;
  Search.require(Rise, -1);
  Allowance -= 2 + static_cast<int64_t>(Rise.size() / 2);
  Satisfiability Answer = Search.solve(Allowance);
  if (Answer != Satisfiability::Sat)
    return Answer;

  Vector State = Search.getSolution().Numerators, Demand(Costs.size());
  BigInt Divisor =
      std::accumulate(State.begin(), State.end(), BigInt(), BigInt::gcd);
  for (const auto &[Weight, Fall] : Way.Falls)
    Demand[Weight] +=
        std::inner_product(State.begin(), State.end(), Fall.begin(), BigInt()) /
        Divisor;
  Weights->require(Demand, Way.Fails ? -State[0] / Divisor : 0);
  return Answer;
}

/// \returns false if the guess is the same as the last, which means that the
/// solver misses a product of facts that we have used.
bool RankingSearch::makeGuess(const Vector &Numerators) {
  std::vector<Invariant> Last = Queries.select(Guess);
  Guess = BitVector(Queries.getAll().size());
  for (unsigned Index : IsNeeded.set_bits()) {
    Polynomial Sum;
    for (auto [Position, Feature] : llvm::enumerate(Features[Index]))
      if (std::optional<Polynomial> Part = Polynomial::expand(Feature))
        Sum.addMultiple(*Part, Numerators[FirstWeight[Index] + Position]);
    Sum.makePrimitive();
    Queries.add({&P.loops()[Index],
                 Sum.compareWithZero(P.getTerms(), Op::Le, Sort::getInt())});
    Guess.push_back(true);
  }
  return Queries.select(Guess) != Last;
}

/// One sweep over the known paths. \returns false if the search is over.
bool RankingSearch::adjustWeights() {
  Satisfiability Answer = Weights->solve(Allowance);
  if (Answer == Satisfiability::Unsat && Inductive.any()) {
    Proved |= std::exchange(Inductive, {});
    restart();
    return true;
  }
  IsHopeless = Answer == Satisfiability::Unsat;
  if (Answer != Satisfiability::Sat)
    return false;

  LinearProgram::Solution F = Weights->getSolution();
  bool Fits = true;
  for (const Path &Way : Paths)
    if (IsNeeded[Way.Last->Index])
      Fits &= findRise(Way, F) == Satisfiability::Unsat;
  if (!Fits)
    return Allowance > 0;
  Next = SeekBreach;
  IsHopeless = !makeGuess(F.Numerators);
  return !IsHopeless;
}

bool RankingSearch::step() {
  constexpr size_t MaxWeights = 600;
  if (!Queries.isUsable() || Costs.size() > MaxWeights ||
      Queries.getCost() > 4 * B.forSolver() + 10000 * P.loops().size())
    return false;
  if (Next == Adjust) {
    int64_t Before = Allowance;
    bool GoesOn = adjustWeights();
    P.charge(Before - Allowance);
    return GoesOn;
  }

  BitVector Supposed = Proved;
  Supposed |= Guess;
  Satisfiability Answer = Next == SeekFailure
                              ? Queries.findFailure(Supposed)
                              : Queries.findBreach(Supposed, Guess);
  if (Answer == Satisfiability::Unknown)
    return false;
  if (Answer == Satisfiability::Sat) {
    IsHopeless = !(Next == SeekFailure ? addFailure() : addBreaches());
    Next = Adjust;
    return !IsHopeless;
  }
  if (Next == SeekFailure) {
    Result = Queries.select(Supposed);
    return false;
  }
  Inductive = Guess;
  Next = SeekFailure;
  return true;
}
