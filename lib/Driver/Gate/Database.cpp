//===- Database.cpp - A state in SQLite, with its log ---------------------===//

// A commit appends to the write-ahead log, but does not sync it: that would
// hold the lock for a whole trip to the disk. Whoever answers the caller syncs
// the log first, once for all the commits that wait. Since the log is in order,
// that also covers every commit that those runs have read.

#include "SQLite.h"
#include "Stores.h"
#include "ts/Frontend/Tinyscript/Tinyscript.h"
#include "ts/Support/Diagnostics.h"
#include "ts/Support/Text.h"
#include "llvm-c/blake3.h"
#include "llvm/ADT/ScopeExit.h"
#include "llvm/ADT/StringExtras.h"

using namespace ts;
using sqlite::Row;

static constexpr int64_t DatabaseVersion = 1;
/// "tsst", which tells our databases from others of the same version.
static constexpr int64_t ApplicationId = 0x74737374;

static constexpr const char *Schema = R"(
CREATE TABLE variables(
  name TEXT PRIMARY KEY, value TEXT NOT NULL, tainted INTEGER NOT NULL
) WITHOUT ROWID;
CREATE TABLE log(
  revision INTEGER PRIMARY KEY, time TEXT NOT NULL, id TEXT, user TEXT,
  script TEXT, status TEXT NOT NULL, committed INTEGER NOT NULL,
  monitored INTEGER NOT NULL, dry_run INTEGER NOT NULL, verdicts TEXT NOT NULL,
  assigns TEXT NOT NULL, ticket INTEGER NOT NULL
);
CREATE TABLE answers(
  user TEXT NOT NULL, key TEXT NOT NULL, request TEXT NOT NULL,
  revision INTEGER NOT NULL, answer TEXT NOT NULL, UNIQUE(user, key)
);
CREATE TABLE settings(hash_key TEXT NOT NULL, inquiries INTEGER NOT NULL);
INSERT INTO settings VALUES(hex(randomblob(32)), 0);
)";

namespace {
class Database final : public Store {
public:
  explicit Database(StringRef Path) : DB(Path, Patience) {}
  Error open();
  bool isOtherFormat() const { return DB.wasNoDatabase(); }

  bool isDatabase() const override { return true; }
  Expected<State> read(ArrayRef<std::string> Names) override;
  Error forEachVariable(VariableVisitor Visit) override;
  Expected<CommitResult> commit(const Transaction &T,
                                DoubtRecorder Record) override;
  Expected<std::optional<Receipt>> resolveDoubt(StringRef Doubt,
                                                DoubtRecorder Record) override;
  Expected<std::optional<KeptAnswer>> findAnswer(const RequestKey &) override;
  Error forEachLogEntry(uint64_t Since,
                        function_ref<void(StringRef)> Visit) override;

private:
  Expected<bool> hasSchema();
  Error createSchema();
  std::string hash(StringRef Text) const;
  Receipt makeReceipt(int64_t Revision) const {
    return {static_cast<uint64_t>(Revision), DB.getLogPath().str()};
  }
  Error visitVariables(const char *SQL, ArrayRef<sqlite::Parameter> Parameters,
                       VariableVisitor Visit);
  Expected<State> select(ArrayRef<std::string> Names);
  Expected<bool> isStillValid(const Transaction &T);
  Error writeVariables(const Transaction &T);
  Expected<int64_t> getLastRevision() {
    return DB.getInteger("SELECT max(revision) FROM log");
  }
  Expected<CommitResult> lockAndWrite(const Transaction &T, StringRef Script,
                                      int64_t Ticket);

  sqlite::Connection DB;
  std::string HashKey;
};
} // namespace

/// Whether this is one of ours; false if it is empty.
Expected<bool> Database::hasSchema() {
  int64_t Application = 0, Version = 0, Tables = 0;
  if (Error E = DB.run("SELECT application_id, user_version, (SELECT count(*) "
                       "FROM sqlite_schema) FROM pragma_application_id, "
                       "pragma_user_version",
                       {}, [&](Row R) {
                         Application = R.getInteger(0);
                         Version = R.getInteger(1);
                         Tables = R.getInteger(2);
                       }))
    return E;
  if (!Application && !Version && !Tables)
    return false;
  if (Application != ApplicationId)
    return makeError(DB.getPath(), {}, "this database is not a state of ts");
  if (Version != DatabaseVersion)
    return makeError(DB.getPath(), {},
                     "format version " + Twine(Version) +
                         " is unknown; this release reads version " +
                         Twine(DatabaseVersion));
  return true;
}

Error Database::createSchema() {
  if (Error E = DB.run("BEGIN IMMEDIATE"))
    return E;
  auto Abandon = llvm::make_scope_exit([&] { DB.rollBack(); });
  // Another process may have been first.
  Expected<bool> Exists = hasSchema();
  if (!Exists || *Exists)
    return Exists.takeError();
  return DB.runScript(
      (Twine(Schema) + "PRAGMA application_id = " + Twine(ApplicationId) +
       "; PRAGMA user_version = " + Twine(DatabaseVersion) + "; COMMIT")
          .str()
          .c_str());
}

Error Database::open() {
  if (Error E = DB.open())
    return E;
  Expected<bool> Exists = hasSchema();
  if (!Exists)
    return Exists.takeError();
  // A copy may have lost the mode, and a change of mode does not wait for
  // locks.
  for (unsigned Tries = 0;; ++Tries) {
    Error E = DB.runScript("PRAGMA journal_mode = WAL; "
                           "PRAGMA synchronous = NORMAL");
    if (!E)
      break;
    if (!DB.wasLocked() || !pauseForLock(Tries, Patience))
      return E;
    llvm::consumeError(std::move(E));
  }
  if (Error E = *Exists ? Error::success() : createSchema())
    return E;
  if (Error E = DB.run("SELECT hash_key FROM settings", {}, [&](Row R) {
        llvm::tryGetFromHex(R.getText(0), HashKey);
      }))
    return E;
  return HashKey.size() == LLVM_BLAKE3_KEY_LEN
             ? Error::success()
             : makeError(DB.getPath(), {}, "the key for hashes is damaged");
}

/// Without a key, guessing would recover a short secret in the text.
std::string Database::hash(StringRef Text) const {
  llvm_blake3_hasher Hasher;
  llvm_blake3_hasher_init_keyed(&Hasher, StringRef(HashKey).bytes_begin());
  llvm_blake3_hasher_update(&Hasher, Text.data(), Text.size());
  std::array<uint8_t, 16> Digest;
  llvm_blake3_hasher_finalize(&Hasher, Digest.data(), Digest.size());
  return llvm::toHex(Digest, /*LowerCase=*/true);
}

Error Database::visitVariables(const char *SQL,
                               ArrayRef<sqlite::Parameter> Parameters,
                               VariableVisitor Visit) {
  // The operator may have edited the table.
  std::optional<std::string> Damaged;
  if (Error E = DB.run(SQL, Parameters, [&](Row R) {
        std::optional<BigInt> Value = BigInt::parse(R.getText(1));
        if (Value && Value->bitLength() <= limits::NumberBits &&
            tinyscript::isName(R.getText(0)))
          Visit(R.getText(0), {std::move(*Value), R.getText(2) != "0"});
        else
          Damaged = R.getText(0);
      }))
    return E;
  return Damaged ? makeError(DB.getPath(), {},
                             "the row for " + quote(*Damaged) +
                                 " is not a name with an integer")
                 : Error::success();
}

Expected<State> Database::select(ArrayRef<std::string> Names) {
  State Part;
  for (StringRef Name : Names)
    if (Error E = visitVariables(
            "SELECT name, value, tainted FROM variables WHERE name = ?", {Name},
            [&](StringRef Found, const State::Variable &V) {
              Part.Variables.emplace(Found, V);
            }))
      return E;
  return Part;
}

Expected<State> Database::read(ArrayRef<std::string> Names) {
  if (Error E = DB.run("BEGIN"))
    return E;
  auto End = llvm::make_scope_exit([&] { DB.rollBack(); });
  return select(Names);
}

Error Database::forEachVariable(VariableVisitor Visit) {
  return visitVariables(
      "SELECT name, value, tainted FROM variables ORDER BY name", {}, Visit);
}

Expected<bool> Database::isStillValid(const Transaction &T) {
  if (T.NeedsEmptyState) {
    Expected<int64_t> Any = DB.getInteger("SELECT 1 FROM variables LIMIT 1");
    if (!Any)
      return Any.takeError();
    if (*Any)
      return false;
  }
  Expected<State> Now = select(T.Names);
  if (!Now)
    return Now.takeError();
  if (*Now != T.Seen || !T.Key)
    return *Now == T.Seen;
  Expected<int64_t> Taken =
      DB.getInteger("SELECT 1 FROM answers WHERE user = ? AND key = ?",
                    {T.Key->User, T.Key->Key});
  if (!Taken)
    return Taken.takeError();
  return !*Taken;
}

Error Database::writeVariables(const Transaction &T) {
  for (const auto &[Name, V] : T.Written.Variables)
    if (Error E = DB.run("REPLACE INTO variables VALUES(?, ?, ?)",
                         {StringRef(Name), StringRef(V.Value.toString()),
                          int64_t(V.IsTainted)}))
      return E;
  for (StringRef Name : T.Removed)
    if (Error E = DB.run("DELETE FROM variables WHERE name = ?", {Name}))
      return E;
  return Error::success();
}

static sqlite::Parameter orNull(StringRef Text) {
  return Text.empty() ? sqlite::Parameter() : Text;
}

Expected<CommitResult>
Database::lockAndWrite(const Transaction &T, StringRef Script, int64_t Ticket) {
  if (Error E = DB.run("BEGIN IMMEDIATE")) {
    if (!DB.wasLocked())
      return E;
    llvm::consumeError(std::move(E));
    return CommitResult{CommitResult::Locked};
  }
  Expected<bool> IsValid = isStillValid(T);
  if (!IsValid)
    return IsValid.takeError();
  if (!*IsValid)
    return CommitResult{CommitResult::Conflict};
  if (Error E = writeVariables(T))
    return E;

  const LogEntry &Entry = T.Entry;
  if (Error E =
          DB.run("INSERT INTO log VALUES(NULL, strftime('%Y-%m-%dT%H:%M:%fZ'), "
                 "?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
                 {orNull(Entry.Id), orNull(Entry.User), orNull(Script),
                  StringRef(Entry.Status), int64_t(Entry.IsCommitted),
                  int64_t(Entry.IsMonitored), int64_t(Entry.IsDryRun),
                  StringRef(Entry.Verdicts), StringRef(Entry.Assigns), Ticket}))
    return E;
  Expected<int64_t> Revision = DB.getInteger("SELECT last_insert_rowid()");
  if (!Revision)
    return Revision.takeError();
  if (Error E =
          T.Key && Entry.IsCommitted
              ? DB.run("INSERT INTO answers VALUES(?, ?, ?, ?, ?)",
                       {T.Key->User, T.Key->Key,
                        StringRef(hash(T.Key->Content)), *Revision, T.Answer})
              : Error::success())
    return E;
  if (Error E = DB.run("COMMIT"))
    return E;
  return CommitResult{CommitResult::Committed, makeReceipt(*Revision)};
}

Expected<CommitResult> Database::commit(const Transaction &T,
                                        DoubtRecorder Record) {
  std::string Script = T.Entry.Script.empty() ? "" : hash(T.Entry.Script);
  // The doubt says what to look for in the log, and from where on.
  int64_t Ticket = drawTicket();
  Expected<int64_t> Before = getLastRevision();
  if (!Before)
    return Before.takeError();
  Record((Twine(Ticket) + " " + Twine(*Before)).str());

  Expected<CommitResult> Result = lockAndWrite(T, Script, Ticket);
  DB.rollBack();
  if (!Result || Result->What != CommitResult::Committed)
    Record("");
  return Result;
}

Expected<std::optional<Receipt>> Database::resolveDoubt(StringRef Doubt,
                                                        DoubtRecorder Record) {
  int64_t Ticket = 0, Before = 0;
  Doubt.consumeInteger(10, Ticket);
  Doubt.ltrim().getAsInteger(10, Before);
  auto Find = [&] {
    return DB.getInteger(
        "SELECT revision FROM log WHERE revision > ? AND ticket = ?",
        {Before, Ticket});
  };
  Expected<int64_t> Revision = Find();
  if (Revision && !*Revision) {
    // The dead writer may have left a whole commit in the write-ahead log that
    // no reader sees, yet a recovery would. Another write goes over it.
    if (Error E = DB.run("UPDATE settings SET inquiries = inquiries + 1"))
      return E;
    Revision = Find();
  }
  if (!Revision)
    return Revision.takeError();
  if (*Revision)
    return makeReceipt(*Revision);
  Record("");
  return std::nullopt;
}

Expected<std::optional<KeptAnswer>> Database::findAnswer(const RequestKey &K) {
  std::optional<KeptAnswer> Kept;
  bool IsSameRequest = true;
  if (Error E = DB.run("SELECT request, revision, answer FROM answers "
                       "WHERE user = ? AND key = ?",
                       {K.User, K.Key}, [&](Row R) {
                         IsSameRequest = R.getText(0) == hash(K.Content);
                         Kept = {R.getText(2).str(),
                                 makeReceipt(R.getInteger(1))};
                       }))
    return E;
  if (!IsSameRequest)
    return llvm::createStringError(
        "the key " + quote(K.Key) +
        " was used for another script or other arguments" +
        (K.User.empty() ? " or rights; requests with no user share their keys"
                        : ""));
  return Kept;
}

Error Database::forEachLogEntry(uint64_t Since,
                                function_ref<void(StringRef)> Visit) {
  return DB.run(
      "SELECT json_object('revision', revision, 'time', time, 'id', json(id), "
      "'user', user, 'script', script, 'status', status, "
      "'committed', json(iif(committed, 'true', 'false')), "
      "'monitored', json(iif(monitored, 'true', 'false')), "
      "'dry-run', json(iif(dry_run, 'true', 'false')), "
      "'verdicts', json(verdicts), 'assigns', json(assigns)) "
      "FROM log WHERE revision > ? ORDER BY revision",
      {static_cast<int64_t>(std::min<uint64_t>(Since, INT64_MAX))},
      [&](Row R) { Visit(R.getText(0)); });
}

Expected<std::unique_ptr<Store>> ts::openDatabase(StringRef Path,
                                                  Deadline Patience) {
  auto Opened = std::make_unique<Database>(Path);
  Opened->Patience = Patience;
  Error E = Opened->open();
  if (!E)
    return Opened;
  if (!Opened->isOtherFormat())
    return E;
  llvm::consumeError(std::move(E));
  return nullptr;
}
