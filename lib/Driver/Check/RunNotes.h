//===- RunNotes.h - Telling how a run with calls and choices failed -------===//
#ifndef TS_LIB_DRIVER_CHECK_RUNNOTES_H
#define TS_LIB_DRIVER_CHECK_RUNNOTES_H

#include "ts/Driver/Check/Program.h"
#include "ts/Interpreter/Interpreter.h"
#include "ts/Support/Diagnostics.h"

namespace ts {
/// Replays \p M, a form of \p P, and notes its first choices and the calls that
/// were open when it failed. Puts each of \p Choices in the form that is shown.
std::vector<Diagnostic> describeRun(const Program &P, const Module &M,
                                    const RunInputs &Inputs, Deadline Limit,
                                    MutableArrayRef<BigInt> Choices);
} // namespace ts

#endif // TS_LIB_DRIVER_CHECK_RUNNOTES_H
