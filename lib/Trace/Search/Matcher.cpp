//===- Matcher.cpp - The steps that consume logged events -----------------===//

#include "Search/Matcher.h"

using namespace ts;
using namespace ts::trace;

Matcher::Matcher(Semantics &Rules, const MultiTrace &Trace)
    : Rules(Rules), Trace(Trace), SelfSupplied(Rules.M.Labels.size()),
      LogOf(Rules.M.Lifelines.size()) {
  for (const Action &A : Rules.M.Actions)
    if (!A.IsDelivery)
      SelfSupplied.set(A.LabelId);
  for (auto [Index, L] : llvm::enumerate(Trace.Logs)) {
    LifelineSet &Group = LifelinesOf.emplace_back(Rules.M.Lifelines.size());
    for (unsigned Lifeline : L.Lifelines) {
      Group.set(Lifeline);
      LogOf[Lifeline] = Index;
    }
  }
}

Observation Matcher::getObservation(unsigned Index) const {
  const Event &E = Trace.Events[Index];
  SmallVector<Term, 4> Arguments;
  for (auto [Position, Text] : llvm::enumerate(E.Arguments)) {
    Type Ty = Rules.M.Messages[E.Message].Parameters[Position].Ty;
    Arguments.push_back(Text.data() ? Rules.Values.get(readArgument(Text, Ty))
                                    : nullptr);
  }
  return {Index,
          Trace.Instants.empty() ? nullptr
                                 : Rules.Values.getReal(Trace.Instants[Index]),
          Rules.Terms.Rows.get(Arguments)};
}

Step Matcher::start() {
  Step First = Rules.start(/*IsTimeKnown=*/!Trace.HasDates);
  First.Next.Unread = Positions.get(llvm::to_vector(
      llvm::map_range(Trace.Logs, [](const Log &L) { return L.Begin; })));
  return First;
}

bool Matcher::isOverdue(const State &S, unsigned Log) const {
  if (Trace.Instants.empty())
    return false;
  std::optional<Rational> Now = Algebra::asConstant(S.Now);
  return Now && Trace.Instants[S.Unread[Log]] < *Now;
}

LogList Matcher::findUnfinishedLogs(const State &S) const {
  LogList Unfinished;
  for (unsigned Log = 0; Log < getNumLogs(); ++Log)
    if (!isExhausted(S, Log))
      Unfinished.push_back(Log);
  return Unfinished;
}

LogList Matcher::findEarliestLogs(const State &S) const {
  if (Trace.Instants.empty())
    return findUnfinishedLogs(S);
  LogList Earliest;
  for (unsigned Log = 0; Log < getNumLogs(); ++Log) {
    if (isExhausted(S, Log) || isOverdue(S, Log))
      continue;
    auto Order = Earliest.empty() ? std::strong_ordering::equal
                                  : Trace.Instants[S.Unread[Log]] <=>
                                        Trace.Instants[S.Unread[Earliest[0]]];
    if (std::is_lt(Order))
      Earliest.clear();
    if (std::is_lteq(Order))
      Earliest.push_back(Log);
  }
  return Earliest;
}

MoveQuery Matcher::makeQuery(unsigned Index) const {
  return {LabelSet(SelfSupplied.size()).set(Trace.Events[Index].LabelId),
          /*SkipsTwins=*/true};
}

Moves Matcher::findCandidates(const State &S, unsigned Index) const {
  return findMoves(Rules.M, S.Rest, makeQuery(Index));
}

MoveQuery Matcher::makeLikelyQuery(unsigned Index) const {
  MoveQuery Query = makeQuery(Index);
  const Event &E = Trace.Events[Index];
  if (SelfSupplied[E.LabelId] || E.Arguments.empty())
    return Query;
  if (List<Term> Values = getObservation(Index).Arguments;
      !llvm::is_contained(Values, nullptr))
    Query.Digest = digest(Values);
  return Query;
}

Moves Matcher::findLikelyCandidates(const State &S, unsigned Index) const {
  return findMoves(Rules.M, S.Rest, makeLikelyQuery(Index));
}

Step Matcher::consume(const State &From, const Move &Chosen, unsigned Log) {
  Step Taken = Rules.fire(From, Chosen, getObservation(From.Unread[Log]));
  if (Taken.Outcome == Satisfiability::Sat)
    seek(Taken.Next, Log, From.Unread[Log] + 1);
  return Taken;
}

void Matcher::collectGarbage(ArrayRef<State *> Live) {
  ListPool<unsigned> OldPositions = std::exchange(Positions, {});
  Rules.Terms.collectGarbage([&](InteractionPool::Survivors &Kept) {
    for (State *S : Live) {
      S->Rest = Kept.keep(S->Rest);
      S->Globals = Kept.keep(S->Globals);
      S->Path = Rules.Terms.Rows.get(S->Path.items());
      S->Unread = Positions.get(S->Unread.items());
    }
  });
}

std::optional<Verdict> Matcher::judge(const State &S) const {
  if (S.Depth == Trace.Events.size())
    return S.Rest->Control->ends() ? Verdict::Pass : Verdict::WeakPass;
  bool LacksObservations = Trace.HasEmptyLog;
  for (unsigned Log = 0; Log < getNumLogs(); ++Log) {
    if (hasCandidate(S, Log))
      return std::nullopt;
    LacksObservations |= isExhausted(S, Log);
  }
  return LacksObservations ? Verdict::Inconc : Verdict::Fail;
}
