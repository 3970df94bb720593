//===- Acceleration.h - Many iterations in one formula ----------*- C++ -*-===//
#ifndef TS_VCGEN_ACCELERATION_H
#define TS_VCGEN_ACCELERATION_H

#include "ts/VCGen/SymbolicExecutor.h"

namespace ts {
struct AccelerationPlan {
  /// How many leaps each entry of a loop may make; one for each of its phases.
  unsigned Leaps = 1;
  /// How many iterations make one period of a leap.
  unsigned Stride = 1;
};

struct AcceleratedEncoding : Encoding {
  /// A leap's first period makes the choices from First up to End, and Times
  /// more periods make the same ones.
  struct Repetition {
    size_t First, End;
    Term Times;
  };
  /// One for each leap, inner ones first.
  std::vector<Repetition> Repetitions;
};

/// Encodes runs in which loops leap over any number of iterations, so long as
/// these all branch alike and each variable follows a polynomial of degree at
/// most two. That is only checked at both ends of a leap, so a model is a
/// likely failing run and no more.
AcceleratedEncoding encodeAccelerated(const LoopNest &Nest, TermBuilder &Terms,
                                      AccelerationPlan Plan,
                                      EncodingLimits Limits);

/// One pass round a loop, from any state.
struct Iteration {
  std::vector<Term> Variables, Next;
  /// Whether the pass comes back to the header.
  Term Repeats;
};

/// The state after some number of whole passes from \p Start, wherever \p
/// Context holds. That number is meant to be all but the last, and comes from a
/// counter in the loop's test. The result rests on the formulas that
/// \p Refutes finds unsatisfiable.
///
/// A variable that follows no polynomial becomes an uninterpreted function of
/// that number, which loops with the same recurrence share. So the result
/// serves proofs, but not runs.
std::optional<std::vector<Term>> leapExactly(TermBuilder &Terms,
                                             const Iteration &Pass,
                                             ArrayRef<Term> Start, Term Context,
                                             function_ref<bool(Term)> Refutes);
} // namespace ts

#endif // TS_VCGEN_ACCELERATION_H
