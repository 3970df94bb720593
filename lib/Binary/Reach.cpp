//===- Reach.cpp - Where a variable address can point ---------------------===//

#include "Reach.h"

using namespace ts;
using namespace ts::binary;

AddressRange binary::getHull(const Program &P, const Site &S) {
  if (S.Addresses.isEmpty())
    return {};
  Interval Bounds = S.Addresses.getBounds();
  uint64_t Start = P.Machine.wrap(Bounds.getLow()),
           Last = P.Machine.wrap(Bounds.getHigh());
  bool Wraps = (Bounds.getLow() < 0) != (Bounds.getHigh() < 0) ||
               Last > P.getAllMemory().end() - S.Bytes;
  return Wraps ? P.getAllMemory() : AddressRange(Start, Last + S.Bytes);
}

AddressRanges binary::getExposed(const Site &S) {
  AddressRanges Exposed;
  for (const Context *Call = S.In; Call; Call = Call->Caller)
    include(Exposed, Call->Exposed);
  if (!Exposed.empty())
    for (const Context *Call = S.In; Call; Call = Call->Caller)
      for (const AddressRanges *Kept : {&Call->Saves, &Call->Spills})
        for (AddressRange Part : *Kept)
          Exposed = subtract(Exposed, Part);
  return Exposed;
}

Reach binary::getReach(const Site &S) {
  Reach Split = S.Reached;
  if (!Split.Stack.empty())
    for (AddressRange Part : getExposed(S)) {
      include(Split.Memory, intersect(Split.Stack, Part));
      Split.Stack = subtract(Split.Stack, Part);
    }
  return Split;
}

AddressRanges binary::getSaves(const Site &S) {
  AddressRanges Saves;
  for (const Context *Call = S.In; Call; Call = Call->Caller)
    include(Saves, Call->Saves);
  return Saves;
}

/// Without bounds, a pointer is taken to stay within the frame that it came
/// from. The lowered code checks that it does.
static AddressRanges findStackReach(const Program &P, const Site &S,
                                    uint64_t StackPointer) {
  AddressRange Hull = getHull(P, S);
  AddressRanges Allowed, Saves = getSaves(S);
  if (Hull.size() <= MaxBoundedBytes && StackRegion.contains(Hull) &&
      !overlaps(Saves, Hull)) {
    Allowed.insert(Hull);
    return Allowed;
  }
  uint64_t Bottom = StackPointer - P.Machine.RedZone;
  for (const Context *Call = S.In; Call; Call = Call->Caller) {
    uint64_t Top = Call->EntryStackPointer;
    if (S.Operand->From & origin::frame(Call->getDepth()) && Bottom < Top)
      Allowed.insert({Bottom, Top});
    Bottom = Top;
  }
  for (AddressRange Save : Saves)
    Allowed = subtract(Allowed, Save);
  return intersect(intersect(Allowed, Hull), StackRegion);
}

AddressRanges binary::getFileReads(const Program &P, const Site &S) {
  origin::Set From = S.Operand->From;
  AddressRange Hull = getHull(P, S);
  if (S.TheKind == Site::Store || origin::isAllocated(From))
    return {};
  if (Hull.size() <= MaxBoundedBytes && !origin::isConstant(From))
    return intersect(P.Memory.ReadOnly, Hull);
  AddressRanges Reads = P.Memory.getConstants(From);
  if (From & (origin::ReadOnly | origin::Linked))
    include(Reads, P.Memory.Undivided);
  return intersect(Reads, Hull);
}

/// A load that may stray anywhere gets the constants, but not the code.
static AddressRanges findModelledReads(const Program &P, const Site &S) {
  AddressRanges Reads = getFileReads(P, S);
  if (getHull(P, S).size() > MaxBoundedBytes && !P.File.Sections.empty() &&
      S.Operand->From & (origin::ReadOnly | origin::Linked)) {
    AddressRanges Constants =
        intersect(P.Memory.getConstants(S.Operand->From), getHull(P, S));
    for (const elf::Section &Part : P.File.Sections)
      if (Part.HoldsConstants)
        include(Constants, intersect(Reads, Part.Range));
    Reads = Constants;
  }
  return countBytes(Reads) <= MaxCopiedBytes ? Reads : AddressRanges();
}

bool binary::extendReach(const Program &P, Site &S, uint64_t StackPointer) {
  Reach Before = S.Reached;
  origin::Set From = S.Operand->From;
  if (From & origin::Frames)
    include(S.Reached.Stack, findStackReach(P, S, StackPointer));
  include(S.Reached.ReadOnly, findModelledReads(P, S));

  AddressRanges Rest = intersect(P.getCommonMemory(), getHull(P, S));
  if (origin::isConstant(From) && S.TheKind == Site::Load)
    Rest.clear();
  if (origin::isAllocated(From))
    Rest = intersect(Rest, HeapRegion);
  if (!(From & origin::Heap))
    Rest = subtract(Rest, HeapRegion);
  for (AddressRange Part : getFileReads(P, S))
    Rest = subtract(Rest, Part);
  include(S.Reached.Memory, Rest);
  return S.Reached != Before;
}

std::optional<std::vector<uint64_t>>
binary::listAddresses(const Program &P, const Site &S,
                      const AddressRanges &Part, size_t Limit) {
  Congruence Steps = S.Addresses.getCongruence();
  if (Steps.getModulus() == 0)
    Steps = {};
  else if (getHull(P, S) == P.getAllMemory())
    Steps = Steps.wrap(P.Machine.WordBits);
  int64_t Stride = Steps.getModulus();
  std::vector<uint64_t> Found;
  for (AddressRange Piece : Part) {
    // The congruence is of the signed reading.
    uint64_t Address =
        Piece.start() + (BigInt(Steps.getResidue()) -
                         llvm::SignExtend64(Piece.start(), P.Machine.WordBits))
                            .mod(Stride)
                            .getSmall();
    for (; Piece.contains(Address); Address += Stride) {
      if (Found.size() == Limit)
        return std::nullopt;
      if (Address + S.Bytes <= Piece.end())
        Found.push_back(Address);
    }
  }
  return Found;
}
