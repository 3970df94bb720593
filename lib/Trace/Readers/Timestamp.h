//===- Timestamp.h - The times in logs --------------------------*- C++ -*-===//
#ifndef TS_LIB_TRACE_READERS_TIMESTAMP_H
#define TS_LIB_TRACE_READERS_TIMESTAMP_H

#include "ts/Trace/Rational.h"

namespace ts::trace {
struct Timestamp {
  enum Kind {
    /// Since the model started.
    Elapsed,
    /// Since 1970.
    Absolute,
    /// Likewise, from a date with no zone, which is taken as UTC.
    Local
  };
  Rational Seconds;
  Kind Is = Elapsed;
};

/// Reads an ISO 8601 date and time, or a number. A number from 10^9 up is Unix
/// time, in seconds, milli-, micro- or nanoseconds as its size shows.
std::optional<Timestamp> parseTimestamp(StringRef Text);
} // namespace ts::trace

#endif // TS_LIB_TRACE_READERS_TIMESTAMP_H
