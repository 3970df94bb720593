//===- Joins.h - Cutting chains of branches ---------------------*- C++ -*-===//
#ifndef TS_INFER_JOINS_H
#define TS_INFER_JOINS_H

#include "ts/Analysis/Loops.h"

namespace ts {
/// The blocks, in a long chain of branches, that merge numbers which are
/// merged again further on.
std::vector<const BasicBlock *> findJoinsToCut(const LoopNest &Nest);

/// Makes \p Join the header of a loop that never repeats. That changes no run,
/// but gives a proof a place for an invariant.
void cutAtJoin(BasicBlock &Join);
bool isCutAtJoin(const Loop &L);
} // namespace ts

#endif // TS_INFER_JOINS_H
