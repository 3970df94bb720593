//===- StateFile.cpp - A state in a JSON file -----------------------------===//

// A writer locks FILE.lock, writes FILE.new and renames it, so readers need no
// lock and a kill leaves the old state or the new. On the way the draft takes a
// name that no other writer touches. If the writer dies, whether that name
// still exists tells whether it committed.

#include "Stores.h"
#include "ts/Support/Diagnostics.h"
#include "llvm/ADT/ScopeExit.h"
#include "llvm/ADT/SmallString.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"
#include <fcntl.h>
#include <linux/limits.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <sys/xattr.h>
#include <unistd.h>

using namespace ts;

/// A doubt is one of these, and then the ticket in the draft's name.
static constexpr StringRef MayBeDrafted = "drafted ", MayBeRenamed = "renamed ";

namespace {
class StateFile final : public Store {
public:
  StateFile(std::string Path, ArrayRef<StringRef> SourcePrefixes)
      : Path(std::move(Path)), SourcePrefixes(SourcePrefixes) {}

  bool isDatabase() const override { return false; }
  Expected<State> read(ArrayRef<std::string> Names) override;
  Error forEachVariable(VariableVisitor Visit) override;
  Expected<CommitResult> commit(const Transaction &T,
                                DoubtRecorder Record) override;
  Expected<std::optional<Receipt>> resolveDoubt(StringRef Doubt,
                                                DoubtRecorder Record) override;

private:
  Error refresh();
  Error copyAccess(int Draft) const;
  Error writeDraft(const std::string &Draft, StringRef Text) const;
  Error replace(StringRef Text, DoubtRecorder Record) const;
  void syncFolder() const;

  std::string Path;
  SmallVector<StringRef, 1> SourcePrefixes;
  /// The file as it was last read; nothing if it did not exist.
  std::optional<SourceFile> Source;
  State Whole;
};
} // namespace

Error StateFile::refresh() {
  if (access(Path.c_str(), F_OK) != 0 && errno == ENOENT) {
    Source.reset();
    Whole = {};
    return Error::success();
  }
  Expected<std::string> Bytes = readFile(Path, limits::FileBytes);
  if (!Bytes)
    return Bytes.takeError();
  if (Bytes->starts_with("SQLite format 3"))
    return makeError(Path, {}, "the name of a database must end in .db");
  Expected<SourceFile> Now = SourceFile::create(Path, std::move(*Bytes));
  if (!Now)
    return Now.takeError();
  if (Source && Source->getText() == Now->getText())
    return Error::success();
  if (Error E =
          State::parse(*Now, Now->getText(), SourcePrefixes).moveInto(Whole))
    return E;
  Source = std::move(*Now);
  return Error::success();
}

Expected<State> StateFile::read(ArrayRef<std::string> Names) {
  if (Error E = refresh())
    return E;
  return Whole.select(Names);
}

Error StateFile::forEachVariable(VariableVisitor Visit) {
  if (Error E = refresh())
    return E;
  for (const auto &[Name, V] : Whole.Variables)
    Visit(Name, V);
  return Error::success();
}

/// Lets those use the draft who may use the state, and no others.
Error StateFile::copyAccess(int Draft) const {
  constexpr const char *ACL = "system.posix_acl_access";
  struct stat Old;
  if (stat(Path.c_str(), &Old) != 0)
    return Error::success();
  // Only the privileged can keep another's ownership.
  bool GroupMatters = (Old.st_mode >> 3 & 7) != (Old.st_mode & 7);
  if (fchown(Draft, Old.st_uid, Old.st_gid) != 0 &&
      fchown(Draft, -1, Old.st_gid) != 0 && GroupMatters)
    return systemError(Path, "keep the group of the state");

  std::string List(XATTR_SIZE_MAX, '\0');
  ssize_t Size = getxattr(Path.c_str(), ACL, List.data(), List.size());
  // The folder may have given the draft a list that the state lacks.
  if (Size < 0)
    fremovexattr(Draft, ACL);
  else if (fsetxattr(Draft, ACL, List.data(), Size, 0) != 0)
    return systemError(Path, "keep the ACL of the state");
  fchmod(Draft, Old.st_mode & 0777);
  return Error::success();
}

Error StateFile::writeDraft(const std::string &Draft, StringRef Text) const {
  unlink(Draft.c_str());
  int File = open(Draft.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0600);
  if (File < 0)
    return systemError(Draft, "write the state");
  auto Close = llvm::make_scope_exit([&] { close(File); });
  if (Error E = copyAccess(File))
    return E;
  llvm::raw_fd_ostream OS(File, /*shouldClose=*/false, /*unbuffered=*/true);
  OS << Text;
  std::error_code Failure = OS.error();
  OS.clear_error();
  if (Failure)
    return makeError(Path, {}, "cannot write the state: " + Failure.message());
  return fsync(File) == 0 ? Error::success()
                          : systemError(Path, "write the state");
}

void StateFile::syncFolder() const {
  std::string Folder = llvm::sys::path::has_parent_path(Path)
                           ? llvm::sys::path::parent_path(Path).str()
                           : ".";
  if (int Entries = open(Folder.c_str(), O_RDONLY | O_CLOEXEC); Entries >= 0) {
    fsync(Entries);
    close(Entries);
  }
}

Error StateFile::replace(StringRef Text, DoubtRecorder Record) const {
  // The lock makes one name enough for the slow part, so the next writer clears
  // away what a kill leaves.
  std::string Draft = Path + ".new", Ticket = std::to_string(drawTicket());
  std::string Ours = Draft + Ticket;
  auto Discard = llvm::make_scope_exit([&] {
    Record("");
    unlink(Draft.c_str());
    unlink(Ours.c_str());
  });
  if (Error E = writeDraft(Draft, Text))
    return E;
  Record((MayBeDrafted + Ticket).str());
  if (rename(Draft.c_str(), Ours.c_str()) != 0)
    return systemError(Path, "write the state");
  Record((MayBeRenamed + Ticket).str());
  if (rename(Ours.c_str(), Path.c_str()) != 0)
    return systemError(Path, "write the state");
  Discard.release();
  syncFolder();
  return Error::success();
}

/// Renaming needs no right to the file itself, and root has them all.
static bool isReadOnly(const std::string &Path) {
  struct stat Status;
  return stat(Path.c_str(), &Status) == 0 &&
         (!(Status.st_mode & 0222) || access(Path.c_str(), W_OK) != 0);
}

Expected<CommitResult> StateFile::commit(const Transaction &T,
                                         DoubtRecorder Record) {
  if (isReadOnly(Path))
    return makeError(Path, {}, "cannot write the state: the file is read-only");
  // A run that cannot write took place when it read.
  if (Source && !T.MayWrite)
    return CommitResult{CommitResult::Committed};

  // The state itself is replaced on each write, so it cannot carry the lock.
  std::string LockPath = Path + ".lock";
  int Lock = open(LockPath.c_str(), O_RDONLY | O_CREAT | O_CLOEXEC, 0666);
  if (Lock < 0)
    return systemError(LockPath, "open the lock file");
  auto Unlock = llvm::make_scope_exit([&] { close(Lock); });
  for (unsigned Tries = 0; flock(Lock, LOCK_EX | LOCK_NB) != 0; ++Tries) {
    if (errno != EWOULDBLOCK)
      return systemError(LockPath, "take the lock");
    if (!pauseForLock(Tries, Patience))
      return CommitResult{CommitResult::Locked};
  }

  if (Error E = refresh())
    return E;
  if (Whole.select(T.Names) != T.Seen ||
      (T.NeedsEmptyState && !Whole.Variables.empty()))
    return CommitResult{CommitResult::Conflict};
  State Next = std::move(Whole);
  Source.reset();
  Next.update(T.Written);
  for (const std::string &Name : T.Removed)
    Next.Variables.erase(Name);
  std::optional<std::string> Text = Next.toReadableJSON(/*OneLine=*/false);
  if (!Text)
    return CommitResult{CommitResult::TooLarge};
  if (Error E = replace(*Text, Record))
    return E;
  return CommitResult{CommitResult::Committed};
}

Expected<std::optional<Receipt>> StateFile::resolveDoubt(StringRef Doubt,
                                                         DoubtRecorder Record) {
  std::string Ticket = Doubt.split(' ').second.str();
  std::string Ours = Path + ".new" + Ticket;
  if (Doubt.starts_with(MayBeRenamed) && access(Ours.c_str(), F_OK) != 0) {
    if (errno != ENOENT)
      return systemError(Ours, "look for the draft");
    syncFolder();
    return Receipt();
  }
  // Once the draft is gone, its absence no longer means a commit.
  Record((MayBeDrafted + Ticket).str());
  unlink(Ours.c_str());
  Record("");
  return std::nullopt;
}

Expected<std::unique_ptr<Store>>
ts::openStateFile(StringRef Path, ArrayRef<StringRef> SourcePrefixes) {
  // All the names of one file must share one lock, and a link must survive.
  llvm::SmallString<128> Target = Path;
  if (llvm::sys::fs::is_symlink_file(Path))
    if (std::error_code EC = llvm::sys::fs::real_path(Path, Target))
      return makeError(Path, {}, "cannot follow the link: " + EC.message());
  return std::make_unique<StateFile>(std::string(Target), SourcePrefixes);
}
