//===- Acceleration.cpp - Solving for the number of iterations ------------===//

// Two ways take turns. One guesses a closed form for each loop within a single
// formula, and so follows rates that are inputs and loops that make choices.
// The other learns exact cycles from runs, and so follows loops within loops
// and counters that wrap.

#include "ts/VCGen/Acceleration.h"
#include "Engines/CycleSearch.h"

using namespace ts;

namespace {
class AccelerationEngine final : public Engine {
public:
  explicit AccelerationEngine(Problem &P) : P(P) {}
  Finding attempt(Budget B) override;

private:
  Finding offer(FailingRun Run);
  std::optional<FailingRun> search(AccelerationPlan Plan, Budget B,
                                   bool &IsFutile);
  RunInputs readRun(const AcceleratedEncoding &E, Solver &Model) const;

  Problem &P;
  std::optional<CycleSearch> Cycles;
  /// A long run, held back for a round in which others may find a short one.
  std::optional<RunInputs> Reserve;
  /// Simplest first. A plan that finds nothing for certain is dropped.
  std::vector<AccelerationPlan> Plans{{1, 1}, {2, 1}, {1, 2}, {3, 1},
                                      {1, 3}, {2, 2}, {1, 4}, {5, 1}};
};
} // namespace

RunInputs AccelerationEngine::readRun(const AcceleratedEncoding &E,
                                      Solver &Model) const {
  constexpr int64_t MaxChoices = 1 << 22;
  RunInputs Inputs = P.readInputs(E, Model);
  Inputs.Choices.clear();
  std::vector<size_t> Starts;
  const auto *Leap = E.Repetitions.data(), *End = Leap + E.Repetitions.size();
  for (size_t I = 0; I <= E.Choices.size(); ++I) {
    for (; Leap != End && Leap->End == I; ++Leap) {
      std::vector<BigInt> Period(Leap->First < I ? Inputs.Choices.begin() +
                                                       Starts[Leap->First]
                                                 : Inputs.Choices.end(),
                                 Inputs.Choices.end());
      for (BigInt Left = Model.getValue(Leap->Times);
           Left > 0 && !Period.empty() && Inputs.Choices.size() < MaxChoices;
           Left -= 1)
        llvm::append_range(Inputs.Choices, Period);
    }
    Starts.push_back(Inputs.Choices.size());
    if (I < E.Choices.size() && !Model.getValue(E.Choices[I].IsMade).isZero())
      Inputs.Choices.push_back(Model.getValue(E.Choices[I].Result));
  }
  return Inputs;
}

std::optional<FailingRun> AccelerationEngine::search(AccelerationPlan Plan,
                                                     Budget B, bool &IsFutile) {
  TermBuilder &Terms = P.getTerms();
  AcceleratedEncoding E =
      encodeAccelerated(P.getNest(), Terms, Plan, {B.scale(2000), P.Limit});
  if (!E.IsComplete)
    return std::nullopt;
  Term Any = getOpenFailure(P, E);
  IsFutile = Any->isFalse();
  if (IsFutile)
    return std::nullopt;

  Solver Finder(P.Solvers, P.Limit);
  Finder.add(Any);
  Satisfiability Answer = Finder.check(B.forSolver());
  IsFutile = Answer == Satisfiability::Unsat;
  if (Answer != Satisfiability::Sat)
    return std::nullopt;

  // Prefer a short run: halve the longest leap while that stays possible.
  RunInputs Best = readRun(E, Finder);
  constexpr int ShortEnough = 1000, MaxHalvings = 24;
  BigInt Longest;
  for (int Halvings = 0; Halvings < MaxHalvings; ++Halvings) {
    Longest = 0;
    for (const AcceleratedEncoding::Repetition &Leap : E.Repetitions)
      Longest = std::max(Longest, Finder.getValue(Leap.Times));
    if (Longest <= ShortEnough)
      break;
    for (const AcceleratedEncoding::Repetition &Leap : E.Repetitions)
      if (BigInt Bound = Longest / 2;
          normalize(Leap.Times->getSort(), Bound) == Bound)
        Finder.add(Terms.le(Leap.Times,
                            Terms.getConstant(Leap.Times->getSort(), Bound)));
    if (Finder.check(B.forSolver()) != Satisfiability::Sat)
      break;
    Best = readRun(E, Finder);
  }
  return FailingRun{
      std::move(Best),
      static_cast<uint64_t>(std::min<BigInt>(Longest, INT64_MAX).getSmall())};
}

Finding AccelerationEngine::offer(FailingRun Run) {
  if (!Run.isLong())
    return std::move(Run.Inputs);
  Reserve = std::move(Run.Inputs);
  return {};
}

Finding AccelerationEngine::attempt(Budget B) {
  if (Reserve)
    return *std::exchange(Reserve, std::nullopt);
  if (B.Round > 0 && !Cycles)
    Cycles.emplace(P);
  if (Cycles && !Cycles->isExhausted())
    if (std::optional<FailingRun> Found = Cycles->attempt(B))
      return offer(std::move(*Found));

  size_t Tries = std::min<size_t>(Plans.size(), B.Round == 0 ? 1 : 2);
  for (size_t I = 0; I < Tries; ++I) {
    AccelerationPlan Plan = Plans.front();
    Plans.erase(Plans.begin());
    bool IsFutile = false;
    std::optional<FailingRun> Found = search(Plan, B, IsFutile);
    if (!IsFutile)
      Plans.insert(Plans.begin() + std::min<size_t>(Plans.size(), 2), Plan);
    if (Found)
      return offer(std::move(*Found));
  }
  return Plans.empty() && Cycles && Cycles->isExhausted() ? Finding(Exhausted())
                                                          : Finding();
}

std::unique_ptr<Engine> ts::createAccelerationEngine(Problem &P) {
  return P.getObstacle().empty() && !P.loops().empty()
             ? std::make_unique<AccelerationEngine>(P)
             : nullptr;
}
