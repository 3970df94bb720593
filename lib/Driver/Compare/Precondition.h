//===- Precondition.h - -pre, on a pair of programs -------------*- C++ -*-===//
#ifndef TS_LIB_DRIVER_COMPARE_PRECONDITION_H
#define TS_LIB_DRIVER_COMPARE_PRECONDITION_H

#include "ts/Driver/Compare/Compare.h"

namespace ts {
/// Has each entry assume \p Test, which is in Tinyscript's syntax and may name
/// globals and the original's parameters.
Error assumeOfInputs(ProgramPair &Programs, StringRef Test);
} // namespace ts

#endif // TS_LIB_DRIVER_COMPARE_PRECONDITION_H
