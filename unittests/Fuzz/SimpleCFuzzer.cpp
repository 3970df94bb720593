//===- SimpleCFuzzer.cpp - Any text, as SimpleC ---------------------------===//

#include "ts/Frontend/SimpleC/SimpleC.h"
#include "ts/IR/Verifier.h"
#include "ts/Interpreter/Interpreter.h"
#include "ts/Transforms/Contracts.h"
#include "ts/Transforms/Passes.h"

using namespace ts;

/// Whatever is accepted must be valid IR, and stay so once its contracts are
/// lowered and it is simplified.
extern "C" int LLVMFuzzerTestOneInput(const char *Data, size_t Size) {
  static constexpr StringRef Widths[] = {"32", "unbounded", "1", "64", "32"};
  Dialect Rules = llvm::cantFail(
      Dialect::parse(Widths[Size % 5], {Size % 2 ? "all" : "none"}, {}));
  Expected<SourceFile> Source = SourceFile::create("fuzz", {Data, Size});
  Expected<std::unique_ptr<Module>> M =
      Source ? simplec::lower(*Source, Rules) : Source.takeError();
  if (!M) {
    llvm::consumeError(M.takeError());
    return 0;
  }
  auto Check = [&] {
    if (findFault(**M))
      std::abort();
  };
  Check();
  lowerContracts(**M, CallMeaning::UsesContract,
                 llvm::BitVector(Size % 7, true));
  Check();
  for (StringRef Name : {"inline", "mem2reg", "const-prop", "slice"}) {
    llvm::cantFail(findPass(Name)->Run(**M, {}));
    Check();
  }
  Interpreter(**M).run({}, {.Fuel = 500, .IsReplay = true});
  return 0;
}
