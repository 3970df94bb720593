//===- Expansion.h - Down to loads, stores and direct calls -----*- C++ -*-===//
#ifndef TS_LIB_TRANSFORMS_MEMORY_EXPANSION_H
#define TS_LIB_TRANSFORMS_MEMORY_EXPANSION_H

#include "ts/Analysis/PointsTo.h"

namespace ts {
/// Makes each call through a pointer a choice among the functions that it may
/// reach.
void expandIndirectCalls(Function &F, const PointsTo &Pointers);

/// Makes each `copy` and `fill` a list or a loop of accesses, of the types that
/// the program uses there.
void expandCopies(Function &F, const PointsTo &Pointers);

/// Splits the accesses that are wider than Extent::MaxWidth.
void splitWideAccesses(Function &F);
} // namespace ts

#endif // TS_LIB_TRANSFORMS_MEMORY_EXPANSION_H
