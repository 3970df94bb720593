//===- Analysis.cpp - Check a multi-trace against a model -----------------===//

#include "Search/Explanation.h"
#include "Search/PartialLogs.h"
#include "Search/ReducedSearch.h"
#include "Search/TreeSearch.h"

using namespace ts;
using namespace ts::trace;

/// The steps allowed for finding out which accepted run comes first.
static constexpr uint64_t StepsForFirstRun = 20000;

static Analysis summarize(Matcher &Logs, const Findings &Found) {
  Analysis Result{Found.Best, Found.Why};
  Result.NumStates = Found.NumStates;
  Result.NumQueries = Logs.Rules.Solver.getNumQueries();
  bool IsSettled =
      Found.Best >= Logs.Rules.M.Analyze.Goal ||
      (Found.Best == Verdict::WeakPass && Found.Why == Doubt::ShortLog);
  if (IsSettled)
    Result.Why = Doubt::None;
  if (!Found.Furthest)
    return Result;
  for (const Visit *V = Found.Furthest; V->Parent; V = V->Parent) {
    Result.Order.push_back(V->Event);
    Result.Read.insert(V->Fired);
  }
  std::ranges::reverse(Result.Order);

  const State &End = Found.Furthest->Reached;
  Result.Next = listNextActions(Logs.Rules, End);
  if (Found.Why == Doubt::Timeout)
    return Result;
  for (unsigned Log = 0; Log < Logs.getNumLogs(); ++Log)
    if (!Logs.isExhausted(End, Log))
      if (std::optional<Misfit> Stuck =
              explainMisfit(Logs, End, End.Unread[Log]))
        Result.Misfits.push_back(std::move(*Stuck));
  rankMisfits(Logs.Trace, Result.Misfits);
  return Result;
}

static Analysis analyzePlainly(const Model &M, const MultiTrace &Trace,
                               TreeSearch::Options Options) {
  Semantics Rules(M, {.IsTimed = M.Analyze.IsTimed, .Limit = Options.Limit});
  Matcher Logs(Rules, Trace);
  Findings Found;
  TreeSearch(Rules, &Logs, std::move(Options), Found).run();
  return summarize(Logs, Found);
}

static Analysis analyzeWithReductions(const Model &M, const MultiTrace &Trace,
                                      Deadline Limit) {
  Semantics Rules(
      M, {.IsTimed = M.Analyze.IsTimed, .SortsParallel = true, .Limit = Limit});
  Matcher Logs(Rules, Trace);
  Findings Found;
  ReducedSearch Search(Logs, Limit, Found);
  Search.run();
  Analysis Result = summarize(Logs, Found);
  std::vector<Misfit> &Misfits = Result.Misfits;
  // An event that no run can read comes first, even if others stop earlier.
  if (const std::optional<LocalAnalysis::Obstacle> &Obstacle =
          Search.getObstacle();
      Obstacle &&
      std::ranges::count(Misfits, Obstacle->Event, &Misfit::Event) == 0)
    if (std::optional<Misfit> Alone =
            explainMisfit(Logs, Obstacle->Reached, Obstacle->Event))
      Misfits.push_back(std::move(*Alone));
  auto Culprit =
      std::ranges::find(Misfits, Search.getCulprit(), &Misfit::Event);
  if (Culprit != Misfits.end())
    std::rotate(Misfits.begin(), Culprit, Culprit + 1);
  return Result;
}

StringRef trace::getName(Coverage C) {
  static constexpr StringRef Names[] = {"complete", "prefix", "slice"};
  return Names[static_cast<int>(C)];
}

Analysis trace::analyze(const Model &M, const MultiTrace &Trace,
                        const AnalysisOptions &Options) {
  if (Options.Covers) {
    Analysis Result = analyzePartialLogs(M, Trace, Options);
    if (Trace.LacksArguments && Result.Result >= Verdict::WeakPass) {
      Result.Result = Verdict::Inconc;
      Result.Why = Doubt::MissingArgument;
    }
    return Result;
  }
  assert(M.WrittenIn != Notation::HibouLabel &&
         "HIBOU EFM's rule knows no joint step or co-region");
  // What max_node_number cuts depends on every state that came before.
  if (!Options.Reduce || M.Analyze.MaxStates)
    return analyzePlainly(M, Trace, {M.Analyze, Options.Limit});

  Analysis Result = analyzeWithReductions(M, Trace, Options.Limit);
  if (M.Analyze.Goal == Verdict::Pass || Result.Result < Verdict::WeakPass ||
      Trace.Events.size() > StepsForFirstRun)
    return Result;

  // This goal takes the first accepted run, complete or not. All are equally
  // long, so BFS and DFS meet the same one first.
  SearchOptions InOrder = M.Analyze;
  InOrder.IsDepthFirst = true;
  Analysis First = analyzePlainly(
      M, Trace,
      {InOrder, Options.Limit, StepsForFirstRun, /*SeeksOnlyRuns=*/true});
  return First.Result >= Verdict::WeakPass ? First : Result;
}
