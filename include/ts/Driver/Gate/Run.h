//===- Run.h - One run, and how it went -------------------------*- C++ -*-===//
#ifndef TS_DRIVER_GATE_RUN_H
#define TS_DRIVER_GATE_RUN_H

#include "ts/Driver/Check/Checker.h"
#include "ts/Support/JSON.h"

namespace ts {
struct RunRequest {
  uint64_t MaxSteps = 10'000'000;
  /// If set, outputs are printed here as they happen, and not collected.
  raw_ostream *Outputs = nullptr;
  raw_ostream *Trace = nullptr;
  /// Of the outputs that are collected.
  size_t MaxOutputBytes = 64 << 20;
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
  /// The script's variables at the end. At the gate, only the public ones.
  NamedValues Variables;
  std::vector<std::string> Warnings;
  /// It ran without a proof, and its policies were tested as it went.
  bool IsMonitored = false;
  bool IsDryRun = false;
  /// With a state, whether the run has become a part of it.
  std::optional<bool> IsCommitted;

  /// Whether the run terminated or aborted.
  bool isComplete() const { return End && !Stop; }
  StringRef getStatus() const { return End ? getName(*End) : "Refused"; }
  ExitStatus getExitStatus() const;
};

/// All but the outputs, for standard error.
void printText(const RunOutcome &Outcome, raw_ostream &OS);
/// The fields of an object that the caller opens and closes.
void writeJSONFields(const RunOutcome &Outcome, json::OStream &J);
/// Those of a run that never began, since its input was bad.
void writeJSONFields(const Diagnostic &Problem, json::OStream &J);
} // namespace ts

#endif // TS_DRIVER_GATE_RUN_H
