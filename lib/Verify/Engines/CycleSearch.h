//===- CycleSearch.h - Solving for the counts of nested cycles --*- C++ -*-===//
#ifndef TS_LIB_VERIFY_ENGINES_CYCLESEARCH_H
#define TS_LIB_VERIFY_ENGINES_CYCLESEARCH_H

#include "Engines/Shortening.h"
#include "ts/VCGen/Cycles.h"
#include "ts/Verify/Engine.h"

namespace ts {
/// The disjunction of the failures in \p E that the ranges do not rule out.
Term getOpenFailure(Problem &P, const Encoding &E);

/// Learns a program's cycles from long runs, and asks the solver how often to
/// take each so that an assertion fails.
class CycleSearch {
public:
  explicit CycleSearch(Problem &P)
      : P(P), Generator(P, /*Seed=*/2), Machine(P.getModule()) {}

  std::optional<FailingRun> attempt(Budget B);
  bool isExhausted() const { return Passes > MaxPasses; }

private:
  static constexpr unsigned MaxPasses = 6;

  RunResult run(RunInputs &Inputs, uint64_t Fuel);
  std::optional<FailingRun> learn(uint64_t Fuel);
  LoopCycles chooseCycles() const;
  std::optional<FailingRun> solve(const LoopCycles &Cycles, Budget B);

  Problem &P;
  InputGenerator Generator;
  Interpreter Machine;
  unsigned Passes = 1;
};
} // namespace ts

#endif // TS_LIB_VERIFY_ENGINES_CYCLESEARCH_H
