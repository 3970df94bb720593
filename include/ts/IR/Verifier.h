//===- Verifier.h - Checks that IR is well formed ---------------*- C++ -*-===//
#ifndef TS_IR_VERIFIER_H
#define TS_IR_VERIFIER_H

#include "ts/IR/Module.h"

namespace ts {
struct IRFault {
  /// Null if the block is empty.
  const Instruction *Where;
  const BasicBlock *Block;
  std::string Message;
};

/// The first breach of the rules on blocks, types, phis and dominance.
std::optional<IRFault> findFault(const Module &M);
} // namespace ts

#endif // TS_IR_VERIFIER_H
