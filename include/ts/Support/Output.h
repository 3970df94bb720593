//===- Output.h - Files and words that every tool writes --------*- C++ -*-===//
#ifndef TS_SUPPORT_OUTPUT_H
#define TS_SUPPORT_OUTPUT_H

#include "ts/Support/ExitStatus.h"
#include "ts/Support/LLVM.h"
#include "llvm/Support/Error.h"

namespace ts {
/// Writes \p Path, or standard output for "-". Unlike llvm::writeToOutput it
/// writes into what is there, so a link, a pipe or a device stays one.
Error writeFile(StringRef Path, StringRef Text);
/// The file is not touched unless \p Write succeeds.
Error writeFile(StringRef Path, function_ref<Error(raw_ostream &)> Write);

/// Prints \p Word in the colour of \p Status, if \p OS has colours enabled.
raw_ostream &printVerdict(raw_ostream &OS, StringRef Word, ExitStatus Status);
} // namespace ts

#endif // TS_SUPPORT_OUTPUT_H
