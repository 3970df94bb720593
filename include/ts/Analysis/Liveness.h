//===- Liveness.h - The state that a loop's future needs --------*- C++ -*-===//
#ifndef TS_ANALYSIS_LIVENESS_H
#define TS_ANALYSIS_LIVENESS_H

#include "ts/Analysis/Loops.h"

namespace ts {
/// For each loop, by index: the phis of its header, and then the values from
/// before the loop that are still used in or after it.
std::vector<std::vector<const Value *>> findLoopStates(const LoopNest &Nest);
} // namespace ts

#endif // TS_ANALYSIS_LIVENESS_H
