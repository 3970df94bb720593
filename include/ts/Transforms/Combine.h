//===- Combine.h - Local rewrites and value numbering -----------*- C++ -*-===//
#ifndef TS_TRANSFORMS_COMBINE_H
#define TS_TRANSFORMS_COMBINE_H

#include "ts/IR/IRBuilder.h"

namespace ts {
/// A value that equals \p O on \p Operands, as simple as local rules make it.
/// What it has to create goes through \p B.
Value *createSimplified(IRBuilder &B, Op O, ArrayRef<Value *> Operands,
                        Type Target = {});

/// Applies those rules to all of \p F, shares equal values, drops phis that
/// choose nothing, and folds constant branches, until nothing changes. It turns
/// tests of a processor's flags back into comparisons.
void combineInstructions(Function &F);
} // namespace ts

#endif // TS_TRANSFORMS_COMBINE_H
