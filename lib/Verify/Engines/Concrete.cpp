//===- Concrete.cpp - Searching for a failing run by running --------------===//

// Runs likely inputs, and keeps those that give a comparison a new outcome. For
// an outcome still missing, it measures how far the two sides are apart and
// moves one input at a time to close the gap, which needs no solver and sees
// through loops.

#include "InputGenerator.h"
#include "ts/Verify/Engine.h"

using namespace ts;
using Style = InputGenerator::Style;

namespace {
class ConcreteEngine final : public Engine {
public:
  explicit ConcreteEngine(Problem &P)
      : P(P), Generator(P, /*Seed=*/1),
        GoalOfValue(P.getFunction().getNumIds()),
        Machine(P.getModule(),
                [&](const Instruction &I) { return addGoal(I); }) {}
  Finding attempt(Budget B) override;

private:
  struct Goal {
    const Instruction *Comparison;
    bool WasSeen[2] = {false, false};
    /// The difference of the sides that was nearest to zero, in run LastRun.
    BigInt Gap;
    uint64_t LastRun = 0;

    bool isCovered() const { return WasSeen[0] && WasSeen[1]; }
  };
  struct Point {
    BigInt Input, Gap;
  };

  bool addGoal(const Instruction &I);
  bool observe(const Instruction &I, Frame Values);
  bool isOver() const { return Failing || Fuel <= 0; }
  void run(RunInputs &Inputs, Style How, int64_t Share);
  std::optional<Point> measure(Goal &G, const RunInputs &Base,
                               const Value *Input, const BigInt &Number);
  Point approach(Goal &G, const RunInputs &Base, const Value *Input,
                 Point From);
  SmallVector<const Value *> findInfluences(const Goal &G);
  void pursueGoals(const RunInputs &Start);

  Problem &P;
  InputGenerator Generator;
  std::vector<Goal> Goals;
  std::vector<unsigned> GoalOfValue;
  Interpreter Machine;

  std::optional<RunInputs> Failing, Unfinished;
  RunEnd LastEnd = RunEnd::Terminated;
  uint64_t NumRuns = 0;
  int64_t Fuel = 0, FuelOfRound = 0;
  size_t MaxBits = 0;
  bool SawNews = false, HasFinishedRun = false;
};
} // namespace

bool ConcreteEngine::addGoal(const Instruction &I) {
  if (!I.is(Opcode::Apply) || !isComparison(I.getOp()) ||
      !I.getOperand(0)->getType().isIntegral() ||
      &I.getParent()->getFunction() != &P.getFunction() ||
      Generator.getInputs().empty() ||
      (P.getObstacle().empty() && P.getRanges().getRange(&I).isSingle()))
    return false;
  GoalOfValue[I.getId()] = Goals.size();
  Goals.push_back({&I});
  return true;
}

bool ConcreteEngine::observe(const Instruction &I, Frame Values) {
  Goal &G = Goals[GoalOfValue[I.getId()]];
  if (G.isCovered() || !Values[&I].isSmall())
    return true;
  SawNews |= !std::exchange(G.WasSeen[Values[&I].getSmall()], true);
  BigInt Gap = Values[I.getOperand(0)] - Values[I.getOperand(1)];
  if (std::exchange(G.LastRun, NumRuns) != NumRuns || Gap.abs() < G.Gap.abs())
    G.Gap = std::move(Gap);
  return true;
}

/// The run may take one part in \p Share of the round's fuel. \p Inputs keeps
/// its first choices.
void ConcreteEngine::run(RunInputs &Inputs, Style How, int64_t Share) {
  constexpr size_t MaxSeeds = 256, MaxSeedChoices = 256;
  ++NumRuns;
  auto Observe = [&](const Instruction &I, Frame Values) {
    return observe(I, Values);
  };
  int64_t Overhead = 16 + P.getFunction().getNumIds() / 8;
  RunResult Result = Generator.run(
      Machine, Inputs, How,
      {.Fuel = static_cast<uint64_t>(FuelOfRound / Share + Overhead),
       .MaxBits = MaxBits,
       .Limit = P.Limit,
       .Observe = Observe});
  LastEnd = Result.End;
  HasFinishedRun |= LastEnd == RunEnd::Terminated || LastEnd == RunEnd::Aborted;
  Fuel = P.Limit.hasPassed()
             ? 0
             : Fuel - Overhead - static_cast<int64_t>(Result.FuelUsed);
  if (LastEnd == RunEnd::OutOfFuel && (!Unfinished || Generator.Dice.oneIn(4)))
    Unfinished = Inputs;
  if (LastEnd == RunEnd::AssertionFailed)
    Failing = Inputs;
  Inputs.Choices.resize(std::min(Inputs.Choices.size(), MaxSeedChoices));
  if (std::exchange(SawNews, false) && !Failing && P.Seeds.size() < MaxSeeds)
    P.Seeds.push_back(Inputs);
}

/// \returns nothing if the run misses the comparison, or if the search is done.
std::optional<ConcreteEngine::Point>
ConcreteEngine::measure(Goal &G, const RunInputs &Base, const Value *Input,
                        const BigInt &Number) {
  if (isOver() || G.isCovered())
    return std::nullopt;
  RunInputs Inputs = Base;
  Generator.set(Inputs, Input, normalize(Input->getType(), Number));
  // Next to a run that never ended, more fuel is likely to be wasted as well.
  run(Inputs, Style::Tiny, LastEnd == RunEnd::OutOfFuel ? 96 : 8);
  return G.LastRun == NumRuns && !G.isCovered()
             ? std::optional(Point{Number, G.Gap})
             : std::nullopt;
}

/// Secant steps until the gap changes sign, and then bisection between them.
/// \returns the nearest point.
ConcreteEngine::Point ConcreteEngine::approach(Goal &G, const RunInputs &Base,
                                               const Value *Input, Point From) {
  auto Secant = [](const Point &A, const Point &B) {
    return B.Input - B.Gap * (B.Input - A.Input) / (B.Gap - A.Gap);
  };
  // A counter may not move until the input passes some threshold.
  std::optional<Point> Next;
  for (int Step : {1, -1, 12, -12}) {
    Next = measure(G, Base, Input, From.Input + Step);
    if (Next && (Next->Gap != From.Gap || P.loops().empty()))
      break;
  }
  if (!Next || Next->Gap == From.Gap)
    return From;

  Point Far = From, Near = *Next;
  for (unsigned Step = 0; Step < 64; ++Step) {
    if (Far.Gap.abs() < Near.Gap.abs())
      std::swap(Far, Near);
    BigInt Width = (Near.Input - Far.Input).abs();
    bool IsBracketed = Far.Gap.sign() * Near.Gap.sign() < 0;
    if (Far.Gap == Near.Gap || (IsBracketed && Width <= 1))
      break;
    BigInt Move = IsBracketed && Step % 2 ? (Far.Input - Near.Input) / 2
                                          : Secant(Far, Near) - Near.Input;
    // Overshooting a loop's bound by far would waste the fuel.
    if (BigInt Limit = Width * 16; !P.loops().empty() && Move.abs() > Limit)
      Move = Limit * Move.sign();
    if (Move.isZero())
      Move = (Near.Input - Far.Input).sign() * (IsBracketed ? -1 : 1);
    Next = measure(G, Base, Input, Near.Input + Move);
    if (!Next || (!IsBracketed && Next->Gap.sign() == Near.Gap.sign() &&
                  Next->Gap.abs() >= Near.Gap.abs()))
      break;
    (IsBracketed && Next->Gap.sign() == Near.Gap.sign() ? Near : Far) = *Next;
  }
  return Far.Gap.abs() < Near.Gap.abs() ? Far : Near;
}

/// The inputs that the comparison is computed from and, if it depends on the
/// path taken, some of the others.
SmallVector<const Value *> ConcreteEngine::findInfluences(const Goal &G) {
  constexpr size_t MaxValues = 64, MaxOthers = 6;
  llvm::SmallSetVector<const Value *, 16> Seen;
  Seen.insert(G.Comparison);
  SmallVector<const Value *> Inputs;
  bool DependsOnPath = false;
  for (size_t Next = 0; Next < std::min(Seen.size(), MaxValues); ++Next) {
    const Value *V = Seen[Next];
    DependsOnPath |= V->is(Opcode::Phi) || V->is(Opcode::Call);
    if (Generator.isInput(V))
      Inputs.push_back(V);
    else if (const auto *I = dyn_cast<Instruction>(V))
      Seen.insert(I->operands().begin(), I->operands().end());
  }
  ArrayRef<const Value *> All = Generator.getInputs();
  size_t First = Generator.Dice.below(All.size());
  for (size_t I = 0; DependsOnPath && I < std::min(All.size(), MaxOthers); ++I)
    if (const Value *Other = All[(First + I) % All.size()];
        !Seen.contains(Other))
      Inputs.push_back(Other);
  llvm::erase_if(Inputs, [](const Value *V) { return V->getType().isArray(); });
  return Inputs;
}

void ConcreteEngine::pursueGoals(const RunInputs &Start) {
  // These come from the run of Start, which was the last.
  SmallVector<std::pair<Goal *, BigInt>> Reached;
  for (Goal &G : Goals)
    if (G.LastRun == NumRuns && !G.isCovered())
      Reached.emplace_back(&G, G.Gap);
  for (auto &[G, Gap] : Reached) {
    if (isOver())
      return;
    RunInputs Base = Start;
    for (const Value *Input : findInfluences(*G)) {
      Point Nearest =
          approach(*G, Base, Input, {Generator.get(Base, Input), Gap});
      Generator.set(Base, Input, Nearest.Input);
      Gap = Nearest.Gap;
    }
  }
}

Finding ConcreteEngine::attempt(Budget B) {
  // The first turn is only to spare the solver. Later ones are for long runs.
  Fuel = FuelOfRound =
      B.scale(B.Round == 0 || (P.loops().empty() && P.getObstacle().empty())
                  ? 50000
                  : 700000) +
      4 * P.getFunction().getNumIds();
  MaxBits = std::min<size_t>(limits::NumberBits, B.scale(1024));
  if (Generator.isDeterministic()) {
    RunInputs None;
    run(None, Style::Zero, 1);
    bool MayGoFurther =
        LastEnd == RunEnd::OutOfFuel ||
        (LastEnd == RunEnd::Maxsize && MaxBits < limits::NumberBits);
    if (!Failing && !MayGoFurther)
      return Exhausted();
    Fuel = 0;
  }
  if (B.Round == 2 && !isOver() && P.getObstacle().empty())
    seedFromPathPrefixes(P, Generator, B.forSolver() / 4);

  // The newest seed is the furthest along, so it goes first.
  SmallVector<size_t> Unexplored;
  for (size_t Turn = 0, NumSeen = 0; !isOver(); ++Turn) {
    while (NumSeen < P.Seeds.size())
      Unexplored.push_back(NumSeen++);
    auto How = static_cast<Style>(
        Turn <= Style::One
            ? Turn
            : Generator.Dice.between(Style::Tiny,
                                     B.Round ? Style::Mixed : Style::Likely));
    bool Explores = Turn > Style::One && Turn % 4 != 0 && !Unexplored.empty();
    bool Mutates = Turn > Style::One && Turn % 2 && !P.Seeds.empty();
    RunInputs Inputs = Explores ? P.Seeds[Unexplored.pop_back_val()]
                       : Mutates
                           ? Generator.mutate(Generator.Dice.pick(P.Seeds), How)
                           : Generator.create(How);
    run(Inputs, How, Turn % 8 == 0 && B.Round > 0 ? 12 : 64);
    if (Explores || Turn < 16 || Turn % 8 < 2)
      pursueGoals(Inputs);
  }
  // Where every run is long, sharing the fuel out gets none of them anywhere.
  if (!Failing && Unfinished && !HasFinishedRun && B.Round > 0) {
    RunInputs Again = *Unfinished;
    run(Again, Style::Tiny, 1);
  }
  if (Failing)
    return *std::exchange(Failing, std::nullopt);
  return {};
}

std::unique_ptr<Engine> ts::createConcreteEngine(Problem &P) {
  return std::make_unique<ConcreteEngine>(P);
}
