//===- Serialization.h - Order what the logs cannot tell apart --*- C++ -*-===//
#ifndef TS_LIB_TRACE_SEARCH_SERIALIZATION_H
#define TS_LIB_TRACE_SEARCH_SERIALIZATION_H

#include "Model/Interaction.h"
#include "ts/Trace/MultiTrace.h"

namespace ts::trace {
/// Whether the logs show nothing but each lifeline's own order of events.
bool showsOnlyLifelines(const Model &M, const MultiTrace &Trace);

/// A term whose runs are some of those of \p I, yet give each lifeline the same
/// parts. It has one round open at a time wherever it can.
Interaction serialize(InteractionPool &Terms, Interaction I);
} // namespace ts::trace

#endif // TS_LIB_TRACE_SEARCH_SERIALIZATION_H
