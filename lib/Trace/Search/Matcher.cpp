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
  Observations.reserve(Trace.Events.size());
  for (auto [Log, Range] : llvm::enumerate(Trace.Logs))
    for (unsigned Index = Range.Begin; Index < Range.End; ++Index) {
      const Event &E = Trace.Events[Index];
      SmallVector<Term, 4> Arguments;
      for (const Literal &Argument : E.Arguments)
        Arguments.push_back(Rules.Values.get(Argument));
      Observations.push_back({Index, Rules.Values.getReal(E.Instant),
                              Rules.Terms.Rows.get(Arguments)});
      LogOf[E.Lifeline] = Log;
    }
}

Step Matcher::start() {
  Step First = Rules.start();
  First.Next.Unread = Positions.get(llvm::to_vector(
      llvm::map_range(Trace.Logs, [](Log L) { return L.Begin; })));
  return First;
}

bool Matcher::isOverdue(const State &S, unsigned Log) const {
  return Observations[S.Unread[Log]].Instant != S.Now &&
         getHead(S, Log).Instant < *Algebra::asConstant(S.Now);
}

SmallVector<unsigned, 8> Matcher::findEarliestLogs(const State &S) const {
  SmallVector<unsigned, 8> Earliest;
  for (unsigned Log = 0; Log < getNumLogs(); ++Log) {
    if (isExhausted(S, Log) || isOverdue(S, Log))
      continue;
    auto Order = Earliest.empty() ? std::strong_ordering::equal
                                  : getHead(S, Log).Instant <=>
                                        getHead(S, Earliest[0]).Instant;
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

Moves Matcher::findLikelyCandidates(const State &S, unsigned Index) const {
  MoveQuery Query = makeQuery(Index);
  if (!SelfSupplied[Trace.Events[Index].LabelId])
    Query.Digest = digest(Observations[Index].Arguments);
  return findMoves(Rules.M, S.Rest, Query);
}

Step Matcher::consume(const State &From, const Move &Chosen, unsigned Log) {
  Step Taken = Rules.fire(From, Chosen, Observations[From.Unread[Log]]);
  if (Taken.Outcome == Satisfiability::Sat)
    Taken.Next.Unread = Positions.set(From.Unread, Log, From.Unread[Log] + 1);
  return Taken;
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
