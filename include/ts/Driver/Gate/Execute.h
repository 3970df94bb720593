//===- Execute.h - One run, with its outputs and its trace ------*- C++ -*-===//
#ifndef TS_DRIVER_GATE_EXECUTE_H
#define TS_DRIVER_GATE_EXECUTE_H

#include "ts/Driver/Gate/Run.h"

namespace ts {
class Execution {
public:
  /// \p M is the module of \p P, or an instrumented copy.
  Execution(const Program &P, const Module &M, const RunRequest &Request,
            RunOutcome &Outcome);

  /// Fills in the outcome, but for its variables.
  RunResult execute(const RunInputs &Inputs, RunOptions Options);
  const Interpreter &getMachine() const { return Machine; }

private:
  bool isWatched(const Instruction &I) const;
  bool observe(const Instruction &I, Frame Values);
  void trace(const Instruction &I, Frame Values);
  void traceLine(const Instruction &I, const Twine &Text);
  std::string explain(const RunResult &Result) const;

  const Program &P;
  const RunRequest &Request;
  RunOutcome &Outcome;
  Interpreter Machine;
  size_t OutputBytes = 0;
  /// A step that has shown no effect yet.
  const Instruction *IdleStep = nullptr;
};
} // namespace ts

#endif // TS_DRIVER_GATE_EXECUTE_H
