//===- Diagram.h - A model as a sequence diagram ----------------*- C++ -*-===//
#ifndef TS_TRACE_DIAGRAM_H
#define TS_TRACE_DIAGRAM_H

#include "ts/Trace/Model.h"

namespace ts::trace {
std::string drawAsSVG(const Model &M);

/// Fails on a diagram too large for any terminal or editor.
Expected<std::string> drawAsText(const Model &M);
} // namespace ts::trace

#endif // TS_TRACE_DIAGRAM_H
