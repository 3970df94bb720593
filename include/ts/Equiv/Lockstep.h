//===- Lockstep.h - Noninterference, loop by loop ---------------*- C++ -*-===//
#ifndef TS_EQUIV_LOCKSTEP_H
#define TS_EQUIV_LOCKSTEP_H

#include "ts/Transforms/Twin.h"
#include "ts/Verify/Engine.h"

namespace ts::equiv {
/// An engine for \p Composed, which is a program instrumented for
/// noninterference. Its two runs in a row need invariants that sum up a whole
/// loop; this compares the program with its twin, for which equalities will do.
/// \p Clone gives the program as it was before. All must outlive the engine.
NamedEngine getLockstepEngine(const Module &Composed,
                              std::function<std::unique_ptr<Module>()> Clone,
                              const PolicyOptions &Policies,
                              bool WantsCertificate);
} // namespace ts::equiv

#endif // TS_EQUIV_LOCKSTEP_H
