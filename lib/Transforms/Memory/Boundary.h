//===- Boundary.h - Where a program meets its caller's memory ---*- C++ -*-===//
#ifndef TS_LIB_TRANSFORMS_MEMORY_BOUNDARY_H
#define TS_LIB_TRANSFORMS_MEMORY_BOUNDARY_H

#include "Planner.h"
#include "ts/Transforms/SharedMemory.h"
#include "llvm/ADT/MapVector.h"

namespace ts {
/// Makes one side of a comparison ready for the lowering of its memory. The
/// steps come in the order in which they stand here.
class Boundary {
public:
  Boundary(Module &M, const SharingOptions &Options, bool IsOriginal);

  /// Puts the bytes of \p O in the shared memory, at what \p Address holds.
  void share(Object &O, Slot &Address);
  /// Gives the module an entry that takes addresses for pointers.
  void addCaller();
  /// Removes each SharingOptions::OwnershipMark.
  void readOwnershipMarks();
  /// Whether a block of the heap may be seen from outside. This is a guess.
  bool leaksHeap() const;
  void shareHeap();
  bool allocates() const;
  /// For a heap that is not shared: adds SharedLayout::UnfreedName.
  void countBlocks();
  /// Moves to the shared memory the locals that code outside is given.
  /// \returns whether there are any.
  bool shareLentLocals();
  /// Leaves no pointer in an effect or in a result of the entry, and states the
  /// rules of memory. No effect gets the shared memory unless that \p IsUsed.
  void close(bool IsUsed);

  Module &M;
  SharedSites Shared;
  /// For each constant that is known by its contents, a number from 1.
  llvm::MapVector<Object *, unsigned> Numbers;

private:
  using Expr = notation::Expr;
  /// A shared object that stands for one block at a time, which so keeps its
  /// bounds. It has no size while it stands for none.
  struct Fence {
    Object *Base;
    Slot *Start, *Size;
    bool IsOnHeap;
  };

  Expr pointsInto(IRBuilder &B, Value *Pointer, Object *O) const;
  /// Whether its offset is an address: it is null, or its object is shared.
  Expr isAddress(IRBuilder &B, Value *Pointer) const;
  /// The address of the global that it points into, or else 0.
  Expr getStart(IRBuilder &B, Value *Pointer) const;
  Value *describe(IRBuilder &B, Value *Pointer, const Twine &Otherwise) const;

  /// Whether the caller does not own the watched byte at this point.
  Expr isUnowned(IRBuilder &B) const;
  /// Whether \p Length bytes of the caller's at \p Pointer include the one
  /// that it does not own.
  Expr touchesUnowned(IRBuilder &B, Value *Pointer, Value *Length) const;
  void watchBounds(Function &F);
  void disturbErrno(IRBuilder &B, StringRef Event) const;

  Fence addFence(bool IsOnHeap);
  Value *createBlock(IRBuilder &B, Instruction &Alloc, StringRef Stream,
                     ArrayRef<Fence> Candidates) const;
  void releaseFence(IRBuilder &B, Value *Pointer) const;
  void measureFences(Function &F);
  void rebase(Function &F);
  void joinSharedObjects(Function &F);
  void divertToCaller(Instruction &I, std::vector<Value *> &Replacements);
  Value *closeEffect(Instruction &Call, IRBuilder &B, bool IsUsed);
  void closeResults();

  const SharingOptions &Options;
  /// Whether what it touches counts as owned.
  bool Vouches;
  /// Null unless bounds are watched.
  Slot *Unowned = nullptr;
  /// The block that has that byte, or zero once none does. Null unless this
  /// side frees.
  Slot *Owner = nullptr;
  std::vector<Fence> Fences;
};
} // namespace ts

#endif // TS_LIB_TRANSFORMS_MEMORY_BOUNDARY_H
