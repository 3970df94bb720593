//===- IntelHex.cpp - Images as lines of hexadecimal ----------------------===//

#include "Loading.h"
#include "ts/Support/Diagnostics.h"
#include "llvm/ADT/StringExtras.h"

using namespace ts;
using namespace ts::elf;

namespace {
enum RecordType : uint8_t {
  Data,
  EndOfFile,
  SegmentBase,
  SegmentStart,
  LinearBase,
  LinearStart
};

class HexReader {
public:
  explicit HexReader(const SourceFile &Source)
      : Source(Source), Diags(Source) {}
  Expected<HexContents> run();

private:
  void readLine(StringRef Line);
  void readRecord(StringRef Line, uint8_t Type, uint16_t Offset,
                  StringRef Bytes);
  void addData(StringRef Line, uint64_t Address, StringRef Bytes);

  const SourceFile &Source;
  Diagnostics Diags;
  HexContents Result;
  uint64_t Base = 0;
  bool IsSegmented = false, HasEnded = false;
};
} // namespace

/// Old tools end a file with Ctrl-Z.
static StringRef trimLine(StringRef Line) { return Line.trim(" \t\x1a"); }

static bool isComment(StringRef Line) {
  return Line.empty() || Line.starts_with("#") || Line.starts_with(";") ||
         Line.starts_with("//");
}

/// Removes the first line from \p Text.
static StringRef takeLine(StringRef &Text) {
  StringRef Line = Text.take_front(Text.find_first_of("\r\n"));
  Text = Text.substr(Line.size() + 1);
  return trimLine(Line);
}

bool elf::isIntelHex(StringRef Contents) {
  constexpr size_t ShortestRecord = 11, MostTitleBytes = 4096;
  Contents = Contents.take_front(MostTitleBytes);
  Contents.consume_front("\xef\xbb\xbf");
  for (unsigned Titles = 0; !Contents.empty() && Titles <= 1;) {
    StringRef Line = takeLine(Contents);
    if (Line.size() >= ShortestRecord && Line[0] == ':' &&
        llvm::all_of(Line.slice(1, ShortestRecord), llvm::isHexDigit))
      return true;
    Titles += !isComment(Line);
  }
  return false;
}

static uint64_t readBigEndian(StringRef Bytes) {
  uint64_t Number = 0;
  for (uint8_t Byte : Bytes.bytes())
    Number = Number << 8 | Byte;
  return Number;
}

void HexReader::addData(StringRef Line, uint64_t Address, StringRef Bytes) {
  constexpr size_t MaxRuns = 1 << 20;
  auto After = Result.Runs.upper_bound(Address);
  auto Before =
      After == Result.Runs.begin() ? Result.Runs.end() : std::prev(After);
  uint64_t End =
      Before == Result.Runs.end() ? 0 : Before->first + Before->second.size();
  if (Address < End ||
      (After != Result.Runs.end() && After->first < Address + Bytes.size()))
    return Diags.error(Line, "an earlier record has data for this address too");
  if (Before != Result.Runs.end() && End == Address)
    Before->second += Bytes;
  else if (Result.Runs.size() < MaxRuns)
    Result.Runs.emplace(Address, Bytes);
  else
    Diags.error(Line, "the records are in too many pieces");
}

void HexReader::readRecord(StringRef Line, uint8_t Type, uint16_t Offset,
                           StringRef Bytes) {
  static constexpr size_t Lengths[] = {0, 0, 2, 4, 2, 4};
  if (Type > LinearStart)
    return Diags.error(Line.substr(7, 2), "there is no such type of record");
  if (Type != Data && Bytes.size() != Lengths[Type])
    return Diags.error(Line.substr(1, 2), "a record of this type has " +
                                              Twine(Lengths[Type]) + " bytes");
  if (Type == Data && IsSegmented && Offset + Bytes.size() > 0x10000)
    return Diags.error(Line, "this record runs past the end of its segment");
  if (Type == Data && !Bytes.empty()) {
    addData(Line, Base + Offset, Bytes);
  } else if (Type == SegmentBase || Type == LinearBase) {
    IsSegmented = Type == SegmentBase;
    Base = readBigEndian(Bytes) << (IsSegmented ? 4 : 16);
  } else if (Type == SegmentStart) {
    Result.Entry = (readBigEndian(Bytes.take_front(2)) << 4) +
                   readBigEndian(Bytes.substr(2));
  } else if (Type == LinearStart) {
    Result.Entry = readBigEndian(Bytes);
  }
  HasEnded = Type == EndOfFile;
}

void HexReader::readLine(StringRef Line) {
  constexpr size_t Overhead = 5;
  if (HasEnded)
    return Diags.error(Line, "there is more after the end-of-file record");
  if (Line[0] != ':')
    return Diags.error(Line, "expected a record, which starts with ':'");
  StringRef Digits = Line.drop_front();
  if (StringRef Bad = Digits.drop_while(llvm::isHexDigit); !Bad.empty())
    return Diags.error(Bad.take_front(), "expected a hexadecimal digit");
  std::string Bytes = llvm::fromHex(Digits);
  if (Digits.size() % 2 || Bytes.size() < Overhead ||
      Bytes.size() != uint8_t(Bytes[0]) + Overhead)
    return Diags.error(Line, "this record is not as long as it says");
  uint8_t Sum = 0;
  for (uint8_t Byte : StringRef(Bytes).drop_back().bytes())
    Sum -= Byte;
  if (Sum != uint8_t(Bytes.back()))
    return Diags.error(Digits.take_back(2),
                       "the checksum should be " + llvm::toHex(Sum));
  readRecord(Line, Bytes[3], readBigEndian(StringRef(Bytes).substr(1, 2)),
             StringRef(Bytes).substr(4).drop_back());
}

Expected<HexContents> HexReader::run() {
  bool IsFirst = true;
  for (StringRef Rest = Source.getText();
       !Rest.empty() && !Diags.getNumErrors();) {
    StringRef Line = takeLine(Rest);
    // A record that has lost its colon is no title.
    if (!isComment(Line) &&
        (!std::exchange(IsFirst, false) || Line.contains(':') ||
         llvm::all_of(Line, llvm::isHexDigit)))
      readLine(Line);
  }
  if (!HasEnded && !Diags.getNumErrors())
    Diags.error(Source.getText().rtrim().take_back(0),
                "the file is truncated: it has no end-of-file record");
  if (Error E = Diags.takeError())
    return E;
  return std::move(Result);
}

Expected<HexContents> elf::readIntelHex(const SourceFile &Source) {
  return HexReader(Source).run();
}
