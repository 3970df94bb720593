//===- ReducedSearch.cpp - Find the verdict in few states -----------------===//

#include "Search/ReducedSearch.h"

using namespace ts;
using namespace ts::trace;

/// The events of each lifeline that are tried before branching again.
static constexpr size_t Lookahead = 16;
/// The states, beyond a few for each event, that pay for reading whole logs.
static constexpr uint64_t StatesPerEvent = 3, SpareStates = 256;

/// For a check that seldom succeeds, but then saves a long way.
static constexpr unsigned StepsBetweenChecks = 3;

static LabelSet findLoggedLabels(const Matcher &Logs) {
  LabelSet Logged(Logs.Rules.M.Labels.size());
  for (const Event &E : Logs.Trace.Events)
    Logged.set(E.LabelId);
  return Logged;
}

static unsigned getLoopDepth(const Fragment &F) {
  unsigned Deepest = 0;
  for (const Fragment &Operand : F.Operands)
    Deepest = std::max(Deepest, getLoopDepth(Operand));
  return Deepest + isLoop(F.Kind);
}

static bool mayCut(const Model &M, uint64_t NumEvents) {
  return M.Analyze.MaxDepth.value_or(UINT64_MAX) < NumEvents ||
         M.Analyze.MaxRounds.value_or(UINT64_MAX) <
             NumEvents * getLoopDepth(M.Root);
}

ReducedSearch::ReducedSearch(Matcher &Logs, Deadline Limit, Findings &Found)
    : Logs(Logs), Options(Logs.Rules.M.Analyze),
      MayCut(mayCut(Logs.Rules.M, Logs.Trace.Events.size())), Limit(Limit),
      Found(Found), Others(Logs.Rules.M, findLoggedLabels(Logs)),
      Local(Logs, Limit),
      LifelinesOf(Logs.getNumLogs(),
                  LifelineSet(Logs.Rules.M.Lifelines.size())) {
  for (unsigned Lifeline = 0; Lifeline < Logs.Rules.M.Lifelines.size();
       ++Lifeline)
    if (std::optional<unsigned> Log = Logs.findLog(Lifeline))
      LifelinesOf[*Log].set(Lifeline);
}

static bool isDue(const Matcher &Logs, const State &S, unsigned Log) {
  return S.Rest->Control->Due[Logs.getHead(S, Log).LabelId];
}

/// Those of \p Candidates whose heads are in the frontier. Finishing open
/// rounds first, and keeping the logs abreast, keeps terms small and shows a
/// wrong choice soon.
ReducedSearch::LogList
ReducedSearch::rank(const State &S, ArrayRef<unsigned> Candidates) const {
  auto Key = [&](unsigned Log) {
    auto [Begin, End] = Logs.Trace.Logs[Log];
    return std::tuple(!isDue(Logs, S, Log),
                      double(S.Unread[Log] - Begin) / (End - Begin), Log);
  };
  LogList Ready;
  llvm::copy_if(Candidates, std::back_inserter(Ready),
                [&](unsigned Log) { return Logs.hasCandidate(S, Log); });
  llvm::sort(Ready, [&](unsigned A, unsigned B) { return Key(A) < Key(B); });
  return Ready;
}

ReducedSearch::LogList ReducedSearch::findUnfinishedLogs(const State &S) const {
  LogList Unfinished;
  for (unsigned Log = 0; Log < Logs.getNumLogs(); ++Log)
    if (!Logs.isExhausted(S, Log))
      Unfinished.push_back(Log);
  return Unfinished;
}

LifelineSet ReducedSearch::getLifelines(ArrayRef<unsigned> Rivals,
                                        unsigned Except) const {
  LifelineSet Lifelines(LifelinesOf[Except].size());
  for (unsigned Rival : Rivals)
    if (Rival != Except)
      Lifelines |= LifelinesOf[Rival];
  return Lifelines;
}

/// The lifelines of those \p Rivals that can get going without \p Waiting.
LifelineSet ReducedSearch::findMoving(const State &S, ArrayRef<unsigned> Rivals,
                                      std::optional<unsigned> Waiting) {
  LifelineSet Moving(Logs.Rules.M.Lifelines.size()), Before;
  do {
    Before = Moving;
    const LabelSet &Offered = Others.findOffered(S.Rest->Control, Moving);
    for (unsigned Rival : Rivals)
      if (Rival != Waiting && Offered[Logs.getHead(S, Rival).LabelId])
        Moving |= LifelinesOf[Rival];
  } while (Moving != Before);
  return Moving;
}

/// Whether the head of \p Log has the property, whatever \p Rivals do. The
/// first try is coarser, but far more often answered from the cache.
bool ReducedSearch::holds(Property P, const State &S, unsigned Log,
                          ArrayRef<unsigned> Rivals) {
  auto Ask = [&](const LifelineSet &Moving) {
    return (Others.*P)(S.Rest->Control, Logs.getHead(S, Log).LabelId, Moving);
  };
  return Ask(getLifelines(Rivals, Log)) || Ask(findMoving(S, Rivals, Log));
}

bool ReducedSearch::mayExhaustALog(const State &S,
                                   ArrayRef<unsigned> Unfinished) {
  if (Logs.Trace.HasEmptyLog || Unfinished.size() < Logs.getNumLogs())
    return true;
  LifelineSet Moving = findMoving(S, Unfinished, std::nullopt);
  const LabelSet &Offered = Others.findOffered(S.Rest->Control, Moving);
  return llvm::any_of(Logs.Trace.Logs, [&](Log L) {
    const Event &Last = Logs.Trace.Events[L.End - 1];
    return Moving[Last.Lifeline] && Offered[Last.LabelId];
  });
}

void ReducedSearch::blame(const Visit *At, unsigned Log) {
  if (At == Found.Furthest)
    Culprit = At->Reached.Unread[Log];
}

/// Whether nothing that \p Rivals do gives the head of \p Log a candidate.
bool ReducedSearch::isBlocked(const Visit *At, unsigned Log,
                              ArrayRef<unsigned> Rivals) {
  const State &S = At->Reached;
  if (Logs.hasCandidate(S, Log) ||
      Others.findOffered(
          S.Rest->Control,
          getLifelines(Rivals, Log))[Logs.getHead(S, Log).LabelId])
    return false;
  blame(At, Log);
  return true;
}

ReducedSearch::Successors ReducedSearch::expand(const Visit *From,
                                                ArrayRef<unsigned> Chosen) {
  const State &S = From->Reached;
  Successors Next;
  for (unsigned Log : Chosen) {
    // A filter cuts a step before anyone looks at its values.
    Moves Candidates = MayCut ? Logs.findCandidates(S, S.Unread[Log])
                              : Logs.findLikelyCandidates(S, S.Unread[Log]);
    llvm::sort(Candidates, [](const Move &A, const Move &B) {
      return std::tie(A.Rounds, A.Turns) < std::tie(B.Rounds, B.Turns);
    });
    for (const Move &Candidate : Candidates) {
      if (!findCut(Options, S, Candidate).empty()) {
        Found.doubt(Doubt::Filter);
        continue;
      }
      Step Taken = Logs.consume(S, Candidate, Log);
      if (Taken.Outcome == Satisfiability::Sat)
        Next.push_back(Found.add(Taken.Next, From, S.Unread[Log]));
      else if (Taken.Outcome == Satisfiability::Unknown)
        Found.doubt(Limit.hasPassed() ? Doubt::Timeout : Doubt::Undecided);
    }
  }
  return Next;
}

/// The successors by one of the \p Ready logs that \p Suffices, preferably one
/// that leaves no choice; or nothing, if none suffices.
std::optional<ReducedSearch::Successors>
ReducedSearch::expandOne(const Visit *From, ArrayRef<unsigned> Ready,
                         function_ref<bool(unsigned)> Suffices) {
  std::optional<Successors> Fewest;
  for (unsigned Log : Ready) {
    if (Fewest && (Fewest->size() <= 1 || !isDue(Logs, From->Reached, Log)))
      break;
    if (!Suffices(Log))
      continue;
    Successors Next = expand(From, Log);
    if (Next.empty())
      blame(From, Log);
    if (!Fewest || Next.size() < Fewest->size())
      Fewest = std::move(Next);
  }
  return Fewest;
}

/// Looks harder for a reason why no run goes through \p From.
bool ReducedSearch::isWorthBranching(const Visit *From,
                                     ArrayRef<unsigned> Earliest) {
  if (llvm::any_of(Earliest, [&](unsigned Log) {
        return isBlocked(From, Log, Earliest);
      }))
    return false;
  // A search that is breaking new ground is faster without this.
  return From->Reached.Depth + 1 >= Found.Furthest->Reached.Depth ||
         !Local.findObstacle(From->Reached, Lookahead);
}

ReducedSearch::Successors ReducedSearch::expandTowardsRun(const Visit *From) {
  if (Found.NumStates >
          Found.Furthest->Reached.Depth * StatesPerEvent + SpareStates &&
      Found.Best < Verdict::WeakPass && !std::exchange(HasReadAlone, true))
    Obstacle = Local.findObstacle(Root->Reached, SIZE_MAX);
  if (Obstacle)
    return {};

  const State &S = From->Reached;
  LogList Earliest = Logs.findEarliestLogs(S);
  if (Options.IsTimed)
    for (unsigned Log : findUnfinishedLogs(S))
      if (Logs.isOverdue(S, Log)) {
        blame(From, Log);
        return {};
      }
  // Taking the logs in turn stops the others from running on for long.
  if (isBlocked(From, Earliest[S.Depth % Earliest.size()], Earliest))
    return {};

  LogList Ready = rank(S, Earliest);
  std::optional<Successors> Next = expandOne(From, Ready, [&](unsigned Log) {
    return holds(&Independence::commutes, S, Log, Earliest);
  });
  if (!Next)
    Next = expand(From, Ready);
  return Next->size() <= 1 || isWorthBranching(From, Earliest) ? *Next
                                                               : Successors();
}

/// A state gives Inconc only if it has no candidate. So an event whose
/// candidate persists is read on the way to any such state, and on time.
ReducedSearch::Successors ReducedSearch::expandTowardsDoubt(const Visit *From) {
  const State &S = From->Reached;
  LogList Unfinished = findUnfinishedLogs(S),
          Earliest = Logs.findEarliestLogs(S);
  if (S.Depth % StepsBetweenChecks == 0 && !mayExhaustALog(S, Unfinished))
    return {};
  auto Persists = [&](unsigned Log) {
    return holds(&Independence::persists, S, Log, Unfinished);
  };
  for (unsigned Log : Unfinished)
    if (Logs.isOverdue(S, Log) && Logs.hasCandidate(S, Log) && Persists(Log))
      return {};

  bool IsUrgent = false;
  LogList Ready = rank(S, Earliest);
  std::optional<Successors> Next = expandOne(From, Ready, [&](unsigned Log) {
    if (!Persists(Log))
      return false;
    IsUrgent = true;
    return holds(&Independence::commutes, S, Log, Earliest);
  });
  return Next ? *Next : expand(From, IsUrgent ? Ready : rank(S, Unfinished));
}

/// \returns false if time ran out.
bool ReducedSearch::search(ArrayRef<const Visit *> Roots, Verdict Goal,
                           function_ref<Successors(const Visit *)> Expand) {
  std::vector<const Visit *> Stack(Roots.rbegin(), Roots.rend());
  StateSet Seen(Options.MaxRounds.has_value());
  while (!Stack.empty() && Found.Best < Goal) {
    if (Limit.hasPassed())
      return false;
    const Visit *V = Stack.back();
    Stack.pop_back();
    if (!Seen.insert(V->Reached))
      continue;
    if (std::optional<Verdict> Local = Logs.judge(V->Reached)) {
      Found.give(*Local, V);
      continue;
    }
    Successors Next = Expand(V);
    Stack.insert(Stack.end(), Next.rbegin(), Next.rend());
  }
  return true;
}

/// The search leaves a state as soon as one log is stuck; the others may have
/// more to show.
void ReducedSearch::extendFurthest() {
  for (const Visit *Last = nullptr;
       Last != Found.Furthest && !Limit.hasPassed();) {
    Last = Found.Furthest;
    for (unsigned Log :
         rank(Last->Reached, Logs.findEarliestLogs(Last->Reached)))
      if (!expand(Last, Log).empty())
        break;
  }
}

void ReducedSearch::run() {
  Step First = Logs.start();
  if (First.Outcome == Satisfiability::Unknown)
    Found.doubt(Doubt::Undecided);
  if (First.Outcome != Satisfiability::Sat)
    return;
  Root = Found.add(First.Next, nullptr, 0);
  if (!search(Root, Options.Goal,
              [&](const Visit *V) { return expandTowardsRun(V); }))
    return Found.doubt(Doubt::Timeout);
  if (Found.Best >= Verdict::WeakPass)
    return;

  extendFurthest();
  const Visit *Furthest = Found.Furthest;
  std::optional<unsigned> Blamed = Culprit;
  // A cut can lie on any path, so no order of events may be left out.
  auto Expand = [&](const Visit *V) {
    return MayCut ? expand(V, rank(V->Reached, findUnfinishedLogs(V->Reached)))
                  : expandTowardsDoubt(V);
  };
  bool MayDoubt = MayCut || Logs.Trace.HasEmptyLog || Logs.getNumLogs() > 1;
  if (MayDoubt && !search({Furthest, Root}, Verdict::Inconc, Expand))
    Found.doubt(Doubt::Unclassified);
  // The second search strays out of time order, so its depth explains nothing.
  Found.Furthest = Furthest;
  Culprit = Blamed;
}
