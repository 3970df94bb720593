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
/// program takes a struct to lie there.
inline constexpr llvm::StringRef WholeStruct = "a whole struct";

/// The event before an exit that loses what streams have yet to write.
inline constexpr llvm::StringRef UnflushedExit = "_exit";
} // namespace ts::c

#endif // TS_FRONTEND_C_COMPARISON_H
