//===- Batch.h - Many files, in order, under hard limits --------*- C++ -*-===//
#ifndef TS_DRIVER_CHECK_BATCH_H
#define TS_DRIVER_CHECK_BATCH_H

#include "ts/Driver/Check/Config.h"
#include "ts/Support/Jobs.h"

namespace ts {
enum class ReportFormat { Text, JSON, SARIF, Verdict };

struct BatchOptions {
  WorkerPool::Options Pool;
  ReportFormat Format = ReportFormat::Text;
  /// Keeps a status line on the error stream, which must be a terminal.
  bool ShowsProgress = false;
  StringRef ToolVersion;
  /// Told of the options that have no effect on these files.
  function_ref<void(ArrayRef<std::string>)> Warn;
  /// What is done with the checks of a program, instead of one verdict for all.
  enum { Together, JudgeEach, ListEach } Properties = Together;
  /// Where to write a test for a violation, if anywhere.
  std::string TestPath;
};

/// Checks each file, and each source file below each folder, in worker
/// processes. Results go to \p Out in the order of the input, and diagnostics
/// to \p Err; each is coloured if it has colours enabled.
ExitStatus verifyFiles(ArrayRef<std::string> Paths, const CheckConfig &Config,
                       const BatchOptions &Batch, raw_ostream &Out,
                       raw_ostream &Err);
} // namespace ts

#endif // TS_DRIVER_CHECK_BATCH_H
