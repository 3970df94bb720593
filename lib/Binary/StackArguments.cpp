//===- StackArguments.cpp - What a call may take from the stack -----------===//

// Nothing tells how many arguments an undeclared function has. But they lie at
// the bottom of the caller's frame, and belong to the callee, so the caller has
// no reason to load them. Whatever it has written below the first word that it
// loads may therefore be one, with any gaps: a struct need not be filled in.

#include "StackArguments.h"
#include "Exposure.h"
#include "Reach.h"
#include "llvm/ADT/Sequence.h"

using namespace ts;
using namespace ts::binary;

/// Compilers need no loop to copy less than this.
static constexpr uint64_t SmallestCopy = 32;
/// Each word is an event. More are compared as memory instead.
static constexpr uint64_t MaxListedBytes = 1024;

namespace {
struct ArgumentArea {
  /// Null if the entry makes a tail call, and so uses its caller's frame.
  Context *Owner = nullptr;
  /// Up to what is saved or exposed; and to what the owner loads.
  uint64_t End = 0, EndOfUnloaded = 0;
};
} // namespace

static ArgumentArea findArea(const Site &S, uint64_t StackPointer,
                             uint64_t Start) {
  Context *Inner = S.In;
  while (Inner->Caller && Inner->Caller->EntryStackPointer <= StackPointer)
    Inner = Inner->Caller;
  Context *Owner = Inner->Caller;
  uint64_t End = Owner ? Owner->EntryStackPointer : Start + MaxListedBytes;
  for (const AddressRanges &Taken : {getSaves(S), getExposed(S)})
    for (AddressRange Part : Taken)
      if (Part.end() > Start)
        End = std::min(End, Part.start());
  End = std::max(End, Start);
  if (!Owner || !Inner->CallerBody)
    return {Owner, End, End};
  ArrayRef<int64_t> Loaded = Inner->CallerBody->Loaded;
  const int64_t *First =
      llvm::lower_bound(Loaded, int64_t(Start - Owner->EntryStackPointer));
  return {Owner, End,
          First == Loaded.end()
              ? End
              : std::min<uint64_t>(End, Owner->EntryStackPointer + *First)};
}

void binary::findStackArguments(Program &P, Site &S, const State &Now,
                                const AddressRanges &IndexedStores) {
  OutsideCall &Call = *S.Outside;
  std::optional<uint64_t> StackPointer =
      P.getWord(Now.Variables[P.Machine.StackPointer]);
  if (!StackPointer || !Call.TakesStack)
    return;
  const unsigned Bytes = P.Machine.getWordBytes();
  const uint64_t Start = *StackPointer + P.Machine.StackArgumentOffset;
  auto IsSet = [&](uint64_t Word) {
    return llvm::any_of(llvm::seq(Word, Word + Bytes),
                        [&](uint64_t At) { return Now.isUnread(At); });
  };
  Call.MayUseStack |= IsSet(Start) && !Now.load(Start, Bytes).SavedBy;
  if (!P.CallsOutside)
    return;

  // A witness needs evident arguments, and a proof all that may be.
  ArgumentArea Area = findArea(S, *StackPointer, Start);
  bool IsForProof = !P.Opts.seeksWitness();
  uint64_t End = Start;
  for (uint64_t Word = Start; Word + Bytes <= Area.End; Word += Bytes) {
    bool IsNext = Word <= End + Bytes, IsUnloaded = Word < Area.EndOfUnloaded;
    if (IsForProof ? !IsNext && !IsUnloaded : !IsNext || !IsUnloaded)
      break;
    if (IsSet(Word))
      End = Word + Bytes;
  }

  AddressRange Unloaded(Start, Area.EndOfUnloaded);
  if (IsForProof && Area.Owner && Unloaded.size() >= SmallestCopy &&
      (overlaps(IndexedStores, Unloaded) || End - Start > MaxListedBytes)) {
    Area.Owner->Exposed.insert(Unloaded);
    P.HasGrown = true;
    return;
  }
  for (uint64_t Word = Start; Word < End; Word += Bytes)
    expose(P, *S.In, Now.load(Word, Bytes), StackPointer);
  // What the entry was given is passed on as it lies.
  for (uint64_t At = Start; At < End; ++At)
    if (Now.isWritten(At) || !Area.Owner)
      Call.StackBytes.insert(rangeAt(At, 1));
  if (End > std::max(Start, Call.StackWords.end()))
    Call.StackWords = {Start, End};
}
