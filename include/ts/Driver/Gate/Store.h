//===- Store.h - A state on disk --------------------------------*- C++ -*-===//
#ifndef TS_DRIVER_GATE_STORE_H
#define TS_DRIVER_GATE_STORE_H

// Concurrency is optimistic (Kung and Robinson): a run reads without a lock,
// and commits only if what it read is still so.

#include "ts/Driver/Gate/State.h"
#include "ts/Support/Deadline.h"
#include <memory>

namespace ts {
/// What the log keeps of a request. Nothing in it tells more of a secret than
/// the answer does.
struct LogEntry {
  /// The id is JSON. An empty one of these two is absent.
  std::string Id, User;
  /// Only its keyed hash is kept, as it may hold secrets.
  StringRef Script;
  std::string Status;
  bool IsCommitted = false, IsMonitored = false, IsDryRun = false;
  /// A JSON object, and a JSON array.
  std::string Verdicts = "{}", Assigns = "[]";
};

/// Makes a request take effect once, however often it is sent.
struct RequestKey {
  StringRef User, Key;
  /// What a repeat must match, of which only a keyed hash is kept.
  std::string Content;
};

struct Transaction {
  /// It commits only if these names still select \p Seen.
  std::vector<std::string> Names;
  State Seen;
  /// If set, it commits only on a state with no variables.
  bool NeedsEmptyState = false;
  State Written;
  std::vector<std::string> Removed;
  /// Goes by the script's text, since whether a run changed anything can depend
  /// on a secret.
  bool MayWrite = true;
  LogEntry Entry;
  /// If set, it must be unused, and a committed run keeps \p Answer under it.
  const RequestKey *Key = nullptr;
  StringRef Answer;
};

/// Shows that a transaction has committed.
struct Receipt {
  /// Its place in the log; 0 if there is no log.
  uint64_t Revision = 0;
  /// The file to sync before anyone is told, which one call does for many.
  std::string Unsynced;
};

/// Makes the transactions durable whose receipts name \p Unsynced.
Error syncTransactions(StringRef Unsynced);
/// Moves them into the database's own file, unless another process has it open.
/// A process must not fork while it does this.
void tidyDatabase(StringRef Unsynced);

struct CommitResult {
  enum Kind { Committed, Conflict, Locked, TooLarge } What;
  Receipt Proof;
};

struct KeptAnswer {
  std::string Answer;
  Receipt Proof;
};

class Store {
public:
  /// Leaves a note that outlives this process, from which resolveDoubt() can
  /// tell whether a commit happened. An empty one withdraws it.
  using DoubtRecorder = function_ref<void(StringRef Doubt)>;
  using VariableVisitor =
      function_ref<void(StringRef Name, const State::Variable &)>;

  virtual ~Store() = default;

  /// Whether there is a log, and room for keys.
  virtual bool isDatabase() const = 0;
  /// Those of \p Names that exist, all as of one moment.
  virtual Expected<State> read(ArrayRef<std::string> Names) = 0;
  /// All the variables as of one moment, by name.
  virtual Error forEachVariable(VariableVisitor Visit) = 0;
  /// After an error, nothing has changed.
  virtual Expected<CommitResult> commit(const Transaction &T,
                                        DoubtRecorder Record) = 0;
  /// \returns nothing if that commit has not happened, and now never will.
  virtual Expected<std::optional<Receipt>>
  resolveDoubt(StringRef Doubt, DoubtRecorder Record) = 0;

  /// It is an error if the key was used for other content.
  virtual Expected<std::optional<KeptAnswer>> findAnswer(const RequestKey &) {
    return std::nullopt;
  }
  /// Visits each entry after revision \p Since, as a JSON object.
  virtual Error forEachLogEntry(uint64_t /*Since*/,
                                function_ref<void(StringRef)>) {
    return Error::success();
  }

  /// When to stop waiting for a lock.
  Deadline Patience;
};

/// Keeps databases open from one request to the next. It must not be used on
/// both sides of a fork.
class StoreCache {
public:
  /// A name that ends in `.db` is a database, unless the file holds JSON. A
  /// missing file is an empty state. The store lasts until the next call.
  Expected<Store &> open(StringRef Path, ArrayRef<StringRef> SourcePrefixes,
                         Deadline Patience);
  void closeAll() { Databases.clear(); }

private:
  /// By device and inode.
  std::map<std::pair<uint64_t, uint64_t>, std::unique_ptr<Store>> Databases;
  std::unique_ptr<Store> File;
};
} // namespace ts

#endif // TS_DRIVER_GATE_STORE_H
