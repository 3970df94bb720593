//===- Export.h - The problem, for other solvers ----------------*- C++ -*-===//
#ifndef TS_VERIFY_EXPORT_H
#define TS_VERIFY_EXPORT_H

#include "ts/IR/Module.h"

namespace ts {
/// Writes SMT-LIB that is `sat` exactly if an assertion fails on a run in which
/// each entry of a loop makes at most \p MaxDepth iterations.
Error exportBoundedVC(const Module &Program, uint64_t MaxDepth,
                      raw_ostream &OS);

/// Writes Horn clauses, in CHC-COMP's format, that are `sat` exactly if no
/// assertion can fail.
Error exportHornClauses(const Module &Program, raw_ostream &OS);
} // namespace ts

#endif // TS_VERIFY_EXPORT_H
