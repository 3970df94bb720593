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

static bool mayCut(const Model &M, uint64_t NumEvents) {
  return M.Analyze.MaxDepth.value_or(UINT64_MAX) < NumEvents ||
         M.Analyze.MaxRounds.value_or(UINT64_MAX) <
             NumEvents * M.Root.getLoopDepth();
}

ReducedSearch::ReducedSearch(Matcher &Logs, Deadline Limit, Findings &Found)
    : Logs(Logs), Options(Logs.Rules.M.Analyze),
      MayCut(mayCut(Logs.Rules.M, Logs.Trace.Events.size())), Limit(Limit),
      Found(Found), Order(Logs, /*HasUnseenSteps=*/false), Local(Logs, Limit) {}

void ReducedSearch::blame(const Visit *At, unsigned Log) {
  if (At == Found.Furthest)
    Culprit = At->Reached.Unread[Log];
}

/// Whether nothing that \p Rivals do gives the head of \p Log a candidate.
bool ReducedSearch::isBlocked(const Visit *At, unsigned Log,
                              ArrayRef<unsigned> Rivals) {
  if (!Order.isBlocked(At->Reached, Log, {Rivals}))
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
        Next.push_back(
            Found.add(Taken.Next, From, S.Unread[Log], &Candidate.getAction()));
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
    if (Fewest && (Fewest->size() <= 1 || !Logs.isDue(From->Reached, Log)))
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
    for (unsigned Log : Logs.findUnfinishedLogs(S))
      if (Logs.isOverdue(S, Log)) {
        blame(From, Log);
        return {};
      }
  // Taking the logs in turn stops the others from running on for long.
  if (isBlocked(From, Earliest[S.Depth % Earliest.size()], Earliest))
    return {};

  LogList Ready = Order.rank(S, Earliest);
  std::optional<Successors> Next = expandOne(From, Ready, [&](unsigned Log) {
    return Order.commutes(S, Log, {Earliest});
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
  LogList Unfinished = Logs.findUnfinishedLogs(S),
          Earliest = Logs.findEarliestLogs(S);
  bool HasShortLog =
      Logs.Trace.HasEmptyLog || Unfinished.size() < Logs.getNumLogs();
  if (S.Depth % StepsBetweenChecks == 0 && !HasShortLog &&
      !Order.mayExhaustALog(S, Unfinished))
    return {};
  auto Persists = [&](unsigned Log) {
    return Order.persists(S, Log, {Unfinished});
  };
  for (unsigned Log : Unfinished)
    if (Logs.isOverdue(S, Log) && Logs.hasCandidate(S, Log) && Persists(Log))
      return {};

  bool IsUrgent = false;
  LogList Ready = Order.rank(S, Earliest);
  std::optional<Successors> Next = expandOne(From, Ready, [&](unsigned Log) {
    if (!Persists(Log))
      return false;
    IsUrgent = true;
    return Order.commutes(S, Log, {Earliest});
  });
  return Next ? *Next
              : expand(From, IsUrgent ? Ready : Order.rank(S, Unfinished));
}

/// \returns false if time ran out.
bool ReducedSearch::search(ArrayRef<const Visit *> Roots, Verdict Goal,
                           function_ref<Successors(const Visit *)> Expand) {
  std::vector<const Visit *> Stack(Roots.rbegin(), Roots.rend());
  StateSet Seen(Options.MaxRounds ? StateSet::Counted : StateSet::Ignored);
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
         Order.rank(Last->Reached, Logs.findEarliestLogs(Last->Reached)))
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
  Root = Found.add(First.Next, nullptr, 0, nullptr);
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
    return MayCut ? expand(V, Order.rank(V->Reached,
                                         Logs.findUnfinishedLogs(V->Reached)))
                  : expandTowardsDoubt(V);
  };
  bool MayDoubt = MayCut || Logs.Trace.HasEmptyLog || Logs.getNumLogs() > 1;
  if (MayDoubt && !search({Furthest, Root}, Verdict::Inconc, Expand))
    Found.doubt(Doubt::Unclassified);
  // The second search strays out of time order, so its depth explains nothing.
  Found.Furthest = Furthest;
  Culprit = Blamed;
}
