//===- LineReader.cpp - A file of any size, line by line ------------------===//

#include "Readers/LineReader.h"
#include "ts/Support/Chunks.h"
#include "llvm/Support/ConvertUTF.h"

using namespace ts;
using namespace ts::trace;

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

/// Why a file that starts with \p Bytes is no text; empty if it may be.
static StringRef describeForeignStart(StringRef Bytes) {
  if (llvm::hasUTF16ByteOrderMark({Bytes.data(), Bytes.size()}))
    return "the file is UTF-16; save it as UTF-8";
  if (Bytes.starts_with("\x1f\x8b"))
    return "the file is compressed; pass it through 'zcat'";
  return "";
}

Error trace::forEachLine(StringRef Path,
                         function_ref<bool(StringRef, unsigned)> Visit) {
  std::string Buffer, Problem;
  unsigned Number = 1;
  bool FollowsCR = false, WantsMore = true;
  auto Emit = [&](StringRef Line) {
    if (Number == 1)
      Line.consume_front("\xEF\xBB\xBF");
    WantsMore = Visit(Line, Number++);
    return WantsMore;
  };
  auto Split = [&](StringRef Chunk) {
    size_t Kept = Buffer.size(), Start = 0;
    Buffer += Chunk;
    if (Number == 1)
      Problem = describeForeignStart(Buffer);
    if (!Problem.empty())
      return false;
    for (size_t End = Kept; (End = findLineEnd(Buffer, End)) != StringRef::npos;
         Start = ++End) {
      bool CompletesCRLF = FollowsCR && End == Start && Buffer[End] == '\n';
      FollowsCR = Buffer[End] == '\r';
      if (!CompletesCRLF && !Emit(StringRef(Buffer).slice(Start, End)))
        return false;
    }
    Buffer.erase(0, Start);
    if (Buffer.size() > limits::FileBytes)
      Problem = "the line is longer than the limit of " +
                std::to_string(limits::FileBytes >> 20) + " MiB";
    return Problem.empty();
  };
  if (Error E = forEachChunk(Path, Split))
    return E;
  if (!Problem.empty())
    return makeError(Path, {Number, 1}, Problem);
  if (WantsMore && !Buffer.empty())
    Emit(Buffer);
  return Error::success();
}
