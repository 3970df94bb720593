//===- Concrete.cpp - Searching for a failing run by running --------------===//

// Runs likely inputs, and keeps those that give a comparison a new outcome. For
// an outcome still missing, it measures how far the two sides are apart and
// moves one input at a time to close the gap, which needs no solver and sees
// through loops. A gap that closes only after very many iterations is searched
// by ever larger steps, in runs that leap.

#include "Engines/Shortening.h"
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
  Work estimate(Budget B) const override {
    constexpr uint64_t MostFuelPerUnit = 60;
    return Failing ? 0 : getFuel(B) / MostFuelPerUnit / getShare();
  }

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

  /// A program with one run is decided if that ends, so running it comes first.
  uint64_t getShare() const { return Generator.isDeterministic() ? 12 : 1; }
  uint64_t getFuel(Budget B) const;
  bool addGoal(const Instruction &I);
  bool observe(const Instruction &I, Frame Values);
  bool isOver() const { return Failing || Fuel <= 0; }
  void run(RunInputs &Inputs, Style How, int64_t Share);
  std::optional<Point> measure(Goal &G, const RunInputs &Base,
                               const Value *Input, const BigInt &Number);
  Point approach(Goal &G, const RunInputs &Base, const Value *Input,
                 Point From);
  Point gallop(Goal &G, const RunInputs &Base, const Value *Input, Point From);
  SmallVector<const Value *> findInfluences(const Goal &G);
  void pursueGoals(const RunInputs &Start);
  void searchNear(Budget B);
  void explore(std::vector<RunInputs> Starts);
  void searchFar();

  Problem &P;
  InputGenerator Generator;
  std::vector<Goal> Goals;
  std::vector<unsigned> GoalOfValue;
  Interpreter Machine;

  std::optional<FailingRun> Failing;
  std::optional<RunInputs> Unfinished;
  /// Their runs may be long, and so are of no use to other engines.
  std::vector<RunInputs> FarSeeds;
  /// Whether runs leap.
  bool IsFar = false;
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
      Generator.isDeterministic() ||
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
       .Observe = Observe,
       .PlainIterations = IsFar ? 16 : RunOptions::Unlimited,
       .LeapsUnseen = true});
  P.chargeFuel(Result.FuelUsed / getShare() + Overhead + 50);
  LastEnd = Result.End;
  HasFinishedRun |= LastEnd == RunEnd::Terminated || LastEnd == RunEnd::Aborted;
  Fuel = P.Limit.hasPassed()
             ? 0
             : Fuel - Overhead - static_cast<int64_t>(Result.FuelUsed);
  if (LastEnd == RunEnd::OutOfFuel && (!Unfinished || Generator.Dice.oneIn(4)))
    Unfinished = Inputs;
  if (LastEnd == RunEnd::AssertionFailed)
    Failing = {Inputs, Result.HasLeapt ? Result.Iterations : 0};
  Inputs.Choices.resize(std::min(Inputs.Choices.size(), MaxSeedChoices));
  std::vector<RunInputs> &Seeds = IsFar ? FarSeeds : P.Seeds;
  if (std::exchange(SawNews, false) && !Failing && Seeds.size() < MaxSeeds)
    Seeds.push_back(Inputs);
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
  int64_t Share = LastEnd == RunEnd::OutOfFuel ? 96 : 8;
  // A far step that an assumption rules out should end at its bound.
  run(Inputs, IsFar ? Style::Zero : Style::Tiny, Share);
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

/// Ever larger steps while the gap does not widen, and then bisection with the
/// step that went too far. Unlike secants, that crosses the flat stretches of a
/// counter which moves only when another wraps.
/// \returns the nearest point.
ConcreteEngine::Point ConcreteEngine::gallop(Goal &G, const RunInputs &Base,
                                             const Value *Input, Point From) {
  Type Ty = Input->getType();
  // All the way round, since a number that wraps may be meant as unsigned.
  BigInt MaxStep = (BigInt(1) << (Ty.isInt() ? 62 : Ty.getWidth())) - 1;
  Point Near = From;
  auto Advances = [&](const BigInt &Number) {
    std::optional<Point> Next = measure(G, Base, Input, Number);
    if (!Next || Next->Gap.sign() != From.Gap.sign() ||
        Next->Gap.abs() > Near.Gap.abs())
      return false;
    Near = *Next;
    return true;
  };
  auto CanGoOn = [&] {
    return !isOver() && !G.isCovered() && LastEnd != RunEnd::OutOfFuel;
  };

  for (int Direction : {1, -1}) {
    Near = From;
    BigInt Step = 1, Far = From.Input + Direction;
    while (Advances(Far) && Step < MaxStep) {
      Step = std::min(Step * (Near.Gap == From.Gap ? 8 : 2), MaxStep);
      Far = From.Input + Step * Direction;
    }
    while ((Far - Near.Input).abs() > 1 && CanGoOn())
      if (BigInt Middle = (Near.Input + Far) / 2; !Advances(Middle))
        Far = Middle;
    if (Near.Gap != From.Gap)
      return Near;
  }
  return From;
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
  size_t First = All.empty() ? 0 : Generator.Dice.below(All.size());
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
      Point From{Generator.get(Base, Input), Gap};
      Point Nearest = IsFar ? gallop(*G, Base, Input, From)
                            : approach(*G, Base, Input, From);
      Generator.set(Base, Input, Nearest.Input);
      Gap = Nearest.Gap;
    }
  }
}

void ConcreteEngine::searchNear(Budget B) {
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
}

/// Pursues the goals from each of \p Starts, and from the seeds that they give.
/// The newest goes first.
void ConcreteEngine::explore(std::vector<RunInputs> Starts) {
  FarSeeds = std::move(Starts);
  while (!FarSeeds.empty() && !isOver()) {
    RunInputs Inputs = std::move(FarSeeds.back());
    FarSeeds.pop_back();
    size_t NumWaiting = FarSeeds.size();
    run(Inputs, Style::Tiny, 8);
    FarSeeds.resize(NumWaiting);
    if (LastEnd != RunEnd::OutOfFuel)
      pursueGoals(Inputs);
  }
}

void ConcreteEngine::searchFar() {
  // Where every run is long, sharing the fuel out gets none of them anywhere.
  if (Unfinished && !HasFinishedRun) {
    RunInputs Again = *Unfinished;
    run(Again, Style::Tiny, 1);
  }
  if (P.loops().empty() || Generator.getInputs().empty())
    return;
  Fuel = FuelOfRound / 2;
  std::vector<Goal> Near = Goals;
  explore(P.Seeds);
  // A test that was passed on small inputs may have to be passed again on large
  // ones, so each of these starts forgets what was seen.
  for (uint64_t Turn = 0; !isOver(); ++Turn) {
    for (Goal &G : Goals)
      G = {G.Comparison};
    RunInputs Inputs = Generator.create(Style::Tiny);
    for (const Value *Input : Generator.getInputs())
      if (Input->getType().isIntegral() && !Generator.Dice.oneIn(3))
        Generator.set(Inputs, Input,
                      Generator.Dice.between(0, int64_t(8) << Turn % 24));
    explore({std::move(Inputs)});
  }
  Goals = std::move(Near);
}

/// The first turn is only to spare the solver. Later ones are for long runs.
uint64_t ConcreteEngine::getFuel(Budget B) const {
  return B.scale(B.Round == 0 || (P.loops().empty() && P.getObstacle().empty())
                     ? 50000
                     : 700000 * getShare()) +
         4 * P.getFunction().getNumIds();
}

Finding ConcreteEngine::attempt(Budget B) {
  if (Failing)
    return std::exchange(Failing, std::nullopt)->Inputs;
  Fuel = FuelOfRound = getFuel(B);
  MaxBits = std::min<size_t>(limits::NumberBits, B.scale(1024));
  IsFar = Generator.isDeterministic() && B.Round > 0;
  if (Generator.isDeterministic()) {
    RunInputs None;
    run(None, Style::Zero, 1);
    if (Failing)
      return std::exchange(Failing, std::nullopt)->Inputs;
    bool MayGoFurther =
        LastEnd == RunEnd::OutOfFuel ||
        (LastEnd == RunEnd::Maxsize && MaxBits < limits::NumberBits);
    return MayGoFurther ? Finding() : Exhausted();
  }

  searchNear(B);
  IsFar = !Failing && B.Round > 0;
  if (IsFar)
    searchFar();
  if (!Failing)
    return {};
  Failing = shorten(P, Machine, Generator, std::move(*Failing), FuelOfRound);
  // A long run waits for a round, in which others may find a short one.
  if (Failing->isLong())
    return {};
  return std::exchange(Failing, std::nullopt)->Inputs;
}

std::unique_ptr<Engine> ts::createConcreteEngine(Problem &P) {
  return std::make_unique<ConcreteEngine>(P);
}
