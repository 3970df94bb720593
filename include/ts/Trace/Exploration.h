//===- Exploration.h - The tree of a model's states -------------*- C++ -*-===//
#ifndef TS_TRACE_EXPLORATION_H
#define TS_TRACE_EXPLORATION_H

#include "ts/Support/Deadline.h"
#include "ts/Trace/MultiTrace.h"

namespace ts::trace {
struct Exploration {
  uint64_t NumStates = 0;
  uint64_t NumUnsat = 0;
  uint64_t NumCut = 0;
  /// The steps that the solver could not decide.
  uint64_t NumUndecided = 0;
  bool HasTimedOut = false;
};

/// Counts the tree that the model's `@explore_option` section asks for.
Exploration explore(const Model &M, Deadline Limit);

/// Graphviz slows down badly on larger trees, and nobody could read them.
inline constexpr unsigned MaxPicturedSteps = 500;

/// The start of the tree of an exploration, or of the analysis of \p Trace if
/// that is given, in Graphviz's language.
std::string graphStates(const Model &M, const MultiTrace *Trace,
                        Deadline Limit);
} // namespace ts::trace

#endif // TS_TRACE_EXPLORATION_H
