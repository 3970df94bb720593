//===- JSONFuzzer.cpp - Any text, as a state, witness or options ----------===//

#include "ts/Driver/Gate/Replay.h"
#include "ts/Driver/Gate/State.h"

using namespace ts;

extern "C" int LLVMFuzzerTestOneInput(const char *Data, size_t Size) {
  Expected<SourceFile> Source = SourceFile::create("fuzz", {Data, Size});
  if (!Source) {
    llvm::consumeError(Source.takeError());
    return 0;
  }
  llvm::consumeError(parseWitnesses(*Source).takeError());
  if (llvm::expectedToOptional(parseJSON(Source->getText(), "fuzz")))
    llvm::consumeError(checkKeysAreUnique(Source->getText(), "fuzz"));
  std::optional<State> S = llvm::expectedToOptional(
      State::parse(*Source, Source->getText(), StringRef("sec_")));
  if (!S)
    return 0;
  // What is written must be read back, taint and all, whatever the prefix.
  SourceFile Written =
      llvm::cantFail(SourceFile::create("fuzz", S->toJSON(false)));
  if (llvm::cantFail(State::parse(Written, Written.getText(), StringRef())) !=
      *S)
    std::abort();
  return 0;
}
