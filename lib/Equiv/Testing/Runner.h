//===- Runner.h - Concrete runs of both sides -------------------*- C++ -*-===//
#ifndef TS_LIB_EQUIV_TESTING_RUNNER_H
#define TS_LIB_EQUIV_TESTING_RUNNER_H

#include "Pair/Pair.h"
#include "ts/Infer/Values.h"
#include "ts/Interpreter/Interpreter.h"

namespace ts::equiv {
/// Everything that decides a run of each side.
struct Scenario {
  using Question = std::pair<const Symbol *, std::vector<BigInt>>;

  /// In the order of Pair::inputs().
  std::vector<BigInt> Inputs;
  /// Runs add to these as they ask.
  std::map<Question, BigInt> Answers;
  /// Decides the answers that are still missing; 0 makes them all zero.
  uint64_t Seed = 0;
  /// How wild its numbers are.
  Spread How = Spread::Zeros;

  /// Scenarios with small numbers come first.
  static Scenario generate(const Pair &P, uint64_t Number);
  /// The scenario in a model of \p Formula.
  static Scenario read(const Pair &P, Term Formula, Valuation &Model);

  /// See Options::FixAnswer.
  static std::optional<BigInt> findFixedAnswer(const Pair &P,
                                               const Question &Asked);

  /// That the inputs which matter are as they are here.
  Term fixesInputs(Pair &P) const;
  const BigInt &answer(const Pair &P, Question Asked);
  /// Evaluates terms over the inputs. It refers to this scenario.
  /// Other variables are zero, or random if it \p FillsGaps.
  Valuation evaluate(const Pair &P, bool FillsGaps = false);
};

/// What an observer sees of one run.
struct Trace {
  struct Entry {
    const EventKind *Kind;
    std::vector<BigInt> Data;
    SourceLoc Loc;
  };
  enum Ending { Returned, Exited, Aborted, Failed, Diverged, Cut, Discarded };

  std::vector<Entry> Events;
  Ending End = Cut;
  const Instruction *Last = nullptr;
  uint64_t FuelUsed = 0;
  /// After a return: the value, if it is compared, and the result globals.
  std::vector<BigInt> Results;
  std::vector<Scenario::Question> Asked;
  /// How many events came before the first opaque function was called.
  std::optional<size_t> NumTrusted;

  bool hasEnded() const { return End <= Failed; }
};

/// Runs a module of one side.
class Runner {
public:
  using Filter = std::function<bool(const Instruction &)>;
  /// Returning false cuts the run.
  using Watcher = function_ref<bool(const Instruction &, Frame)>;

  Runner(Pair &P, Side S, const Module &M, Filter IsWatched = nullptr);
  Trace run(Scenario &Given, uint64_t Fuel, Watcher Watch = nullptr);
  /// Whether the last run read the input.
  bool hasRead(const SharedInput &Input) const {
    return Input.Global[S] && Machine.wasInputRead(*Input.Global[S]);
  }

private:
  Pair &P;
  Side S;
  Filter IsWatched;
  Interpreter Machine;
};

/// Judges scenarios on the programs as they were given.
class Replayer {
public:
  enum Finding { Agree, Differ, Inconclusive, Excluded };

  explicit Replayer(Pair &P);
  Finding replay(Scenario &Given, uint64_t Fuel);
  /// Makes the inputs of the last replay as plain as it can, while the finding
  /// stays \p Kept and \p Within, unless it is null, holds.
  void shrink(Scenario &Given, uint64_t Fuel, Finding Kept,
              Term Within = nullptr);
  Example describe(Scenario Given, uint64_t Fuel);

  /// Whether some run has passed every `assume` that it met.
  bool HasSeenValidRun = false;

private:
  bool revisitsState(Side S, Scenario &Given, uint64_t Fuel);
  Observation describeEnd(Side S) const;

  Pair &P;
  PerSide<Runner> Runners;
  /// Of the last replay.
  PerSide<Trace> Traces;
  std::optional<size_t> Mismatch;
};
} // namespace ts::equiv

#endif // TS_LIB_EQUIV_TESTING_RUNNER_H
