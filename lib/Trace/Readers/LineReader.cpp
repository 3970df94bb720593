//===- LineReader.cpp - A file of any size, line by line ------------------===//

#include "Readers/LineReader.h"
#include "llvm/ADT/ScopeExit.h"
#include "llvm/Support/ConvertUTF.h"
#include "llvm/Support/FileSystem.h"

using namespace ts;
using namespace ts::trace;

static constexpr size_t ChunkBytes = 1 << 16;

/// The position of the first CR or LF from \p From on.
static size_t findLineEnd(StringRef Text, size_t From) {
  constexpr size_t Stride = 512;
  for (; From < Text.size(); From += Stride) {
    StringRef Near = Text.substr(From, Stride);
    if (size_t End = std::min(Near.find('\n'), Near.find('\r'));
        End != StringRef::npos)
      return From + End;
  }
  return StringRef::npos;
}

Error trace::forEachLine(StringRef Path,
                         function_ref<bool(StringRef, unsigned)> Visit) {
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
      fs::closeFile(*File);
  });

  std::string Buffer;
  unsigned Number = 1;
  bool FollowsCR = false;
  auto Emit = [&](StringRef Line) {
    if (Number == 1)
      Line.consume_front("\xEF\xBB\xBF");
    return Visit(Line, Number++);
  };
  while (true) {
    size_t Kept = Buffer.size();
    if (Kept > limits::FileBytes)
      return makeError(Path, {Number, 1},
                       "the line is longer than the limit of " +
                           Twine(limits::FileBytes >> 20) + " MiB");
    Buffer.resize(Kept + ChunkBytes);
    Expected<size_t> Size =
        fs::readNativeFile(*File, {&Buffer[Kept], ChunkBytes});
    if (!Size)
      return CannotRead(Size.takeError());
    Buffer.resize(Kept + *Size);
    if (Number == 1 &&
        llvm::hasUTF16ByteOrderMark({Buffer.data(), Buffer.size()}))
      return makeError(Path, {1, 1}, "the file is UTF-16; save it as UTF-8");
    if (Number == 1 && Buffer.starts_with("\x1f\x8b"))
      return makeError(Path, {1, 1},
                       "the file is compressed; pass it through 'zcat'");
    if (*Size == 0)
      break;
    size_t Start = 0;
    for (size_t End = Kept; (End = findLineEnd(Buffer, End)) != StringRef::npos;
         Start = ++End) {
      bool CompletesCRLF = FollowsCR && End == Start && Buffer[End] == '\n';
      FollowsCR = Buffer[End] == '\r';
      if (!CompletesCRLF && !Emit(StringRef(Buffer).slice(Start, End)))
        return Error::success();
    }
    Buffer.erase(0, Start);
  }
  if (!Buffer.empty())
    Emit(Buffer);
  return Error::success();
}
