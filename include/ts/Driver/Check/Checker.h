//===- Checker.h - One program, one property, one verdict -------*- C++ -*-===//
#ifndef TS_DRIVER_CHECK_CHECKER_H
#define TS_DRIVER_CHECK_CHECKER_H

#include "ts/Driver/Check/Program.h"
#include "ts/Report/Result.h"
#include "ts/Support/WorkerPool.h"
#include "ts/Verify/Verify.h"

namespace ts {
/// How long past its own timeout a worker may take, before it is killed.
inline constexpr double GraceSeconds = 0.3;

/// The record of a check whose worker died.
CheckResult makeLostResult(StringRef File, StringRef Property, JobEnd End,
                           double Timeout);

/// The pipeline behind every tool, the server and the API.
class Checker {
public:
  /// \p Options must be valid, and outlive the checker.
  Checker(SolverContext &Solvers, const CheckOptions &Options);

  /// The deadline is soft: see Solver.
  CheckResult check(const Program &P, StringRef Property);

  /// Derived from the options. A caller may add a stored state.
  PolicyOptions Policies;

private:
  class Check;
  CheckResult checkAndInfer(const Program &P, StringRef Property);

  SolverContext &Solvers;
  const CheckOptions &Options;
  SmallVector<EngineInfo, 6> Engines;
  std::string WitnessOptions;
};
} // namespace ts

#endif // TS_DRIVER_CHECK_CHECKER_H
