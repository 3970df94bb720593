//===- Compiler.h - From C to the IR, through Clang -------------*- C++ -*-===//
#ifndef TS_FRONTEND_C_COMPILER_H
#define TS_FRONTEND_C_COMPILER_H

#include "ts/Frontend/C/Request.h"

namespace ts::c {
/// Lowers the entry, or else `main`, and all that it calls. With neither, it
/// lowers every function of the file. docs/c.md says what is supported.
Expected<std::unique_ptr<Module>> compile(const SourceFile &Source,
                                          const CompileOptions &Options);
} // namespace ts::c

#endif // TS_FRONTEND_C_COMPILER_H
