//===- IRFuzzer.cpp - Any text, as .tsir ----------------------------------===//

#include "ts/IR/TextFormat.h"
#include "ts/IR/Verifier.h"
#include "ts/Transforms/Passes.h"

using namespace ts;

static Expected<std::unique_ptr<Module>> parse(std::string Text) {
  Expected<SourceFile> Source = SourceFile::create("fuzz", std::move(Text));
  return Source ? parseModule(*Source) : Source.takeError();
}

static std::string print(const Module &M) {
  std::string Text;
  llvm::raw_string_ostream OS(Text);
  printModule(M, OS);
  return Text;
}

/// Whatever is accepted must round-trip, run, and stay valid through the
/// passes.
extern "C" int LLVMFuzzerTestOneInput(const char *Data, size_t Size) {
  Expected<std::unique_ptr<Module>> M = parse({Data, Size});
  if (!M) {
    llvm::consumeError(M.takeError());
    return 0;
  }
  if (std::string Text = print(**M);
      print(*llvm::cantFail(parse(Text))) != Text)
    std::abort();
  Interpreter(**M).run({}, {.Fuel = 500, .IsReplay = true});
  for (StringRef Name : {getPasses()[Size % 3].Name.c_str(), "inline",
                         "mem2reg", "const-prop", "dce", "slice", "unroll"}) {
    llvm::consumeError(findPass(Name)->Run(**M, {.MaxDepth = 1}));
    if (findFault(**M))
      std::abort();
  }
  return 0;
}
