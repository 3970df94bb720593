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

/// Formulas `Lower <= Upper + c` that hold on \p Where, the tightest first: for
/// the least c if that looks deliberate, and for the next c that would. One
/// that
/// \p IsSnug lies near the samples.
SmallVector<Term> guessBounds(TermBuilder &Terms, Samples &States,
                              const Samples::Rows &Where, Term Lower,
                              Term Upper, ArrayRef<BigInt> Constants,
                              bool IsSnug);
} // namespace ts

#endif // TS_INFER_CANDIDATES_H
