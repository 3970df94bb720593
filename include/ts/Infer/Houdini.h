//===- Houdini.h - The largest inductive set of guesses ---------*- C++ -*-===//
#ifndef TS_INFER_HOUDINI_H
#define TS_INFER_HOUDINI_H

#include "ts/Infer/InductionQueries.h"
#include <deque>

namespace ts {
/// Drops each candidate that some counterexample to induction breaks, until
/// there is none. It goes a query at a time.
class Houdini {
public:
  /// \p Given are taken to hold. Unless \p WantsSurvivors, the search ends as
  /// soon as the candidates prove too weak.
  Houdini(Problem &P, ArrayRef<LoopPlan> Plans, ArrayRef<Invariant> Given,
          ArrayRef<Invariant> Candidates, Budget B, bool WantsSurvivors);

  /// \returns false once the search is over.
  bool step();
  /// The given invariants and the candidates that are inductive with them,
  /// unless the search ended early.
  const std::optional<std::vector<Invariant>> &getSurvivors() const {
    return Survivors;
  }
  bool provesSafety() const { return ProvesSafety; }
  /// Whether a larger budget would give the same survivors.
  bool isSettled() const { return Survivors && !WasCutShort; }

private:
  void add(Invariant I);
  void openNextLoops();
  bool checkTogether();
  void checkSingly(unsigned Index);
  bool dropBroken(llvm::BitVector Checked);
  void combineEquations(const InductionQueries::Visit &V,
                        ArrayRef<unsigned> Broken);

  Problem &P;
  InductionQueries Queries;
  uint64_t MaxCost;
  bool WantsSurvivors;
  llvm::DenseSet<std::pair<const Loop *, Term>> Seen;
  /// The candidates that stand so far; those of them at the loops that have
  /// been reached; and those of these that are still to be proved.
  llvm::BitVector Alive, Supposed, Open;
  std::deque<unsigned> Singles;
  unsigned NumSteps = 0;
  /// Whether no candidate was lost since they were last checked together.
  bool IsStable = false;
  bool ProvesSafety = false, WasCutShort = false;
  std::optional<std::vector<Invariant>> Survivors;
};

/// \p Claim less the invariants that it can do without.
Proof minimizeProof(Problem &P, const Proof &Claim, uint64_t SolverBudget);
} // namespace ts

#endif // TS_INFER_HOUDINI_H
