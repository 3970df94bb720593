//===- Houdini.h - The largest inductive set of guesses ---------*- C++ -*-===//
#ifndef TS_LIB_VERIFY_INVARIANTS_HOUDINI_H
#define TS_LIB_VERIFY_INVARIANTS_HOUDINI_H

#include "ts/Verify/Engine.h"

namespace ts {
struct HoudiniResult {
  /// Inductive together under the plans. They include the given ones.
  std::vector<Invariant> Survivors;
  bool ProvesSafety = false;
};

/// Drops each of \p Candidates that some counterexample to induction breaks,
/// until there is none. \p Given are taken to hold. If the budget runs out,
/// only they survive.
HoudiniResult runHoudini(Problem &P, ArrayRef<LoopPlan> Plans,
                         ArrayRef<Invariant> Given,
                         ArrayRef<Invariant> Candidates, Budget B);

/// \p Claim less the invariants that it can do without.
Proof minimizeProof(Problem &P, const Proof &Claim, uint64_t SolverBudget);
} // namespace ts

#endif // TS_LIB_VERIFY_INVARIANTS_HOUDINI_H
