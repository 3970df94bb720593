//===- FailingCommand.cpp - The test of a reduction -----------------------===//

#include "ts/Reduce/Reduce.h"
#include "ts/Support/Deadline.h"
#include "ts/Support/Output.h"
#include "ts/Support/Text.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Program.h"

using namespace ts;
using namespace ts::reduce;

FailingCommand::~FailingCommand() {
  if (!Folder.empty())
    llvm::sys::fs::remove_directories(Folder);
}

Expected<int> FailingCommand::run(StringRef Text) {
  if (Error E = writeFile(Path, Text))
    return E;
  // The path is the shell's first argument, so that it needs no quoting.
  std::string Line = StringRef(Command).contains("{}")
                         ? llvm::join(llvm::split(Command, "{}"), "\"$1\"")
                         : Command + " \"$1\"";
  // `timeout` also ends what the shell has started.
  std::string Limit = std::to_string(Seconds), Fault;
  int Result = llvm::sys::ExecuteAndWait(
      "/usr/bin/env",
      {"env", "timeout", "-k", "1", Limit, "sh", "-c", Line, "sh", Path},
      std::nullopt, {StringRef(Path), StringRef(), StringRef()}, 0, 0, &Fault);
  if (Result == -1)
    return llvm::createStringError("cannot run " + quote(Command) + ": " +
                                   Fault);
  return Result;
}

Error FailingCommand::start(StringRef FileName, StringRef Text) {
  if (std::error_code EC =
          llvm::sys::fs::createUniqueDirectory("ts-reduce", Folder))
    return llvm::createStringError("cannot create a temporary folder: " +
                                   EC.message());
  Path = (Folder + "/" + FileName).str();
  Stopwatch Clock;
  if (Error E = run(Text).moveInto(Status))
    return E;
  if (Status == 0)
    return llvm::createStringError(
        quote(Command) +
        " does not fail on this input, so there is nothing to reduce");
  // A smaller program may well never end.
  Seconds = 10 * Clock.seconds() + 2;
  return Error::success();
}

bool FailingCommand::failsAlike(StringRef Text) {
  assert(Status != 0 && "it has not been seen to fail");
  return llvm::expectedToOptional(run(Text)) == Status;
}
