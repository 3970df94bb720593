//===- ModelFuzzer.cpp - Fuzz the reader of models ------------------------===//

#include "ts/Trace/Diagram.h"
#include "ts/Trace/Exploration.h"

using namespace ts;
using namespace ts::trace;

extern "C" int LLVMFuzzerTestOneInput(const char *Data, size_t Size) {
  Expected<SourceFile> Source = SourceFile::create("model", {Data, Size});
  Expected<std::unique_ptr<Model>> M =
      Source ? parseModel(std::move(*Source)) : Source.takeError();
  if (!M) {
    llvm::consumeError(M.takeError());
    return 0;
  }
  drawAsSVG(**M);
  llvm::consumeError(drawAsText(**M).takeError());
  graphStates(**M, nullptr, Deadline::after(0.02));
  return 0;
}
