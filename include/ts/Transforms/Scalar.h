//===- Scalar.h - Passes that tidy and simplify -----------------*- C++ -*-===//
#ifndef TS_TRANSFORMS_SCALAR_H
#define TS_TRANSFORMS_SCALAR_H

#include "ts/IR/Module.h"

// Every pass keeps the first failing assertion of each run, and the order of
// the choices up to it.

namespace ts {
enum InlineScope { KeepMonitors, InlineEverything };

/// Inlines the calls in \p F, and those that this brings in.
/// \returns a call that it had to leave, being recursive or too large; or null.
const Instruction *inlineCalls(Function &F,
                               InlineScope Scope = InlineEverything);
/// The same, but for the callees that \p IsKept accepts.
const Instruction *inlineCalls(Function &F,
                               function_ref<bool(const Function &)> IsKept);

/// The engines know functions with one result. This has those with several, or
/// with named ones, leave them in new globals instead.
/// \returns the globals of the entry's results, if it was such a function.
SmallVector<Slot *> spillResults(Module &M);

/// If the entry can be called again, makes a helper that calls it the entry.
void wrapRecursiveEntry(Module &M);

/// Whether \p F is the entry and makes no call, so that nothing else ever runs.
bool isWholeProgram(const Function &F);

/// Turns loads into the values last stored, with phis where paths meet. Local
/// slots always qualify, and globals in a whole program. Stores to the
/// program's globals stay, since they make its final state. It may leave unused
/// phis.
void promoteSlots(Function &F);
/// The reverse: every phi, and every value used outside its block, goes through
/// a local slot. Blocks can then be copied one by one.
void demoteValues(Function &F);

/// Replaces values that are constant, and drops branches that cannot be taken
/// and assertions that cannot fail.
void propagateConstants(Function &F);

/// Removes the unused instructions that \p MayGo accepts.
void removeUnused(Function &F, function_ref<bool(const Instruction &)> MayGo);
/// Also puts the remaining blocks in reverse postorder.
void removeUnreachableBlocks(Function &F);
/// Both of the above, and then joins each block to a sole successor that has no
/// other predecessor.
void removeDeadCode(Function &F);
/// Replaces the terminator of \p Block by a jump to one of its successors.
void foldBranch(BasicBlock &Block, BasicBlock *Target);
void mergeBlocks(Function &F);

/// Keeps only what can affect an assertion: no outputs, steps or final state,
/// and nothing after the last assertion that a run can meet.
void sliceForAssertions(Function &F);
} // namespace ts

#endif // TS_TRANSFORMS_SCALAR_H
