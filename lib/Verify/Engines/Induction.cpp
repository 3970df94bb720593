//===- Induction.cpp - Invariants, from the likeliest to the least --------===//

// Each round goes through a list of stages, cheapest first. A stage proposes
// candidates and has Houdini sort them out, or solves for ranking functions.
// What the plain invariant rule proves on the way is kept for the later stages,
// and for other engines.

#include "ts/Infer/Candidates.h"
#include "ts/Infer/CellCandidates.h"
#include "ts/Infer/Facts.h"
#include "ts/Infer/Features.h"
#include "ts/Infer/Houdini.h"
#include "ts/Infer/Joins.h"
#include "ts/Infer/Ranking.h"
#include "ts/Infer/Terminators.h"

using namespace ts;

namespace {
enum class Stage {
  Facts,
  /// One real iteration first sets apart the runs that skip a loop.
  PeeledFacts,
  Sample,
  Stated,
  Claims,
  NonlinearClaims,
  LinearRanking,
  PiecewiseRanking,
  Nonlinear,
  ProductRanking,
  Guesses,
  /// k-induction, with k as large as the round.
  Deep,
  End
};

class InductionEngine final : public Engine {
public:
  explicit InductionEngine(Problem &P) : P(P), Generator(P, /*Seed=*/2) {}
  Finding attempt(Budget B) override;

private:
  void begin(Budget B);
  void sample(Budget B);
  void beginHoudini(std::vector<Invariant> Candidates, unsigned Depth, Budget B,
                    bool WantsSurvivors = false);
  void beginRanking(FeatureKind Kind, Budget B);
  std::optional<Proof> finishHoudini();
  std::optional<Proof> finishRanking();
  std::vector<Invariant> guess(CandidateKind Kind);
  std::vector<Invariant> guessClaims(bool KeepsNonlinear);
  bool multipliesVariables() const;

  Problem &P;
  InputGenerator Generator;
  std::vector<Invariant> Facts;
  std::vector<LoopView> Views;
  std::vector<Samples> Seen, SeenAtExtremes;
  bool HasBits = false, HasStrings = false;
  bool HasCuts = llvm::any_of(P.loops(), isCutAtJoin);

  Stage Current = Stage::Facts;
  /// The stage's search, if it has begun.
  std::optional<Houdini> Sorting;
  std::optional<RankingSearch> Ranking;
  std::vector<LoopPlan> Plans;
  /// For a stage that would fail again unless more is established, how much
  /// was.
  std::map<Stage, size_t> FailedWith;
};
} // namespace

static bool hasNonlinear(ArrayRef<Invariant> Invariants) {
  return llvm::any_of(
      Invariants, [](const Invariant &I) { return isNonlinear(I.Formula); });
}

bool InductionEngine::multipliesVariables() const {
  return !P.getFunction()
              .collect([](const Instruction &I) {
                return I.is(Op::Mul) &&
                       llvm::none_of(I.operands(), llvm::IsaPred<Constant>);
              })
              .empty();
}

std::vector<Invariant> InductionEngine::guess(CandidateKind Kind) {
  constexpr uint64_t OperationsPerUnit = 25;
  std::vector<Invariant> Candidates;
  for (auto [View, States, Extremes] :
       llvm::zip_equal(Views, Seen, SeenAtExtremes)) {
    for (Term Formula : guessInvariants(P.getTerms(), View, States,
                                        Generator.getConstants(), Kind))
      if (Extremes.holds(Formula))
        Candidates.push_back({View.Where, Formula});
    P.charge(std::exchange(States.NumOperations, 0) / OperationsPerUnit);
  }
  return Candidates;
}

std::vector<Invariant> InductionEngine::guessClaims(bool KeepsNonlinear) {
  std::vector<Invariant> Candidates = guess(CandidateKind::Claimed);
  if (!KeepsNonlinear)
    std::erase_if(Candidates,
                  [](const Invariant &I) { return isNonlinear(I.Formula); });
  return Candidates;
}

void InductionEngine::sample(Budget B) {
  constexpr size_t MaxLoopsToSample = 64;
  if (Views.empty() && (P.loops().size() <= MaxLoopsToSample || HasCuts)) {
    Views = viewLoops(P);
    for (const LoopView &View : Views) {
      HasBits |= llvm::any_of(View.Variables,
                              [](Term V) { return V->getSort().isBits(); });
      for (Term Formula : guessAboutTerminators(P, View)) {
        Facts.push_back({View.Where, Formula});
        HasStrings = true;
      }
      if (View.Cell)
        for (Term Formula : guessAboutCell(P.getTerms(), View))
          Facts.push_back({View.Where, Formula});
    }
  }
  Seen = sampleLoops(P, Views, Generator, B, Sampling::Usual);
  SeenAtExtremes = HasBits && !Generator.isDeterministic()
                       ? sampleLoops(P, Views, Generator, B, Sampling::Extreme)
                       : std::vector<Samples>(Views.size());
}

void InductionEngine::beginHoudini(std::vector<Invariant> Candidates,
                                   unsigned Depth, Budget B,
                                   bool WantsSurvivors) {
  // Unrolling would undo the cuts.
  if (Depth > 0 && HasCuts)
    return;
  Candidates.insert(Candidates.begin(), Facts.begin(), Facts.end());
  Plans.assign(P.loops().size(), {Depth, Depth});
  // A search that is broken off leaves nothing, so one that others will build
  // on gets more.
  WantsSurvivors &= !hasNonlinear(Candidates);
  B.Round += WantsSurvivors && !HasBits;
  Sorting.emplace(P, Plans, P.Established, Candidates, B, WantsSurvivors);
}

void InductionEngine::beginRanking(FeatureKind Kind, Budget B) {
  // On wrapping integers it is slow, and seldom all that is missing.
  if ((HasBits && B.Round < 2) || Views.empty())
    return;
  BigInt Largest;
  for (const BigInt &Constant : Generator.getConstants())
    Largest = std::max(Largest, Constant.abs());
  std::vector<std::vector<Term>> Features =
      findFeatures(P, Views, Kind, Largest);
  if (Kind == FeatureKind::Linear ||
      Features != findFeatures(P, Views,
                               FeatureKind(llvm::to_underlying(Kind) - 1),
                               Largest))
    Ranking.emplace(P, std::move(Features), B);
}

/// Starts the search of the current stage, if it has one in this round.
void InductionEngine::begin(Budget B) {
  if (auto Failed = FailedWith.find(Current);
      Failed != FailedWith.end() && Failed->second == P.Established.size())
    return;
  std::vector<Invariant> Candidates;
  switch (Current) {
  case Stage::Facts:
    if (B.Round > 0)
      return;
    Facts = findRangeFacts(P);
    llvm::append_range(Facts, findAffineFacts(P));
    return beginHoudini({}, 0, B);
  case Stage::PeeledFacts:
    return B.Round == 0 ? beginHoudini({}, 1, B) : void();
  case Stage::Sample:
    return sample(B);
  case Stage::Stated:
    // What the author states is often enough, and far quicker to check alone.
    Candidates = guess(CandidateKind::Stated);
    return Candidates.empty() && !HasStrings ? void()
                                             : beginHoudini(Candidates, 0, B);
  case Stage::Claims:
    return beginHoudini(guessClaims(false), 0, B, !HasBits || B.Round > 0);
  case Stage::NonlinearClaims:
    Candidates = guessClaims(true);
    if ((!HasBits || B.Round >= 1) && hasNonlinear(Candidates))
      beginHoudini(Candidates, 0, B);
    return;
  case Stage::LinearRanking:
    return beginRanking(FeatureKind::Linear, B);
  case Stage::PiecewiseRanking:
    return beginRanking(FeatureKind::Piecewise, B);
  case Stage::Nonlinear:
    // Polynomials that wrap are slow, and a linear program seldom needs them.
    if (B.Round >= (HasBits && !multipliesVariables() ? 3 : 1))
      Candidates = guess(CandidateKind::Nonlinear);
    if (!Candidates.empty() && !HasBits)
      llvm::append_range(Candidates, guessClaims(true));
    return Candidates.empty() ? void() : beginHoudini(Candidates, 0, B);
  case Stage::ProductRanking:
    return HasBits || B.Round == 0 ? void()
                                   : beginRanking(FeatureKind::Products, B);
  case Stage::Guesses:
    Candidates = guess(CandidateKind::Linear);
    if (B.Round >= 1)
      llvm::append_range(Candidates, guess(CandidateKind::Guarded));
    llvm::append_range(Candidates, guessClaims(false));
    return beginHoudini(Candidates, 0, B, B.Round > 0);
  case Stage::Deep:
    if (B.Round >= 1)
      beginHoudini(guess(CandidateKind::Linear), B.Round, B);
    return;
  case Stage::End:
    llvm_unreachable("the round is over");
  }
}

std::optional<Proof> InductionEngine::finishHoudini() {
  std::optional<std::vector<Invariant>> Survivors = Sorting->getSurvivors();
  if (Survivors)
    dropWeakerBounds(*Survivors);
  if (Sorting->provesSafety())
    return Proof{Plans, *Survivors};
  // Non-linear facts would slow every later query down.
  if (Survivors && Plans[0].Unroll == 0 && !hasNonlinear(*Survivors))
    P.Established = *Survivors;
  if (Current == Stage::Claims && Sorting->isSettled())
    FailedWith[Current] = P.Established.size();
  return std::nullopt;
}

std::optional<Proof> InductionEngine::finishRanking() {
  if (Ranking->getInvariants())
    return Proof{std::vector(P.loops().size(), LoopPlan{0, 0}),
                 *Ranking->getInvariants()};
  if (Ranking->isHopeless())
    FailedWith[Current] = P.Established.size();
  return std::nullopt;
}

Finding InductionEngine::attempt(Budget B) {
  if (!Sorting && !Ranking)
    begin(B);
  if ((Sorting && Sorting->step()) || (Ranking && Ranking->step()))
    return Paused();

  std::optional<Proof> Found = Sorting   ? finishHoudini()
                               : Ranking ? finishRanking()
                                         : std::nullopt;
  // Hard claims deserve a larger budget before the less likely stages get any.
  bool StartsOver = Current == Stage::Claims && Sorting && !HasBits &&
                    !Sorting->isSettled() && B.Round == 0;
  Sorting.reset();
  Ranking.reset();
  Current = StartsOver ? Stage::End : Stage(llvm::to_underlying(Current) + 1);
  if (!Found && Current != Stage::End)
    return Paused();
  Current = Stage::Facts;
  return Found ? Finding(std::move(*Found)) : Finding();
}

std::unique_ptr<Engine> ts::createInductionEngine(Problem &P) {
  return P.getObstacle().empty() && !P.loops().empty()
             ? std::make_unique<InductionEngine>(P)
             : nullptr;
}
