//===- MultiTrace.h - The logs of one execution -----------------*- C++ -*-===//
#ifndef TS_TRACE_MULTITRACE_H
#define TS_TRACE_MULTITRACE_H

#include "ts/Support/Diagnostics.h"
#include "ts/Trace/Model.h"

namespace ts::trace {
struct Event : Label {
  /// Into Model::Labels.
  unsigned LabelId = Model::ForeignLabel;
  std::vector<Literal> Arguments;
  /// The sum of this lifeline's delays so far; 0 in untimed mode.
  Rational Instant;
  /// As written, less the delay.
  StringRef Text;
};

/// The events of one component, as a range of MultiTrace::Events.
struct Log {
  unsigned Begin = 0;
  unsigned End = 0;
};

/// Every StringRef in a multi-trace is a piece of its source.
struct MultiTrace {
  std::unique_ptr<SourceFile> Source;
  std::vector<Event> Events;
  /// The components that have events.
  std::vector<Log> Logs;
  /// Whether a component has none, as when a lifeline is in no group.
  bool HasEmptyLog = false;
  std::vector<Diagnostic> Warnings;
};

/// Reads a `.hxtf` file against the declarations and analysis options of \p M.
Expected<MultiTrace> parseMultiTrace(SourceFile Source, const Model &M);
} // namespace ts::trace

#endif // TS_TRACE_MULTITRACE_H
