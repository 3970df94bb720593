//===- Evidence.cpp - Re-proving an engine's proof ------------------------===//

#include "Evidence.h"
#include "ts/SMT/Equations.h"
#include "ts/SMT/Polynomial.h"

using namespace ts;

ProofObligations::ProofObligations(Problem &P, TermBuilder &Terms,
                                   ArrayRef<LoopPlan> Plans,
                                   ArrayRef<Invariant> Invariants,
                                   EncodingLimits Limits)
    : Terms(Terms), Variables(P.loops().size()) {
  for (const Invariant &I : Invariants)
    Variables[I.Where->Index].push_back(I.Formula);
  LoopVocabularies Vocabularies;
  for (std::vector<Term> &OfLoop : Variables)
    for (auto &Values = Vocabularies.emplace_back();
         Term Variable : OfLoop = collectVariables(OfLoop))
      Values.push_back(P.getValue(Variable));
  VC = encodeFunction(P.getNest(), Terms, Plans, Vocabularies, Limits);
}

Substitution ProofObligations::at(const VerificationCondition::Visit &V) const {
  Substitution Instantiate(Terms);
  for (auto [Variable, Value] :
       llvm::zip_equal(getVariables(*V.Where), V.State))
    Instantiate.set(Variable, Value);
  return Instantiate;
}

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

bool ts::checkProof(Problem &P, const Proof &Claim, uint64_t SolverBudget) {
  if (!P.getObstacle().empty() || Claim.Plans.size() != P.loops().size() ||
      llvm::any_of(Claim.Plans,
                   [](const LoopPlan &Plan) {
                     return Plan.Induction.value_or(0) > Plan.Unroll;
                   }) ||
      !llvm::all_of(Claim.Invariants,
                    [&](const Invariant &I) { return isWellScoped(P, I); }))
    return false;
  TermBuilder &Terms = P.getTerms();
  ProofObligations Obligations(P, Terms, Claim.Plans, Claim.Invariants,
                               {.Time = P.Limit});
  const VerificationCondition &VC = Obligations.VC;
  if (!VC.IsComplete)
    return false;
  auto ForEachInstance = [&](ArrayRef<VerificationCondition::Visit> Visits,
                             auto Use) {
    for (const VerificationCondition::Visit &V : Visits)
      for (Substitution At = Obligations.at(V);
           const Invariant &I : Claim.Invariants)
        if (I.Where == V.Where)
          Use(V.Condition, At(I.Formula));
  };

  SmallVector<Term> Hypotheses,
      Faults{VC.getAnyFailure(Terms), VC.getAnyCut(Terms)};
  ForEachInstance(VC.Hypotheses, [&](Term Reached, Term Holds) {
    Hypotheses.push_back(Terms.implies(Reached, Holds));
  });
  ForEachInstance(VC.Obligations, [&](Term Visited, Term Holds) {
    Faults.push_back(Terms.conjoin(Visited, Terms.negate(Holds)));
  });

  Solver Prover(P.Solvers, P.Limit);
  Term Supposed = expandProducts(Terms, Terms.conjoin(Hypotheses));
  auto Decide = [&](Term Fault) {
    return Prover.check(
        SolverBudget,
        reduceEquations(Terms,
                        Terms.conjoin(Supposed, expandProducts(Terms, Fault))));
  };
  // Non-linear faults can be beyond the solver together, yet easy one by one.
  if (Satisfiability Answer = Decide(Terms.disjoin(Faults));
      Answer != Satisfiability::Unknown)
    return Answer == Satisfiability::Unsat;
  return llvm::all_of(Faults, [&](Term Fault) {
    return Decide(Fault) == Satisfiability::Unsat;
  });
}
