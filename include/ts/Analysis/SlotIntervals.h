//===- SlotIntervals.h - A quick proof, before SSA form ---------*- C++ -*-===//
#ifndef TS_ANALYSIS_SLOTINTERVALS_H
#define TS_ANALYSIS_SLOTINTERVALS_H

#include "ts/IR/Module.h"

namespace ts {
/// Whether one interval for each slot shows that no run of \p M fails an
/// assertion. It is weaker than RangeAnalysis, but needs no copy of the module
/// and no pass before it. It gives up on a call.
bool isSafeBySlotIntervals(const Module &M);
} // namespace ts

#endif // TS_ANALYSIS_SLOTINTERVALS_H
