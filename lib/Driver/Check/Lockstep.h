//===- Lockstep.h - Noninterference, loop by loop ---------------*- C++ -*-===//
#ifndef TS_LIB_DRIVER_CHECK_LOCKSTEP_H
#define TS_LIB_DRIVER_CHECK_LOCKSTEP_H

#include "ts/Driver/Check/Program.h"
#include "ts/Verify/Verify.h"

namespace ts {
/// Compares \p P with its twin, loop by loop. A difference counts only if it
/// makes \p Composed, which is \p P instrumented for noninterference, fail.
Verification compareInLockstep(const Program &P, const Module &Composed,
                               const PolicyOptions &Options,
                               SolverContext &Solvers, Deadline Limit);
} // namespace ts

#endif // TS_LIB_DRIVER_CHECK_LOCKSTEP_H
