//===- Chunks.cpp - Reading a file of any size ----------------------------===//

#include "ts/Support/Chunks.h"
#include "ts/Support/Diagnostics.h"
#include "llvm/ADT/ScopeExit.h"
#include "llvm/Support/FileSystem.h"
#include <unistd.h>

using namespace ts;

Error ts::forEachChunk(StringRef Path, function_ref<bool(StringRef)> Visit) {
  namespace fs = llvm::sys::fs;
  auto CannotRead = [&](Error E) {
    return makeError(Path, {},
                     "cannot read the file: " + llvm::toString(std::move(E)));
  };
  Expected<fs::file_t> File =
      Path == "-" ? fs::getStdinHandle() : fs::openNativeFileForRead(Path);
  if (!File)
    return CannotRead(File.takeError());
  auto Close = llvm::make_scope_exit([&] {
    if (Path != "-")
      ::close(*File);
  });

  char Chunk[1 << 14];
  while (true) {
    Expected<size_t> Size = fs::readNativeFile(*File, Chunk);
    if (!Size)
      return CannotRead(Size.takeError());
    if (*Size == 0 || !Visit({Chunk, *Size}))
      return Error::success();
  }
}
