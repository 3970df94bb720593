//===- MemoryExample.h - Pointers and bytes, for people ---------*- C++ -*-===//
#ifndef TS_LIB_DRIVER_COMPARE_MEMORYEXAMPLE_H
#define TS_LIB_DRIVER_COMPARE_MEMORYEXAMPLE_H

#include "ts/Equiv/Equiv.h"
#include "ts/Transforms/SharedMemory.h"

namespace ts {
/// Shows each address by the pointer or global that it is near, and of memory
/// only the bytes that were chosen or that differ.
/// \returns why a difference in \p Run may be the model's alone, or nothing.
std::string reviewMemoryExample(const SharedLayout &Layout,
                                equiv::Example &Run);
} // namespace ts

#endif // TS_LIB_DRIVER_COMPARE_MEMORYEXAMPLE_H
