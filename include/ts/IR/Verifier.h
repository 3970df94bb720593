//===- Verifier.h - Checks that IR is well formed ---------------*- C++ -*-===//
#ifndef TS_IR_VERIFIER_H
#define TS_IR_VERIFIER_H

#include "ts/IR/Module.h"

namespace ts {
struct IRFault {
  /// Null unless the fault is in an instruction.
  const Instruction *Where = nullptr;
  const BasicBlock *Block = nullptr;
  std::string Message;
  /// One of these two is set.
  const Function *Code = nullptr;
  const Object *Data = nullptr;
};

/// The first breach of the rules on blocks, types, phis and dominance.
std::optional<IRFault> findFault(const Module &M);
} // namespace ts

#endif // TS_IR_VERIFIER_H
