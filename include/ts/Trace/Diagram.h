//===- Diagram.h - A model as a sequence diagram ----------------*- C++ -*-===//
#ifndef TS_TRACE_DIAGRAM_H
#define TS_TRACE_DIAGRAM_H

#include "ts/Trace/Analysis.h"

namespace ts::trace {
std::string drawAsSVG(const Model &M);
/// The diagram with the arrows that were read in one colour, and the place of
/// the first misfit in another.
std::string drawAnalysisAsSVG(const Model &M, const MultiTrace &Trace,
                              const Analysis &Result);

/// Fails on a diagram too large for any terminal or editor.
Expected<std::string> drawAsText(const Model &M);
} // namespace ts::trace

#endif // TS_TRACE_DIAGRAM_H
