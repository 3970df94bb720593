//===- Reach.cpp - Where a variable address can point ---------------------===//

#include "Reach.h"

using namespace ts;
using namespace ts::binary;

AddressRanges binary::getCommonMemory() {
  AddressRanges Set;
  Set.insert(AllMemory);
  return subtract(Set, StackRegion);
}

AddressRange binary::getHull(const Site &S) {
  if (S.Addresses.isEmpty())
    return {};
  Interval Bounds = S.Addresses.getBounds();
  uint64_t Start = uint32_t(Bounds.getLow()),
           End = uint64_t(uint32_t(Bounds.getHigh())) + S.Bytes;
  bool Wraps =
      (Bounds.getLow() < 0) != (Bounds.getHigh() < 0) || End > AllMemory.end();
  return Wraps ? AllMemory : AddressRange(Start, End);
}

AddressRanges binary::getSaves(const Site &S) {
  AddressRanges Saves;
  for (const Context *Call = S.In; Call; Call = Call->Caller)
    include(Saves, Call->Saves);
  return Saves;
}

/// Without bounds, a pointer is taken to stay within the frame that it came
/// from. The lowered code checks that it does.
static AddressRanges findStackReach(const Site &S, uint32_t StackPointer) {
  AddressRange Hull = getHull(S);
  AddressRanges Allowed, Saves = getSaves(S);
  if (Hull.size() <= MaxBoundedBytes && StackRegion.contains(Hull) &&
      !overlaps(Saves, Hull)) {
    Allowed.insert(Hull);
    return Allowed;
  }
  uint32_t Bottom = StackPointer;
  for (const Context *Call = S.In; Call; Call = Call->Caller) {
    uint32_t Top = Call->EntryStackPointer;
    if (S.Operand->From & origin::frame(Call->getDepth()) && Bottom < Top)
      Allowed.insert({Bottom, Top});
    Bottom = Top;
  }
  for (AddressRange Save : Saves)
    Allowed = subtract(Allowed, Save);
  return intersect(intersect(Allowed, Hull), StackRegion);
}

AddressRanges binary::getFileReads(const Program &P, const Site &S) {
  bool MayRead = S.Operand->From & (origin::ReadOnly | origin::Linked) ||
                 getHull(S).size() <= MaxBoundedBytes;
  if (S.TheKind == Site::Store || !MayRead ||
      origin::isAllocated(S.Operand->From))
    return {};
  return intersect(P.File.ReadOnly, getHull(S));
}

/// A load that may stray anywhere gets the constants, but not the code.
static AddressRanges findModelledReads(const Program &P, const Site &S) {
  AddressRanges Reads = getFileReads(P, S);
  if (getHull(S).size() > MaxBoundedBytes && !P.File.Sections.empty()) {
    AddressRanges Constants;
    for (const elf::Section &Part : P.File.Sections)
      if (Part.HoldsConstants)
        include(Constants, intersect(Reads, Part.Range));
    Reads = Constants;
  }
  return countBytes(Reads) <= MaxCopiedBytes ? Reads : AddressRanges();
}

bool binary::extendReach(const Program &P, Site &S, uint32_t StackPointer) {
  Reach Before = S.Reached;
  origin::Set From = S.Operand->From;
  if (From & origin::Frames)
    include(S.Reached.Stack, findStackReach(S, StackPointer));
  include(S.Reached.ReadOnly, findModelledReads(P, S));

  AddressRanges Rest = intersect(getCommonMemory(), getHull(S));
  if (origin::isAllocated(From))
    Rest = intersect(Rest, HeapRegion);
  if (!(From & origin::Heap))
    Rest = subtract(Rest, HeapRegion);
  for (AddressRange Part : getFileReads(P, S))
    Rest = subtract(Rest, Part);
  include(S.Reached.Memory, Rest);
  return S.Reached != Before;
}

std::optional<std::vector<uint32_t>>
binary::listAddresses(const Site &S, const AddressRanges &Part, size_t Limit) {
  Congruence Steps = S.Addresses.getCongruence();
  if (Steps.getModulus() == 0)
    Steps = {};
  else if (getHull(S) == AllMemory)
    Steps = Steps.wrap(32);
  int64_t Stride = Steps.getModulus();
  std::vector<uint32_t> Found;
  for (AddressRange Piece : Part) {
    // The congruence is of the signed reading.
    uint64_t Address =
        Piece.start() + BigInt(Steps.getResidue() - int32_t(Piece.start()))
                            .mod(Stride)
                            .getSmall();
    for (; Address < Piece.end(); Address += Stride) {
      if (Found.size() == Limit)
        return std::nullopt;
      if (Address + S.Bytes <= Piece.end())
        Found.push_back(Address);
    }
  }
  return Found;
}
