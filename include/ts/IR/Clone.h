//===- Clone.h - Copying a function's body ----------------------*- C++ -*-===//
#ifndef TS_IR_CLONE_H
#define TS_IR_CLONE_H

#include "ts/IR/Module.h"

namespace ts {
/// Appends a copy of the blocks and locals of \p From to \p To, with
/// \p Arguments for its arguments. If \p To is in another module, globals and
/// objects are matched by index, and callees by name.
/// \returns the new blocks, the entry first.
std::vector<BasicBlock *> cloneBody(const Function &From, Function &To,
                                    ArrayRef<Value *> Arguments);

/// A copy of \p F in its own module, with the same label.
Function *cloneFunction(const Function &F, const Twine &Name,
                        FunctionKind Kind);
} // namespace ts

#endif // TS_IR_CLONE_H
