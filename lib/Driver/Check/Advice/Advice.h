//===- Advice.h - Answers that help an author -------------------*- C++ -*-===//
#ifndef TS_LIB_DRIVER_CHECK_ADVICE_ADVICE_H
#define TS_LIB_DRIVER_CHECK_ADVICE_ADVICE_H

#include "ts/Driver/Check/Checker.h"

namespace ts {
/// A question about a script, to be answered by checks of variants of it.
struct Inquiry {
  const Program &P;
  const PolicyOptions &Policies;
  SolverContext &Solvers;
  ArrayRef<EngineInfo> Engines;
  Deadline Limit;

  /// A search asks many questions, and starts by giving each few rounds.
  static constexpr unsigned FirstRounds = 2, LastRounds = 12;
  Verification verify(const Module &M, unsigned Rounds) const {
    return ts::verify(
        M, Solvers, {.Limit = Limit, .Engines = Engines, .MaxRounds = Rounds});
  }
};

StepBounds inferSteps(const Inquiry &Q);

/// Whether runs take more steps than any bound, on inputs like \p Long. Such a
/// run may never end.
bool proveUnbounded(const Inquiry &Q, const RunInputs &Long, unsigned Rounds);

/// \p IsProved is the ordinary check, which has the last word on a condition.
InferredCondition
inferPrecondition(const Inquiry &Q, const Policy &Property,
                  function_ref<bool(const Program &)> IsProved);
} // namespace ts

#endif // TS_LIB_DRIVER_CHECK_ADVICE_ADVICE_H
