//===- Exposure.h - The part of the stack that others can reach -*- C++ -*-===//
#ifndef TS_LIB_BINARY_EXPOSURE_H
#define TS_LIB_BINARY_EXPOSURE_H

#include "Routine.h"

namespace ts::binary {
/// Notes that code outside can get \p Pointer, which \p In holds. Nothing tells
/// where an object in a frame ends, so all from there up is exposed.
void expose(Program &P, Context &In, const Fact &Pointer,
            std::optional<uint64_t> StackPointer);

/// How far the stack of \p Second must move for the objects that its entry
/// exposes to lie where those of \p First do; 0 if it need or may not.
int64_t findStackShift(const Program &First, const Program &Second);
} // namespace ts::binary

#endif // TS_LIB_BINARY_EXPOSURE_H
