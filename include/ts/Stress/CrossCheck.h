//===- CrossCheck.h - Engines against each other, and runs ------*- C++ -*-===//
#ifndef TS_STRESS_CROSSCHECK_H
#define TS_STRESS_CROSSCHECK_H

#include "ts/Stress/Script.h"
#include "ts/Support/ExitStatus.h"
#include "ts/Support/WorkerPool.h"
#include "ts/Verify/Verify.h"

namespace ts::stress {
struct CrossCheckResult {
  /// The verdict of each engine alone; nothing if it was skipped.
  SmallVector<std::optional<decltype(Verification::Answer)>> Answers;
  bool IsProved = false, IsRefuted = false;
  /// Who contradicts whom; or nothing.
  std::string Disagreement;
};

/// Tells from what is known so far whether to skip an engine.
using SkipRule =
    function_ref<bool(const EngineInfo &, const CrossCheckResult &)>;

/// Gives each of \p Engines \p Rounds turns alone, runs \p S on all small
/// inputs, and replays each witness on the script's own semantics.
CrossCheckResult crossCheck(const Script &S, StringRef Policy,
                            SolverContext &Solvers, unsigned Rounds,
                            Deadline Limit,
                            ArrayRef<EngineInfo> Engines = getEngines(),
                            SkipRule Skips = nullptr);

struct StressOptions {
  uint64_t FirstSeed = 1, Count = 100;
  unsigned Rounds = 1;
  /// Otherwise each script gets one of the three policies, by its seed.
  bool ChecksEveryPolicy = false;
  /// Skips the costliest turns, and those least likely to show a fault.
  bool IsLean = false;
  double Timeout = 10;
  /// If not empty, gets each script and a table of verdicts.
  std::string Folder;
  WorkerPool::Options Pool;
};

/// Cross-checks many scripts, and reports to \p OS each disagreement and the
/// totals. \returns Violation if there was a disagreement.
Expected<ExitStatus> runStress(const StressOptions &Options, raw_ostream &OS);
} // namespace ts::stress

#endif // TS_STRESS_CROSSCHECK_H
