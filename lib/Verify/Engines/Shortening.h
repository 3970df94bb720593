//===- Shortening.h - A shorter run that also fails -------------*- C++ -*-===//
#ifndef TS_LIB_VERIFY_ENGINES_SHORTENING_H
#define TS_LIB_VERIFY_ENGINES_SHORTENING_H

#include "ts/Infer/InputGenerator.h"

namespace ts {
/// A run on which an assertion fails.
struct FailingRun {
  RunInputs Inputs;
  uint64_t Iterations = 0;

  /// Whether an interpreter that cannot leap would tire of it.
  bool isLong() const { return Iterations > 1 << 18; }
};

/// Moves each input of \p Run towards zero, so long as the run still fails and
/// gets no longer. \p Machine has about \p Fuel for that.
FailingRun shorten(Problem &P, Interpreter &Machine,
                   const InputGenerator &Generator, FailingRun Run,
                   uint64_t Fuel);
} // namespace ts

#endif // TS_LIB_VERIFY_ENGINES_SHORTENING_H
