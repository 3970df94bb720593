//===- LoaderFuzzer.cpp - Any bytes, as an image or as hints --------------===//

#include "ts/Frontend/ELF/Coverage.h"
#include "ts/Frontend/ELF/Hints.h"

using namespace ts;

/// ELF files of both sizes, Intel HEX and raw images are loaded, and each of
/// their instructions is lifted.
extern "C" int LLVMFuzzerTestOneInput(const char *Data, size_t Size) {
  StringRef Bytes(Data, Size);
  elf::LoadOptions Options;
  if (!elf::hasMagic(Bytes)) {
    ArrayRef<machine::Description> Targets = machine::getTargets();
    Options = {.Arch = Targets[Size % Targets.size()].Arch, .Base = 0x08000000};
  }
  Expected<elf::Image> File = elf::Image::load("fuzz", Bytes.str(), Options);
  if (!File) {
    llvm::consumeError(File.takeError());
    return 0;
  }
  for (AddressRange Range : File->ReadOnly)
    if (overlaps(File->Writable, Range))
      std::abort();
  Expected<SourceFile> Hints = SourceFile::create("fuzz", Bytes.str());
  llvm::consumeError(Hints ? elf::addHints(*File, *Hints, Size % 2)
                           : Hints.takeError());
  elf::measureCoverage(*File);
  return 0;
}
