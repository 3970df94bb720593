//===- Heap.cpp - Allocation ----------------------------------------------===//

#include "Stubs.h"

using namespace ts;
using namespace ts::binary;
using namespace ts::machine;

/// Only a few blocks are checked. Once there are more, the environment chooses
/// which, so that no fault of one side alone is missed.
static void checkBlock(Writer &W, Expr Happens, Expr Start, Expr Size,
                       bool IsFree) {
  CheckedBlock Last(NumCheckedBlocks - 1);
  Happens = Happens &
            (eq(W.get(Last.Start), 0) |
             W.add({Site::Choice, "checks the block"}, {}, Type::getBool()));
  auto Update = [&](Scratch Variable, Expr New) {
    W.set(Variable, choose(Happens, New, W.get(Variable)));
  };
  for (unsigned Index = NumCheckedBlocks - 1; Index > 0; --Index) {
    CheckedBlock To(Index), From(Index - 1);
    Update(To.Start, W.get(From.Start));
    Update(To.Size, W.get(From.Size));
    Update(To.IsFree, W.get(From.IsFree));
  }
  CheckedBlock First(0);
  Update(First.Start, Start);
  Update(First.Size, Size);
  Update(First.IsFree, W.truth(IsFree));
}

static void allocate(const StubCall &C, Expr Size) {
  Writer &W = C.W;
  const Options &Opts = W.P.Opts;
  W.P.Allocates = true;
  Expr Top = W.get(Scratch::HeapTop);
  Expr Fits = ult(Size, HeapRegion.size()) &
              ule(Top + Size, HeapRegion.end() - 2 * HeapPage);
  Expr Succeeds = Fits & ne(C.choose(), -1);
  W.set(Scratch::HeapTop, Top + choose(Fits, getRoomOfBlock(Size), 0));
  if (Opts.tracksBlocks())
    checkBlock(W, Succeeds, Top, Size, /*IsFree=*/false);
  C.give(choose(Succeeds, Top, 0));
  setError(W, choose(Succeeds, W.word(0), 1));

  W.set(Scratch::Index, Size);
  auto ShowSize = [&] {
    W.add({Site::Event, AllocationEvent.str()}, W.get(Scratch::Index).V);
  };
  if (Opts.For == Purpose::ProofBySizes)
    ShowSize();
  // A real heap may have room for what this one has not.
  else if (Opts.WatchesBlocks && W.P.Memory.isRelinked())
    W.when(~Fits & ~lt(Size, 0), ShowSize);
}

static void allocateZeros(const StubCall &C) {
  Writer &W = C.W;
  unsigned Bits = W.P.Machine.WordBits;
  Expr Size = multiplyWide(C.get(0), C.get(1), /*IsSigned=*/false);
  W.set(Scratch::Length, extract(Size, 0, Bits));
  allocate(C, choose(eq(lshr(Size, Bits), 0), W.get(Scratch::Length), -1));
  W.when(ne(C.get(0), 0), [&] {
    forEachByte(W, C.argument(0), Scratch::Length, 4,
                [](Writer &W, Expr Offset, unsigned Bytes) {
                  W.store((Operand::argument(0)(W) + Offset).V,
                          extract(W.word(0), 0, 8 * Bytes).V);
                });
  });
}

static void markFree(const StubCall &C) {
  constexpr int64_t LargestGivenBlock = 4096;
  Writer &W = C.W;
  Expr Pointer = C.get(0), IsNew = ne(Pointer, 0);
  for (unsigned Index = 0; Index < NumCheckedBlocks; ++Index) {
    CheckedBlock Block(Index);
    Expr IsThis = eq(W.get(Block.Start), Pointer) & ne(Pointer, 0);
    if (W.P.Opts.ChecksPointers)
      W.add({Site::Check, "double free"}, (~(IsThis & W.get(Block.IsFree))).V);
    W.set(Block.IsFree, W.get(Block.IsFree) | IsThis);
    IsNew = IsNew & ~IsThis;
  }
  if (W.P.Opts.ChecksPointers)
    checkBlock(
        W, IsNew, Pointer,
        (W.answer("size of the block", Pointer) & (LargestGivenBlock - 1)) + 1,
        /*IsFree=*/true);
}

static void release(const StubCall &C) {
  Writer &W = C.W;
  W.P.FreesBlocks = true;
  if (W.P.Opts.tracksBlocks())
    markFree(C);
  if (W.P.Opts.ChecksLeaks)
    W.when(ne(C.get(0), 0), [&] { W.add({Site::Event, C.Name}, C.get(0).V); });
}

/// It copies as much as the new block holds. What lay past the old one stands
/// for the bytes that are left indeterminate.
static void reallocate(const StubCall &C) {
  Writer &W = C.W;
  const Description &Machine = W.P.Machine;
  W.set(Scratch::Token, C.get(0));
  W.set(Scratch::Length, C.get(1));
  allocate(C, C.get(1));
  W.set(Scratch::Digest, W.wrap(W.read(Machine.Results[0])));
  W.when(ne(W.get(Scratch::Digest), 0) & ne(W.get(Scratch::Token), 0), [&] {
    forEachByte(W, Scratch::Digest, Scratch::Length, 4,
                [](Writer &W, Expr Offset, unsigned Bytes) {
                  Expr Old = W.add({.TheKind = Site::Load,
                                    .Bytes = Bytes,
                                    .IsSilent = true,
                                    .MayLeaveBlock = true},
                                   (W.get(Scratch::Token) + Offset).V,
                                   Type::getBits(8 * Bytes));
                  W.store((W.get(Scratch::Digest) + Offset).V, Old.V);
                });
    W.write(Machine.Arguments[0], W.get(Scratch::Token).V);
    release(C);
    C.give(W.get(Scratch::Digest));
  });
}

ArrayRef<Model> binary::getHeapModels() {
  static const Model Models[] = {
      {"malloc", [](const StubCall &C) { allocate(C, C.get(0)); },
       "silently gives null or a fresh block, from a heap of 160 MiB",
       /*Overrides=*/true},
      {"calloc", allocateZeros,
       "silently gives null or a fresh block of zeros"},
      {"realloc", reallocate,
       "silently gives null, or a fresh copy and frees the old block"},
      {"free", release,
       "is an event under -check=leak; misuse of it fails under "
       "-check=pointer"}};
  return Models;
}
