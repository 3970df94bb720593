//===- Functions.h - Where functions begin and end --------------*- C++ -*-===//
#ifndef TS_FRONTEND_ELF_FUNCTIONS_H
#define TS_FRONTEND_ELF_FUNCTIONS_H

#include "ts/Frontend/ELF/Image.h"

namespace ts::elf {
struct FunctionBounds {
  /// Never past the start of the next function, or the end of the code.
  uint64_t End = 0;
  /// If not, only that start is known, and other functions may lie before it.
  bool IsEndStated = false;
  /// Unset if nothing tells.
  std::optional<bool> IsThumb;
};

/// The functions that symbols, hints, descriptors, `.eh_frame`, `.ARM.exidx`,
/// constructors and the entry point tell of, by their address as a Symbol has
/// it. These are the file's claims: code may jump across them, and a damaged
/// table just gives fewer.
std::map<uint64_t, FunctionBounds> findFunctions(const Image &File);
} // namespace ts::elf

#endif // TS_FRONTEND_ELF_FUNCTIONS_H
