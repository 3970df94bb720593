//===- Checker.h - One program, one property, one verdict -------*- C++ -*-===//
#ifndef TS_DRIVER_CHECK_CHECKER_H
#define TS_DRIVER_CHECK_CHECKER_H

#include "ts/Driver/Check/Program.h"
#include "ts/Report/Result.h"
#include "ts/Support/Jobs.h"
#include "ts/Verify/Verify.h"

namespace ts {
/// The record of a check whose worker died.
CheckResult makeLostResult(StringRef File, const Policy &Property, JobEnd End,
                           double Timeout);

/// The pipeline behind every tool, the server and the API.
class Checker {
public:
  /// \p Config must outlive the checker.
  Checker(SolverContext &Solvers, const CheckConfig &Config)
      : Policies(Config.Policies), Solvers(Solvers), Config(Config) {}

  /// The deadline is soft: see Solver.
  CheckResult check(const Program &P, const Policy &Property);
  /// The same as a stage of \p Current, which makes it hard. A check that has
  /// been fatal to a worker is unknown.
  CheckResult checkAsStage(Job &Current, const Program &P,
                           const Policy &Property);

  /// The checks go by these, not by the config's: a caller may add a state.
  PolicyOptions Policies;
  /// Whether a violation comes with CheckResult::Test.
  bool WritesTests = false;

private:
  class Check;
  CheckResult checkWithin(double Seconds, const Program &P,
                          const Policy &Property, bool MayCertify = true);
  CheckResult checkAndInfer(const Program &P, const Policy &Property);

  SolverContext &Solvers;
  const CheckConfig &Config;
  std::string WitnessOptions;
};
} // namespace ts

#endif // TS_DRIVER_CHECK_CHECKER_H
