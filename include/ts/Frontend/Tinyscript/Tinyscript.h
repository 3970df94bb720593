//===- Tinyscript.h - Tinyscript to IR --------------------------*- C++ -*-===//
#ifndef TS_FRONTEND_TINYSCRIPT_TINYSCRIPT_H
#define TS_FRONTEND_TINYSCRIPT_TINYSCRIPT_H

#include "ts/IR/Module.h"

namespace ts::tinyscript {
/// Lowers a script to one function over a global slot for each variable.
/// Nothing is folded, and every statement is kept.
Expected<std::unique_ptr<Module>> lowerScript(const SourceFile &Source);

/// Adds to \p M a monitor function called \p Name that returns the value of a
/// test. Names that are new to \p M become inputs.
Error lowerTest(const SourceFile &Source, Module &M, StringRef Name);

/// Whether \p Text can name a variable.
bool isName(StringRef Text);
} // namespace ts::tinyscript

#endif // TS_FRONTEND_TINYSCRIPT_TINYSCRIPT_H
