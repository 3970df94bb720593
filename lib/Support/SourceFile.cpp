//===- SourceFile.cpp - Source text and places in it ----------------------===//

#include "ts/Support/SourceFile.h"
#include "ts/Support/Chunks.h"
#include "ts/Support/Diagnostics.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/ConvertUTF.h"

using namespace ts;

std::string SourceLoc::toString() const {
  return isAddress() ? "0x" + llvm::utohexstr(getAddress(), /*LowerCase=*/true)
                     : std::to_string(Line) + ":" + std::to_string(Column);
}

static Error tooLarge(StringRef Name, size_t Limit) {
  return makeError(Name, {1, 1},
                   "the file is larger than the limit of " +
                       Twine(Limit >> 20) + " MiB");
}

Expected<std::string> ts::readFile(StringRef Path, size_t Limit) {
  std::string Text;
  if (Error E = forEachChunk(Path, [&](StringRef Chunk) {
        Text += Chunk;
        return Text.size() <= Limit;
      }))
    return E;
  if (Text.size() > Limit)
    return tooLarge(Path, Limit);
  return Text;
}

SourceFile::SourceFile(StringRef Name, std::string Contents)
    : Name(Name), Text(std::move(Contents)), LineStarts{0} {
  if (getText().starts_with("\xEF\xBB\xBF"))
    Text.erase(0, 3);
  LineStarts.reserve(Text.size() / 16);
  for (const char &C : Text)
    if (C <= '\r' && (C == '\n' || (C == '\r' && (&C)[1] != '\n')))
      LineStarts.push_back(&C + 1 - Text.data());
}

Expected<SourceFile> SourceFile::create(StringRef Name, std::string Text,
                                        size_t Limit) {
  if (Text.size() > Limit)
    return tooLarge(Name, Limit);
  if (llvm::hasUTF16ByteOrderMark({Text.data(), Text.size()}))
    return makeError(Name, {1, 1}, "the file is UTF-16; save it as UTF-8");
  SourceFile File(Name, std::move(Text));
  if (size_t Nul = File.Text.find('\0'); Nul != std::string::npos)
    return makeError(
        Name, File.locate(&File.Text[Nul]),
        "NUL byte: this is a binary or UTF-16 file, not UTF-8 text");
  return File;
}

Expected<SourceFile> SourceFile::read(StringRef Path, size_t Limit) {
  Expected<std::string> Text = readFile(Path, Limit);
  if (!Text)
    return Text.takeError();
  return create(Path, std::move(*Text), Limit);
}

SourceLoc SourceFile::locate(const char *Position) const {
  uint32_t Offset = Position - Text.data();
  uint32_t Line = llvm::upper_bound(LineStarts, Offset) - LineStarts.begin();
  return {Line, Offset - LineStarts[Line - 1] + 1};
}

StringRef SourceFile::getLine(unsigned Line) const {
  if (Line == 0 || Line > LineStarts.size())
    return {};
  size_t End = Line < LineStarts.size() ? LineStarts[Line] : Text.size();
  return getText().slice(LineStarts[Line - 1], End).rtrim("\r\n");
}
