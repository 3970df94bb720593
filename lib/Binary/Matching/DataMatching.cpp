//===- DataMatching.cpp - Comparing constants and first contents ----------===//

#include "MatchGraph.h"

using namespace ts;
using namespace ts::binary;

/// The bytes of \p Range that the file holds. The others are zero.
static StringRef getStored(const elf::Image &File, AddressRange Range) {
  return File.getBytes(Range.start()).take_front(Range.size());
}

static bool hasRelocation(const elf::Image &File, AddressRange Range) {
  auto First = File.Relocations.lower_bound(Range.start());
  return First != File.Relocations.end() && First->first < Range.end();
}

static bool isBlank(const elf::Image &File, AddressRange Range) {
  return getStored(File, Range).find_first_not_of('\0') == StringRef::npos &&
         !hasRelocation(File, Range);
}

/// Pointers are left to the matches that \p M then uses.
bool MatchGraph::compareBytes(Match &M, Places At, uint64_t Length) {
  const FileMap &A = Files[Old].Map, &B = Files[New].Map;
  const unsigned WordBytes = A.Machine.getWordBytes();
  Both<AddressRange> Ranges{rangeAt(At[Old], Length), rangeAt(At[New], Length)};
  if (!hasRelocation(A.File, Ranges[Old]) &&
      !hasRelocation(B.File, Ranges[New]))
    Length = std::max(getStored(A.File, Ranges[Old]).size(),
                      getStored(B.File, Ranges[New]).size());
  for (uint64_t Offset = 0; Offset < Length;) {
    uint64_t Here = At[Old] + Offset, There = At[New] + Offset;
    std::optional<FileMap::Pointer> X, Y;
    if (Offset + WordBytes <= Ranges[Old].size()) {
      X = A.readPointer(Here);
      Y = B.readPointer(There);
    }
    if (X && Y) {
      if (!link(M, {{{Reference::Pointer, X->Address, 0, X->IsGuess},
                     {Reference::Pointer, Y->Address, 0, Y->IsGuess}}}))
        return false;
      Offset += WordBytes;
      continue;
    }
    // Only the dynamic linker knows what such a word holds.
    if ((X && !X->IsGuess) || (Y && !Y->IsGuess) ||
        A.File.Unresolved.contains(Here) || B.File.Unresolved.contains(There) ||
        A.File.readByte(Here) != B.File.readByte(There))
      return false;
    ++Offset;
  }
  return true;
}

/// Whether the other file has the bytes of \p Part as a piece of its own
/// nearby, but not in this place. Then something has been put in or taken out
/// here.
bool MatchGraph::liesElsewhere(Version In, const Piece &Part, uint64_t Facing) {
  constexpr unsigned MaxPieces = 64;
  const elf::Image &Own = Files[In].Map.File, &Other = Files[!In].Map.File;
  if (isBlank(Own, Part.Bytes) || hasRelocation(Own, Part.Bytes))
    return false;
  StringRef Wanted = getStored(Own, Part.Bytes).rtrim('\0');
  Piece Next = Files[!In].getPiece(Facing);
  for (unsigned Count = 0; Count < MaxPieces && !Next.Bytes.empty(); ++Count) {
    Next = Files[!In].getPiece(Next.Bytes.end());
    if (getStored(Other, Next.Bytes).rtrim('\0') == Wanted)
      return true;
  }
  return false;
}

void MatchGraph::comparePieces(Match &M) {
  constexpr uint64_t MaxPadding = 16;
  Both<Piece> Parts{Files[Old].getPiece(M.At[Old]),
                    Files[New].getPiece(M.At[New])};
  Version Shorter =
      Parts[New].Bytes.size() < Parts[Old].Bytes.size() ? New : Old;
  Version Longer = Version(!Shorter);
  uint64_t Length = Parts[Shorter].Bytes.size();
  AddressRange Rest(M.At[Longer] + Length, Parts[Longer].Bytes.end());
  bool IsPadded = isBlank(Files[Longer].Map.File, Rest);
  bool Ends = Parts[Shorter].Ends ||
              Files[Shorter].getPiece(M.At[Shorter] + Length).Starts;
  if (M.IsSequel &&
      getStored(Files[Old].Map.File, rangeAt(M.At[Old], Length)) !=
          getStored(Files[New].Map.File, rangeAt(M.At[New], Length))) {
    bool IsPushedOn = liesElsewhere(Old, Parts[Old], M.At[New]),
         IsPulledUp = liesElsewhere(New, Parts[New], M.At[Old]);
    // Small pieces that have changed places may be elements of one table.
    bool AreSwapped = IsPushedOn && IsPulledUp && Length <= MaxPadding;
    if ((IsPushedOn || IsPulledUp) && !AreSwapped)
      return;
  }
  if (AddressRange Before =
          M.IsSequel ? AddressRange() : Files[Old].getPrequel(M.At[Old]);
      !Before.empty() &&
      Files[New].getPrequel(M.At[New]).size() == Before.size() &&
      !compareBytes(M, {Before.start(), M.At[New] - Before.size()},
                    Before.size())) {
    M.Own =
        M.Is == Referent::Constant ? Change::Constant : Change::FirstContents;
    return;
  }

  if (!compareBytes(M, M.At, Length) || (Ends && !IsPadded)) {
    M.Own =
        M.Is == Referent::Constant ? Change::Constant : Change::FirstContents;
    return;
  }
  Places Next{M.At[Old] + Length, M.At[New] + Length};
  bool IsZeroFilled = Files[Old].Map.File.getBytes(Next[Old]).empty() &&
                      Files[New].Map.File.getBytes(Next[New]).empty();
  if (Ends || IsZeroFilled ||
      (IsPadded && Rest.size() < MaxPadding &&
       (!Rest.empty() || Parts[Longer].Ends ||
        Files[Longer].getPiece(Next[Longer]).Starts)))
    return;
  addUse(M, getMatch(M.Is, Next, 0, /*IsSequel=*/true));
}

void MatchGraph::expandData(Match &M) {
  if (M.Is == Referent::Nothing || &M == ThreadLocals)
    return;
  Places Start = M.At;
  uint64_t Length = M.Bytes;
  const elf::Symbol *A = Files[Old].Map.findVariable(M.At[Old]),
                    *B = Files[New].Map.findVariable(M.At[New]);
  bool IsSame = true;
  if (A && B) {
    Start = {A->Address, B->Address};
    Length = std::min(A->Size, B->Size);
    IsSame = M.At[Old] - A->Address == M.At[New] - B->Address;
    // Zeros may come and go at the end of a variable, which is then only
    // larger.
    Version Larger = A->Size < B->Size ? New : Old;
    IsSame &= A->Size == B->Size ||
              (M.Is == Referent::Variable &&
               isBlank(Files[Larger].Map.File,
                       {Start[Larger] + Length,
                        Start[Larger] + std::max(A->Size, B->Size)}));
    // All references into it share one comparison.
    if (IsSame && (Start != M.At || M.Bytes))
      return addUse(M, getMatch(M.Is, Start));
  } else if (!Length) {
    return comparePieces(M);
  }
  if (!IsSame || !compareBytes(M, Start, Length))
    M.Own =
        M.Is == Referent::Constant ? Change::Constant : Change::FirstContents;
}
