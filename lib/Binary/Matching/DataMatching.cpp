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

static constexpr uint64_t MaxPadding = 16;

/// Whether one file has the other's part as a piece of its own nearby, but not
/// in this place. Then something has been put in or taken out here, which shows
/// that an object has ended.
bool MatchGraph::haveMovedApart(const Both<AddressRange> &Parts,
                                Match::Role Lies) {
  auto LiesElsewhere = [&](Version In) {
    constexpr unsigned MaxPieces = 64;
    const Catalogue &Other = Files[!In];
    const elf::Image &Own = Files[In].Map.File;
    if (isBlank(Own, Parts[In]) || hasRelocation(Own, Parts[In]))
      return false;
    auto IsWanted = [&](AddressRange Bytes) {
      return getStored(Other.Map.File, Bytes).rtrim('\0') ==
             getStored(Own, Parts[In]).rtrim('\0');
    };
    AddressRange Next = Parts[!In];
    // Only the padding between the two has changed.
    if (Lies == Match::Prequel && IsWanted(Next))
      return true;
    for (unsigned Count = 0; Count < MaxPieces && !Next.empty(); ++Count) {
      Next = Lies == Match::Prequel ? Other.getPieceBefore(Next.start())
                                    : Other.getPiece(Next.end()).Bytes;
      if (IsWanted(Next))
        return true;
    }
    return false;
  };
  bool IsPushedOn = LiesElsewhere(Old), IsPulledUp = LiesElsewhere(New);
  // Small pieces that have changed places may be elements of one table.
  bool AreSwapped =
      IsPushedOn && IsPulledUp &&
      std::min(Parts[Old].size(), Parts[New].size()) <= MaxPadding &&
      (Lies == Match::Sequel || Parts[Old].size() == Parts[New].size());
  return (IsPushedOn || IsPulledUp) && !AreSwapped;
}

/// \returns the match for what lies before \p End, if that may be reached.
Match *MatchGraph::usePrequel(Match &User, Referent::Kind Is, Places End) {
  Both<AddressRange> Parts{Files[Old].getPieceBefore(End[Old]),
                           Files[New].getPieceBefore(End[New])};
  uint64_t Length = std::min(Parts[Old].size(), Parts[New].size());
  Places Start{End[Old] - Length, End[New] - Length};
  StringRef A = getStored(Files[Old].Map.File, {Start[Old], End[Old]}),
            B = getStored(Files[New].Map.File, {Start[New], End[New]});
  if ((A.empty() && B.empty()) ||
      (A != B && haveMovedApart(Parts, Match::Prequel)))
    return nullptr;
  Match &Before = getMatch(Is, Start, Length, Match::Prequel);
  addUse(User, Before);
  return &Before;
}

void MatchGraph::comparePieces(Match &M) {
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
  if (M.Lies == Match::Sequel &&
      getStored(Files[Old].Map.File, rangeAt(M.At[Old], Length)) !=
          getStored(Files[New].Map.File, rangeAt(M.At[New], Length)) &&
      haveMovedApart({Parts[Old].Bytes, Parts[New].Bytes}, Match::Sequel))
    return;
  if (M.Lies == Match::Target)
    usePrequel(M, M.Is, M.At);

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
  addUse(M, getMatch(M.Is, Next, 0, Match::Sequel));
}

void MatchGraph::expandData(Match &M) {
  if (M.Is == Referent::Nothing || M.Lies == Match::Bounds ||
      &M == ThreadLocals)
    return;
  Places Start = M.At;
  uint64_t Length = M.Bytes;
  const elf::Symbol *A = Files[Old].Map.findVariable(M.At[Old]),
                    *B = Files[New].Map.findVariable(M.At[New]);
  bool IsSame = true;
  if (M.Lies == Match::Prequel) {
    if (!Files[Old].getPiece(M.At[Old]).Starts &&
        !Files[New].getPiece(M.At[New]).Starts)
      usePrequel(M, M.Is, M.At);
  } else if (A && B) {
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
    usePrequel(M, M.Is, Start);
  } else if (!Length) {
    return comparePieces(M);
  }
  if (!IsSame || !compareBytes(M, Start, Length))
    M.Own =
        M.Is == Referent::Constant ? Change::Constant : Change::FirstContents;
}
