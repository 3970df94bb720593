//===- TinyscriptFuzzer.cpp - Any text, as a script -----------------------===//

#include "ts/Frontend/Tinyscript/Tinyscript.h"
#include "ts/IR/Verifier.h"
#include "ts/Transforms/Passes.h"

using namespace ts;

/// Whatever is accepted must be valid IR, and stay so through the main job's
/// passes.
extern "C" int LLVMFuzzerTestOneInput(const char *Data, size_t Size) {
  Expected<SourceFile> Source = SourceFile::create("fuzz", {Data, Size});
  Expected<std::unique_ptr<Module>> M =
      Source ? tinyscript::lowerScript(*Source) : Source.takeError();
  if (!M) {
    llvm::consumeError(M.takeError());
    return 0;
  }
  for (StringRef Name :
       {getPasses()[Size % 3].Name.c_str(), "mem2reg", "const-prop", "slice"}) {
    llvm::cantFail(findPass(Name)->Run(**M, {}));
    if (findFault(**M))
      std::abort();
  }
  Interpreter(**M).run({}, {.Fuel = 500, .IsReplay = true});
  return 0;
}
