//===- TreeSearch.cpp - Visit states in the order that the model asks -----===//

#include "Search/TreeSearch.h"

using namespace ts;
using namespace ts::trace;

TreeSearch::TreeSearch(Semantics &Rules, Matcher *Logs, Options Opts,
                       Findings &Found)
    : Rules(Rules), Logs(Logs), Opts(std::move(Opts)), Found(Found),
      Seen(this->Opts.Search.MaxRounds ? StateSet::Counted
                                       : StateSet::Ignored) {}

LabelSet TreeSearch::findWantedLabels(const State &S) const {
  if (!Logs)
    return S.Rest->Control->First;
  LabelSet Wanted(Rules.M.Labels.size());
  if (Opts.SeeksOnlyRuns) {
    for (unsigned Log : Logs->findEarliestLogs(S))
      Wanted.set(Logs->getHead(S, Log).LabelId);
    return Wanted;
  }
  for (unsigned Log = 0; Log < Logs->getNumLogs(); ++Log)
    if (!Logs->isExhausted(S, Log))
      Wanted.set(Logs->getHead(S, Log).LabelId);
  return Wanted;
}

void TreeSearch::schedule(const Visit *From) {
  const SearchOptions &Search = Opts.Search;
  auto Priority = [&](const Move &M) {
    return (M.getAction().IsSend ? Search.SendPriority
                                 : Search.ReceivePriority) +
           (M.Rounds ? Search.LoopPriority : 0);
  };
  Moves Siblings =
      findMoves(Rules.M, From->Reached.Rest, {findWantedLabels(From->Reached)});
  llvm::sort(Siblings, [&](const Move &A, const Move &B) {
    return Priority(A) != Priority(B) ? Priority(A) > Priority(B)
                                      : A.Turns < B.Turns;
  });
  if (Search.IsDepthFirst)
    for (Move &Sibling : llvm::reverse(Siblings))
      Tasks.push_front({From, std::move(Sibling)});
  else
    for (Move &Sibling : Siblings)
      Tasks.push_back({From, std::move(Sibling)});
}

void TreeSearch::enter(const Step &Taken, const Task *Done, unsigned Event) {
  if (Opts.SeeksOnlyRuns && !Seen.insert(Taken.Next))
    return;
  ++Counts.NumStates;
  const Visit *V = Found.add(Taken.Next, Done ? Done->From : nullptr, Event,
                             Done ? &Done->Chosen.getAction() : nullptr);
  std::optional<Verdict> Local = Logs ? Logs->judge(Taken.Next) : std::nullopt;
  if (Opts.Observer)
    Opts.Observer->addState(*V, Done ? &Done->Chosen : nullptr, Taken.Arguments,
                            Local);
  if (Local)
    Found.give(*Local, V);
  else
    schedule(V);
}

void TreeSearch::perform(const Task &T) {
  const State &From = T.From->Reached;
  unsigned Log = Logs ? *Logs->findLog(T.Chosen.getAction().Lifeline) : 0;
  unsigned Event = From.Unread[Log];
  auto End = [&](uint64_t &Count, StringRef Cause) {
    ++Count;
    if (Opts.Observer)
      Opts.Observer->addDeadEnd(*T.From, T.Chosen, Event, Cause);
  };

  StringRef Cut = findCut(Opts.Search, From, T.Chosen);
  if (Cut.empty() &&
      Counts.NumStates >= Opts.Search.MaxStates.value_or(UINT64_MAX))
    Cut = "MaxNum";
  if (!Cut.empty()) {
    Found.doubt(Doubt::Filter);
    return End(Counts.NumCut, Cut);
  }

  Step Taken = Logs ? Logs->consume(From, T.Chosen, Log)
                    : Rules.fire(From, T.Chosen, {From.Depth});
  if (Taken.Outcome == Satisfiability::Sat)
    return enter(Taken, &T, Event);
  if (Taken.Outcome == Satisfiability::Unsat)
    return End(Counts.NumUnsat, "UNSAT");
  Found.doubt(Opts.Limit.hasPassed() ? Doubt::Timeout : Doubt::Undecided);
  End(Counts.NumUndecided, "Unknown");
}

bool TreeSearch::run() {
  Step First = Logs ? Logs->start() : Rules.start();
  if (First.Outcome == Satisfiability::Sat) {
    enter(First, nullptr, 0);
  } else if (First.Outcome == Satisfiability::Unsat) {
    ++Counts.NumUnsat;
  } else {
    ++Counts.NumUndecided;
    Found.doubt(Doubt::Undecided);
  }
  for (uint64_t Steps = 0; !Tasks.empty() && Found.Best < Opts.Search.Goal;
       ++Steps) {
    if (Steps == Opts.MaxSteps)
      return false;
    if (Opts.Limit.hasPassed()) {
      Counts.HasTimedOut = true;
      Found.doubt(Doubt::Timeout);
      break;
    }
    Task Next = std::move(Tasks.front());
    Tasks.pop_front();
    perform(Next);
  }
  return true;
}

SearchOptions trace::getExploreOptions(const Model &M) {
  SearchOptions Options = M.Explore;
  if (!Options.MaxDepth && !Options.MaxRounds && !Options.MaxStates)
    Options.MaxRounds = 1;
  return Options;
}

Exploration trace::explore(const Model &M, Deadline Limit) {
  Semantics Rules(M, {.IsTimed = M.Explore.IsTimed, .Limit = Limit});
  Findings Found;
  TreeSearch Search(Rules, nullptr, {getExploreOptions(M), Limit}, Found);
  Search.run();
  return Search.getCounts();
}
