//===- Ranges.h - Sets of addresses and offsets -----------------*- C++ -*-===//
#ifndef TS_SUPPORT_RANGES_H
#define TS_SUPPORT_RANGES_H

#include "llvm/ADT/AddressRanges.h"

namespace ts {
using llvm::AddressRange;
using llvm::AddressRanges;

inline AddressRange rangeAt(uint64_t Start, uint64_t Size) {
  return {Start, Start + Size};
}
/// \p A and \p B must intersect.
inline AddressRange overlapOf(AddressRange A, AddressRange B) {
  return {std::max(A.start(), B.start()), std::min(A.end(), B.end())};
}
bool overlaps(const AddressRanges &Set, AddressRange Range);
/// \p Set without the addresses in \p Cut.
AddressRanges subtract(const AddressRanges &Set, AddressRange Cut);
AddressRanges intersect(const AddressRanges &Set, AddressRange Range);
void include(AddressRanges &Set, const AddressRanges &More);
uint64_t countBytes(const AddressRanges &Set);
} // namespace ts

#endif // TS_SUPPORT_RANGES_H
