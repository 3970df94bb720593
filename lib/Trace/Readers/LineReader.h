//===- LineReader.h - A file of any size, line by line ----------*- C++ -*-===//
#ifndef TS_LIB_TRACE_READERS_LINEREADER_H
#define TS_LIB_TRACE_READERS_LINEREADER_H

#include "ts/Support/Diagnostics.h"

namespace ts::trace {
/// Calls \p Visit with each line of \p Path, or of standard input for "-",
/// until it returns false. Lines end and are numbered as in a SourceFile.
Error forEachLine(StringRef Path,
                  function_ref<bool(StringRef Line, unsigned Number)> Visit);
} // namespace ts::trace

#endif // TS_LIB_TRACE_READERS_LINEREADER_H
