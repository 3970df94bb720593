//===- Pipeline.h - Passes in order, and what to print ----------*- C++ -*-===//
#ifndef TS_DRIVER_OPT_PIPELINE_H
#define TS_DRIVER_OPT_PIPELINE_H

#include "ts/Driver/Check/Config.h"

namespace ts {
enum class Emit { IR, Dot, SMTLib, HornClauses, KnownBits, Nothing };

struct PipelineOptions {
  std::vector<std::string> Passes;
  Emit Output = Emit::IR;
  bool VerifyEach = false, PrintAfterAll = false, TimePasses = false;
};

/// Lowers \p Input, instruments it for each chosen policy that no pass names,
/// runs the passes, and prints the result to \p Out. Dumps, timings and
/// warnings go to \p Log.
Error runPipeline(InputFile Input, const CheckConfig &Config,
                  const PipelineOptions &Pipeline, raw_ostream &Out,
                  raw_ostream &Log);
} // namespace ts

#endif // TS_DRIVER_OPT_PIPELINE_H
