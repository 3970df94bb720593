//===- Holdings.cpp - Values that meet, and what becomes of them ----------===//

#include "Holdings.h"
#include "llvm/ADT/DenseSet.h"

using namespace ts;
using namespace ts::binary;

using Location = Holdings::Location;
static constexpr Location FirstView = RegisterSet().size(),
                          FirstSlot = 4 * FirstView;

std::optional<Location> Holdings::getSlot(int64_t Offset) {
  constexpr int64_t MaxOffset = 1 << 28;
  if (Offset <= -MaxOffset || Offset >= MaxOffset)
    return std::nullopt;
  return FirstSlot + MaxOffset + Offset;
}

static auto findEntry(auto &Entries, Location Where) {
  return llvm::partition_point(
      Entries, [&](const auto &Entry) { return Entry.first < Where; });
}

const Tracked *Holdings::find(Location Where) const {
  const auto *Entry = findEntry(Entries, Where);
  return Entry != Entries.end() && Entry->first == Where ? &Entry->second
                                                         : nullptr;
}

void Holdings::set(Location Where, const Tracked &New) {
  // A view must be able to say that nothing is known.
  bool IsView = Where >= FirstView && Where < FirstSlot;
  if (New.Is == Tracked::Unknown && !IsView)
    return erase(Where, Where + 1);
  auto *Entry = findEntry(Entries, Where);
  if (Entry != Entries.end() && Entry->first == Where)
    Entry->second = New;
  else
    Entries.insert(Entry, {Where, New});
}

void Holdings::erase(Location First, Location End) {
  Entries.erase(findEntry(Entries, First), findEntry(Entries, End));
}

void Holdings::settleViews(std::optional<bool> Holds) {
  if (!std::exchange(Guard, 0))
    return;
  SmallVector<std::pair<Location, Tracked>> Views(
      findEntry(Entries, FirstView), findEntry(Entries, FirstSlot));
  erase(FirstView, FirstSlot);
  for (const auto &[Where, Held] : Views)
    if (Register R = Where % FirstView; Holds && Where == getView(R, *Holds))
      set(R, Held);
}

Tracked Tracked::join(const Tracked &Other, OriginId Meeting) const {
  if (*this == Other)
    return *this;
  if (isExact() && Is == Other.Is && Value == Other.Value) {
    Tracked Same = *this;
    Same.IsDoubtful |= Other.IsDoubtful;
    Same.Origin = Meeting;
    return Same;
  }
  if (isPointer() || Other.isPointer())
    return {.Is = Near, .Origin = Meeting};
  if (IsNotable || Other.IsNotable)
    return {.Is = Mixed, .IsNotable = true, .Origin = Meeting};
  return {};
}

bool Holdings::join(const Holdings &Other, unsigned Step) {
  Holdings Both{.Written = Written & Other.Written,
                .Touched = Touched | Other.Touched,
                .Spoilt = Spoilt | Other.Spoilt};
  const auto *Own = Entries.begin(), *Theirs = Other.Entries.begin();
  while (Own != Entries.end() || Theirs != Other.Entries.end()) {
    Location Where =
        std::min(Own == Entries.end() ? UINT32_MAX : Own->first,
                 Theirs == Other.Entries.end() ? UINT32_MAX : Theirs->first);
    auto Take = [&](const auto *&Next, const auto *End) {
      return Next != End && Next->first == Where ? Next++->second : Tracked();
    };
    Tracked Joined =
        Take(Own, Entries.end())
            .join(Take(Theirs, Other.Entries.end()), Ledger::meet(Step, Where));
    if (Joined.Is != Tracked::Unknown &&
        (Where < FirstView || Where >= FirstSlot))
      Both.Entries.emplace_back(Where, Joined);
  }
  bool Changed = Both.Entries != Entries || Both.Written != Written ||
                 Both.Touched != Touched || Both.Spoilt != Spoilt;
  *this = std::move(Both);
  return Changed;
}

void Ledger::mark(const Tracked &Held, uint8_t Use) {
  if (Held.Origin)
    Origins[Held.Origin].Uses |= Use;
}

void Ledger::noteMeeting(const Tracked &From, const Tracked &To) {
  if (From.Origin && To.Origin && From.Origin != To.Origin)
    Origins[To.Origin].Inputs.emplace_back(
        From.Origin, From.Is == Tracked::Near ? From.Value : 0);
}

void Ledger::noteArrival(const Holdings &From, unsigned Step,
                         const Holdings &To) {
  for (const auto &[Where, Held] : To.Entries)
    if (Held.Origin == meet(Step, Where))
      noteMeeting(From.get(Where), Held);
}

/// Each definition that reaches \p Start gets the displacement, plus what was
/// added on one way from there.
void Ledger::spreadDisplacement(OriginId Start, int64_t Displacement) {
  bool IsIndexed = Origins[Start].IsIndexed;
  llvm::SmallDenseSet<OriginId, 8> Seen{Start};
  for (SmallVector<std::pair<OriginId, int64_t>> Work{{Start, Displacement}};
       !Work.empty();) {
    auto [Id, Added] = Work.pop_back_val();
    Origin &Here = Origins[Id];
    if (Here.isDefinition()) {
      Here.Displacements.insert(Added);
      Here.IsIndexed |= IsIndexed;
      continue;
    }
    for (auto [Input, More] : Here.Inputs)
      if (Seen.insert(Input).second)
        Work.emplace_back(Input, Added + More);
  }
}

/// \p GetPassedOn gives the uses of an origin that its inputs get too.
void Ledger::spreadUses(function_ref<uint8_t(const Origin &)> GetPassedOn) {
  SmallVector<OriginId, 0> Work(llvm::make_first_range(Origins));
  while (!Work.empty()) {
    const Origin &Here = Origins[Work.pop_back_val()];
    uint8_t Uses = GetPassedOn(Here);
    for (OriginId Id : llvm::make_first_range(Here.Inputs))
      if (uint8_t &Known = Origins[Id].Uses; Uses & ~Known) {
        Known |= Uses;
        Work.push_back(Id);
      }
  }
}

void Ledger::settle() {
  for (const auto &[Id, Here] : Origins)
    if (!Here.isDefinition())
      for (int64_t Displacement : Here.Displacements)
        spreadDisplacement(Id, Displacement);
  spreadUses([](const Origin &Here) -> uint8_t {
    if (!Here.isDefinition())
      return Here.Uses;
    return Here.Value.Is == Tracked::Number ? Here.Uses & Part : 0;
  });
  // A number that counts as it stands needs what it was made of to count too.
  spreadUses([](const Origin &Here) -> uint8_t {
    if (!Here.isDefinition())
      return Here.Uses;
    return Here.Value.Is == Tracked::Number && !Here.isFragmentaryNumber()
               ? Used
               : 0;
  });
}
