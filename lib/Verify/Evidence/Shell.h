//===- Shell.h - Where a recursion is cut -----------------------*- C++ -*-===//
#ifndef TS_LIB_VERIFY_EVIDENCE_SHELL_H
#define TS_LIB_VERIFY_EVIDENCE_SHELL_H

#include "ts/IR/Module.h"

namespace ts {
/// A function that only states things around one call. What it asserts before
/// that call is the caller's to prove, and the rest is its own.
struct Shell {
  Function *F;
  Instruction *Call;
};

/// Puts a shell around each recursive function that has no contract for one,
/// so that every cycle of calls passes through a shell.
std::vector<Shell> createShells(Module &M);

/// Makes \p M a program that is safe only if it was, by Hoare's rule: each
/// call of a recursive shell chooses any outcome that the shell's assertions
/// allow, and a new entry runs either the old one or any shell in any state.
void cutRecursion(Module &M);
} // namespace ts

#endif // TS_LIB_VERIFY_EVIDENCE_SHELL_H
