//===- Generator.cpp - Random multi-traces of a model ---------------------===//

// The run grows by episodes: a few random steps on symbolic values, and then
// the steps that finish the rounds it opened. Values are chosen only at the end
// of an episode, when the receivers' guards have had their say.

#include "ts/Trace/Generator.h"
#include "Model/Spelling.h"
#include "Search/ValuePicker.h"
#include "llvm/ADT/StringExtras.h"

using namespace ts;
using namespace ts::trace;

static constexpr unsigned FreeSteps = 6, MaxRoundsWhileDraining = 16,
                          MaxMovesTried = 256, DelaysTried = 4;

/// About how many episodes of a run may leave a loop for good.
static constexpr unsigned LoopExits = 20;

// The longer the run has failed to grow, the less is asked of an episode.
static constexpr unsigned SolveDelaysAfter = 4, LeaveLoopsAfter = 8,
                          AllowOpenRoundsAfter = 24, AllowPrefixAfter = 150,
                          AllowInFlightAfter = 250, GiveUpAfter = 1000;

namespace {
class Generator {
public:
  Generator(const Model &M, const GeneratorOptions &Options)
      : M(M), Options(Options), Dice(Options.Seed),
        Rules(M, {.IsTimed = M.Analyze.IsTimed,
                  .KeepsHistory = true,
                  .Limit = Options.Limit}),
        Picker(Rules, Dice) {}

  std::optional<Generated> run();

private:
  struct Occurrence {
    const Action *Fired;
    SmallVector<Term, 2> Arguments;
    Term Instant;
  };
  bool canFinish(const State &S) const;
  bool isSettled(const State &S, const State &Start) const;
  bool tryMove(State &S, const Move &Chosen);
  bool takeStep(State &S, bool IsDraining);
  bool playEpisode(State &S);
  std::string write();

  const Model &M;
  const GeneratorOptions &Options;
  Random Dice;
  Semantics Rules;
  ValuePicker Picker;
  std::vector<Occurrence> Events;
  /// The first state, and the end of each episode since.
  std::vector<State> Checkpoints;
  /// The failed episodes since the run was last at its longest.
  unsigned Failures = 0;
  /// What this episode must keep of the loops.
  unsigned MinRepeatable = 0;
};
} // namespace

bool Generator::canFinish(const State &S) const {
  unsigned Left = Options.Length - S.Depth;
  const Shape &Control = *S.Rest->Control;
  return Left <= Control.Longest && Control.Repeatable >= MinRepeatable &&
         (Failures >= AllowPrefixAfter || Left >= Control.Shortest);
}

bool Generator::isSettled(const State &S, const State &Start) const {
  const Shape &Control = *S.Rest->Control;
  return (Control.InFlight == 0 || Failures >= AllowInFlightAfter) &&
         (Control.Shortest <= Start.Rest->Control->Shortest ||
          Failures >= AllowOpenRoundsAfter);
}

bool Generator::tryMove(State &S, const Move &Chosen) {
  bool PicksDelay = M.Analyze.IsTimed && Failures < SolveDelaysAfter;
  for (unsigned I = 0; I < (PicksDelay ? DelaysTried : 1); ++I) {
    Observation Seen{S.Depth};
    if (PicksDelay)
      Seen.Instant = Rules.Values.apply(
          Op::Add, S.Now, Rules.Values.getReal(Picker.pickDelay()));
    Step Taken = Rules.fire(S, Chosen, Seen);
    if (Taken.Outcome != Satisfiability::Sat)
      continue;
    if (!canFinish(Taken.Next))
      return false;
    S = Taken.Next;
    Events.push_back({&Chosen.getAction(),
                      SmallVector<Term, 2>(Taken.Arguments.items()), S.Now});
    return true;
  }
  return false;
}

bool Generator::takeStep(State &S, bool IsDraining) {
  Moves Choices = findMoves(M, S.Rest,
                            {.Wanted = S.Rest->Control->First,
                             .SkipsTwins = true,
                             .Limit = MaxMovesTried});
  llvm::shuffle(Choices.begin(), Choices.end(), [&] { return Dice.next(); });
  if (IsDraining)
    std::ranges::partition(
        Choices, [](const Move &Choice) { return Choice.Rounds == 0; });
  return llvm::any_of(Choices,
                      [&](const Move &Choice) { return tryMove(S, Choice); });
}

bool Generator::playEpisode(State &S) {
  const State Start = S;
  Events.resize(Start.Depth);
  bool MayLeaveLoops = Failures >= LeaveLoopsAfter ||
                       Dice.below(Options.Length - Start.Depth) < LoopExits;
  MinRepeatable = MayLeaveLoops
                      ? 0
                      : std::min(Start.Rest->Control->Repeatable,
                                 Checkpoints.front().Rest->Control->Repeatable);
  unsigned End = std::min<unsigned>(Options.Length,
                                    Start.Depth + 1 + Dice.below(FreeSteps));
  while (S.Depth < End)
    if (!takeStep(S, /*IsDraining=*/Dice.oneIn(2)))
      return false;
  unsigned MaxRounds = S.Rounds + MaxRoundsWhileDraining;
  while (S.Depth < Options.Length && !isSettled(S, Start))
    if (S.Rounds > MaxRounds || !takeStep(S, /*IsDraining=*/true))
      return false;

  SmallVector<Term *> Wanted;
  for (Occurrence &E : llvm::drop_begin(Events, Start.Depth)) {
    Wanted.push_back(&E.Instant);
    llvm::append_range(Wanted, llvm::make_pointer_range(E.Arguments));
  }
  return Picker.fix(S, Wanted);
}

std::string Generator::write() {
  std::vector<std::string> Logs(Options.SingleLog ? 1 : M.Lifelines.size());
  std::vector<Rational> LastInstants(M.Lifelines.size());
  for (const Occurrence &E : Events) {
    std::string &Log = Logs[Options.SingleLog ? 0 : E.Fired->Lifeline];
    Log += Log.empty() ? "\n    " : ".\n    ";
    Rational Instant = *Algebra::asConstant(E.Instant);
    if (M.Analyze.IsTimed)
      Log +=
          "[" +
          *(Instant - std::exchange(LastInstants[E.Fired->Lifeline], Instant))
               .toDecimal() +
          "]";
    Log += spellAction(M, Rules.Values, *E.Fired,
                       Rules.Terms.Rows.get(E.Arguments));
  }
  for (auto [Index, Log] : llvm::enumerate(Logs))
    Log.insert(
        0, "  [" +
               (Options.SingleLog ? "#all" : M.Lifelines[Index].Name.str()) +
               "]");
  return "{\n" + llvm::join(Logs, ";\n") + "\n}\n";
}

std::optional<Generated> Generator::run() {
  Step First = Rules.start();
  if (First.Outcome != Satisfiability::Sat)
    return std::nullopt;
  Checkpoints = {First.Next};
  unsigned Longest = 0;
  while (Checkpoints.back().Depth < Options.Length) {
    if (Failures == GiveUpAfter || Options.Limit.hasPassed())
      return std::nullopt;
    if (State S = Checkpoints.back(); playEpisode(S)) {
      Checkpoints.push_back(S);
      if (S.Depth > Longest) {
        Longest = S.Depth;
        Failures = 0;
      }
    } else if (++Failures % 4 == 0) {
      // The longer it is stuck, the further back the cause may lie.
      Checkpoints.resize(Checkpoints.size() -
                         std::min<size_t>(Checkpoints.size() - 1,
                                          1 + Dice.below(Failures / 4)));
    }
  }
  return Generated{write(), Checkpoints.back().Rest->Control->ends()};
}

std::optional<Generated> trace::generate(const Model &M,
                                         const GeneratorOptions &Options) {
  return Generator(M, Options).run();
}
