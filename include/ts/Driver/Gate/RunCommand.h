//===- RunCommand.h - What ts-run does, under hard limits -------*- C++ -*-===//
#ifndef TS_DRIVER_GATE_RUNCOMMAND_H
#define TS_DRIVER_GATE_RUNCOMMAND_H

#include "ts/Driver/Gate/Gate.h"

namespace ts {
struct RunCommand {
  /// May be empty in a replay, whose records name their files.
  std::string Path;
  std::string WitnessPath;
  CheckConfig Config;
  /// Its streams are set here, and need not be.
  GateRequest Request;
  bool Traces = false;
  unsigned Megabytes = limits::WorkerMegabytes;
  /// Told of the options that have no effect.
  function_ref<void(ArrayRef<std::string>)> Warn;
};

/// Runs or replays in a worker process. The script's outputs or the JSON go to
/// \p Out, and the rest to \p Err.
ExitStatus runCommand(RunCommand Command, raw_ostream &Out, raw_ostream &Err);
} // namespace ts

#endif // TS_DRIVER_GATE_RUNCOMMAND_H
