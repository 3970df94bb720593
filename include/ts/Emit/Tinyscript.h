//===- Tinyscript.h - From the IR back to a script --------------*- C++ -*-===//
#ifndef TS_EMIT_TINYSCRIPT_H
#define TS_EMIT_TINYSCRIPT_H

#include "ts/IR/Module.h"

namespace ts::emit {
/// Is 0 at the start of a printed script, and 1 once an assertion has failed.
inline constexpr StringRef ViolationFlag = "#violated";

/// Prints \p M, an instrumented script, in the grammar of the lab's handout.
/// A failed assertion sets the flag and the run goes on; a failed assumption
/// aborts it. Shadows get names that start with `#`. What Tinyscript cannot say
/// is an error.
Error printTinyscript(const Module &M, raw_ostream &OS);
} // namespace ts::emit

#endif // TS_EMIT_TINYSCRIPT_H
