//===- Timestamp.h - The times in logs --------------------------*- C++ -*-===//
#ifndef TS_LIB_TRACE_READERS_TIMESTAMP_H
#define TS_LIB_TRACE_READERS_TIMESTAMP_H

#include "ts/Trace/Rational.h"

namespace ts::trace {
struct Timestamp {
  Rational Seconds;
  /// Whether they count from 1970, and not from the start of the model.
  bool IsDate = false;
};

/// Reads an ISO 8601 date and time, or a number. A number from 10^9 up is Unix
/// time, in seconds, milli-, micro- or nanoseconds as its size shows.
std::optional<Timestamp> parseTimestamp(StringRef Text);
} // namespace ts::trace

#endif // TS_LIB_TRACE_READERS_TIMESTAMP_H
