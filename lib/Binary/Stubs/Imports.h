//===- Imports.h - What is known of the C library's functions ---*- C++ -*-===//
#ifndef TS_LIB_BINARY_IMPORTS_H
#define TS_LIB_BINARY_IMPORTS_H

#include "ts/Support/LLVM.h"
#include <optional>

namespace ts::binary {
/// How many arguments it takes, if each is an integer or a pointer of a word.
std::optional<unsigned> findArity(StringRef Function);
bool neverReturns(StringRef Function);
bool mayReturnTwice(StringRef Function);
/// Whether it writes to a stream that only `exit` flushes.
bool isBufferedOutput(StringRef Function);
/// Whether it changes what is read, or drawn at random, next.
bool changesStreams(StringRef Function);
} // namespace ts::binary

#endif // TS_LIB_BINARY_IMPORTS_H
