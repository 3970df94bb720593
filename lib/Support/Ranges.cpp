//===- Ranges.cpp - Sets of addresses and offsets -------------------------===//

#include "ts/Support/Ranges.h"
#include "llvm/ADT/STLExtras.h"

using namespace ts;

bool ts::overlaps(const AddressRanges &Set, AddressRange Range) {
  const auto *First = llvm::partition_point(
      Set, [&](AddressRange Member) { return Member.end() <= Range.start(); });
  return First != Set.end() && !Range.empty() && First->intersects(Range);
}

AddressRanges ts::subtract(const AddressRanges &Set, AddressRange Cut) {
  AddressRanges Rest;
  for (AddressRange Member : Set) {
    if (Member.start() < Cut.start())
      Rest.insert({Member.start(), std::min(Member.end(), Cut.start())});
    if (Member.end() > Cut.end())
      Rest.insert({std::max(Member.start(), Cut.end()), Member.end()});
  }
  return Rest;
}

AddressRanges ts::intersect(const AddressRanges &Set, AddressRange Range) {
  return subtract(subtract(Set, {0, Range.start()}), {Range.end(), UINT64_MAX});
}

void ts::include(AddressRanges &Set, const AddressRanges &More) {
  for (AddressRange Part : More)
    Set.insert(Part);
}

uint64_t ts::countBytes(const AddressRanges &Set) {
  uint64_t Count = 0;
  for (AddressRange Part : Set)
    Count += Part.size();
  return Count;
}
