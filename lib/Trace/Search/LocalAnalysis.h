//===- LocalAnalysis.h - Read the events of one lifeline alone --*- C++ -*-===//
#ifndef TS_LIB_TRACE_SEARCH_LOCALANALYSIS_H
#define TS_LIB_TRACE_SEARCH_LOCALANALYSIS_H

#include "Search/Matcher.h"

namespace ts::trace {
/// Reads each lifeline's events against the model with the other lifelines
/// erased. A state from which that fails leads to no accepted run.
class LocalAnalysis {
public:
  /// How far a lifeline got, and the event that it could not read there.
  struct Obstacle {
    State Reached;
    unsigned Event;
  };

  LocalAnalysis(Matcher &Logs, Deadline Limit);

  /// Tries the next \p Lookahead events of each lifeline. A lifeline that takes
  /// more than a few steps for each is let off.
  std::optional<Obstacle> findObstacle(const State &From, size_t Lookahead);

private:
  Interaction project(Interaction I, unsigned Lifeline);
  std::optional<Obstacle> read(State From, unsigned Lifeline,
                               ArrayRef<unsigned> Events);

  Matcher &Logs;
  Deadline Limit;
  std::vector<std::vector<unsigned>> EventsOf;
  llvm::DenseMap<std::pair<Interaction, unsigned>, Interaction> Projections;
};
} // namespace ts::trace

#endif // TS_LIB_TRACE_SEARCH_LOCALANALYSIS_H
