//===- Induction.cpp - Houdini and k-induction ----------------------------===//

#include "Invariants/Candidates.h"
#include "Invariants/CellCandidates.h"
#include "Invariants/Facts.h"
#include "Invariants/Houdini.h"

using namespace ts;

namespace {
/// Tries ever richer candidates with the plain invariant rule, keeping what it
/// proves, and then all of them with ever deeper induction.
class InductionEngine final : public Engine {
public:
  explicit InductionEngine(Problem &P) : P(P), Generator(P, /*Seed=*/2) {}
  Finding attempt(Budget B) override;

private:
  std::optional<Proof> tryCandidates(std::vector<Invariant> Candidates,
                                     unsigned Depth, Budget B);
  std::vector<Invariant> guess(CandidateKind Kind);
  bool multipliesVariables() const;

  Problem &P;
  InputGenerator Generator;
  std::vector<Invariant> Facts;
  std::vector<LoopView> Views;
  std::vector<Samples> Seen, SeenAtExtremes;
};
} // namespace

std::optional<Proof>
InductionEngine::tryCandidates(std::vector<Invariant> Candidates,
                               unsigned Depth, Budget B) {
  llvm::append_range(Candidates, Facts);
  std::vector<LoopPlan> Plans(P.loops().size(), {Depth, Depth});
  HoudiniResult Result = runHoudini(P, Plans, P.Established, Candidates, B);
  if (Result.ProvesSafety)
    return Proof{std::move(Plans), std::move(Result.Survivors)};
  // Non-linear facts would slow every later query down.
  if (Depth == 0 && llvm::none_of(Result.Survivors, [](const Invariant &I) {
        return isNonlinear(I.Formula);
      }))
    P.Established = std::move(Result.Survivors);
  return std::nullopt;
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
  std::vector<Invariant> Candidates;
  for (auto [View, States, Extremes] :
       llvm::zip_equal(Views, Seen, SeenAtExtremes))
    for (Term Formula : guessInvariants(P.getTerms(), View, States,
                                        Generator.getConstants(), Kind))
      if (Extremes.holds(Formula, Extremes.getAllRows()))
        Candidates.push_back({View.Where, Formula});
  return Candidates;
}

Finding InductionEngine::attempt(Budget B) {
  using enum CandidateKind;
  constexpr size_t MaxLoopsToSample = 64;
  if (B.Round == 0) {
    Facts = findRangeFacts(P);
    llvm::append_range(Facts, findAffineFacts(P));
    // One real iteration first sets apart the runs that skip a loop.
    for (unsigned Depth : {0, 1})
      if (std::optional<Proof> Found = tryCandidates({}, Depth, B))
        return *Found;
    if (P.loops().size() <= MaxLoopsToSample)
      Views = viewLoops(P);
    for (const LoopView &View : Views)
      if (View.Cell)
        for (Term Formula : guessAboutCell(P.getTerms(), View))
          Facts.push_back({View.Where, Formula});
  }
  Seen = sampleLoops(P, Views, Generator, B, Sampling::Usual);
  bool Wraps = !Generator.isDeterministic() &&
               llvm::any_of(Views, [](const LoopView &View) {
                 return llvm::any_of(View.Variables, [](Term V) {
                   return V->getSort().isBits();
                 });
               });
  SeenAtExtremes = Wraps
                       ? sampleLoops(P, Views, Generator, B, Sampling::Extreme)
                       : std::vector<Samples>(Views.size());

  // What the author states is often enough, and far quicker to check alone.
  if (std::vector<Invariant> Hints = guess(Stated); !Hints.empty())
    if (std::optional<Proof> Found = tryCandidates(std::move(Hints), 0, B))
      return *Found;

  std::vector<Invariant> Plain = guess(Linear), Candidates = Plain;
  if (B.Round >= 1)
    llvm::append_range(Candidates, guess(Guarded));
  std::optional<Proof> Found = tryCandidates(std::move(Candidates), 0, B);
  // A linear program seldom needs more than linear invariants.
  if (!Found && B.Round >= (multipliesVariables() ? 1 : 3))
    if (Candidates = guess(Nonlinear); !Candidates.empty())
      Found = tryCandidates(std::move(Candidates), 0, B);
  if (!Found && B.Round >= 1)
    Found = tryCandidates(std::move(Plain), B.Round, B);
  if (Found)
    return *Found;
  return {};
}

std::unique_ptr<Engine> ts::createInductionEngine(Problem &P) {
  return P.getObstacle().empty() && !P.loops().empty()
             ? std::make_unique<InductionEngine>(P)
             : nullptr;
}
