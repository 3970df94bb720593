//===- JSONFuzzer.cpp - Any text, as a state, witness or options ----------===//

#include "ts/Driver/Replay.h"

using namespace ts;

extern "C" int LLVMFuzzerTestOneInput(const char *Data, size_t Size) {
  Expected<SourceFile> Source = SourceFile::create("fuzz", {Data, Size});
  if (!Source) {
    llvm::consumeError(Source.takeError());
    return 0;
  }
  llvm::consumeError(parseWitnesses(*Source).takeError());
  Expected<State> S = State::parse(*Source, "sec_");
  // What is written must be read back, taint and all, whatever the prefix.
  if (S && llvm::cantFail(State::parse(llvm::cantFail(SourceFile::create(
                                           "fuzz", S->toJSON(false))),
                                       ""))
                   .Variables != S->Variables)
    std::abort();
  llvm::consumeError(S.takeError());
  return 0;
}
