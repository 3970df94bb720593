//===- ModelFuzzer.cpp - Fuzz the readers of models -----------------------===//

#include "ts/Trace/Diagram.h"
#include "ts/Trace/Exploration.h"
#include "ts/Trace/Readers.h"

using namespace ts;
using namespace ts::trace;

static void exercise(Expected<std::unique_ptr<Model>> M) {
  if (!M)
    return llvm::consumeError(M.takeError());
  drawAsSVG(**M);
  llvm::consumeError(drawAsText(**M).takeError());
  graphStates(**M, nullptr, Deadline::after(0.002));
}

extern "C" int LLVMFuzzerTestOneInput(const char *Data, size_t Size) {
  std::optional<SourceFile> Source =
      llvm::expectedToOptional(SourceFile::create("model", {Data, Size}));
  if (!Source)
    return 0;
  exercise(parseModel(*Source));
  exercise(parseLabelModel(*Source, std::nullopt));
  exercise(parsePlantUML(*Source));
  exercise(parseMermaid(*Source, /*IsMarkdown=*/false));
  exercise(parseMermaid(*Source, /*IsMarkdown=*/true));
  return 0;
}
