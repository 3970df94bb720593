//===- SharedPointers.h - A pair of programs with pointers ------*- C++ -*-===//
#ifndef TS_LIB_DRIVER_COMPARE_SHAREDPOINTERS_H
#define TS_LIB_DRIVER_COMPARE_SHAREDPOINTERS_H

#include "ts/Driver/Compare/Compare.h"
#include "ts/Runtime/Stubs.h"
#include "ts/Transforms/SharedMemory.h"

namespace ts {
/// Has \p Request ask for all that either side has in memory.
/// \returns whether the sides must be lowered again for that.
bool widenRequest(const ProgramPair &Programs, c::CompileOptions &Request);

/// Whether \p Name, in -observe, stands for the memory that the sides share,
/// or for a global there.
bool namesMemory(const Module &M, StringRef Name);

/// Lowers the memory of both sides, and makes what they share a result. It
/// completes \p Sharing from the flags and the stubs.
Error sharePointers(ProgramPair &Programs, const CompareOptions &Options,
                    ArrayRef<Stub> Stubs, SharingOptions Sharing);
} // namespace ts

#endif // TS_LIB_DRIVER_COMPARE_SHAREDPOINTERS_H
