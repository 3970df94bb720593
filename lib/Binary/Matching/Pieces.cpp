//===- Pieces.cpp - Where the objects of a file may start and end ---------===//

// A stripped file does not say where an object ends. Its data is cut into
// pieces at each address that something refers to. A pointer may reach from its
// piece through those on both sides, as far as a sure boundary: that of a
// section, of a symbol or of a text.

#include "Catalogue.h"
#include "llvm/ADT/StringExtras.h"

using namespace ts;
using namespace ts::binary;

size_t Catalogue::measureText(uint64_t Address) const {
  if (!Map.File.ReadOnly.contains(Address))
    return 0;
  StringRef Rest = Map.File.getBytes(Address);
  size_t Length = Rest.find_if_not(
      [](char C) { return llvm::isPrint(C) || llvm::isSpace(C); });
  if (Length == StringRef::npos || Rest[Length] != 0)
    return 0;
  auto Relocated = Map.File.Relocations.lower_bound(Address);
  return Relocated != Map.File.Relocations.end() &&
                 Relocated->first <= Address + Length
             ? 0
             : Length;
}

/// Where the texts end that follow the one at \p Address in rows of its size,
/// as those of a table of names do.
uint64_t Catalogue::findEndOfRows(uint64_t Address, uint64_t End) const {
  StringRef Bytes = Map.File.getBytes(Address);
  size_t RowSize = Bytes.find_first_not_of('\0', measureText(Address));
  auto IsRow = [&](uint64_t Start) {
    StringRef Row = Bytes.substr(Start - Address, RowSize);
    auto Boundary = Boundaries.find(Start);
    return Row.size() == RowSize && measureText(Start) &&
           Row.rtrim('\0').size() == measureText(Start) && !Row.back() &&
           (Boundary == Boundaries.end() || !Boundary->second);
  };
  if (RowSize != StringRef::npos && IsIndexed.lookup(Address))
    for (uint64_t Start = Address + RowSize; IsRow(Start); Start += RowSize)
      End = Start + RowSize;
  return End;
}

Piece Catalogue::getPiece(uint64_t Address) const {
  // A pointer into the table of addresses is to a pair for thread-local data.
  if (Map.isInLinkersTable(Address))
    return {rangeAt(Address, 2 * Map.Machine.getWordBytes()), true, true};
  auto Next = Boundaries.upper_bound(Address);
  bool IsSure =
      Next != Boundaries.begin() &&
      *std::prev(Next) == std::pair<const uint64_t, bool>(Address, true);
  if (Next == Boundaries.end() || (!Map.File.ReadOnly.contains(Address) &&
                                   !Map.File.Writable.contains(Address)))
    return {{Address, Address}, true, true};

  // Other texts may be the tail of this one.
  if (size_t Length = measureText(Address)) {
    auto After = Boundaries.upper_bound(Address + Length);
    uint64_t End =
        After == Boundaries.end() ? Address + Length + 1 : After->first;
    if (Map.File.getBytes(Address + Length)
            .take_front(End - Address - Length)
            .find_first_not_of('\0') == StringRef::npos) {
      bool IsTail = llvm::isPrint(Map.File.readByte(Address - 1));
      // One character may as well be a number in a table. Strings lie together,
      // so a text with other data behind it may be the first member of a
      // struct.
      bool Ends = After == Boundaries.end() || After->second ||
                  measureText(End) > (Length > 1 ? 0 : 1) ||
                  (Length > 1 && !Map.File.readByte(End));
      return {{Address, findEndOfRows(Address, End)},
              IsSure || (Length > 1 && !IsTail),
              Ends};
    }
  }
  return {{Address, Next->first}, IsSure, Next->second};
}

/// Whether nothing leads to the piece at \p Start but pointers behind it.
bool Catalogue::isOrphan(uint64_t Start) const {
  auto Boundary = Boundaries.find(Start);
  return Boundary != Boundaries.end() && Boundary->second &&
         !IsIndexed.contains(Start);
}

AddressRange Catalogue::getPieceBefore(uint64_t Address) const {
  const AddressRange None(Address, Address);
  auto Own = Boundaries.lower_bound(Address);
  const elf::Section *Around = Map.findSection(Address - 1);
  if (Own == Boundaries.begin() || !Around ||
      !Around->Range.contains(Address - 1) ||
      Map.isInLinkersTable(Address - 1) || Map.isMetadata(Address - 1) ||
      Map.File.holdsDescriptor(Address - 1))
    return None;
  uint64_t Start = std::prev(Own)->first;
  if (Around->HoldsCode && !IsIndexed.contains(Start))
    return None;
  // A pointer to the start of an object may be meant as the end of another.
  if ((getPiece(Address).Starts || Map.findVariable(Address - 1)) &&
      !(Around->HoldsConstants && isOrphan(Start)))
    return None;

  // The linker merges a text into a longer one that ends in the same way.
  while (Start < Address) {
    uint64_t Text =
        Start + std::min(Map.File.getBytes(Start).find_first_not_of('\0'),
                         size_t(Address - Start));
    size_t Length = Text < Address ? measureText(Text) : 0;
    if (Length <= 1 || (Text + Length >= Address && IsIndexed.lookup(Address)))
      break;
    Start = Text + Length + 1;
  }
  return {std::min(Start, Address), Address};
}

AddressRange Catalogue::getExtent(uint64_t Address) const {
  if (const elf::Symbol *Whole = Map.findVariable(Address))
    return rangeAt(Whole->Address, Whole->Size);
  Piece Last = getPiece(Address);
  while (!Last.Ends) {
    Piece Next = getPiece(Last.Bytes.end());
    if (Next.Starts)
      break;
    Last = Next;
  }
  uint64_t Before = getPieceBefore(Address).start();
  bool IsOwn = isOrphan(Before) && !getPiece(Address).Starts;
  return {IsOwn ? Before : Address, Last.Bytes.end()};
}
