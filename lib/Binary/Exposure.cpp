//===- Exposure.cpp - The part of the stack that others can reach ---------===//

#include "Exposure.h"

using namespace ts;
using namespace ts::binary;

static void exposeFrom(Program &P, Context &Owner, uint64_t Start,
                       uint64_t Bottom) {
  uint64_t Top = Owner.EntryStackPointer;
  if (Owner.Body && Owner.Body->LowestShared)
    Start = std::min(Start, Top + *Owner.Body->LowestShared);
  Start = llvm::alignDown(std::max(Start, Bottom), P.Machine.getWordBytes());
  if (Start >= Top || Owner.Exposed.contains({Start, Top}))
    return;
  Owner.Exposed.insert({Start, Top});
  P.HasGrown = true;
}

void binary::expose(Program &P, Context &In, const Fact &Pointer,
                    std::optional<uint64_t> StackPointer) {
  if (!(Pointer.From & origin::Frames) || !StackPointer)
    return;
  std::optional<uint64_t> Address = P.getWord(Pointer);
  if (Address && !StackRegion.contains(*Address))
    return;
  uint64_t Bottom = *StackPointer;
  if (Address && Bottom - *Address <= P.Machine.RedZone)
    Bottom = *Address;
  // A list of variable arguments goes on in the caller's frame.
  bool GoesOn = false;
  for (Context *Call = &In; Call; Call = Call->Caller) {
    uint64_t Top = Call->EntryStackPointer;
    bool IsHere = Address ? Bottom <= *Address && *Address < Top
                          : Pointer.From & origin::frame(Call->getDepth());
    if (IsHere || GoesOn)
      exposeFrom(P, *Call, GoesOn ? Bottom : Address.value_or(Bottom), Bottom);
    if (Bottom < Top)
      GoesOn = IsHere && P.Machine.LinkageArea.empty() &&
               !Call->Saves.empty() &&
               Call->Saves[Call->Saves.size() - 1].end() < Top;
    Bottom = Top;
  }
}

int64_t binary::findStackShift(const Program &First, const Program &Second) {
  const AddressRanges &A = First.Routines.front().Contexts.front().Exposed,
                      &B = Second.Routines.front().Contexts.front().Exposed;
  constexpr int64_t Alignment = 16, MaxShift = 1 << 14;
  if (A.empty() || B.empty())
    return 0;
  int64_t Shift = A[0].start() - B[0].start();
  return std::abs(Shift) > MaxShift ||
                 (Second.NeedsAlignedStack && Shift % Alignment)
             ? 0
             : Shift;
}
