//===- Image.cpp - An executable, as it lies in memory --------------------===//

#include "ts/Frontend/ELF/Image.h"
#include "llvm/ADT/StringExtras.h"

using namespace ts;
using namespace ts::elf;

std::string elf::formatAddress(uint64_t Address) {
  return "0x" + llvm::utohexstr(Address, /*LowerCase=*/true);
}

uint8_t Image::readByte(uint32_t Address) const {
  if (auto Found = Relocated.find(Address); Found != Relocated.end())
    return Found->second;
  for (const Segment &S : llvm::reverse(Segments))
    if (S.Range.contains(Address)) {
      uint64_t Offset = Address - S.Range.start();
      return Offset < S.Bytes.size() ? S.Bytes[Offset] : 0;
    }
  return 0;
}

uint32_t Image::readNumber(uint32_t Address, unsigned Bytes) const {
  uint32_t Number = 0;
  for (unsigned I = 0; I < Bytes; ++I)
    Number =
        Number << 8 | readByte(Address + (isBigEndian() ? I : Bytes - 1 - I));
  return Number;
}

std::optional<std::string> Image::readString(uint32_t Address) const {
  std::string Text;
  for (uint64_t Next = Address; ReadOnly.contains(Next); ++Next) {
    uint8_t Byte = readByte(Next);
    if (Byte == 0)
      return Text;
    Text += static_cast<char>(Byte);
  }
  return std::nullopt;
}

ArrayRef<uint8_t> Image::getCode(uint32_t Address) const {
  for (const Segment &S : llvm::reverse(Segments))
    if (S.IsExecutable && S.Range.contains(Address))
      return llvm::arrayRefFromStringRef(
          S.Bytes.substr(Address - S.Range.start()));
  return {};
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

const Symbol *Image::findSymbolAt(uint32_t Address, bool IsCode) const {
  const Symbol *Best = nullptr;
  for (const Symbol &S : Symbols) {
    bool Covers =
        S.Size ? Address - S.Address < S.Size : IsCode && S.Address <= Address;
    if (S.IsCode == IsCode && Covers && (!Best || S.Address >= Best->Address))
      Best = &S;
  }
  return Best;
}

std::string Image::describe(uint32_t Address, bool IsCode) const {
  if (auto Found = Imports.find(Address); IsCode && Found != Imports.end())
    return Found->second;
  const Symbol *S = findSymbolAt(Address, IsCode);
  if (!S)
    return formatAddress(Address);
  return S->Address == Address
             ? S->Name
             : S->Name + "+" + formatAddress(Address - S->Address);
}

std::optional<bool> Image::isThumbAt(uint32_t Address) const {
  if (auto After = Modes.upper_bound(Address); After != Modes.begin())
    return std::prev(After)->second;
  if (const Symbol *S = findSymbolAt(Address, /*IsCode=*/true))
    return S->IsThumb;
  return std::nullopt;
}
