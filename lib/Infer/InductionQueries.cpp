//===- InductionQueries.cpp - Questions about candidates ------------------===//

#include "ts/Infer/InductionQueries.h"
#include "ts/SMT/Equations.h"
#include "ts/SMT/Polynomial.h"

using namespace ts;
using llvm::BitVector;

InductionQueries::InductionQueries(Problem &P, ArrayRef<LoopPlan> Plans,
                                   ArrayRef<Invariant> Vocabulary,
                                   uint64_t MaxSize, uint64_t SolverBudget)
    : P(P), Terms(P.getTerms()),
      Obligations(P, Terms, Plans, Vocabulary, {MaxSize, P.Limit}),
      SolverBudget(SolverBudget), Prover(P.Solvers, P.Limit) {
  for (const Loop &L : P.loops())
    HasBits |= llvm::any_of(Obligations.getVariables(L),
                            [](Term V) { return V->getSort().isBits(); });
  Failure = expandProducts(Terms, Terms.disjoin(getVC().getAnyFailure(Terms),
                                                getVC().getAnyCut(Terms)));
}

Term InductionQueries::instantiate(const Visit &V, Term T) {
  std::unique_ptr<Substitution> &At = AtVisit[&V];
  if (!At)
    At = std::make_unique<Substitution>(Obligations.at(V));
  return (*At)(T);
}

Term InductionQueries::findBreaches(ArrayRef<Visit> Visits,
                                    const Invariant &I) {
  SmallVector<Term, 2> Cases;
  for (const Visit &V : Visits) {
    if (V.Where != I.Where)
      continue;
    Term &Condition = Conditions[&V];
    if (!Condition)
      Condition = expandProducts(Terms, V.Condition);
    Cases.push_back(Terms.conjoin(
        Condition,
        Terms.negate(expandProducts(Terms, instantiate(V, I.Formula)))));
  }
  return Terms.disjoin(Cases);
}

void InductionQueries::add(Invariant I) {
  All.push_back(I);
  Holds.push_back(Terms.negate(findBreaches(getVC().Hypotheses, I)));
  IsBroken.push_back(findBreaches(getVC().Obligations, I));
}

std::vector<Invariant> InductionQueries::select(const BitVector &Chosen) const {
  std::vector<Invariant> Result;
  for (unsigned I : Chosen.set_bits())
    Result.push_back(All[I]);
  return Result;
}

Satisfiability InductionQueries::ask(const BitVector &Supposed, Term Goal) {
  SmallVector<Term> Conjuncts{Goal};
  // An assertion may speak of values that far earlier cuts describe.
  BitVector IsRelevant = Goal == Failure ? BitVector(P.loops().size(), true)
                                         : Obligations.findRelevantLoops(Goal);
  for (unsigned I : Supposed.set_bits())
    if (IsRelevant[All[I].Where->Index])
      Conjuncts.push_back(Holds[I]);
  Work Before = P.Solvers.getWork();
  Term Query = Terms.conjoin(Conjuncts);
  // Linear arithmetic gets through a budget many times faster.
  uint64_t Scale = HasBits || isNonlinear(Query) ? 1 : 12;
  Satisfiability Answer =
      Prover.check(Scale * SolverBudget + 300 * Conjuncts.size(),
                   HasBits ? reduceEquations(Terms, Query) : Query);
  Cost += Answer == Satisfiability::Unknown ? SolverBudget : 1000;
  if (!HasBits)
    Cost += (P.Solvers.getWork() - Before) / 3;
  // On wrapping integers, even an easy query is slow once it is long.
  if (constexpr size_t Few = 128; HasBits && Conjuncts.size() > Few)
    Cost += 30 * (Conjuncts.size() - Few);

  // Evaluating here is much faster than asking Z3 about each term.
  Model.emplace(
      [this](Term Variable, Valuation &) { return Prover.getValue(Variable); });
  if (Answer == Satisfiability::Unknown && Prover.hasNearModel()) {
    Model.reset();
    return Satisfiability::Sat;
  }
  return Answer;
}

BigInt InductionQueries::evaluate(Term T) {
  return Model ? (*Model)(T) : Prover.getValue(T);
}

Satisfiability InductionQueries::findFailure(const BitVector &Supposed) {
  Satisfiability Answer = ask(Supposed, Failure);
  if (Answer == Satisfiability::Sat)
    for (const Encoding::Failure &F : getVC().Failures)
      if (holds(F.Condition) && P.getRanges().canFail(*F.Assert))
        P.Unproved = F.Assert;
  return Answer;
}

Satisfiability InductionQueries::findBreach(const BitVector &Supposed,
                                            const BitVector &Checked) {
  SmallVector<Term> Cases;
  for (unsigned I : Checked.set_bits())
    Cases.push_back(IsBroken[I]);
  return ask(Supposed, Terms.disjoin(Cases));
}
