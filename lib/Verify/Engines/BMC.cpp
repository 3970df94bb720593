//===- BMC.cpp - Incremental bounded model checking -----------------------===//

#include "ts/Verify/Engine.h"

using namespace ts;

namespace {
/// Doubles the depth of each loop that cuts a run, until a failure is found or
/// no run is cut. Each depth shares its terms and its solver with the last.
class BMCEngine final : public Engine {
public:
  explicit BMCEngine(Problem &P) : P(P), Terms(P.getTerms()) {
    for (const Loop &L : P.loops())
      Plans.push_back({P.leadsToOpenAssertion(L) ? 2U : 0U});
  }
  Finding attempt(Budget B) override;

private:
  Satisfiability decide(ArrayRef<Term> Cases, uint64_t SolverBudget);
  Satisfiability findFailure(const VerificationCondition &VC, Budget B);
  Finding unrollFully(EncodingLimits Limits, Budget B);
  Proof makeProof(const VerificationCondition &VC) const;

  Problem &P;
  TermBuilder &Terms;
  std::vector<LoopPlan> Plans;
  InputVariables Inputs;
  std::optional<Solver> Prover;
  llvm::DenseSet<Term> Refuted;
  unsigned QueriesLeft = 0;
};
} // namespace

Satisfiability BMCEngine::decide(ArrayRef<Term> Cases, uint64_t SolverBudget) {
  SmallVector<Term> Open(llvm::make_filter_range(
      Cases, [&](Term Case) { return !Refuted.contains(Case); }));
  Term Any = Terms.disjoin(Open);
  if (Any->isFalse())
    return Satisfiability::Unsat;
  if (QueriesLeft == 0)
    return Satisfiability::Unknown;
  --QueriesLeft;
  Satisfiability Answer =
      (Prover ? *Prover : Prover.emplace(P.Solvers, P.Limit))
          .check(SolverBudget, Any);
  if (Answer == Satisfiability::Unsat)
    Refuted.insert(Open.begin(), Open.end());
  if (Answer == Satisfiability::Unknown)
    Prover.reset();
  return Answer;
}

Proof BMCEngine::makeProof(const VerificationCondition &VC) const {
  Proof Result{.IsSelfEvident = true};
  for (const Loop &L : P.loops())
    Result.Plans.push_back(P.leadsToOpenAssertion(L)
                               ? LoopPlan{VC.Unrolled[L.Index]}
                               : LoopPlan{0, 0});
  return Result;
}

Satisfiability BMCEngine::findFailure(const VerificationCondition &VC,
                                      Budget B) {
  SmallVector<Term> Failures;
  for (const Encoding::Failure &F : VC.Failures)
    if (P.getRanges().canFail(*F.Assert))
      Failures.push_back(F.Condition);
  return decide(Failures, B.forSolver());
}

/// Where folding ends every loop, one query settles the matter.
Finding BMCEngine::unrollFully(EncodingLimits Limits, Budget B) {
  std::vector<LoopPlan> Endless = Plans;
  for (LoopPlan &Plan : Endless)
    Plan.Unroll = Plan.Unroll ? Limits.Size : 0;
  VerificationCondition VC =
      encodeFunction(P.getNest(), Terms, Endless, {}, Limits);
  if (!VC.IsComplete || llvm::any_of(P.loops(), [&](const Loop &L) {
        return P.leadsToOpenAssertion(L) && !VC.Cuts[L.Index].empty();
      }))
    return {};
  QueriesLeft = 1;
  Satisfiability Fails = findFailure(VC, B);
  if (Fails == Satisfiability::Sat)
    return P.readInputs(VC, *Prover);
  return Fails == Satisfiability::Unsat ? makeProof(VC) : Finding();
}

Finding BMCEngine::attempt(Budget B) {
  constexpr uint64_t MaxSize = 1 << 24, LastRoundToUnrollFully = 4;
  uint64_t Size =
      std::min(MaxSize, B.scale(3000) + 4 * P.getFunction().getNumIds());
  if (!P.loops().empty() && B.Round <= LastRoundToUnrollFully)
    if (Finding Found = unrollFully({Size, P.Limit, &Inputs}, B);
        Found.index() != 0)
      return Found;
  QueriesLeft = B.Round == 0 ? 2 : 6;
  while (true) {
    VerificationCondition VC =
        encodeFunction(P.getNest(), Terms, Plans, {}, {Size, P.Limit, &Inputs});
    if (!VC.IsComplete)
      return Size == MaxSize ? Finding(Exhausted()) : Finding();

    Satisfiability Fails = findFailure(VC, B);
    if (Fails == Satisfiability::Sat)
      return P.readInputs(VC, *Prover);
    if (Fails == Satisfiability::Unknown)
      return {};

    SmallVector<Term> Cuts;
    for (const Loop &L : P.loops())
      if (P.leadsToOpenAssertion(L))
        llvm::append_range(Cuts, VC.Cuts[L.Index]);
    if (!Terms.disjoin(Cuts)->isTrue() &&
        decide(Cuts, B.forSolver()) == Satisfiability::Unsat)
      return makeProof(VC);
    for (const Loop &L : P.loops())
      if (!VC.Cuts[L.Index].empty())
        Plans[L.Index].Unroll *= 2;
    if (QueriesLeft == 0)
      return {};
  }
}

std::unique_ptr<Engine> ts::createBMCEngine(Problem &P) {
  return P.getObstacle().empty() ? std::make_unique<BMCEngine>(P) : nullptr;
}
