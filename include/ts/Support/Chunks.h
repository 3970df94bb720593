//===- Chunks.h - Reading a file of any size --------------------*- C++ -*-===//
#ifndef TS_SUPPORT_CHUNKS_H
#define TS_SUPPORT_CHUNKS_H

#include "ts/Support/LLVM.h"
#include "llvm/Support/Error.h"

namespace ts {
/// Gives \p Visit the bytes of \p Path, or of standard input for "-", as they
/// come and for as long as it returns true.
Error forEachChunk(StringRef Path, function_ref<bool(StringRef)> Visit);
} // namespace ts

#endif // TS_SUPPORT_CHUNKS_H
