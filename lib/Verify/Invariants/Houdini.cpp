//===- Houdini.cpp - The largest inductive set of guesses -----------------===//

#include "Invariants/Houdini.h"
#include "Evidence.h"
#include "ts/SMT/Equations.h"
#include "ts/SMT/Polynomial.h"
#include "llvm/ADT/BitVector.h"

using namespace ts;
using llvm::BitVector;
using Visit = VerificationCondition::Visit;

namespace {
/// Asks about subsets of a list of invariants, of one encoding and one solver.
class InductionQueries {
public:
  InductionQueries(Problem &P, ArrayRef<LoopPlan> Plans,
                   ArrayRef<Invariant> All, uint64_t MaxSize,
                   uint64_t SolverBudget);

  bool isUsable() const { return Obligations.VC.IsComplete; }
  /// Can an assertion fail, if \p Supposed hold at each header?
  Satisfiability findFailure(const BitVector &Supposed);
  /// Can one of \p Checked be broken, if \p Supposed hold? If so, clears in
  /// \p Checked all that the counterexample breaks.
  Satisfiability findBreach(const BitVector &Supposed, BitVector &Checked);
  /// What the queries so far have cost, in a unit that repeats.
  uint64_t getWork() const { return Work; }

private:
  Satisfiability ask(const BitVector &Supposed, Term Goal);

  TermBuilder &Terms;
  ArrayRef<Invariant> All;
  ProofObligations Obligations;
  uint64_t SolverBudget, Work = 0;
  Solver Prover;
  /// For each invariant: that it holds where supposed, and that it is broken.
  std::vector<Term> Holds, IsBroken;
  Term Failure = nullptr;
  bool HasBits = false;
};
} // namespace

InductionQueries::InductionQueries(Problem &P, ArrayRef<LoopPlan> Plans,
                                   ArrayRef<Invariant> All, uint64_t MaxSize,
                                   uint64_t SolverBudget)
    : Terms(P.getTerms()), All(All),
      Obligations(P, Terms, Plans, All, {MaxSize, P.Limit}),
      SolverBudget(SolverBudget), Prover(P.Solvers, P.Limit) {
  if (!isUsable())
    return;
  std::vector<SmallVector<size_t>> OfLoop(P.loops().size());
  for (size_t I = 0; I < All.size(); ++I)
    OfLoop[All[I].Where->Index].push_back(I);
  for (const Loop &L : P.loops())
    HasBits |= llvm::any_of(Obligations.getVariables(L),
                            [](Term V) { return V->getSort().isBits(); });
  auto Expand = [&](Term T) { return expandProducts(Terms, T); };
  auto FindBreaches = [&](ArrayRef<Visit> Visits) {
    std::vector<SmallVector<Term, 2>> Cases(All.size());
    for (const Visit &V : Visits) {
      Term Condition = Expand(V.Condition);
      for (Substitution At = Obligations.at(V);
           size_t I : OfLoop[V.Where->Index])
        Cases[I].push_back(
            Terms.conjoin(Condition, Terms.negate(Expand(At(All[I].Formula)))));
    }
    return Cases;
  };
  for (ArrayRef<Term> Cases : FindBreaches(Obligations.VC.Hypotheses))
    Holds.push_back(Terms.negate(Terms.disjoin(Cases)));
  for (ArrayRef<Term> Cases : FindBreaches(Obligations.VC.Obligations))
    IsBroken.push_back(Terms.disjoin(Cases));
  Failure = Expand(Terms.disjoin(Obligations.VC.getAnyFailure(Terms),
                                 Obligations.VC.getAnyCut(Terms)));
}

Satisfiability InductionQueries::ask(const BitVector &Supposed, Term Goal) {
  SmallVector<Term> Conjuncts{Goal};
  for (unsigned I : Supposed.set_bits())
    Conjuncts.push_back(Holds[I]);
  Satisfiability Answer =
      Prover.check(SolverBudget + 300 * Conjuncts.size(),
                   HasBits ? reduceEquations(Terms, Terms.conjoin(Conjuncts))
                           : Terms.conjoin(Conjuncts));
  Work += Answer == Satisfiability::Unknown ? SolverBudget : 1000;
  // On wrapping integers, even an easy query is slow once it is long.
  if (constexpr size_t Few = 128; HasBits && Conjuncts.size() > Few)
    Work += 30 * (Conjuncts.size() - Few);
  return Answer;
}

Satisfiability InductionQueries::findFailure(const BitVector &Supposed) {
  return ask(Supposed, Failure);
}

Satisfiability InductionQueries::findBreach(const BitVector &Supposed,
                                            BitVector &Checked) {
  SmallVector<Term> Cases;
  for (unsigned I : Checked.set_bits())
    Cases.push_back(IsBroken[I]);
  Satisfiability Answer = ask(Supposed, Terms.disjoin(Cases));
  if (Answer != Satisfiability::Sat)
    return Answer;

  // Evaluating here is much faster than asking Z3 about each candidate.
  size_t Before = Checked.count();
  Substitution Evaluate(Terms, [&](Term Variable) {
    return Terms.getConstant(Variable->getSort(), Prover.getValue(Variable));
  });
  for (unsigned I = 0; I < All.size(); ++I)
    if (Checked[I] && !Evaluate(IsBroken[I])->isFalse())
      Checked.reset(I);
  return Checked.count() < Before ? Answer : Satisfiability::Unknown;
}

/// Shrinks \p Alive to an inductive set, leaving \p IsGiven unchecked.
/// \returns false if that takes more than \p MaxWork.
static bool shrinkToInductive(InductionQueries &Queries, BitVector &Alive,
                              const BitVector &IsGiven, uint64_t MaxWork) {
  while (Queries.getWork() < MaxWork) {
    BitVector Checked = BitVector(Alive).reset(IsGiven);
    Satisfiability Answer = Queries.findBreach(Alive, Checked);
    if (Answer == Satisfiability::Unknown) {
      // Too hard together: take them singly, and drop those that stay so.
      Answer = Satisfiability::Unsat;
      for (unsigned I = 0; I < Alive.size() && Queries.getWork() < MaxWork; ++I)
        if (BitVector One(Alive.size());
            Checked[I] &&
            Queries.findBreach(Alive, One.set(I)) != Satisfiability::Unsat) {
          Checked.reset(I);
          Alive.reset(I);
          Answer = Satisfiability::Sat;
        }
      if (Queries.getWork() >= MaxWork)
        return false;
    }
    if (Answer == Satisfiability::Unsat)
      return true;
    Alive = Checked |= IsGiven;
  }
  return false;
}

static std::vector<Invariant> select(ArrayRef<Invariant> All,
                                     const BitVector &Chosen) {
  std::vector<Invariant> Result;
  for (unsigned I : Chosen.set_bits())
    Result.push_back(All[I]);
  return Result;
}

HoudiniResult ts::runHoudini(Problem &P, ArrayRef<LoopPlan> Plans,
                             ArrayRef<Invariant> Given,
                             ArrayRef<Invariant> Candidates, Budget B) {
  std::vector<Invariant> All;
  llvm::DenseSet<std::pair<const Loop *, Term>> Seen;
  for (const Invariant &I : llvm::concat<const Invariant>(Given, Candidates))
    if (!I.Formula->isTrue() && Seen.insert({I.Where, I.Formula}).second)
      All.push_back(I);
  BitVector Alive(All.size(), true), IsGiven(All.size());
  IsGiven.set(0, Given.size());

  InductionQueries Queries(P, Plans, All,
                           B.scale(2000) + 4 * P.getFunction().getNumIds(),
                           B.forSolver());
  if (!Queries.isUsable())
    return {Given.vec()};
  // If all the candidates together are too weak, sort them out only if other
  // engines can use the survivors.
  bool AreReusable =
      B.Round > 0 &&
      llvm::none_of(Plans,
                    [](const LoopPlan &Plan) { return Plan.Unroll > 0; }) &&
      llvm::none_of(All,
                    [](const Invariant &I) { return isNonlinear(I.Formula); });
  if ((!AreReusable && Queries.findFailure(Alive) != Satisfiability::Unsat) ||
      !shrinkToInductive(Queries, Alive, IsGiven, 4 * B.forSolver()))
    return {Given.vec()};
  return {select(All, Alive),
          Queries.findFailure(Alive) == Satisfiability::Unsat};
}

Proof ts::minimizeProof(Problem &P, const Proof &Claim, uint64_t SolverBudget) {
  constexpr uint64_t MaxSize = 1 << 16, MaxQueries = 600;
  if (Claim.Invariants.empty())
    return Claim;
  // The longest are the first to go, but an equality says more than its size.
  auto Weight = [](const Invariant &I) {
    return collectSubterms(I.Formula).size() - (I.Formula->is(Op::Eq) ? 2 : 0) +
           (I.Formula->is(Op::Or) ? 2 : 0);
  };
  std::vector<Invariant> All = Claim.Invariants;
  llvm::stable_sort(All, [&](const Invariant &A, const Invariant &B) {
    return Weight(A) > Weight(B);
  });
  InductionQueries Queries(P, Claim.Plans, All, MaxSize, SolverBudget);
  BitVector Needed(All.size(), true), None(All.size());
  uint64_t MaxWork = 1000 * MaxQueries + 2 * SolverBudget;
  for (size_t Chunk = llvm::bit_ceil(All.size());
       Chunk > 0 && Queries.isUsable(); Chunk /= 2)
    for (size_t First = 0; First < All.size() && Queries.getWork() < MaxWork;
         First += Chunk) {
      BitVector Fewer =
          BitVector(Needed).reset(First, std::min(First + Chunk, All.size()));
      if (Fewer != Needed &&
          Queries.findFailure(Fewer) == Satisfiability::Unsat &&
          shrinkToInductive(Queries, Fewer, None, MaxWork) &&
          Queries.findFailure(Fewer) == Satisfiability::Unsat)
        Needed = Fewer;
    }
  std::vector<Invariant> Kept = select(All, Needed);
  std::reverse(Kept.begin(), Kept.end());
  return {Claim.Plans, std::move(Kept)};
}
