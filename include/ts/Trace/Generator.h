//===- Generator.h - Random multi-traces of a model -------------*- C++ -*-===//
#ifndef TS_TRACE_GENERATOR_H
#define TS_TRACE_GENERATOR_H

#include "ts/Support/Deadline.h"
#include "ts/Trace/Model.h"

namespace ts::trace {
inline constexpr unsigned MaxGeneratedEvents = 1'000'000;

struct GeneratorOptions {
  unsigned Length = 0;
  uint64_t Seed = 0;
  /// One `[#all]` log, in place of one for each lifeline.
  bool SingleLog = false;
  Deadline Limit;
};

struct Generated {
  /// A `.hxtf` file.
  std::string Text;
  /// Whether the events are a whole run, and not only the start of one.
  bool IsComplete = false;
};

/// The logs of a random run with exactly the wanted number of events, timed if
/// the model's analysis is; or nothing, if no such run was found.
std::optional<Generated> generate(const Model &M,
                                  const GeneratorOptions &Options);
} // namespace ts::trace

#endif // TS_TRACE_GENERATOR_H
