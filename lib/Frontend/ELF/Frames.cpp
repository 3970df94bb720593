//===- Frames.cpp - The entries of .eh_frame ------------------------------===//

// LLVM's reader crashes on some damaged tables, and decodes all the unwinding
// rules, which are not needed here. The format is in the Linux Standard Base.

#include "Frames.h"
#include "llvm/BinaryFormat/Dwarf.h"
#include "llvm/DebugInfo/DWARF/DWARFDataExtractor.h"

using namespace ts;
using namespace ts::elf;

namespace {
/// What a common entry says of the pointers in those that refer to it.
struct Encodings {
  uint8_t OfCode = llvm::dwarf::DW_EH_PE_absptr;
  uint8_t OfHandlers = llvm::dwarf::DW_EH_PE_omit;
};
} // namespace

static Encodings readCommonEntry(const llvm::DWARFDataExtractor &Data,
                                 uint64_t At) {
  Encodings Found;
  uint8_t Version = Data.getU8(&At);
  StringRef Letters = Data.getCStrRef(&At);
  if (!Letters.consume_front("z"))
    return Found;
  // The two alignments, the return address's register, and a length.
  Data.getULEB128(&At);
  Data.getSLEB128(&At);
  Version == 1 ? Data.getU8(&At) : Data.getULEB128(&At);
  Data.getULEB128(&At);
  for (char Letter : Letters) {
    if (!StringRef("RLP").contains(Letter))
      continue;
    uint8_t Encoding = Data.getU8(&At);
    if (Letter == 'P')
      Data.getEncodedPointer(&At, Encoding, 0);
    else
      (Letter == 'R' ? Found.OfCode : Found.OfHandlers) = Encoding;
  }
  return Found;
}

static std::optional<Frame> readFrame(const Image &File,
                                      const llvm::DWARFDataExtractor &Data,
                                      uint64_t Table, uint64_t At,
                                      Encodings Pointers) {
  // A pointer that is stored as zero is null, whatever it is relative to.
  auto ReadPointer = [&](uint8_t Encoding) -> uint64_t {
    uint64_t Plain = At;
    bool IsNull =
        !Data.getEncodedPointer(&Plain, Encoding & 0x0f, 0).value_or(0);
    uint64_t Pointer =
        Data.getEncodedPointer(&At, Encoding, Table + At).value_or(0);
    return IsNull ? 0 : File.getTarget().wrap(Pointer);
  };
  Frame Found;
  Found.Start = ReadPointer(Pointers.OfCode);
  Found.Size = ReadPointer(Pointers.OfCode & 0x0f);
  if (Pointers.OfHandlers != llvm::dwarf::DW_EH_PE_omit && Data.getULEB128(&At))
    Found.HandlerArea = ReadPointer(Pointers.OfHandlers);
  if (!Found.Size || Found.Size > File.getCode(Found.Start).size())
    return std::nullopt;
  return Found;
}

std::vector<Frame> elf::readFrames(const Image &File) {
  std::vector<Frame> Frames;
  const Section *Table = File.findSection(".eh_frame");
  if (!Table)
    return Frames;
  std::map<uint64_t, Encodings> Common;
  llvm::DWARFDataExtractor All(Table->Bytes, !File.isBigEndian(),
                               File.getTarget().getWordBytes());
  for (uint64_t Start = 0, End = 0; Start + 8 <= All.size(); Start = End) {
    uint64_t At = Start;
    End = Start + 4 + All.getU32(&At);
    if (End > All.size())
      break;
    llvm::DWARFDataExtractor Entry(All, End);
    uint64_t Distance = Entry.getU32(&At);
    if (Distance == 0)
      Common[Start] = readCommonEntry(Entry, At);
    else if (auto Pointers = Common.find(Start + 4 - Distance);
             Pointers != Common.end())
      if (std::optional<Frame> Found = readFrame(
              File, Entry, Table->Range.start(), At, Pointers->second))
        Frames.push_back(*Found);
  }
  return Frames;
}
