//===- Migration.h - Earlier versions of .tsir ------------------*- C++ -*-===//
#ifndef TS_LIB_IR_MIGRATION_H
#define TS_LIB_IR_MIGRATION_H

#include "ts/IR/Module.h"

namespace ts::tsir {
/// Gives \p M, which is well formed, the kinds, clauses, hints and results that
/// version 1 encoded in names, messages and tautologies.
void migrateFromVersion1(Module &M);
} // namespace ts::tsir

#endif // TS_LIB_IR_MIGRATION_H
