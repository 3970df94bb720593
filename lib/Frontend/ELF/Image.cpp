//===- Image.cpp - An executable, as it lies in memory --------------------===//

#include "ts/Frontend/ELF/Image.h"
#include "llvm/ADT/StringExtras.h"

using namespace ts;
using namespace ts::elf;

std::string elf::formatAddress(uint64_t Address) {
  return "0x" + llvm::utohexstr(Address, /*LowerCase=*/true);
}

uint64_t elf::readNumber(const machine::Description &Target, uint64_t Address,
                         unsigned Bytes, ByteReader ReadByte) {
  uint64_t Number = 0;
  for (unsigned I = 0; I < Bytes; ++I)
    Number = Number << 8 |
             ReadByte(Address + (Target.IsBigEndian ? I : Bytes - 1 - I));
  return Number;
}

std::optional<std::string> elf::readString(const AddressRanges &Within,
                                           uint64_t Address,
                                           ByteReader ReadByte) {
  std::string Text;
  for (uint64_t Next = Address; Within.contains(Next); ++Next) {
    uint8_t Byte = ReadByte(Next);
    if (Byte == 0)
      return Text;
    Text += static_cast<char>(Byte);
  }
  return std::nullopt;
}

std::string Export::getVersionedName() const {
  return Version.empty() ? Name
                         : Name + (IsDefaultVersion ? "@@" : "@") + Version;
}

uint8_t Image::readByte(uint64_t Address) const {
  if (auto After = Relocations.upper_bound(Address);
      After != Relocations.begin()) {
    const auto &[Start, Word] = *std::prev(After);
    uint64_t Index = Address - Start, Last = getTarget().getWordBytes() - 1;
    if (Index <= Last)
      return Word.Value >> 8 * (isBigEndian() ? Last - Index : Index);
  }
  for (const Segment &S : llvm::reverse(Segments))
    if (S.Range.contains(Address)) {
      uint64_t Offset = Address - S.Range.start();
      return Offset < S.Bytes.size() ? S.Bytes[Offset] : 0;
    }
  return 0;
}

uint64_t Image::readNumber(uint64_t Address, unsigned Bytes) const {
  return elf::readNumber(getTarget(), Address, Bytes,
                         [this](uint64_t At) { return readByte(At); });
}

std::optional<std::string> Image::readString(uint64_t Address) const {
  return elf::readString(ReadOnly, Address,
                         [this](uint64_t At) { return readByte(At); });
}

ArrayRef<uint8_t> Image::getCode(uint64_t Address) const {
  for (const Segment &S : llvm::reverse(Segments))
    if (S.IsExecutable && S.Range.contains(Address))
      return llvm::arrayRefFromStringRef(
          S.Bytes.substr(Address - S.Range.start()));
  return {};
}

StringRef Image::getBytes(uint64_t Address) const {
  for (const Segment &S : llvm::reverse(Segments))
    if (S.Range.contains(Address))
      return S.Bytes.substr(Address - S.Range.start());
  return {};
}

bool Image::holdsDescriptor(uint64_t Address) const {
  const Section *Descriptors =
      getTarget().Files.HasDescriptors ? findSection(".opd") : nullptr;
  return Descriptors && Descriptors->Range.contains(Address);
}

uint64_t Image::findCallee(uint64_t FunctionPointer) const {
  const machine::Linking &Files = getTarget().Files;
  ArrayRef<uint8_t> Code = getCode(FunctionPointer);
  if (holdsDescriptor(FunctionPointer) ||
      (Files.HasDescriptors && Code.empty() &&
       !getBytes(FunctionPointer).empty()))
    return readWord(FunctionPointer);
  if (Files.ReadPrelude && Files.ReadPrelude(Code, FunctionPointer))
    return FunctionPointer + Files.PreludeBytes;
  return FunctionPointer;
}

std::optional<uint64_t> Image::findTablePointer(uint64_t Address) const {
  const machine::Linking &Files = getTarget().Files;
  if (uint64_t Start = Address - Files.PreludeBytes; Files.ReadPrelude)
    if (std::optional<uint64_t> Set = Files.ReadPrelude(getCode(Start), Start))
      return Set;
  if (TablePointers.empty())
    return std::nullopt;
  // A large file has several tables, each for a stretch of its code.
  auto After = TablePointers.upper_bound(Address);
  return (After == TablePointers.begin() ? After : std::prev(After))->second;
}

const Section *Image::findSection(StringRef SectionName) const {
  for (const Section &S : Sections)
    if (S.Name == SectionName)
      return &S;
  return nullptr;
}

const Symbol *Image::findSymbol(StringRef SymbolName) const {
  for (const Symbol &S : llvm::reverse(Symbols))
    if (S.Name == SymbolName)
      return &S;
  return nullptr;
}

const Symbol *Image::findSymbolAt(uint64_t Address, bool IsCode) const {
  const Symbol *Best = nullptr;
  for (const Symbol &S : Symbols) {
    bool Covers =
        S.Size ? Address - S.Address < S.Size : IsCode && S.Address <= Address;
    if (S.IsCode == IsCode && Covers && (!Best || S.Address >= Best->Address))
      Best = &S;
  }
  return Best;
}

std::string Image::describe(uint64_t Address, bool IsCode) const {
  if (auto Found = Imports.find(Address); IsCode && Found != Imports.end())
    return Found->second;
  const Symbol *S = findSymbolAt(Address, IsCode);
  if (!S)
    return formatAddress(Address);
  return S->Address == Address
             ? S->Name
             : S->Name + "+" +
                   formatAddress(Address - S->Address + S->PreludeBytes);
}

std::optional<bool> Image::isThumbAt(uint64_t Address) const {
  if (!getTarget().HasThumb || getTarget().IsThumbOnly)
    return getTarget().IsThumbOnly;
  if (auto After = Modes.upper_bound(Address); After != Modes.begin())
    return std::prev(After)->second;
  if (const Symbol *S = findSymbolAt(Address, /*IsCode=*/true))
    return S->IsThumb;
  return std::nullopt;
}
