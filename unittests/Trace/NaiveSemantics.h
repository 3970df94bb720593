//===- NaiveSemantics.h - The rules, followed to the letter -----*- C++ -*-===//
#ifndef TS_UNITTESTS_TRACE_NAIVESEMANTICS_H
#define TS_UNITTESTS_TRACE_NAIVESEMANTICS_H

#include "ts/SMT/Solver.h"
#include "ts/Trace/Exploration.h"

namespace ts::trace {
// These share the parsers with the product and nothing else. They use plain
// binary trees, rename scoped variables, keep every condition and ask Z3.

/// Enumerates every order of events, or gives up if there are thousands. It
/// ignores priorities and max_node_number.
std::optional<Verdict> analyzeNaively(const Model &M, const MultiTrace &Trace,
                                      SolverContext &Z3);

/// The model must have a filter on depth or rounds, and none on nodes.
Exploration exploreNaively(const Model &M, SolverContext &Z3);
} // namespace ts::trace

#endif // TS_UNITTESTS_TRACE_NAIVESEMANTICS_H
