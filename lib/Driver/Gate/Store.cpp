//===- Store.cpp - Opening a state by its name ----------------------------===//

#include "Stores.h"
#include "ts/Support/Diagnostics.h"
#include "llvm/ADT/ScopeExit.h"
#include "llvm/Support/Errno.h"
#include <fcntl.h>
#include <random>
#include <sys/stat.h>
#include <thread>
#include <unistd.h>

using namespace ts;

Error ts::systemError(StringRef Path, StringRef Action) {
  return makeError(Path, {}, "cannot " + Action + ": " + llvm::sys::StrError());
}

bool ts::pauseForLock(unsigned Tries, Deadline Patience) {
  // A lock is held for tens of microseconds, unless it is held for a sync.
  constexpr unsigned MaxDoublings = 7;
  std::this_thread::sleep_for(
      std::chrono::microseconds(16 << std::min(Tries, MaxDoublings)));
  return !Patience.hasPassed();
}

int64_t ts::drawTicket() {
  static std::random_device Entropy;
  return std::uniform_int_distribution<int64_t>(1)(Entropy);
}

Error ts::syncTransactions(StringRef Unsynced) {
  if (Unsynced.empty())
    return Error::success();
  int Log = open(Unsynced.str().c_str(), O_RDONLY | O_CLOEXEC);
  // SQLite removes its write-ahead log only once all of it is safe.
  if (Log < 0 && errno == ENOENT)
    return Error::success();
  if (Log < 0)
    return systemError(Unsynced, "sync the state");
  auto Close = llvm::make_scope_exit([&] { close(Log); });
  return fdatasync(Log) == 0 ? Error::success()
                             : systemError(Unsynced, "sync the state");
}

void ts::tidyDatabase(StringRef Unsynced) {
  if (access(Unsynced.str().c_str(), F_OK) == 0 &&
      Unsynced.consume_back("-wal"))
    llvm::consumeError(openDatabase(Unsynced, Deadline::after(0)).takeError());
}

/// Left to SQLite, a new file would be readable by all.
static Error findOrCreate(const std::string &Path, struct stat &Status) {
  if (stat(Path.c_str(), &Status) != 0) {
    if (mknod(Path.c_str(), S_IFREG | 0600, 0) != 0 && errno != EEXIST)
      return systemError(Path, "create the database");
    if (stat(Path.c_str(), &Status) != 0)
      return systemError(Path, "open the database");
  }
  return S_ISREG(Status.st_mode)
             ? Error::success()
             : makeError(Path, {}, "a database must be a regular file");
}

Expected<Store &> StoreCache::open(StringRef Path,
                                   ArrayRef<StringRef> SourcePrefixes,
                                   Deadline Patience) {
  constexpr size_t MaxOpen = 32;
  if (Path.ends_with_insensitive(".db")) {
    struct stat Status;
    if (Error E = findOrCreate(Path.str(), Status))
      return E;
    if (Databases.size() > MaxOpen)
      Databases.clear();
    std::unique_ptr<Store> &Database =
        Databases[{Status.st_dev, Status.st_ino}];
    if (Error E = Database ? Error::success()
                           : openDatabase(Path, Patience).moveInto(Database))
      return E;
    if (Database) {
      Database->Patience = Patience;
      return *Database;
    }
  }
  if (Error E = openStateFile(Path, SourcePrefixes).moveInto(File))
    return E;
  File->Patience = Patience;
  return *File;
}
