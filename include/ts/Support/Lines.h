//===- Lines.h - Formats with one item on each line -------------*- C++ -*-===//
#ifndef TS_SUPPORT_LINES_H
#define TS_SUPPORT_LINES_H

#include "ts/Support/SourceFile.h"

namespace ts {
/// The lines that are neither blank nor start with `#`, trimmed.
SmallVector<StringRef, 0> getMeaningfulLines(StringRef Text);
/// Removes the first of \p Lines, which must be "FORMAT 1".
Error takeFormatLine(const SourceFile &Source,
                     SmallVectorImpl<StringRef> &Lines, StringRef Format);
} // namespace ts

#endif // TS_SUPPORT_LINES_H
