//===- Explanation.h - Say why an event does not fit ------------*- C++ -*-===//
#ifndef TS_LIB_TRACE_SEARCH_EXPLANATION_H
#define TS_LIB_TRACE_SEARCH_EXPLANATION_H

#include "Search/Matcher.h"
#include "ts/Trace/Analysis.h"

namespace ts::trace {
/// Why the event numbered \p Index cannot be read in \p S; nothing if it can.
std::optional<Misfit> explainMisfit(Matcher &Logs, const State &S,
                                    unsigned Index);

/// A few of the frontier's actions, on \p Lifeline alone if that is given.
std::vector<std::string> listNextActions(Semantics &Rules, const State &S,
                                         std::optional<unsigned> Lifeline);
} // namespace ts::trace

#endif // TS_LIB_TRACE_SEARCH_EXPLANATION_H
