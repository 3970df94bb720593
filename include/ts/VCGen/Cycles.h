//===- Cycles.h - Runs that take known cycles, in one formula ---*- C++ -*-===//
#ifndef TS_VCGEN_CYCLES_H
#define TS_VCGEN_CYCLES_H

#include "ts/Interpreter/Transition.h"
#include "ts/VCGen/SymbolicExecutor.h"

namespace ts {
struct CycleEncoding : Encoding {
  /// How many iterations a run leaps over.
  Term Length = nullptr;
};

/// For each loop, by index, accelerated cycles through its header.
using LoopCycles = std::vector<std::vector<const Transition *>>;

/// Encodes the runs in which each entry of a loop makes up to \p Passes passes.
/// A pass takes each of the loop's cycles in turn, any number of times, and
/// then makes one iteration. Each model of a failure is a real run.
CycleEncoding encodeWithCycles(const LoopNest &Nest, TermBuilder &Terms,
                               const LoopCycles &Cycles, unsigned Passes,
                               EncodingLimits Limits);
} // namespace ts

#endif // TS_VCGEN_CYCLES_H
