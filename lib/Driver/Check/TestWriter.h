//===- TestWriter.h - A violation, as C for an ordinary compiler *- C++ -*-===//
#ifndef TS_LIB_DRIVER_CHECK_TESTWRITER_H
#define TS_LIB_DRIVER_CHECK_TESTWRITER_H

#include "ts/Interpreter/Interpreter.h"

namespace ts {
/// Definitions of what the program leaves undefined, which make it take the run
/// of \p M on \p Inputs. A comment lists the choices that they cannot make.
std::string writeTest(const Module &M, const RunInputs &Inputs, Deadline Limit);
} // namespace ts

#endif // TS_LIB_DRIVER_CHECK_TESTWRITER_H
