//===- UnseenChanges.h - What no run of a pair shows ------------*- C++ -*-===//
#ifndef TS_LIB_DRIVER_COMPARE_UNSEENCHANGES_H
#define TS_LIB_DRIVER_COMPARE_UNSEENCHANGES_H

// Each says why a proof of the pair would not be enough, or nothing. They come
// before memory is lowered.

#include "ts/Driver/Compare/Compare.h"

namespace ts {
/// A global may have another name or type, and so mean something else to the
/// rest of the program.
std::string suspectGlobals(const ProgramPair &Programs);

/// The patched side may write back what it has read through a pointer that the
/// original never writes through, and that so may lead to a constant.
std::string suspectWritingBack(const ProgramPair &Programs);
} // namespace ts

#endif // TS_LIB_DRIVER_COMPARE_UNSEENCHANGES_H
