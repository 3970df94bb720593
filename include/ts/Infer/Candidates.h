//===- Candidates.h - Guessing invariants -----------------------*- C++ -*-===//
#ifndef TS_INFER_CANDIDATES_H
#define TS_INFER_CANDIDATES_H

#include "ts/Infer/Samples.h"

namespace ts {
enum class CandidateKind {
  /// The invariants and candidates that the source states.
  Stated,
  /// What Claims.h makes of the program's conditions.
  Claimed,
  /// Bounds on variables and on pairs of them, equalities, congruences, and the
  /// program's own comparisons.
  Linear,
  /// The same, each under one condition.
  Guarded,
  /// Polynomial equalities, and comparisons of products.
  Nonlinear
};

/// Formulas that hold on all of \p States. \p Constants are the program's, in
/// ascending order.
std::vector<Term> guessInvariants(TermBuilder &Terms, const LoopView &View,
                                  Samples &States, ArrayRef<BigInt> Constants,
                                  CandidateKind Kind);
} // namespace ts

#endif // TS_INFER_CANDIDATES_H
