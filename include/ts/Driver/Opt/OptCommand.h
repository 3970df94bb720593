//===- OptCommand.h - What ts-opt does --------------------------*- C++ -*-===//
#ifndef TS_DRIVER_OPT_OPTCOMMAND_H
#define TS_DRIVER_OPT_OPTCOMMAND_H

#include "ts/Driver/Check/Config.h"
#include "ts/Transforms/Pipeline.h"

namespace ts {
enum class Emit {
  IR,
  Dot,
  SMTLib,
  HornClauses,
  Formula,
  Tinyscript,
  KnownBits,
  Nothing
};

/// Each field is a flag of ts-opt.
struct OptCommand {
  std::vector<PipelineStep> Passes;
  PipelineReports Reports;
  Emit Output = Emit::IR;
  bool Folds = true, SplitsInput = false;
  /// If not empty, the result is shrunk while this shell command fails on it.
  std::string FailingCommand;

  /// Lowers \p Input, instruments it for each chosen policy that no pass names,
  /// runs the passes, and prints the result to \p Out. Reports and warnings go
  /// to \p Log.
  Error run(InputFile Input, const CheckConfig &Config, raw_ostream &Out,
            raw_ostream &Log) const;
  bool printsFormula() const {
    return Output == Emit::SMTLib || Output == Emit::HornClauses ||
           Output == Emit::Formula;
  }
};
} // namespace ts

#endif // TS_DRIVER_OPT_OPTCOMMAND_H
