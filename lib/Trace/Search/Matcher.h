//===- Matcher.h - The steps that consume logged events ---------*- C++ -*-===//
#ifndef TS_LIB_TRACE_SEARCH_MATCHER_H
#define TS_LIB_TRACE_SEARCH_MATCHER_H

#include "Model/Semantics.h"
#include "ts/Trace/MultiTrace.h"

namespace ts::trace {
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
  /// The logs whose heads are the next in time, less those that time has left
  /// behind. In untimed mode, all that have events left.
  SmallVector<unsigned, 8> findEarliestLogs(const State &S) const;
  bool isOverdue(const State &S, unsigned Log) const;
  /// The log that has the events of \p Lifeline, if it has any.
  std::optional<unsigned> findLog(unsigned Lifeline) const {
    return LogOf[Lifeline];
  }

  /// The candidates for the event numbered \p Index, twins aside.
  Moves findCandidates(const State &S, unsigned Index) const;
  /// Likewise, less some that deliver other values than the event has.
  Moves findLikelyCandidates(const State &S, unsigned Index) const;
  const Observation &getObservation(unsigned Index) const {
    return Observations[Index];
  }
  /// Fires a candidate for the head of \p Log.
  Step consume(const State &From, const Move &Chosen, unsigned Log);
  /// What the local verdict of \p S gives; nothing if \p S has a candidate.
  std::optional<Verdict> judge(const State &S) const;

  Semantics &Rules;
  const MultiTrace &Trace;

private:
  MoveQuery makeQuery(unsigned Index) const;

  /// The labels of the actions that get their arguments from no send.
  LabelSet SelfSupplied;
  std::vector<Observation> Observations;
  std::vector<std::optional<unsigned>> LogOf;
  ListPool<unsigned> Positions;
};
} // namespace ts::trace

#endif // TS_LIB_TRACE_SEARCH_MATCHER_H
