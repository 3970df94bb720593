//===- Lines.h - What scripts and stub files have in common -----*- C++ -*-===//
#ifndef TS_EQUIV_LINES_H
#define TS_EQUIV_LINES_H

#include "ts/Support/SourceFile.h"

namespace ts::equiv {
/// The lines that are neither blank nor start with `#`, trimmed.
SmallVector<StringRef, 0> getMeaningfulLines(StringRef Text);
/// Removes the first of \p Lines, which must be "FORMAT 1".
Error takeFormatLine(const SourceFile &Source,
                     SmallVectorImpl<StringRef> &Lines, StringRef Format);
} // namespace ts::equiv

#endif // TS_EQUIV_LINES_H
