//===- VariableMatching.cpp - Which variable is which ---------------------===//

// Names go first. The rest are matched by the references in code that is
// otherwise the same, and the bytes up to the next match go along with each.
// Any one-to-one map would make a proof sound, as long as all functions share
// it and it keeps each object whole. A wrong one shows as a false difference,
// so those that are in doubt are remembered.

#include "VariableMatching.h"
#include "llvm/ADT/StringExtras.h"

using namespace ts;
using namespace ts::binary;

bool VariableMatching::isTaken(Version In, uint64_t Address) const {
  const elf::Symbol *Whole = Files[In]->Map.findVariable(Address);
  return Anchors[In].contains(Whole ? Whole->Address : Address);
}

bool VariableMatching::tryToAdd(Places At, bool IsNamed) {
  if (isTaken(Old, At[Old]) || isTaken(New, At[New]))
    return false;
  // A variable with a name is matched as a whole.
  const elf::Symbol *A = Files[Old]->Map.findVariable(At[Old]),
                    *B = Files[New]->Map.findVariable(At[New]);
  uint64_t Offset = A ? At[Old] - A->Address : B ? At[New] - B->Address : 0;
  if (A && B && At[New] - B->Address != Offset)
    return false;
  At = {At[Old] - Offset, At[New] - Offset};
  if (Offset && (isTaken(Old, At[Old]) || isTaken(New, At[New])))
    return false;
  Anchors[Old][At[Old]] = {At[New], IsNamed || (A && B)};
  Anchors[New][At[New]] = {At[Old], IsNamed || (A && B)};
  return true;
}

/// Compilers number the static variables of functions, as in "count.3".
static StringRef dropNumber(StringRef Name) {
  StringRef Stem = Name.rtrim("0123456789");
  return Stem.consume_back(".") ? Stem : Name;
}

void VariableMatching::matchNames() {
  std::map<StringRef, Both<std::set<uint64_t>>> ByName;
  for (Version In : BothVersions) {
    const elf::Image &File = Files[In]->Map.File;
    auto Add = [&](const elf::Symbol &S) {
      if (!S.IsCode && S.Size && File.Writable.contains(S.Address))
        ByName[dropNumber(S.Name)][In].insert(S.Address);
    };
    llvm::for_each(File.Exports, Add);
    llvm::for_each(File.Symbols, Add);
  }
  for (const auto &[InOld, InNew] : llvm::make_second_range(ByName))
    if (InOld.size() == 1 && InNew.size() == 1)
      tryToAdd({*InOld.begin(), *InNew.begin()}, /*IsNamed=*/true);
}

/// Of two with as many votes, that wins which moves as others do.
void VariableMatching::matchVotes() {
  std::map<uint64_t, unsigned> ByDistance;
  for (Places At : llvm::make_first_range(Votes))
    ++ByDistance[At[New] - At[Old]];
  std::vector<std::pair<Places, unsigned>> Ranked(Votes.begin(), Votes.end());
  std::ranges::stable_sort(Ranked, std::greater(), [&](const auto &Vote) {
    auto [At, Count] = Vote;
    return std::pair(Count, ByDistance[At[New] - At[Old]]);
  });
  for (Places At : llvm::make_first_range(Ranked))
    tryToAdd(At);
}

std::optional<int64_t> VariableMatching::getGrowth(Places At) const {
  const elf::Section *A = Files[Old]->Map.findSection(At[Old]),
                     *B = Files[New]->Map.findSection(At[New]);
  if (!A || !B || A->Name != B->Name)
    return std::nullopt;
  return B->Range.size() - A->Range.size();
}

void VariableMatching::matchHints() {
  for (const auto &[InOld, InNew] : Hints)
    if (InOld.size() == InNew.size())
      for (auto [A, B] : llvm::zip_equal(InOld, InNew))
        if (getGrowth({A, B}) != 0)
          tryToAdd({A, B});
}

static constexpr uint64_t MaxAlignment = 16;

/// Whether \p At has moved from \p Last only as far as its alignment asks.
static bool isRealigned(Places Last, Places At) {
  int64_t Gap = (At[New] - Last[New]) - (At[Old] - Last[Old]);
  uint64_t Alignment = llvm::NextPowerOf2(std::abs(Gap));
  return Alignment <= MaxAlignment && (At[Old] | At[New]) % Alignment == 0;
}

bool VariableMatching::isPointedTo(Places At) const {
  return Files[Old]->Escaping.contains(At[Old]) ||
         Files[New]->Escaping.contains(At[New]);
}

bool VariableMatching::follows(Version In, Places Last,
                               uint64_t Address) const {
  return Address > Last[In] && Files[In]->Map.findSection(Address) ==
                                   Files[In]->Map.findSection(Last[In]);
}

/// Whether file \p Wider has a variable between \p Last and \p At that the
/// other has not there.
bool VariableMatching::hasStranger(Places Last, Places At,
                                   Version Wider) const {
  Version Other = Version(!Wider);
  auto IsStranger = [&](const std::pair<const uint64_t, bool> &Boundary) {
    if (auto Known = Anchors[Wider].find(Boundary.first);
        Known != Anchors[Wider].end())
      return !follows(Other, Last, Known->second.Twin);
    uint64_t Facing = Last[Other] + (Boundary.first - Last[Wider]);
    return getGrowth(Last) != 0 &&
           (Facing >= At[Other] || !Files[Other]->Boundaries.contains(Facing));
  };
  const std::map<uint64_t, bool> &Between = Files[Wider]->Boundaries;
  return std::any_of(Between.upper_bound(Last[Wider]),
                     Between.lower_bound(At[Wider]), IsStranger);
}

/// Whether the files show that an object ends between \p Last and \p At, which
/// lie at another distance in each: one has another variable there, and what
/// has moved has kept its size, as a part of an object would not.
bool VariableMatching::showsSeam(Places Last, Places At) const {
  if (Files[Old]->getPiece(At[Old]).Bytes.size() !=
      Files[New]->getPiece(At[New]).Bytes.size())
    return false;
  Both<uint64_t> Room{At[Old] - Last[Old], At[New] - Last[New]};
  if (uint64_t Vacated = Last[New] + Room[Old]; !follows(New, Last, At[New]))
    return Files[New]->Boundaries.contains(Vacated) &&
           !Votes.contains({At[Old], Vacated});
  return hasStranger(Last, At, Room[Old] < Room[New] ? New : Old) ||
         isRealigned(Last, At);
}

/// Whether a pointer that has no match comes before \p At, in the file that has
/// less room after \p Last, and the other has nothing at that distance.
bool VariableMatching::leavesPointer(Places Last, Places At) const {
  Version In = At[New] - Last[New] < At[Old] - Last[Old] ? New : Old;
  const std::set<uint64_t> &Pointers = Files[In]->Escaping;
  for (auto P = std::reverse_iterator(Pointers.lower_bound(At[In]));
       P != Pointers.rend() && *P >= Last[In]; ++P)
    if (!Anchors[In].contains(*P) && !Files[In]->Map.findVariable(*P))
      return !Files[!In]->Boundaries.contains(At[!In] - (At[In] - *P));
  return false;
}

/// What follows an address that is used as a pointer may be a part of the same
/// object, as `a[1]` is of `a`. So it keeps its distance, up to a seam.
void VariableMatching::dropUnexplained() {
  const elf::Section *Section = nullptr;
  // The latest match that stays, and whether a pointer may reach on from there.
  Places Last = {};
  bool IsInReach = false;
  for (const auto &[Address, Match] : Anchors[Old]) {
    Places At{Address, Match.Twin};
    if (const elf::Section *Own = Files[Old]->Map.findSection(Address);
        std::exchange(Section, Own) != Own) {
      IsInReach = false;
      Last = At;
      if (getGrowth(At))
        for (Version In : BothVersions)
          Last[In] = Files[In]->Map.findSection(At[In])->Range.start();
    }
    bool HasMoved = At[New] - Last[New] != At[Old] - Last[Old];
    if (!Match.IsNamed && HasMoved &&
        ((IsInReach && !showsSeam(Last, At)) || leavesPointer(Last, At))) {
      Dropped.push_back(At);
      continue;
    }
    Last = At;
    IsInReach = !Match.IsNamed && ((IsInReach && !HasMoved) || isPointedTo(At));
  }
  for (Places At : Dropped)
    for (Version In : BothVersions)
      Anchors[In].erase(At[In]);
}

/// Where the distance to the next variable has changed along with the size of
/// the section, the last object that has a pointer may have grown or shrunk.
void VariableMatching::findMargins() {
  std::map<uint64_t, uint64_t> Twins;
  for (Places At : Dropped)
    Twins[At[Old]] = At[New];
  for (const auto &[Address, Match] : Anchors[Old])
    Twins[Address] = Match.Twin;

  for (const auto &[Address, Match] : Anchors[Old]) {
    Places Pointer{Address, Match.Twin};
    int64_t Growth = getGrowth(Pointer).value_or(0);
    if (Match.IsNamed || !Growth || !isPointedTo(Pointer))
      continue;
    Places SectionEnd, Last = Pointer;
    for (Version In : BothVersions)
      SectionEnd[In] = Files[In]->Map.findSection(Pointer[In])->Range.end();
    auto HasMoved = [&](Places At) {
      return At[New] - Pointer[New] != At[Old] - Pointer[Old];
    };
    auto Next = Twins.upper_bound(Address);
    auto GetNext = [&] {
      return Next == Twins.end() || Next->first >= SectionEnd[Old]
                 ? SectionEnd
                 : Places{Next->first, Next->second};
    };
    Places At = GetNext();
    while (At != SectionEnd && !HasMoved(At) && !isPointedTo(At)) {
      ++Next;
      Last = std::exchange(At, GetNext());
    }

    Version Wider = Growth > 0 ? New : Old, Other = Version(!Wider);
    if (At[New] <= Last[New] || At[New] > SectionEnd[New] ||
        isRealigned(Last, At) ||
        At[Wider] - Last[Wider] <= At[Other] - Last[Other])
      continue;
    AddressRange Bytes(At[Other] - Pointer[Other], At[Wider] - Pointer[Wider]);
    // A new variable starts where the object ends in the other file.
    Places Near = At;
    Near[Wider] =
        std::min(At[Wider], Pointer[Wider] + Bytes.start() + MaxAlignment);
    bool IsInsertion = hasStranger(Last, Near, Wider);
    // What is added behind all else moves nothing.
    if (!IsInsertion || At != SectionEnd)
      Margins[Address] = {Bytes, IsInsertion};
  }
}

std::optional<Margin> VariableMatching::findMargin(Version In,
                                                   uint64_t Pointer) const {
  std::optional<uint64_t> Twin = translate(In, Pointer);
  if (!Twin)
    return std::nullopt;
  Places At{Pointer, Pointer};
  At[!In] = *Twin;
  const elf::Symbol *A = Files[Old]->Map.findVariable(At[Old]),
                    *B = Files[New]->Map.findVariable(At[New]);
  if (!A || !B) {
    auto Found = Margins.find(At[Old]);
    return Found == Margins.end() ? std::nullopt : std::optional(Found->second);
  }
  uint64_t OldRest = A->Address + A->Size - At[Old],
           NewRest = B->Address + B->Size - At[New];
  if (OldRest == NewRest)
    return std::nullopt;
  return Margin{{std::min(OldRest, NewRest), std::max(OldRest, NewRest)}};
}

void VariableMatching::matchSections() {
  for (const elf::Section &A :
       llvm::make_second_range(Files[Old]->Map.Sections))
    for (const elf::Section &B :
         llvm::make_second_range(Files[New]->Map.Sections))
      if (A.Name == B.Name &&
          Files[Old]->Map.File.Writable.contains(A.Range.start())) {
        tryToAdd({A.Range.start(), B.Range.start()});
        tryToAdd({A.Range.end(), B.Range.end()});
      }
  // A processor's own memory is there whether or not a section says so.
  for (AddressRange Part : Files[Old]->Map.File.Writable)
    if (!Files[Old]->Map.findSection(Part.start()) &&
        Files[New]->Map.File.Writable.contains(Part.start()))
      tryToAdd({Part.start(), Part.start()});
}

void VariableMatching::measure() {
  auto GetRoom = [&](Version In, uint64_t Address) {
    const FileMap &Map = Files[In]->Map;
    uint64_t End = Map.File.Writable.getRangeThatContains(Address)
                       .value_or(rangeAt(Address, 1))
                       .end();
    if (auto Next = Anchors[In].upper_bound(Address); Next != Anchors[In].end())
      End = std::min(End, Next->first);
    // A named variable with no match has none by its neighbour either.
    if (auto Next = Map.Variables.upper_bound(Address);
        Next != Map.Variables.end() &&
        Files[!In]->Map.Variables.size() * 2 > Map.Variables.size())
      End = std::min(End, Next->first);
    return End - Address;
  };
  for (auto &[Address, Match] : Anchors[Old])
    Match.Length = Anchors[New][Match.Twin].Length =
        std::min(GetRoom(Old, Address), GetRoom(New, Match.Twin));
}

void VariableMatching::findUnsure() {
  Both<std::set<uint64_t>> Pinned;
  for (Places At : llvm::make_first_range(Votes))
    if (translate(Old, At[Old]) == At[New])
      for (Version In : BothVersions)
        Pinned[In].insert(At[In]);
  auto IsOpen = [&](Version In, uint64_t Address) {
    return !Pinned[In].contains(Address) &&
           !Files[In]->Map.findVariable(Address);
  };
  auto Doubt = [&](Version In, uint64_t Address) {
    if (IsOpen(In, Address))
      Unsure[In].insert(Address);
  };
  // One variable cannot have changed places alone.
  for (Places At : Dropped)
    if (Dropped.size() > 1 || getGrowth(At) != 0)
      for (Version In : BothVersions)
        Doubt(In, At[In]);
  for (const Both<std::vector<uint64_t>> &Used : Hints)
    for (Version In : BothVersions) {
      bool IsAligned = Used[Old].size() == Used[New].size();
      size_t NumOpen = llvm::count_if(
          Used[In], [&](uint64_t Address) { return IsOpen(In, Address); });
      for (auto [Index, Address] : llvm::enumerate(Used[In]))
        if (IsAligned
                ? translate(In, Address) != Used[!In][Index] && NumOpen > 1
                : NumOpen > 1)
          Doubt(In, Address);
    }
}

void VariableMatching::decide(const Both<Catalogue *> &Given, bool SawAll) {
  Files = Given;
  matchNames();
  if (SawAll) {
    matchVotes();
    matchHints();
    dropUnexplained();
    findMargins();
  } else {
    llvm::append_range(Dropped, llvm::make_first_range(Votes));
  }
  matchSections();
  measure();
  findUnsure();
}

std::optional<uint64_t> VariableMatching::translate(Version From,
                                                    uint64_t Address) const {
  auto After = Anchors[From].upper_bound(Address);
  if (After == Anchors[From].begin())
    return std::nullopt;
  const auto &[Start, Match] = *std::prev(After);
  if (Address - Start >= Match.Length)
    return std::nullopt;
  return Match.Twin + (Address - Start);
}
