//===- Matcher.h - The steps that consume logged events ---------*- C++ -*-===//
#ifndef TS_LIB_TRACE_SEARCH_MATCHER_H
#define TS_LIB_TRACE_SEARCH_MATCHER_H

#include "Model/Semantics.h"
#include "ts/Trace/MultiTrace.h"

namespace ts::trace {
using LogList = SmallVector<unsigned, 8>;

/// Reads a multi-trace through a model.
class Matcher {
public:
  Matcher(Semantics &Rules, const MultiTrace &Trace);

  Step start();
  unsigned getNumLogs() const { return Trace.Logs.size(); }
  bool isExhausted(const State &S, unsigned Log) const {
    return S.Unread[Log] == Trace.Logs[Log].End;
  }
  /// The first unread event of a log that has one.
  const Event &getHead(const State &S, unsigned Log) const {
    return Trace.Events[S.Unread[Log]];
  }
  bool hasCandidate(const State &S, unsigned Log) const {
    return !isExhausted(S, Log) &&
           S.Rest->Control->First[getHead(S, Log).LabelId];
  }
  /// Whether the head of \p Log has a candidate that opens no round.
  bool isDue(const State &S, unsigned Log) const {
    return S.Rest->Control->Due[getHead(S, Log).LabelId];
  }
  bool hasBegun(const State &S, unsigned Log) const {
    return S.Unread[Log] != Trace.Logs[Log].Begin;
  }
  LogList findUnfinishedLogs(const State &S) const;
  /// The logs whose heads are the next in time, less those that time has left
  /// behind. In untimed mode, all that have events left.
  LogList findEarliestLogs(const State &S) const;
  bool isOverdue(const State &S, unsigned Log) const;
  const LifelineSet &getLifelines(unsigned Log) const {
    return LifelinesOf[Log];
  }
  /// The log of \p Lifeline, unless that is empty.
  std::optional<unsigned> findLog(unsigned Lifeline) const {
    return LogOf[Lifeline];
  }

  /// The candidates for the event numbered \p Index, twins aside.
  Moves findCandidates(const State &S, unsigned Index) const;
  /// Likewise, less some that deliver other values than the event has.
  Moves findLikelyCandidates(const State &S, unsigned Index) const;
  /// What findLikelyCandidates() asks for.
  MoveQuery makeLikelyQuery(unsigned Index) const;
  Observation getObservation(unsigned Index) const;
  /// Fires a candidate for the head of \p Log.
  Step consume(const State &From, const Move &Chosen, unsigned Log);
  /// What the local verdict of \p S gives; nothing if \p S has a candidate.
  std::optional<Verdict> judge(const State &S) const;
  /// Moves \p Log on to the event numbered \p Index.
  void seek(State &S, unsigned Log, unsigned Index) {
    S.Unread = Positions.set(S.Unread, Log, Index);
  }
  /// Frees the terms and lists of all states but \p Live, which are updated.
  void collectGarbage(ArrayRef<State *> Live);

  Semantics &Rules;
  const MultiTrace &Trace;

private:
  MoveQuery makeQuery(unsigned Index) const;

  /// The labels of the actions that get their arguments from no send.
  LabelSet SelfSupplied;
  std::vector<LifelineSet> LifelinesOf;
  std::vector<std::optional<unsigned>> LogOf;
  ListPool<unsigned> Positions;
};
} // namespace ts::trace

#endif // TS_LIB_TRACE_SEARCH_MATCHER_H
