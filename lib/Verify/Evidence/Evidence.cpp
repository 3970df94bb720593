//===- Evidence.cpp - Re-proving an engine's proof ------------------------===//

#include "Evidence/Evidence.h"
#include "ts/SMT/Equations.h"
#include "ts/SMT/Polynomial.h"

using namespace ts;

/// Whether \p I speaks only of values that exist, and stay fixed, at its loop.
static bool isWellScoped(const Problem &P, const Invariant &I) {
  return llvm::all_of(collectVariables(I.Formula), [&](Term Variable) {
    const Value *V = P.getValue(Variable);
    if (!V || !isa<Instruction>(V))
      return V != nullptr;
    const BasicBlock *Home = cast<Instruction>(V)->getParent();
    return Home == I.Where->Header
               ? V->is(Opcode::Phi)
               : P.getNest().getCFG().dominates(Home, I.Where->Header);
  });
}

/// How many loops there are up to the last in the nest of \p L.
static size_t countLoopsUpTo(const Problem &P, const Loop &L) {
  size_t Count = P.loops().size();
  while (&getOutermost(P.loops()[Count - 1]) != &getOutermost(L))
    --Count;
  return Count;
}

ProofStatus ts::checkProof(Problem &P, const Proof &Claim,
                           uint64_t SolverBudget) {
  if (!P.getObstacle().empty() || Claim.Plans.size() != P.loops().size() ||
      llvm::any_of(Claim.Plans,
                   [](const LoopPlan &Plan) {
                     return Plan.Induction.value_or(0) > Plan.Unroll;
                   }) ||
      !llvm::all_of(Claim.Invariants,
                    [&](const Invariant &I) { return isWellScoped(P, I); }))
    return ProofStatus::Invalid;
  TermBuilder &Terms = P.getTerms();
  ProofObligations Obligations(P, Terms, Claim.Plans, Claim.Invariants,
                               {.Time = P.Limit});
  const VerificationCondition &VC = Obligations.VC;
  if (!VC.IsComplete)
    return ProofStatus::Undecided;
  auto Instantiate = [&](const VerificationCondition::Visit &V) {
    SmallVector<Term> Instances;
    for (Substitution At = Obligations.at(V);
         const Invariant &I : Claim.Invariants)
      if (I.Where == V.Where)
        Instances.push_back(expandProducts(Terms, At(I.Formula)));
    return Instances;
  };
  SmallVector<Term> Hypotheses;
  for (const VerificationCondition::Visit &V : VC.Hypotheses)
    Hypotheses.push_back(
        Terms.implies(V.Condition, Terms.conjoin(Instantiate(V))));

  // To suppose less than all is sound, but then only Unsat means anything.
  Solver Prover(P.Solvers, P.Limit);
  auto Decide = [&](Term Fault, size_t NumEarlier, bool SupposesAll) {
    llvm::BitVector IsRelevant = Obligations.findRelevantLoops(Fault);
    SmallVector<Term> Conjuncts{Fault};
    for (size_t I = 0; I < Hypotheses.size(); ++I)
      if (SupposesAll || (VC.Hypotheses[I].Where->Index < NumEarlier &&
                          IsRelevant[VC.Hypotheses[I].Where->Index]))
        Conjuncts.push_back(Hypotheses[I]);
    return Prover.check(SolverBudget,
                        reduceEquations(Terms, Terms.conjoin(Conjuncts)));
  };
  // Faults can be beyond the solver together, yet easy one by one.
  auto Refute = [&](ArrayRef<Term> Faults, size_t NumEarlier) {
    Satisfiability Answer = Decide(Terms.disjoin(Faults), NumEarlier, false);
    if (Answer != Satisfiability::Unsat)
      for (Term Fault : Faults)
        if ((Answer = Decide(Fault, NumEarlier, true)) != Satisfiability::Unsat)
          break;
    return Answer;
  };

  Satisfiability Answer =
      Refute({expandProducts(Terms, VC.getAnyFailure(Terms)),
              expandProducts(Terms, VC.getAnyCut(Terms))},
             P.loops().size());
  for (const VerificationCondition::Visit &V : VC.Obligations) {
    if (Answer != Satisfiability::Unsat)
      break;
    Term Visited = expandProducts(Terms, V.Condition);
    SmallVector<Term> Faults;
    for (Term Holds : Instantiate(V))
      Faults.push_back(Terms.conjoin(Visited, Terms.negate(Holds)));
    Answer = Refute(Faults, countLoopsUpTo(P, *V.Where));
  }
  if (Answer == Satisfiability::Unknown)
    return ProofStatus::Undecided;
  return Answer == Satisfiability::Unsat ? ProofStatus::Valid
                                         : ProofStatus::Invalid;
}
