//===- Comparison.h - What C's IR tells a comparison ------------*- C++ -*-===//
#ifndef TS_FRONTEND_C_COMPARISON_H
#define TS_FRONTEND_C_COMPARISON_H

// Under CompileOptions::KeepsEffects a module may have these.

#include "llvm/ADT/StringRef.h"

namespace ts::c {
/// A helper that nothing calls. It calls the functions that another file must
/// define, and loads each global slot that those can reach by the exports of
/// this one.
inline constexpr llvm::StringRef ReachedFromOtherFiles = "other.files.reach";

/// An opaque function of a pointer and a size, whose result is not used. The
/// program takes a struct, or the array that a parameter names, to lie there.
inline constexpr llvm::StringRef WholeStruct = "a whole struct";

/// The event before an exit that loses what streams have yet to write.
inline constexpr llvm::StringRef UnflushedExit = "_exit";

/// The first word of the event at each atomic operation. Only another thread
/// could tell it from a plain one.
inline constexpr llvm::StringRef AtomicEvent = "_Atomic";

/// A helper that nothing calls. It tells what the IR does not keep of the types
/// of globals, by calls of opaque functions named `VARIABLE:MEMBER:TRAIT`. The
/// member is a path such as `.a.b`, or empty, or else StorageOfGlobal.
inline constexpr llvm::StringRef TypesOfGlobals = "types.of.globals",
                                 StorageOfGlobal = "storage";
} // namespace ts::c

#endif // TS_FRONTEND_C_COMPARISON_H
