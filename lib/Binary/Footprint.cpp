//===- Footprint.cpp - How programs use memory ----------------------------===//

#include "Footprint.h"
#include "Reach.h"

using namespace ts;
using namespace ts::binary;

static constexpr size_t MaxChoices = 64;

std::optional<std::vector<uint64_t>>
binary::listChoices(const Program &P, const Site &S,
                    const AddressRanges &Part) {
  return listAddresses(P, S, Part, MaxChoices);
}

/// Visits each constant address of each access in \p R outside read-only
/// memory, and each part of memory that an access needs an array for.
static void
surveyAccesses(const Routine &R,
               function_ref<void(const Site &, AddressRange)> VisitCell,
               function_ref<void(const Site &, AddressRange)> VisitIndexed) {
  const Program &P = R.Owner;
  for (const Site &S : R.Sites) {
    if (S.Outside && S.Operand)
      VisitCell(S, S.Outside->StackWords);
    if (!S.isAccess() || !S.Operand)
      continue;
    if (std::optional<uint64_t> Address = P.getWord(*S.Operand)) {
      if (*Address + S.Bytes > *Address &&
          !P.Memory.ReadOnly.contains(*Address) &&
          !P.Memory.isDevice(rangeAt(*Address, S.Bytes)))
        VisitCell(S, rangeAt(*Address, S.Bytes));
      continue;
    }
    Reach Split = getReach(S);
    for (const AddressRanges *Part : {&Split.Stack, &Split.Memory}) {
      if (auto Choices = listChoices(P, S, *Part))
        for (uint64_t Address : *Choices)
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
    Shares |= !Bytes.empty() && !StackRegion.contains(Bytes);
  };
  for (const Routine &R : llvm::drop_begin(P.Routines)) {
    surveyAccesses(R, Visit, Visit);
    for (const Site &S : R.Sites)
      Shares |= (S.TheKind == Site::Exit && P.Opts.ObservesFinalMemory) ||
                (S.Outside && P.CallsOutside);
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
    include(Indexed, P.getCommonMemory());
  UsesFloats |= P.UsesFloats;
  CallsOutside |= P.CallsOutside;
  Allocates |= P.Allocates;
  // The start-up code has one destructor of its own, and a function to end.
  constexpr size_t UsualDestructors = 2;
  HasExitHandlers |= P.File.Destructors.size() > UsualDestructors ||
                     llvm::any_of(P.Stubbed, [](const auto &Function) {
                       return Function.second.ends_with("atexit") ||
                              Function.second == "on_exit";
                     });
  ReadsStreams |= P.ReadsStreams;
  if (P.Opts.HeedsFirstContents && P.Opts.seeksWitness())
    include(Initialized, P.Memory.Changed);
  // Across a recursive call it is not known where a value started, but a
  // register that no instruction writes is kept all the same.
  for (const Routine &R : P.Routines)
    for (const Instruction *Write : R.Code.collect(Opcode::Store))
      if (P.Clobbered.contains(Write->getSlot()->getIndex()))
        Clobbered.insert(Write->getSlot()->getIndex());
  ExtraResults.insert(P.ExtraResults.begin(), P.ExtraResults.end());
  for (const Routine &R : P.Routines) {
    for (const Context &Call : R.Contexts)
      ExposesStack |= !Call.Exposed.empty();
    for (const Site &S : R.Sites)
      if (S.Outside && S.Operand)
        Evident[S.Name].insert(S.Outside->Evident.begin(),
                               S.Outside->Evident.end());
  }
  if (P.CallsOutside) {
    include(Indexed, P.getCommonMemory());
    include(Overwritten, P.getCommonMemory());
  }
}

AddressRanges binary::findUnviewed(const Program &P, const Footprint &Joint) {
  if (Joint.CallsOutside) {
    AddressRanges All;
    All.insert(P.getAllMemory());
    return All;
  }
  if (sharesMemory(P))
    return P.getCommonMemory();
  AddressRanges Unviewed;
  surveyAccesses(
      P.Routines.front(), [](const Site &, AddressRange) {},
      [&](const Site &S, AddressRange Bytes) {
        if (S.TheKind == Site::Store && !StackRegion.contains(Bytes))
          Unviewed.insert(Bytes);
      });
  return Unviewed;
}
