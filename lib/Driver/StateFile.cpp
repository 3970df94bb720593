//===- StateFile.cpp - Locking and replacing a state on disk --------------===//

#include "ts/Driver/State.h"
#include "ts/Support/Diagnostics.h"
#include "llvm/ADT/SmallString.h"
#include "llvm/Support/Errno.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"
#include <fcntl.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

using namespace ts;

static Error systemError(StringRef Path, StringRef Action) {
  return makeError(Path, {}, "cannot " + Action + ": " + llvm::sys::StrError());
}

Expected<std::unique_ptr<StateFile>> StateFile::lock(StringRef Given) {
  // All the names of one file must share one lock, and a link must survive.
  llvm::SmallString<128> Target = Given;
  if (llvm::sys::fs::is_symlink_file(Given))
    if (std::error_code EC = llvm::sys::fs::real_path(Given, Target))
      return makeError(Given, {}, "cannot follow the link: " + EC.message());
  std::string Path(Target);
  // The state itself is replaced on each write, so it cannot carry the lock.
  int Lock =
      open((Path + ".lock").c_str(), O_RDONLY | O_CREAT | O_CLOEXEC, 0666);
  if (Lock < 0)
    return systemError(Path + ".lock", "open the lock file");
  std::unique_ptr<StateFile> File(new StateFile(Path, Lock));
  if (llvm::sys::RetryAfterSignal(-1, ::flock, Lock, LOCK_EX) != 0)
    return systemError(Path + ".lock", "take the lock");
  return File;
}

StateFile::~StateFile() { close(Lock); }

Expected<State> StateFile::read(StringRef SourcePrefix) const {
  if (access(Path.c_str(), F_OK) != 0 && errno == ENOENT)
    return State();
  Expected<SourceFile> Source = SourceFile::read(Path);
  if (!Source)
    return Source.takeError();
  return State::parse(*Source, SourcePrefix);
}

Error StateFile::replace(StringRef Text) const {
  // The lock makes one name enough, so a kill leaves at most one stray file.
  std::string Draft = Path + ".new";
  unlink(Draft.c_str());
  int File = open(Draft.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0600);
  if (File < 0)
    return systemError(Draft, "write the state");
  llvm::raw_fd_ostream OS(File, /*shouldClose=*/true, /*unbuffered=*/true);
  if (struct stat Old; stat(Path.c_str(), &Old) == 0) {
    // Only the privileged can keep another's ownership; for the rest it is
    // ours.
    std::ignore = fchown(File, Old.st_uid, Old.st_gid);
    fchmod(File, Old.st_mode & 0777);
  }
  bool IsWritten = !(OS << Text, OS.has_error());
  OS.clear_error();
  if (!IsWritten || fsync(File) != 0 ||
      rename(Draft.c_str(), Path.c_str()) != 0)
    return systemError(Path, "write the state");

  std::string Folder = llvm::sys::path::has_parent_path(Path)
                           ? llvm::sys::path::parent_path(Path).str()
                           : ".";
  if (int Entries = open(Folder.c_str(), O_RDONLY | O_CLOEXEC); Entries >= 0) {
    fsync(Entries);
    close(Entries);
  }
  return Error::success();
}
