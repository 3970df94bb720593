//===- Loops.h - Bounding and unrolling loops -------------------*- C++ -*-===//
#ifndef TS_TRANSFORMS_LOOPS_H
#define TS_TRANSFORMS_LOOPS_H

#include "ts/IR/Module.h"

// An iteration begins at a loop's `iterate`. In a loop that has none, taking
// the back edge counts instead.

namespace ts {
/// What becomes of a run that needs one iteration too many.
enum class CutAction { Discard, Fail };

/// Gives each cycle that has several entries one header, which branches on
/// local slots. If there is such a cycle, values that cross blocks are left in
/// slots too.
void makeReducible(Function &F);

/// Cuts each run that begins more than \p MaxDepth iterations in one entry of a
/// loop, by counting them.
Error boundLoops(Function &F, uint64_t MaxDepth, CutAction Action);

/// Replaces each loop by \p MaxDepth copies of its body, and discards the runs
/// that need more. Values that cross blocks are left in local slots.
Error unrollLoops(Function &F, uint64_t MaxDepth);
} // namespace ts

#endif // TS_TRANSFORMS_LOOPS_H
