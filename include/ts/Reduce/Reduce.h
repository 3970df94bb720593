//===- Reduce.h - Shrinking a program that shows a fault --------*- C++ -*-===//
#ifndef TS_REDUCE_REDUCE_H
#define TS_REDUCE_REDUCE_H

#include "ts/IR/Module.h"
#include "llvm/ADT/SmallString.h"

namespace ts::reduce {
/// Whether a program, which is well formed, still shows the fault.
using Oracle = function_ref<bool(StringRef Text)>;

/// Each gives the smallest text that it finds for which \p ShowsFault holds, as
/// it must of the one given.
std::string reduceScript(StringRef Script, Oracle ShowsFault);
std::string reduceModule(const Module &M, Oracle ShowsFault);

/// A shell command that fails on a file. Each `{}` in it stands for the file's
/// path; with none, the path is one more argument. The file is also its
/// standard input.
class FailingCommand {
public:
  explicit FailingCommand(StringRef Command) : Command(Command) {}
  FailingCommand(const FailingCommand &) = delete;
  ~FailingCommand();

  /// Finds how it fails on \p Text, in a temporary file called \p FileName. It
  /// is an error if it does not.
  Error start(StringRef FileName, StringRef Text);
  /// Whether it ends with the same status on \p Text, and in not much more
  /// time.
  bool failsAlike(StringRef Text);

private:
  Expected<int> run(StringRef Text);

  std::string Command, Path;
  llvm::SmallString<64> Folder;
  int Status = 0;
  /// 0 for no limit.
  double Seconds = 0;
};
} // namespace ts::reduce

#endif // TS_REDUCE_REDUCE_H
