//===- SQLite.h - A connection, with LLVM's errors --------------*- C++ -*-===//
#ifndef TS_LIB_DRIVER_GATE_SQLITE_H
#define TS_LIB_DRIVER_GATE_SQLITE_H

#include "ts/Support/Deadline.h"
#include "ts/Support/LLVM.h"
#include "llvm/ADT/DenseMap.h"
#include "llvm/Support/Error.h"
#include <variant>

struct sqlite3;
struct sqlite3_stmt;

namespace ts::sqlite {
using Parameter = std::variant<std::nullptr_t, int64_t, StringRef>;

/// A row of a result. Its text lasts until the next row.
class Row {
public:
  explicit Row(sqlite3_stmt *Statement) : Statement(Statement) {}
  int64_t getInteger(int Column) const;
  StringRef getText(int Column) const;

private:
  sqlite3_stmt *Statement;
};

class Connection {
public:
  /// It waits for locks until \p Patience, which must outlive it.
  Connection(StringRef Path, const Deadline &Patience)
      : Path(Path), Patience(Patience) {}
  Connection(const Connection &) = delete;
  ~Connection();

  Error open();
  /// Runs one statement. \p SQL is a literal, by which it stays prepared.
  Error run(const char *SQL, ArrayRef<Parameter> Parameters = {},
            function_ref<void(Row)> Visit = nullptr);
  /// The first column of the first row; 0 if there is none.
  Expected<int64_t> getInteger(const char *SQL,
                               ArrayRef<Parameter> Parameters = {});
  /// Runs several statements, once.
  Error runScript(const char *SQL);
  /// Abandons the open transaction, if there is one.
  void rollBack();

  /// What kind the last error was.
  bool wasLocked() const;
  bool wasNoDatabase() const;

  StringRef getPath() const { return Path; }
  StringRef getLogPath() const;

private:
  Error fail();
  void limitLog(int Pages);

  std::string Path;
  const Deadline &Patience;
  sqlite3 *Handle = nullptr;
  llvm::DenseMap<const char *, sqlite3_stmt *> Prepared;
  int LastError = 0, PagesAtCheckpoint = 0;
  /// Takes the place of Patience during a checkpoint.
  std::optional<Deadline> CheckpointLimit;
};
} // namespace ts::sqlite

#endif // TS_LIB_DRIVER_GATE_SQLITE_H
