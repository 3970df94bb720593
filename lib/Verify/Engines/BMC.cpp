//===- BMC.cpp - Incremental bounded model checking -----------------------===//

#include "ts/Verify/Engine.h"

using namespace ts;

static constexpr uint64_t MaxEncodingSize = 1 << 24;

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
  EncodingLimits getLimits(uint64_t Size) {
    return {Size, P.Limit, &Inputs, /*SplitsCases=*/ReadsArrays};
  }
  Finding deepen(Budget B, uint64_t Size);
  bool findBounds(Budget B);
  Finding unrollFully(EncodingLimits Limits, Budget B);
  Proof makeProof(const VerificationCondition &VC) const;

  Problem &P;
  TermBuilder &Terms;
  std::vector<LoopPlan> Plans;
  InputVariables Inputs;
  std::optional<Solver> Prover;
  llvm::DenseSet<Term> Refuted;
  unsigned QueriesLeft = 0;
  /// Whether it is known that no run exceeds the plans.
  bool IsBounded = false;
  bool ReadsArrays =
      !P.getFunction()
           .collect([](const Instruction &I) { return I.is(Op::Read); })
           .empty();
  uint64_t EffortAfterTurn = P.Solvers.getEffort();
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

/// Looks for small depths that no run exceeds, and makes them the plans.
bool BMCEngine::findBounds(Budget B) {
  constexpr unsigned MaxDepth = 150, MaxQueries = 60, MaxUnknown = 6,
                     MaxSize = 30000;
  unsigned NumUnknown = 0;
  std::vector<LoopPlan> Tried = Plans;
  QueriesLeft = MaxQueries;
  for (bool HasGrown = true; std::exchange(HasGrown, false);) {
    VerificationCondition VC =
        encodeFunction(P.getNest(), Terms, Tried, {}, getLimits(MaxSize));
    for (const Loop &L : P.loops()) {
      if (!P.leadsToOpenAssertion(L))
        continue;
      uint64_t &Depth = Tried[L.Index].Unroll;
      if (!VC.IsComplete)
        return false;
      Satisfiability IsCut = decide(VC.Cuts[L.Index], B.forSolver());
      if (IsCut == Satisfiability::Unsat)
        continue;
      Depth += (Depth + 1) / 2;
      NumUnknown += IsCut == Satisfiability::Unknown;
      if (Depth > MaxDepth || NumUnknown > MaxUnknown)
        return false;
      HasGrown = true;
    }
  }
  Plans = std::move(Tried);
  return true;
}

/// Other engines ask many queries for each of ours, which on wrapping integers
/// would leave us next to none of the time. So we run ahead of the round.
Finding BMCEngine::attempt(Budget B) {
  constexpr unsigned HeadStart = 2, LastRound = 20;
  uint64_t Size = std::min(MaxEncodingSize,
                           B.scale(3000) + 4 * P.getFunction().getNumIds());
  // Invariants about arrays are hard to guess, and short loops need none.

  uint64_t OfOthers = P.Solvers.getEffort() - EffortAfterTurn;
  if (B.Round == 1 && ReadsArrays)
    IsBounded = findBounds(B);
  B.Round += IsBounded ? HeadStart : 0;
  while (B.Round > 0 && B.Round < LastRound && 3 * B.forSolver() <= OfOthers)
    ++B.Round;
  Finding Found = deepen(B, IsBounded ? MaxEncodingSize : Size);
  EffortAfterTurn = P.Solvers.getEffort();
  return Found;
}

Finding BMCEngine::deepen(Budget B, uint64_t Size) {
  constexpr unsigned LastRoundToUnrollFully = 4;
  if (!P.loops().empty() && !IsBounded && B.Round <= LastRoundToUnrollFully)
    if (Finding Found = unrollFully(getLimits(Size), B); Found.index() != 0)
      return Found;
  QueriesLeft = B.Round == 0 ? 2 : 6;
  while (true) {
    VerificationCondition VC =
        encodeFunction(P.getNest(), Terms, Plans, {}, getLimits(Size));
    if (!VC.IsComplete)
      return Size == MaxEncodingSize ? Finding(Exhausted()) : Finding();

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
