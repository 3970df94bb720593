//===- PartialLogs.cpp - A definite verdict on logs that may be cut -------===//

// Skipping the unseen steps decides most cases: it refutes for certain, and
// accepts for certain unless their data was at stake. Where it is slow, each
// log is first read alone. What it leaves open goes to a search that runs those
// steps, under a growing bound on the rounds that they open.

#include "Search/PartialLogs.h"
#include "Search/RunSearch.h"

using namespace ts;
using namespace ts::trace;

/// The spare states after which a search is taken to be struggling.
static constexpr uint64_t Patience = 1000;
/// The spare states of a search whose answer would only be welcome.
static constexpr uint64_t SideSearchStates = 20'000;
static constexpr double FirstTurnSeconds = 0.1;

/// Whether a clock can be below 0, which one that was never written cannot.
static bool hasNegativeClocks(const Model &M) {
  auto MayBeNegative = [&](const Statement &S) {
    ArrayRef<Expr::Instruction> Code = S.Value.Code;
    return S.Assigned && M.Variables[*S.Assigned].Ty == Type::Clock &&
           !Code.empty() &&
           (Code.size() > 1 || Code[0].Is != Expr::Instruction::Constant);
  };
  return llvm::any_of(llvm::make_second_range(M.Init), MayBeNegative) ||
         llvm::any_of(M.Actions, [&](const Action &A) {
           return llvm::any_of(A.Preamble, MayBeNegative) ||
                  llvm::any_of(A.Postamble, MayBeNegative);
         });
}

namespace {
class Decision {
public:
  Decision(const Model &M, const MultiTrace &Trace,
           const AnalysisOptions &Options)
      : M(M), Trace(Trace), Options(Options), Covers(*Options.Covers) {}
  Analysis make();

private:
  bool canSkip(Coverage C) const {
    return C == Coverage::Complete ||
           (!M.HasSync && (C == Coverage::Prefix || !hasNegativeClocks(M)));
  }
  std::optional<Misfit> readEachLogAlone();
  Deadline getEndOfTurn(double Seconds) const;
  RunSearch::Result alternate(RunSearch &Early);
  RunSearch::Result skipUnseenSteps();
  RunSearch::Result runUnseenSteps();
  void seekWholeRun();
  void record(RunSearch &Search, RunSearch::Result Outcome);
  void count(const RunSearch &Search) {
    NumStates += Search.getNumStates();
    NumQueries += Search.getNumQueries();
  }

  const Model &M;
  const MultiTrace &Trace;
  const AnalysisOptions &Options;
  Coverage Covers;
  Analysis Result;
  uint64_t NumStates = 0, NumQueries = 0;
};
} // namespace

void Decision::record(RunSearch &Search, RunSearch::Result Outcome) {
  count(Search);
  Result = Search.describe(/*ExplainsMisfits=*/Outcome == RunSearch::Refuted);
  if (Outcome == RunSearch::Refuted)
    Result.Result = Verdict::Fail;
  else if (Outcome >= RunSearch::Accepted)
    Result.Result =
        Outcome == RunSearch::Whole ? Verdict::Pass : Verdict::WeakPass;
  else if (Options.Limit.hasPassed())
    Result.Why = Doubt::Timeout;
  else
    Result.Why = std::max(Search.getDoubt(), Doubt::Bound);
}

/// An event that no run has, whatever the other logs hold.
std::optional<Misfit> Decision::readEachLogAlone() {
  Coverage Alone = std::max(Covers, Coverage::Prefix);
  if (Trace.Logs.size() < 2 || !canSkip(Alone) || !Options.Reduce)
    return std::nullopt;
  for (auto [Index, L] : llvm::enumerate(Trace.Logs)) {
    if (L.End - L.Begin < 2)
      continue;
    RunSearch Search(M, Trace, {.Covers = Alone, .OnlyLog = Index},
                     Options.Limit);
    RunSearch::Result Outcome = Search.run(Options.Limit, Patience);
    count(Search);
    if (Outcome != RunSearch::Refuted)
      continue;
    std::vector<Misfit> Misfits =
        Search.describe(/*ExplainsMisfits=*/true).Misfits;
    assert(!Misfits.empty() && "skipping refutes only by an event");
    return Misfits.front();
  }
  return std::nullopt;
}

Deadline Decision::getEndOfTurn(double Seconds) const {
  Deadline End = Deadline::after(Seconds);
  return End.getTime() < Options.Limit.getTime() ? End : Options.Limit;
}

/// Slices of a loop need not overlap, and are then quick to read one after
/// another. If they must, it is best to begin each as early as it fits.
RunSearch::Result Decision::alternate(RunSearch &Early) {
  RunSearch Late(
      M, Trace,
      {.Covers = Covers, .Reduce = Options.Reduce, .BeginsLate = true},
      Options.Limit);
  for (double Seconds = FirstTurnSeconds;; Seconds *= 2)
    for (auto [Search, Other] :
         {std::pair(&Late, &Early), std::pair(&Early, &Late)}) {
      RunSearch::Result Outcome = Search->run(getEndOfTurn(Seconds));
      if (Outcome == RunSearch::Paused && !Options.Limit.hasPassed())
        continue;
      count(*Other);
      record(*Search, Outcome);
      return Outcome;
    }
}

RunSearch::Result Decision::skipUnseenSteps() {
  RunSearch Search(M, Trace, {.Covers = Covers, .Reduce = Options.Reduce},
                   Options.Limit);
  RunSearch::Result Outcome =
      Search.run(Covers == Coverage::Slice ? getEndOfTurn(FirstTurnSeconds)
                                           : Options.Limit,
                 Patience);
  if (Outcome == RunSearch::Paused) {
    if (std::optional<Misfit> Fault = readEachLogAlone()) {
      record(Search, RunSearch::Refuted);
      Result.Misfits = {*Fault};
      return RunSearch::Refuted;
    }
    if (Covers == Coverage::Slice)
      return alternate(Search);
    Outcome = Search.run(Options.Limit);
  }
  record(Search, Outcome);
  return Outcome;
}

RunSearch::Result Decision::runUnseenSteps() {
  uint64_t SpareStates = Options.SpareStates;
  for (unsigned Rounds = std::max(M.Root.getLoopDepth(), 1U);; Rounds *= 2) {
    RunSearch Search(
        M, Trace,
        {.Covers = Covers, .UnseenRounds = Rounds, .Reduce = Options.Reduce},
        Options.Limit);
    // A bound that is too low can be slow to exhaust, so none gets all the
    // time.
    RunSearch::Result Outcome = Search.run(Options.Limit, SpareStates / 4);
    SpareStates -= std::min(SpareStates / 4, Search.getNumStates());
    if (Outcome == RunSearch::Paused && !Search.wantsMoreRounds())
      Outcome = Search.run(Options.Limit, SpareStates);
    record(Search, Outcome);
    bool IsOpen =
        Outcome == RunSearch::Paused || Outcome == RunSearch::Incomplete;
    if (!IsOpen || !Search.wantsMoreRounds() || Options.Limit.hasPassed() ||
        Rounds > SpareStates)
      return Outcome;
  }
}

/// Tells Pass from WeakPass.
void Decision::seekWholeRun() {
  RunSearch Search(M, Trace, {.Reduce = Options.Reduce}, Options.Limit);
  RunSearch::Result Outcome = Search.run(Options.Limit, SideSearchStates);
  if (Outcome == RunSearch::Whole)
    return record(Search, Outcome);
  count(Search);
  if (Outcome != RunSearch::Refuted)
    Result.Why = Options.Limit.hasPassed()
                     ? Doubt::Timeout
                     : std::max(Search.getDoubt(), Doubt::Bound);
}

Analysis Decision::make() {
  RunSearch::Result Outcome =
      canSkip(Covers) ? skipUnseenSteps() : RunSearch::Plausible;
  bool IsOpen =
      Outcome == RunSearch::Plausible || Outcome == RunSearch::Incomplete;
  if (IsOpen && Covers != Coverage::Complete)
    Outcome = runUnseenSteps();
  if (Outcome == RunSearch::Accepted)
    seekWholeRun();
  Result.NumStates = NumStates;
  Result.NumQueries = NumQueries;
  return std::move(Result);
}

Analysis trace::analyzePartialLogs(const Model &M, const MultiTrace &Trace,
                                   const AnalysisOptions &Options) {
  return Decision(M, Trace, Options).make();
}
