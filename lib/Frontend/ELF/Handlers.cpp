//===- Handlers.cpp - Code that only an exception reaches -----------------===//

#include "ts/Frontend/ELF/Handlers.h"
#include "Frames.h"
#include "llvm/BinaryFormat/Dwarf.h"
#include "llvm/DebugInfo/DWARF/DWARFDataExtractor.h"
#include "llvm/Support/MathExtras.h"

using namespace ts;
using namespace ts::elf;
namespace dwarf = llvm::dwarf;

namespace {
/// Reads the language-specific data area of one function.
class AreaReader {
public:
  AreaReader(const Image &File, uint64_t Address)
      : File(File), Address(Address),
        Data(File.getBytes(Address), !File.isBigEndian(),
             File.getTarget().getWordBytes()) {}
  Handlers read(AddressRange Function);

private:
  std::optional<uint64_t> readType(int64_t Filter) const;
  bool readActions(uint64_t Offset, Handlers::Region &Into) const;

  const Image &File;
  const uint64_t Address;
  const llvm::DWARFDataExtractor Data;
  uint8_t TypeEncoding = dwarf::DW_EH_PE_omit;
  /// The types lie before this offset.
  uint64_t TypesEnd = 0;
};
} // namespace

std::optional<uint64_t> AreaReader::readType(int64_t Filter) const {
  unsigned Format = TypeEncoding & 0x07;
  uint64_t Bytes = Format == dwarf::DW_EH_PE_absptr   ? Data.getAddressSize()
                   : Format == dwarf::DW_EH_PE_udata4 ? 4
                                                      : 8;
  if (TypeEncoding == dwarf::DW_EH_PE_omit ||
      uint64_t(Filter) > TypesEnd / Bytes)
    return std::nullopt;
  uint64_t Entry = Address + TypesEnd - Filter * Bytes;
  uint64_t Type = File.readNumber(Entry, Bytes);
  if (Type && TypeEncoding & dwarf::DW_EH_PE_pcrel)
    Type = File.getTarget().wrap(Entry + llvm::SignExtend64(Type, 8 * Bytes));
  return Type && TypeEncoding & dwarf::DW_EH_PE_indirect ? File.readWord(Type)
                                                         : Type;
}

bool AreaReader::readActions(uint64_t Offset, Handlers::Region &Into) const {
  constexpr size_t MaxActions = 256;
  while (Data.isValidOffset(Offset) && Into.Actions.size() < MaxActions) {
    int64_t Filter = Data.getSLEB128(&Offset);
    // Of the lists that a function may throw, only the empty one is in use.
    std::optional<uint64_t> Type =
        Filter > 0 ? readType(Filter)
        : Filter == 0 || File.readByte(Address + TypesEnd - Filter - 1) == 0
            ? std::optional<uint64_t>(0)
            : std::nullopt;
    if (!Type)
      return false;
    Into.Actions.emplace_back(Filter, *Type);
    uint64_t After = Offset;
    int64_t Distance = Data.getSLEB128(&After);
    if (Distance == 0)
      return true;
    Offset += Distance;
  }
  return false;
}

Handlers AreaReader::read(AddressRange Function) {
  Handlers Found{Function.end()};
  uint64_t At = 0;
  if (Data.getU8(&At) != dwarf::DW_EH_PE_omit)
    return Found;
  TypeEncoding = Data.getU8(&At);
  if (TypeEncoding != dwarf::DW_EH_PE_omit) {
    TypesEnd = Data.getULEB128(&At);
    TypesEnd += At;
  }
  uint8_t Encoding = Data.getU8(&At);
  uint64_t Length = Data.getULEB128(&At);
  if (Length > Data.size() - At)
    return Found;
  for (uint64_t End = At + Length; At < End;) {
    uint64_t Fields[3];
    for (uint64_t &Field : Fields) {
      uint64_t Before = At;
      std::optional<uint64_t> Read = Data.getEncodedPointer(&At, Encoding, 0);
      if (!Read || At == Before || *Read > UINT32_MAX)
        return Found;
      Field = *Read;
    }
    auto [Start, Size, Pad] = Fields;
    Handlers::Region &Covered = Found.Regions.emplace_back(
        Handlers::Region{rangeAt(Function.start() + Start, Size),
                         Pad ? Function.start() + Pad : 0});
    if (uint64_t Action = Data.getULEB128(&At);
        Action && !readActions(End + Action - 1, Covered))
      return Found;
  }
  Found.IsUnderstood = true;
  return Found;
}

/// An entry with a routine of its own has that, then the words that unwind the
/// frame, and then the area.
static void readUnwindIndex(const Image &File, const Section &Table,
                            std::map<uint64_t, Handlers> &Found) {
  constexpr uint64_t EntryBytes = 8, CannotUnwind = 1, IsCompact = 1u << 31;
  auto Follow = [&](uint64_t Word) {
    return File.getTarget().wrap(
        Word + llvm::SignExtend64<31>(File.readNumber(Word, 4)));
  };
  uint64_t End = Table.Range.start() + Table.Bytes.size();
  for (uint64_t Entry = Table.Range.start(); Entry + EntryBytes <= End;
       Entry += EntryBytes) {
    uint64_t Word = File.readNumber(Entry + 4, 4), Rest = Follow(Entry + 4);
    if (Word == CannotUnwind || (Word | File.readNumber(Rest, 4)) & IsCompact)
      continue;
    uint64_t Start = Follow(Entry) & ~uint64_t(1);
    uint64_t Next = Entry + 2 * EntryBytes <= End
                        ? Follow(Entry + EntryBytes) & ~uint64_t(1)
                        : Start + File.getCode(Start).size();
    uint64_t Area = Rest + 8 + 4 * (File.readNumber(Rest + 4, 4) >> 24);
    if (Start < Next)
      Found[Start] = AreaReader(File, Area).read({Start, Next});
  }
}

std::map<uint64_t, Handlers> elf::findHandlers(const Image &File) {
  std::map<uint64_t, Handlers> Found;
  for (const Frame &Entry : readFrames(File))
    if (Entry.HandlerArea && Entry.Size <= File.getCode(Entry.Start).size())
      Found[Entry.Start] = AreaReader(File, Entry.HandlerArea)
                               .read(rangeAt(Entry.Start, Entry.Size));
  if (const Section *Table = File.findSection(".ARM.exidx"))
    readUnwindIndex(File, *Table, Found);
  return Found;
}
