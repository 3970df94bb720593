//===- Memory.h - Verifying a program that has memory -----------*- C++ -*-===//
#ifndef TS_VERIFY_MEMORY_H
#define TS_VERIFY_MEMORY_H

#include "ts/Verify/Verify.h"

namespace ts {
/// As verify(), which gets \p Program with its memory lowered. A witness is
/// replayed on \p Program itself.
Verification verifyWithMemory(const Module &Program, SolverContext &Solvers,
                              const VerifyOptions &Options);
} // namespace ts

#endif // TS_VERIFY_MEMORY_H
