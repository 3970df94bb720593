//===- PartialOrder.h - Which log to follow next ----------------*- C++ -*-===//
#ifndef TS_LIB_TRACE_SEARCH_PARTIALORDER_H
#define TS_LIB_TRACE_SEARCH_PARTIALORDER_H

#include "Search/Independence.h"
#include "Search/Matcher.h"

namespace ts::trace {
/// Puts the questions of Independence about the heads of logs.
class PartialOrder {
public:
  /// What may happen before the head of a log is read.
  struct Rivals {
    ArrayRef<unsigned> Logs;
    /// The lifelines that can take any step, as no log shows them.
    LifelineSet Unseen;
  };

  /// Unless \p HasUnseenSteps, only the labels in the logs can fire.
  PartialOrder(Matcher &Logs, bool HasUnseenSteps);

  /// Those of \p Candidates whose heads are in the frontier, the most promising
  /// first.
  LogList rank(const State &S, ArrayRef<unsigned> Candidates) const;
  /// Whether it loses no run to read the head of \p Log before all else.
  bool commutes(const State &S, unsigned Log, const Rivals &Against) {
    return holds(&Independence::commutes, S, Log, Against);
  }
  /// Whether the head of \p Log keeps its candidate, whatever happens.
  bool persists(const State &S, unsigned Log, const Rivals &Against) {
    return holds(&Independence::persists, S, Log, Against);
  }
  /// Whether nothing that may happen gives the head of \p Log a candidate.
  bool isBlocked(const State &S, unsigned Log, const Rivals &Against);
  /// Whether one of \p Unfinished may be read to its end.
  bool mayExhaustALog(const State &S, ArrayRef<unsigned> Unfinished);

private:
  using Property = bool (Independence::*)(const Shape *, unsigned,
                                          const LifelineSet &);

  bool holds(Property P, const State &S, unsigned Log, const Rivals &Against);
  LifelineSet getLifelines(const Rivals &Against, unsigned Except) const;
  LifelineSet findMoving(const State &S, const Rivals &Against,
                         std::optional<unsigned> Waiting);

  Matcher &Logs;
  Independence Others;
};
} // namespace ts::trace

#endif // TS_LIB_TRACE_SEARCH_PARTIALORDER_H
