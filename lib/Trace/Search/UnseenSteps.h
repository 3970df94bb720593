//===- UnseenSteps.h - Which unseen steps are worth trying ------*- C++ -*-===//
#ifndef TS_LIB_TRACE_SEARCH_UNSEENSTEPS_H
#define TS_LIB_TRACE_SEARCH_UNSEENSTEPS_H

#include "Model/Frontier.h"

namespace ts::trace {
/// Whether a round that no log shows can be cut out of any run: it assigns only
/// variables of its own, and no `sync` counts it.
bool areRoundsRemovable(const Model &M);

/// A step of the \p Silent lifelines that every run of \p I takes, and that it
/// could as well take first. It rules out no choice, and no step that may
/// precede it touches its variables.
std::optional<Move> findInevitableMove(const Model &M, Interaction I,
                                       const LifelineSet &Silent);

/// The labels of the actions on \p Lifelines among \p Labels.
LabelSet keepOn(const Model &M, const LabelSet &Labels,
                const LifelineSet &Lifelines);
} // namespace ts::trace

#endif // TS_LIB_TRACE_SEARCH_UNSEENSTEPS_H
