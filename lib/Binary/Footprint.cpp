//===- Footprint.cpp - How programs use memory ----------------------------===//

#include "Footprint.h"
#include "Reach.h"

using namespace ts;
using namespace ts::binary;

static constexpr size_t MaxChoices = 64;

std::optional<std::vector<uint32_t>>
binary::listChoices(const Site &S, const AddressRanges &Part) {
  return listAddresses(S, Part, MaxChoices);
}

/// Visits each constant address of each access in \p R outside read-only
/// memory, and each part of memory that an access needs an array for.
static void
surveyAccesses(const Routine &R,
               function_ref<void(const Site &, AddressRange)> VisitCell,
               function_ref<void(const Site &, AddressRange)> VisitIndexed) {
  for (const Site &S : R.Sites) {
    if (!S.isAccess() || !S.Operand)
      continue;
    if (std::optional<uint32_t> Address = S.Operand->getWord()) {
      if (!R.Owner.File.ReadOnly.contains(*Address))
        VisitCell(S, rangeAt(*Address, S.Bytes));
      continue;
    }
    for (const AddressRanges *Part : {&S.Reached.Stack, &S.Reached.Memory}) {
      if (auto Choices = listChoices(S, *Part))
        for (uint32_t Address : *Choices)
          VisitCell(S, rangeAt(Address, S.Bytes));
      else
        for (AddressRange Piece : *Part)
          VisitIndexed(S, Piece);
    }
  }
}

bool binary::sharesMemory(const Program &P) {
  bool Shares = false;
  auto Visit = [&](const Site &, AddressRange Bytes) {
    Shares |= !StackRegion.contains(Bytes);
  };
  for (const Routine &R : llvm::drop_begin(P.Routines)) {
    surveyAccesses(R, Visit, Visit);
    for (const Site &S : R.Sites)
      Shares |= S.TheKind == Site::Exit && P.Opts.ObservesFinalMemory;
  }
  return Shares;
}

void Footprint::add(const Program &P) {
  auto Record = [](AddressRanges &Used, AddressRanges &Changed) {
    return [&](const Site &S, AddressRange Bytes) {
      Used.insert(Bytes);
      if (S.TheKind == Site::Store && !StackRegion.contains(Bytes))
        Changed.insert(Bytes);
    };
  };
  for (const Routine &R : P.Routines)
    surveyAccesses(R, Record(Viewed, Written), Record(Indexed, Overwritten));
  if (sharesMemory(P))
    include(Indexed, getCommonMemory());
  UsesFloats |= P.UsesFloats;
}

AddressRanges binary::findUnviewed(const Program &P) {
  if (sharesMemory(P))
    return getCommonMemory();
  AddressRanges Unviewed;
  surveyAccesses(
      P.Routines.front(), [](const Site &, AddressRange) {},
      [&](const Site &S, AddressRange Bytes) {
        if (S.TheKind == Site::Store && !StackRegion.contains(Bytes))
          Unviewed.insert(Bytes);
      });
  return Unviewed;
}
