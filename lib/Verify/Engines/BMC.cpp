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
  Work estimate(Budget) const override { return Expected; }

private:
  Satisfiability decide(ArrayRef<Term> Cases, uint64_t SolverBudget);
  Satisfiability findFailure(const VerificationCondition &VC, Budget B);
  EncodingLimits getLimits(uint64_t Size) {
    return {Size, P.Limit, &Inputs, /*SplitsCases=*/ReadsArrays};
  }
  Finding deepen(Budget B, uint64_t Size);
  bool seekBounds(Budget B);
  void noteDepth(const VerificationCondition &VC);
  Finding unrollFully(EncodingLimits Limits, Budget B);
  Proof makeProof(const VerificationCondition &VC) const;

  Problem &P;
  TermBuilder &Terms;
  std::vector<LoopPlan> Plans;
  /// How far seekBounds() has got.
  std::vector<LoopPlan> Sought;
  unsigned NumUnknownCuts = 0;
  bool HasSought = false;
  InputVariables Inputs;
  std::optional<Solver> Prover;
  llvm::DenseSet<Term> Refuted;
  unsigned QueriesLeft = 0;
  /// Whether it has stopped between depths; and before a long full unrolling.
  bool IsPaused = false, HasWarned = false;
  Work Expected = 0;
  /// Whether it is known that no run exceeds the plans.
  bool IsBounded = false;
  bool ReadsArrays =
      !P.getFunction()
           .collect([](const Instruction &I) { return I.is(Op::Read); })
           .empty();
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
  // Z3 flattens each prefix of a path anew, and does not count that.
  constexpr Work Negligible = 50000;
  Work Length = llvm::count_if(collectSubterms(VC.getAnyFailure(Terms)),
                               [](Term T) { return T->is(Op::And); }),
       Flattening = Length * Length / 2;
  if (Flattening > Negligible && !std::exchange(HasWarned, true)) {
    Expected = Flattening;
    return Paused();
  }
  Expected = 0;
  P.charge(Flattening);
  QueriesLeft = 1;
  Satisfiability Fails = findFailure(VC, B);
  if (Fails == Satisfiability::Sat)
    return P.readInputs(VC, *Prover);
  return Fails == Satisfiability::Unsat ? makeProof(VC) : Finding();
}

/// Takes one step in the search for small depths that no run exceeds, which
/// then become the plans. \returns whether there is another step to take.
bool BMCEngine::seekBounds(Budget B) {
  constexpr unsigned MaxDepth = 150, MaxUnknown = 6, MaxSize = 30000;
  bool HasGrown = false;
  VerificationCondition VC =
      encodeFunction(P.getNest(), Terms, Sought, {}, getLimits(MaxSize));
  for (const Loop &L : P.loops()) {
    if (!P.leadsToOpenAssertion(L))
      continue;
    if (!VC.IsComplete)
      return false;
    Satisfiability IsCut = decide(VC.Cuts[L.Index], B.forSolver());
    if (IsCut == Satisfiability::Unsat)
      continue;
    uint64_t &Depth = Sought[L.Index].Unroll;
    Depth += (Depth + 1) / 2;
    NumUnknownCuts += IsCut == Satisfiability::Unknown;
    if (Depth > MaxDepth || NumUnknownCuts > MaxUnknown)
      return false;
    HasGrown = true;
  }
  if ((IsBounded = !HasGrown))
    Plans = Sought;
  return HasGrown;
}

Finding BMCEngine::attempt(Budget B) {
  // Invariants about arrays are hard to guess, and short loops need none.
  if (B.Round == 1 && ReadsArrays && !HasSought) {
    constexpr unsigned MaxQueries = 60;
    if (Sought.empty()) {
      Sought = Plans;
      QueriesLeft = MaxQueries;
    }
    if (seekBounds(B))
      return Paused();
    HasSought = true;
  }
  return deepen(
      B, IsBounded ? MaxEncodingSize
                   : std::min(MaxEncodingSize,
                              B.scale(3000) + 4 * P.getFunction().getNumIds()));
}

void BMCEngine::noteDepth(const VerificationCondition &VC) {
  // The header is executed once more than the body.
  std::optional<uint64_t> Depth;
  for (const Loop &L : P.loops())
    if (P.leadsToOpenAssertion(L) && !VC.Cuts[L.Index].empty())
      Depth = std::min(Depth.value_or(UINT64_MAX), Plans[L.Index].Unroll - 1);
  P.SearchedDepth = std::max(P.SearchedDepth, Depth);
}

Finding BMCEngine::deepen(Budget B, uint64_t Size) {
  constexpr unsigned LastRoundToUnrollFully = 4;
  if (!std::exchange(IsPaused, false)) {
    if (!P.loops().empty() && !IsBounded && B.Round <= LastRoundToUnrollFully)
      if (Finding Found = unrollFully(getLimits(Size), B); Found.index() != 0)
        return Found;
    QueriesLeft = B.Round == 0 ? 2 : 6;
  }
  while (true) {
    Work Before = P.Solvers.getWork();
    VerificationCondition VC =
        encodeFunction(P.getNest(), Terms, Plans, {}, getLimits(Size));
    if (!VC.IsComplete)
      return Size == MaxEncodingSize ? Finding(Exhausted()) : Finding();

    Satisfiability Fails = findFailure(VC, B);
    if (Fails == Satisfiability::Sat)
      return P.readInputs(VC, *Prover);
    if (Fails == Satisfiability::Unknown)
      return {};
    noteDepth(VC);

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
    // Twice the depth costs more than twice the work.
    Expected = 3 * (P.Solvers.getWork() - Before);
    if (QueriesLeft == 0)
      return {};
    if ((IsPaused = B.Round > 0))
      return Paused();
  }
}

std::unique_ptr<Engine> ts::createBMCEngine(Problem &P) {
  return P.getObstacle().empty() ? std::make_unique<BMCEngine>(P) : nullptr;
}
