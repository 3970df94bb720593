//===- SQLite.cpp - A connection, with LLVM's errors ----------------------===//

#include "SQLite.h"
#include "Stores.h"
#include "ts/Support/Diagnostics.h"
#include "llvm/ADT/ScopeExit.h"
#include "llvm/Support/Errno.h"
#include <sqlite3.h>

using namespace ts;
using namespace ts::sqlite;

int64_t Row::getInteger(int Column) const {
  return sqlite3_column_int64(Statement, Column);
}

StringRef Row::getText(int Column) const {
  const void *Bytes = sqlite3_column_text(Statement, Column);
  return {static_cast<const char *>(Bytes),
          static_cast<size_t>(sqlite3_column_bytes(Statement, Column))};
}

Connection::~Connection() {
  for (sqlite3_stmt *Statement : llvm::make_second_range(Prepared))
    sqlite3_finalize(Statement);
  sqlite3_close(Handle);
}

Error Connection::fail() {
  int SystemError = errno;
  LastError = sqlite3_errcode(Handle) & 0xff;
  std::string Cause = sqlite3_errmsg(Handle);
  if ((LastError == SQLITE_IOERR || LastError == SQLITE_CANTOPEN) &&
      SystemError)
    Cause += " (" + llvm::sys::StrError(SystemError) + ")";
  return makeError(Path, {}, "cannot use the database: " + Cause);
}

bool Connection::wasLocked() const { return LastError == SQLITE_BUSY; }
bool Connection::wasNoDatabase() const { return LastError == SQLITE_NOTADB; }

StringRef Connection::getLogPath() const {
  return sqlite3_filename_wal(sqlite3_db_filename(Handle, "main"));
}

/// SQLite's own checkpoints never stop a writer, so with two busy writers the
/// log would never start again. This one does, for the last few pages.
void Connection::limitLog(int Pages) {
  constexpr int Interval = 2000;
  constexpr double MaxWaitSeconds = 0.005;
  if (Pages < PagesAtCheckpoint)
    PagesAtCheckpoint = 0;
  if (Pages < PagesAtCheckpoint + Interval)
    return;
  int Result = sqlite3_wal_checkpoint_v2(
      Handle, nullptr, SQLITE_CHECKPOINT_PASSIVE, nullptr, nullptr);
  CheckpointLimit = Deadline::after(MaxWaitSeconds);
  if (Result == SQLITE_OK)
    Result = sqlite3_wal_checkpoint_v2(
        Handle, nullptr, SQLITE_CHECKPOINT_RESTART, nullptr, nullptr);
  CheckpointLimit.reset();
  PagesAtCheckpoint = Result == SQLITE_OK ? 0 : Pages;
}

Error Connection::open() {
  // Debian's SQLite takes a name that starts with "file:" for a URI.
  std::string Name = Path.starts_with("/") ? Path : "./" + Path;
  if (sqlite3_open_v2(Name.c_str(), &Handle,
                      SQLITE_OPEN_READWRITE | SQLITE_OPEN_NOMUTEX,
                      nullptr) != SQLITE_OK)
    return fail();
  sqlite3_busy_handler(
      Handle,
      [](void *Context, int Tries) -> int {
        auto &Self = *static_cast<Connection *>(Context);
        return pauseForLock(Tries,
                            Self.CheckpointLimit.value_or(Self.Patience));
      },
      this);
  // The commit has happened by then, so this must not report an error.
  sqlite3_wal_hook(
      Handle,
      [](void *Context, sqlite3 *, const char *, int Pages) {
        static_cast<Connection *>(Context)->limitLog(Pages);
        return SQLITE_OK;
      },
      this);
  return Error::success();
}

static int bindParameter(sqlite3_stmt *Statement, int Position,
                         const Parameter &P) {
  if (const auto *Number = std::get_if<int64_t>(&P))
    return sqlite3_bind_int64(Statement, Position, *Number);
  if (const auto *Text = std::get_if<StringRef>(&P))
    return sqlite3_bind_text64(Statement, Position,
                               Text->empty() ? "" : Text->data(), Text->size(),
                               SQLITE_STATIC, SQLITE_UTF8);
  return sqlite3_bind_null(Statement, Position);
}

Error Connection::run(const char *SQL, ArrayRef<Parameter> Parameters,
                      function_ref<void(Row)> Visit) {
  errno = 0;
  sqlite3_stmt *&Known = Prepared[SQL];
  if (!Known && sqlite3_prepare_v3(Handle, SQL, -1, SQLITE_PREPARE_PERSISTENT,
                                   &Known, nullptr) != SQLITE_OK)
    return fail();
  sqlite3_stmt *Statement = Known;
  auto Reset = llvm::make_scope_exit([&] { sqlite3_reset(Statement); });
  for (auto [Index, P] : llvm::enumerate(Parameters))
    if (bindParameter(Statement, Index + 1, P) != SQLITE_OK)
      return fail();
  int Result = sqlite3_step(Statement);
  for (; Result == SQLITE_ROW; Result = sqlite3_step(Statement))
    if (Visit)
      Visit(Row(Statement));
  return Result == SQLITE_DONE ? Error::success() : fail();
}

Expected<int64_t> Connection::getInteger(const char *SQL,
                                         ArrayRef<Parameter> Parameters) {
  int64_t Value = 0;
  if (Error E = run(SQL, Parameters, [&](Row R) { Value = R.getInteger(0); }))
    return E;
  return Value;
}

Error Connection::runScript(const char *SQL) {
  errno = 0;
  return sqlite3_exec(Handle, SQL, nullptr, nullptr, nullptr) == SQLITE_OK
             ? Error::success()
             : fail();
}

void Connection::rollBack() {
  if (!sqlite3_get_autocommit(Handle))
    sqlite3_exec(Handle, "ROLLBACK", nullptr, nullptr, nullptr);
}
