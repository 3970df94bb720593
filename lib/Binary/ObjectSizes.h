//===- ObjectSizes.h - Objects that are larger in one file ------*- C++ -*-===//
#ifndef TS_LIB_BINARY_OBJECTSIZES_H
#define TS_LIB_BINARY_OBJECTSIZES_H

#include "Routine.h"

namespace ts::binary {
/// Each notes in its first argument where a proof would pass over such a
/// change: of a variable, and of a buffer on the stack.
void reviewVariableSizes(Program &P);
void reviewBufferSizes(Program &P, const Program &Other);
} // namespace ts::binary

#endif // TS_LIB_BINARY_OBJECTSIZES_H
