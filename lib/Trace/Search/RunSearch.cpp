//===- RunSearch.cpp - Seek one run that the logs are parts of ------------===//

// A lifeline is unseen once its log is over and, in a slice, until it begins.
// Its steps are either skipped as part of the causal past of an event, which
// always ends but may allow too much, or run one by one, which is exact but may
// not end.
//
// A long log is read in windows. At the end of each, the search goes back for a
// while to the choices that it has left open. Most of them die or merge, and
// then all that lies behind can be freed.

#include "Search/RunSearch.h"
#include "Search/Explanation.h"
#include "Search/Serialization.h"
#include "Search/UnseenSteps.h"

using namespace ts;
using namespace ts::trace;

static constexpr unsigned WindowEvents = 4096, CatchUpStates = 2 * WindowEvents;
static constexpr uint64_t StatesForEachEvent = 8;
static constexpr size_t MaxMisfits = 8;

RunSearch::RunSearch(const Model &M, const MultiTrace &Trace, Options Opts,
                     Deadline Limit)
    : M(M), Trace(Trace), Opts(Opts), Rules(M, {.IsTimed = M.Analyze.IsTimed,
                                                .SortsParallel = true,
                                                .Limit = Limit}),
      Logs(Rules, Trace), Order(Logs, Opts.Covers != Coverage::Complete),
      Seen(StateSet::Minimized), Barrier(WindowEvents) {
  assert((Opts.Covers != Coverage::Complete || !Opts.OnlyLog) &&
         "the other logs would be empty, not unseen");
  if (Opts.UnseenRounds && !hasUnknownInstants() && areRoundsRemovable(M))
    RoundsPerEvent = M.Root.getLoopDepth();
  start();
}

void RunSearch::start() {
  Step First = Logs.start();
  if (First.Outcome == Satisfiability::Unknown)
    doubt(Doubt::Undecided);
  if (First.Outcome != Satisfiability::Sat)
    return;
  Task Root{First.Next};
  State &S = Root.Reached;
  if (Opts.Reduce && showsOnlyLifelines(M, Trace))
    S.Rest = serialize(Rules.Terms, S.Rest);
  for (auto [Index, L] : llvm::enumerate(Trace.Logs))
    if (Opts.OnlyLog.value_or(Index) == Index)
      NumEvents += L.End - L.Begin;
    else
      Logs.seek(S, Index, L.End);
  // The steps that are skipped before a slice may have assigned anything.
  if (Opts.Covers == Coverage::Slice && !Opts.UnseenRounds &&
      (!M.Init.empty() || hasUnknownInstants())) {
    S.Globals = {};
    Root.Taken = Liberty::Guessed;
  }
  Furthest = Root;
  Stack.push_back(Root);
  ++NumStates;
}

RunSearch::Standing RunSearch::getStanding(const State &S) const {
  Standing Now{Logs.findUnfinishedLogs(S),
               LifelineSet(M.Lifelines.size(), true),
               LifelineSet(M.Lifelines.size())};
  for (unsigned Log : Now.Unfinished) {
    Now.Silent.reset(Logs.getLifelines(Log));
    if (isWaiting(S, Log))
      Now.Unseen |= Logs.getLifelines(Log);
  }
  if (Opts.Covers != Coverage::Complete)
    Now.Unseen |= Now.Silent;
  return Now;
}

std::optional<RunSearch::Result> RunSearch::judge(const Task &T) const {
  const Shape &Rest = *T.Reached.Rest->Control;
  if (T.Reached.Depth < NumEvents)
    return std::nullopt;
  if (T.Taken == Liberty::Guessed)
    return Plausible;
  if (Rest.ends())
    return T.Taken == Liberty::None ? Whole : Accepted;
  if (Opts.Covers == Coverage::Complete)
    return std::nullopt;
  if (!Rest.IsGuarded && !M.HasSync)
    return Accepted;
  return Opts.UnseenRounds ? std::nullopt : std::optional(Plausible);
}

bool RunSearch::isHopeless(const State &S, const Standing &Now) const {
  const Shape &Rest = *S.Rest->Control;
  return llvm::any_of(Now.Unfinished, [&](unsigned Log) {
    return !Rest.Labels[Logs.getHead(S, Log).LabelId] ||
           (!hasUnknownInstants() && Logs.isOverdue(S, Log));
  });
}

/// What is known of a step that reads the heads of the logs in \p Reading.
Observation RunSearch::observe(State &S, const Move &Chosen,
                               ArrayRef<unsigned> Reading) {
  if (Reading.empty())
    return {Rules.findUnusedId(S, Trace.Events.size())};
  Observation Seen = Logs.getObservation(S.Unread[Reading.front()]);
  if (!hasUnknownInstants())
    return Seen;
  // Skipping does not know when a slice began, so it keeps each lifeline's own
  // time, which is all that its clocks depend on.
  if (!Opts.UnseenRounds)
    S.Now = Seen.Instant;
  else if (Term Origin =
               S.Globals[Chosen.getAction().Lifeline][M.Variables.size()])
    Seen.Instant = Rules.Values.apply(Op::Add, Origin, Seen.Instant);
  return Seen;
}

/// Fires \p Chosen, which matches the heads of the logs in \p Reading.
void RunSearch::takeStep(Task T, const Move &Chosen,
                         ArrayRef<unsigned> Reading) {
  State From = T.Reached;
  Observation Known = observe(From, Chosen, Reading);
  Step Fired = Rules.fire(From, Chosen, Known);
  if (Fired.Outcome == Satisfiability::Unknown)
    return doubt(Doubt::Undecided);
  if (Fired.Outcome == Satisfiability::Unsat) {
    bool SaysMore = !LastRefusal || LastRefusal->IsUnseen || !Reading.empty();
    if (Opts.UnseenRounds && From.Depth == Furthest->Reached.Depth && SaysMore)
      LastRefusal = {From, Chosen, Known, Reading.empty()};
    return;
  }

  State &Next = T.Reached = Fired.Next;
  const Action &A = Chosen.getAction();
  Next.Depth = From.Depth + Reading.size();
  if (!Reading.empty())
    Next.Rounds = 0;
  for (unsigned Log : Reading) {
    Trail.push_back({T.LastRead, From.Unread[Log], &A});
    T.LastRead = Trail.size() - 1;
    Logs.seek(Next, Log, From.Unread[Log] + 1);
  }
  if (Reading.empty())
    T.Taken = std::max(T.Taken, Liberty::Skipped);
  // The delays of a slice count from the last step before it. That instant is
  // kept in a cell after the lifeline's variables.
  if (std::optional<unsigned> Log = Logs.findLog(A.Lifeline);
      hasUnknownInstants() && Log && isWaiting(Next, *Log)) {
    List<Term> Row = Rules.Terms.Rows.set(Next.Globals[A.Lifeline],
                                          M.Variables.size(), Next.Now);
    Next.Globals = Rules.Terms.Stores.set(Next.Globals, A.Lifeline, Row);
  }
  T.Left = Task::Everything;
  if (Next.Depth > Furthest->Reached.Depth) {
    Furthest = T;
    LastRefusal.reset();
  }
  ++NumStates;
  Successors.push_back(T);
}

/// Visits the moves that \p Asked is for, each in a term that has it ready.
void RunSearch::forEachOption(
    const Task &T, const CausalPast::Query &Asked,
    function_ref<void(const Task &, const Move &)> Visit) {
  Interaction Rest = T.Reached.Rest;
  if (Opts.UnseenRounds || !Rest->Control->Involved.anyCommon(Asked.Unseen)) {
    Moves Candidates = findMoves(M, Rest, Asked.Target);
    std::ranges::stable_sort(Candidates, {}, &Move::Rounds);
    for (const Move &Candidate : Candidates)
      Visit(T, Candidate);
    return;
  }
  auto Shortcuts = CausalPast::findShortcuts(Rules, Rest, Asked);
  if (!Shortcuts)
    return doubt(Doubt::Bound);
  for (const CausalPast::Shortcut &S : *Shortcuts) {
    Task Ready = T;
    Ready.Reached.Rest = S.Rest;
    Ready.Taken = std::max(T.Taken, S.Taken);
    Visit(Ready, S.Chosen);
  }
}

void RunSearch::readHead(const Task &T, unsigned Log,
                         const LifelineSet &Unseen) {
  unsigned Index = T.Reached.Unread[Log];
  if (Trace.getLabels(Index).size() > 1)
    return;
  forEachOption(
      T, {Unseen, Logs.getLifelines(Log) & Unseen, Logs.makeLikelyQuery(Index)},
      [&](const Task &Ready, const Move &Chosen) {
        takeStep(Ready, Chosen, Log);
      });
}

/// Each log that the step acts in must have that part as its head, or not show
/// it. A log that has not begun may do either.
void RunSearch::takeJointStep(const Task &T, const Move &Chosen) {
  const State &S = T.Reached;
  SmallVector<std::pair<unsigned, unsigned>, 16> Parts;
  for (unsigned Id : Chosen.getLabels()) {
    std::optional<unsigned> Log = Logs.findLog(M.Labels[Id].Lifeline);
    if (Log && !Logs.isExhausted(S, *Log))
      Parts.emplace_back(*Log, Id);
    else if (Opts.Covers == Coverage::Complete)
      return;
  }
  llvm::sort(Parts);
  LogList Reading, Undecided;
  for (ArrayRef Rest(Parts); !Rest.empty();) {
    unsigned Log = Rest.front().first;
    ArrayRef Part =
        Rest.take_while([&](auto Entry) { return Entry.first == Log; });
    Rest = Rest.drop_front(Part.size());
    bool Fits = llvm::equal(llvm::make_second_range(Part),
                            Trace.getLabels(S.Unread[Log]));
    if (!Fits && !isWaiting(S, Log))
      return;
    // A log that this event would finish loses nothing by taking it.
    bool MayWait = isWaiting(S, Log) && S.Unread[Log] + 1 < Trace.Logs[Log].End;
    if (Fits)
      (MayWait ? Undecided : Reading).push_back(Log);
  }

  constexpr size_t MaxUndecided = 12;
  if (Undecided.size() > MaxUndecided) {
    doubt(Doubt::Bound);
    Reading.append(Undecided.begin() + MaxUndecided, Undecided.end());
    Undecided.truncate(MaxUndecided);
  }
  for (unsigned Begin = 1U << Undecided.size(); Begin--;) {
    LogList All = Reading;
    for (auto [Bit, Log] : llvm::enumerate(Undecided))
      if (Begin >> Bit & 1)
        All.push_back(Log);
    Task Ready = T;
    if (Opts.Covers != Coverage::Complete &&
        Chosen.getLabels().size() > All.size())
      Ready.Taken = std::max(T.Taken, Liberty::Skipped);
    if (!All.empty())
      takeStep(Ready, Chosen, All);
  }
}

void RunSearch::readJointly(const Task &T, const Standing &Now) {
  MoveQuery Heads{LabelSet(M.Labels.size()), /*SkipsTwins=*/true};
  for (unsigned Log : Now.Unfinished)
    Heads.Wanted.set(Logs.getHead(T.Reached, Log).LabelId);
  // A slice of one action may as well be its first occurrence.
  LabelSet Unskippable(M.Labels.size());
  for (unsigned Index : Now.Unfinished)
    if (const Log &L = Trace.Logs[Index]; L.End - L.Begin == 1 &&
                                          L.Lifelines.size() == 1 &&
                                          Trace.getLabels(L.Begin).size() == 1)
      Unskippable.set(Trace.Events[L.Begin].LabelId);
  forEachOption(
      T, {Now.Unseen, without(Now.Unseen, Now.Silent), Heads, Unskippable},
      [&](const Task &Ready, const Move &Chosen) {
        takeJointStep(Ready, Chosen);
      });
  std::ranges::stable_sort(Successors, std::greater(),
                           [](const Task &Next) { return Next.Reached.Depth; });
}

void RunSearch::takeUnseenSteps(const Task &T, const Standing &Now) {
  const State &S = T.Reached;
  Moves Candidates = findMoves(
      M, S.Rest,
      {keepOn(M, S.Rest->Control->First, Now.Unseen), /*SkipsTwins=*/true});
  std::ranges::stable_sort(Candidates, {}, &Move::Rounds);
  for (const Move &Candidate : Candidates) {
    uint64_t Rounds = S.Rounds + Candidate.Rounds;
    if (!isSubset(Candidate.getLifelines(M), Now.Unseen) ||
        (Candidate.Rounds && RoundsPerEvent &&
         Rounds > uint64_t(*RoundsPerEvent) * (NumEvents - S.Depth)))
      continue;
    if (Rounds <= *Opts.UnseenRounds) {
      takeStep(T, Candidate, {});
    } else {
      HasCutRounds = true;
      doubt(Doubt::Bound);
    }
  }
}

/// Reads the head of one of the \p Ready logs alone, if that loses no run; and
/// preferably of one that leaves no choice. \returns whether it did.
bool RunSearch::followOneLog(const Task &T, const PartialOrder::Rivals &Against,
                             const LogList &Ready) {
  const State &S = T.Reached;
  std::optional<SmallVector<Task, 2>> Fewest;
  for (unsigned Log : Ready) {
    if (Fewest && (Fewest->size() <= 1 || !Logs.isDue(S, Log)))
      break;
    if (isWaiting(S, Log) || !Order.commutes(S, Log, Against))
      continue;
    readHead(T, Log, LifelineSet(M.Lifelines.size()));
    if (!Fewest || Successors.size() < Fewest->size())
      Fewest.emplace(Successors.begin(), Successors.end());
    Successors.clear();
  }
  if (Fewest)
    Successors.assign(Fewest->begin(), Fewest->end());
  return Fewest.has_value();
}

void RunSearch::expand(const Task &T) {
  const State &S = T.Reached;
  Standing Now = getStanding(S);
  if (T.Left == Task::UnseenSteps)
    return takeUnseenSteps(T, Now);
  if (T.Left == Task::Beginnings) {
    for (unsigned Log :
         hasUnknownInstants() ? Now.Unfinished : Logs.findEarliestLogs(S))
      if (isWaiting(S, Log))
        readHead(T, Log, Now.Unseen);
    return;
  }
  if (isHopeless(S, Now))
    return;
  bool RunsUnseenSteps =
      Opts.UnseenRounds && S.Rest->Control->Involved.anyCommon(Now.Unseen);
  // In a timed run, steps of different lifelines do not commute.
  bool MayReorder = Opts.Reduce && !(M.Analyze.IsTimed &&
                                     (RunsUnseenSteps || hasUnknownInstants()));
  if (RunsUnseenSteps && MayReorder)
    if (std::optional<Move> Inevitable =
            findInevitableMove(M, S.Rest, Now.Silent))
      return takeStep(T, *Inevitable, {});

  if (M.HasJointSteps) {
    readJointly(T, Now);
  } else if (!Now.Unfinished.empty()) {
    LogList Next =
        hasUnknownInstants() ? Now.Unfinished : Logs.findEarliestLogs(S);
    // A rival's log may end meanwhile, but all its lifelines count as moving.
    PartialOrder::Rivals Against{Next, Now.Unseen};
    LogList Ready = Order.rank(S, Next);
    if (MayReorder && followOneLog(T, Against, Ready))
      return;
    auto IsBlocked = [&](unsigned Log) {
      return !isWaiting(S, Log) && Order.isBlocked(S, Log, Against);
    };
    if (MayReorder && llvm::any_of(Next, IsBlocked))
      return;
    for (unsigned Log : Next)
      if (!Logs.hasCandidate(S, Log))
        Ready.push_back(Log);
    auto IsWaiting = [&](unsigned Log) { return isWaiting(S, Log); };
    std::ranges::stable_partition(Ready, IsWaiting);
    for (unsigned Log : Ready)
      if (!Opts.BeginsLate || !IsWaiting(Log))
        readHead(T, Log, Now.Unseen);
    if (Opts.BeginsLate && llvm::any_of(Ready, IsWaiting))
      Successors.push_back({S, T.LastRead, T.Taken, Task::Beginnings});
  }
  if (RunsUnseenSteps)
    Successors.push_back({S, T.LastRead, T.Taken, Task::UnseenSteps});
}

void RunSearch::passBarrier() {
  Stack.insert(Stack.end(), Parked.rbegin(), Parked.rend());
  Parked.clear();
  Barrier += WindowEvents;
  if (Rules.Terms.size() < 2 * NumLiveTerms && Stack.size() > WindowEvents)
    return;
  std::vector<State *> Live{&Furthest->Reached};
  for (Task &Open : Stack)
    Live.push_back(&Open.Reached);
  Seen.clear();
  LastRefusal.reset();
  Logs.collectGarbage(Live);
  NumLiveTerms = Rules.Terms.size() + Stack.size();
}

RunSearch::Result RunSearch::run(Deadline Until, uint64_t SpareStates) {
  while (!Stack.empty() || !Parked.empty()) {
    uint64_t Worth = Furthest->Reached.Depth * StatesForEachEvent;
    if (Until.hasPassed() ||
        (NumStates > Worth && NumStates - Worth > SpareStates))
      return Paused;
    if (!Parked.empty() && (Stack.empty() || Opts.BeginsLate ||
                            NumStates > NumStatesWhenParked + CatchUpStates))
      passBarrier();
    Task T = Stack.back();
    Stack.pop_back();
    if (std::optional<Result> Found = judge(T)) {
      Furthest = T;
      return *Found;
    }
    if (T.Reached.Depth >= Barrier) {
      if (Parked.empty())
        NumStatesWhenParked = NumStates;
      Parked.push_back(T);
      continue;
    }
    if (T.Left == Task::Everything && !Seen.insert(T.Reached))
      continue;
    expand(T);
    Stack.insert(Stack.end(), Successors.rbegin(), Successors.rend());
    Successors.clear();
  }
  return Why == Doubt::None ? Refuted : Incomplete;
}

/// The heads that cannot be read at the furthest point. If some could not be
/// read whatever the other logs held, the rest only wait for those. One whose
/// turn it is comes before one whose fault lies further ahead.
std::vector<Misfit> RunSearch::findMisfits() {
  if (LastRefusal && !LastRefusal->IsUnseen) {
    const Refusal &R = *LastRefusal;
    if (std::optional<Rejection> Cause =
            explainRejection(Rules, R.From, R.Chosen, R.Seen))
      return {{R.Seen.Id,
               listNextActions(Rules, R.From),
               {*Cause},
               {&R.Chosen.getAction()}}};
  }
  State S = Furthest->Reached;
  Standing Now = getStanding(S);
  std::vector<Misfit> Faulty, Ahead, Waiting;
  for (unsigned Log : Now.Unfinished) {
    if (hasUnknownInstants())
      S.Now = Logs.getObservation(S.Unread[Log]).Instant;
    std::optional<Misfit> Stuck =
        explainMisfit(Logs, S, S.Unread[Log], Now.Unseen);
    if (!Stuck)
      continue;
    LifelineSet Others = ~Logs.getLifelines(Log) | Now.Unseen;
    std::optional<Misfit> Alone = explainMisfit(Logs, S, S.Unread[Log], Others);
    if (!Alone)
      Waiting.push_back(*Stuck);
    else if (Stuck->Expected.empty())
      Ahead.push_back(*Alone);
    else
      Faulty.push_back(*Stuck);
  }
  for (std::vector<Misfit> *Kind : {&Faulty, &Ahead, &Waiting})
    rankMisfits(Trace, *Kind);
  llvm::append_range(Faulty, Ahead);
  std::vector<Misfit> &Misfits = Faulty.empty() ? Waiting : Faulty;
  if (Misfits.empty() && !Now.Unfinished.empty())
    Misfits.push_back({S.Unread[Now.Unfinished.front()]});
  Misfits.resize(std::min(Misfits.size(), MaxMisfits));
  return Misfits;
}

Analysis RunSearch::describe(bool ExplainsMisfits) {
  Analysis Result;
  if (!Furthest)
    return Result;
  for (unsigned At = Furthest->LastRead; At; At = Trail[At].Previous) {
    Result.Order.push_back(Trail[At].Event);
    Result.Read.insert(Trail[At].Fired);
  }
  std::ranges::reverse(Result.Order);
  Result.Next = listNextActions(Rules, Furthest->Reached);
  if (!ExplainsMisfits)
    return Result;
  Result.Misfits = findMisfits();
  if (LastRefusal && LastRefusal->IsUnseen)
    Result.UnseenRejection = explainRejection(
        Rules, LastRefusal->From, LastRefusal->Chosen, LastRefusal->Seen);
  return Result;
}
