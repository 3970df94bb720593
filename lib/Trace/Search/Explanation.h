//===- Explanation.h - Say why an event does not fit ------------*- C++ -*-===//
#ifndef TS_LIB_TRACE_SEARCH_EXPLANATION_H
#define TS_LIB_TRACE_SEARCH_EXPLANATION_H

#include "Search/CausalPast.h"
#include "Search/Matcher.h"
#include "ts/Trace/Analysis.h"

namespace ts::trace {
/// Why \p Candidate cannot fire in \p S as \p Seen says; nothing if it can.
std::optional<Rejection> explainRejection(Semantics &Rules, const State &S,
                                          const Move &Candidate,
                                          const Observation &Seen);

/// Why the event numbered \p Index cannot be read in \p S, even after steps of
/// the \p Unseen lifelines; nothing if it can.
std::optional<Misfit> explainMisfit(Matcher &Logs, const State &S,
                                    unsigned Index,
                                    const LifelineSet &Unseen = {});

/// A few of the frontier's actions.
std::vector<std::string> listNextActions(Semantics &Rules, const State &S);

/// Puts first the misfit that is likeliest to be the fault.
void rankMisfits(const MultiTrace &Trace, MutableArrayRef<Misfit> Misfits);
} // namespace ts::trace

#endif // TS_LIB_TRACE_SEARCH_EXPLANATION_H
