//===- ELFFuzzer.cpp - Any bytes, as an executable ------------------------===//

#include "ts/Binary/Binary.h"
#include "ts/Binary/Places.h"
#include "ts/Frontend/ELF/Hints.h"
#include "ts/Frontend/ELF/SourceLines.h"
#include "ts/IR/Verifier.h"

using namespace ts;

/// Whatever loads must lift to valid IR. Other bytes are tried as hints.
extern "C" int LLVMFuzzerTestOneInput(const char *Data, size_t Size) {
  if (!elf::hasMagic({Data, Size})) {
    elf::Image Empty;
    Expected<SourceFile> Hints = SourceFile::create("fuzz", {Data, Size});
    llvm::consumeError(Hints ? elf::addHints(Empty, *Hints, Size % 2)
                             : Hints.takeError());
    return 0;
  }
  Expected<elf::Image> File = elf::Image::load("fuzz", {Data, Size});
  Expected<uint32_t> Entry =
      File ? binary::findCode(*File, "", false) : File.takeError();
  if (!Entry) {
    llvm::consumeError(Entry.takeError());
    return 0;
  }
  elf::SourceLines(*File).find(*Entry);
  binary::describeInstruction(*File, *Entry & ~1u, false);
  binary::Options Model{.ObservesFinalMemory = Size % 2 == 1,
                        .ObservesReturn = true,
                        .StartsFromImage = Size % 3 == 1};
  Model.Observed.insert(rangeAt(0x3f000, 4000));
  if (findFault(*binary::lift(binary::Input{*File, *Entry}, Model).Modules[0]))
    std::abort();
  return 0;
}
