//===- Run.h - Running a script, behind the gate or not ---------*- C++ -*-===//
#ifndef TS_DRIVER_RUN_H
#define TS_DRIVER_RUN_H

#include "ts/Driver/Checker.h"
#include "ts/Driver/State.h"
#include "ts/Support/WorkerPool.h"

namespace ts {
struct RunRequest {
  /// Set before the run, over the state's own values.
  NamedValues Definitions;
  uint64_t MaxSteps = 10'000'000;
  /// Runs nothing unless every policy is proved.
  bool IsVerified = false;
  /// At most one of these two.
  std::string StatePath;
  std::optional<State> GivenState;
  /// If set, outputs are printed here as they happen, and not collected.
  raw_ostream *Outputs = nullptr;
  raw_ostream *Trace = nullptr;
};

struct RunOutcome {
  std::string File;
  std::vector<CheckResult> Checks;
  /// Nothing if the script was refused.
  std::optional<RunEnd> End;
  /// Where and why the run stopped, unless it terminated or aborted.
  std::optional<Diagnostic> Stop;
  /// Nothing where the count could tell a secret.
  std::optional<uint64_t> Steps = 0;
  std::vector<BigInt> Outputs;
  std::optional<BigInt> Returned;
  /// The script's variables at the end. At the gate, only the untainted.
  NamedValues Variables;
  /// With a state, what it has become, if the run terminated or aborted.
  std::optional<State> NewState;

  StringRef getStatus() const { return End ? getName(*End) : "Refused"; }
  ExitStatus getExitStatus() const;
};

/// Locks the state, checks, runs and writes. It is meant for a worker, whose
/// time it limits through \p Channel. \p Options must be valid.
Expected<RunOutcome> runScript(Expected<SourceFile> Source,
                               CheckOptions Options, const RunRequest &Request,
                               SolverContext &Solvers, WorkerChannel &Channel);

/// All but the outputs, for standard error.
void printText(const RunOutcome &Outcome, raw_ostream &OS);
/// The fields of an object that the caller opens and closes.
void writeJSONFields(const RunOutcome &Outcome, json::OStream &J);
} // namespace ts

#endif // TS_DRIVER_RUN_H
