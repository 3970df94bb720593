//===- Output.cpp - Files and words that every tool writes ----------------===//

#include "ts/Support/Output.h"
#include "ts/Support/Diagnostics.h"
#include "llvm/Support/raw_ostream.h"

using namespace ts;

Error ts::writeFile(StringRef Path, StringRef Text) {
  if (Path == "-") {
    llvm::outs() << Text;
    return Error::success();
  }
  std::error_code Failure;
  llvm::raw_fd_ostream File(Path, Failure);
  if (!Failure) {
    File << Text;
    File.close();
    Failure = File.error();
    File.clear_error();
  }
  if (Failure)
    return makeError(Path, {}, "cannot write the file: " + Failure.message());
  return Error::success();
}

Error ts::writeFile(StringRef Path, function_ref<Error(raw_ostream &)> Write) {
  if (Path == "-")
    return Write(llvm::outs());
  std::string Text;
  llvm::raw_string_ostream Buffer(Text);
  if (Error E = Write(Buffer))
    return E;
  return writeFile(Path, Text);
}

raw_ostream &ts::printVerdict(raw_ostream &OS, StringRef Word,
                              ExitStatus Status) {
  OS.changeColor(Status == ExitStatus::Holds     ? raw_ostream::GREEN
                 : Status == ExitStatus::Unknown ? raw_ostream::YELLOW
                                                 : raw_ostream::RED,
                 /*Bold=*/true)
      << Word;
  return OS.resetColor();
}
