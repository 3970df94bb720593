//===- Stores.h - The two kinds of store ------------------------*- C++ -*-===//
#ifndef TS_LIB_DRIVER_GATE_STORES_H
#define TS_LIB_DRIVER_GATE_STORES_H

#include "ts/Driver/Gate/Store.h"

namespace ts {
Expected<std::unique_ptr<Store>>
openStateFile(StringRef Path, ArrayRef<StringRef> SourcePrefixes);
/// The file must exist. \returns null if it is no SQLite database.
Expected<std::unique_ptr<Store>> openDatabase(StringRef Path,
                                              Deadline Patience);

/// Sleeps before another try for a lock, the longer the more \p Tries there
/// have been. \returns false once \p Patience has passed.
bool pauseForLock(unsigned Tries, Deadline Patience);
/// Blames \p Path for the failure of a system call, by errno.
Error systemError(StringRef Path, StringRef Action);
/// A positive number that names one commit.
int64_t drawTicket();
} // namespace ts

#endif // TS_LIB_DRIVER_GATE_STORES_H
