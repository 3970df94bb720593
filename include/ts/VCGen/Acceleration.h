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
} // namespace ts

#endif // TS_VCGEN_ACCELERATION_H
