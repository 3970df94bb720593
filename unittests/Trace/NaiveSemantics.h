//===- NaiveSemantics.h - The rules, followed to the letter -----*- C++ -*-===//
#ifndef TS_UNITTESTS_TRACE_NAIVESEMANTICS_H
#define TS_UNITTESTS_TRACE_NAIVESEMANTICS_H

#include "ts/SMT/Solver.h"
#include "ts/Support/Random.h"
#include "ts/Trace/Analysis.h"
#include "ts/Trace/Exploration.h"

namespace ts::trace {
// These share the parsers with the product and nothing else. They use plain
// binary trees, rename scoped variables, keep every condition and ask Z3.

/// Enumerates every order of events, or gives up if there are thousands. It
/// ignores priorities and max_node_number.
std::optional<Verdict> analyzeNaively(const Model &M, const MultiTrace &Trace,
                                      SolverContext &Z3);

/// Whether the logs cover so much of some run in which unseen steps open at
/// most
/// \p UnseenRounds. It says Inconc if a run may need more, and nothing if there
/// are too many states.
std::optional<Verdict> coverNaively(const Model &M, const MultiTrace &Trace,
                                    Coverage Covers, unsigned UnseenRounds,
                                    SolverContext &Z3);

/// Up to \p Length random steps, each a set of actions. Guards are ignored.
std::vector<std::vector<Label>> walkNaively(const Model &M, Random &Dice,
                                            unsigned Length);

/// The model must have a filter on depth or rounds, and none on nodes.
Exploration exploreNaively(const Model &M, SolverContext &Z3);
} // namespace ts::trace

#endif // TS_UNITTESTS_TRACE_NAIVESEMANTICS_H
