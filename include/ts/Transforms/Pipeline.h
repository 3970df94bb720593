//===- Pipeline.h - Passes in order, and what they did ----------*- C++ -*-===//
#ifndef TS_TRANSFORMS_PIPELINE_H
#define TS_TRANSFORMS_PIPELINE_H

#include "ts/Transforms/Passes.h"

namespace ts {
struct PipelineStep {
  const Pass *Which;
  std::optional<uint64_t> Parameter;

  /// As in "unroll<3>".
  std::string getSpelling() const;
};

/// Each of \p Words is `NAME` or `NAME<N>`. The verify pipeline becomes its
/// steps.
Expected<std::vector<PipelineStep>> parsePipeline(ArrayRef<std::string> Words);

/// What to tell of a pipeline as it runs. Each field is the flag of that name.
struct PipelineReports {
  bool VerifyEach = false, TimePasses = false, Statistics = false;
  bool PrintBeforeAll = false, PrintAfterAll = false, PrintChanged = false;
  std::vector<std::string> PrintBefore, PrintAfter;
};

/// The reports go to the log of \p Options.
Error runPasses(Module &M, ArrayRef<PipelineStep> Steps,
                const PassOptions &Options, const PipelineReports &Reports);
} // namespace ts

#endif // TS_TRANSFORMS_PIPELINE_H
