//===- Leap.h - Many iterations of a silent loop at once --------*- C++ -*-===//
#ifndef TS_LIB_EQUIV_PAIR_LEAP_H
#define TS_LIB_EQUIV_PAIR_LEAP_H

#include "Pair/Oracle.h"

namespace ts::equiv {
/// One pass round a loop, from any state.
struct Iteration {
  std::vector<Term> Variables, Next;
  /// Whether the pass comes back to the header.
  Term Repeats;
};

/// The state after some number of whole passes from \p Start, wherever \p
/// Context holds. That number is meant to be all but the last, and comes from a
/// counter in the loop's test.
///
/// A variable that follows no polynomial becomes an uninterpreted function of
/// that number, which loops with the same recurrence share. So the result
/// serves proofs, but not runs.
std::optional<std::vector<Term>> leap(Oracle &Logic, const Iteration &Pass,
                                      ArrayRef<Term> Start, Term Context);
} // namespace ts::equiv

#endif
