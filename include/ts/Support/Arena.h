//===- Arena.h - Memory that is freed all at once ---------------*- C++ -*-===//
#ifndef TS_SUPPORT_ARENA_H
#define TS_SUPPORT_ARENA_H

#include "llvm/Support/Allocator.h"

namespace ts {
/// Asks for huge pages under large slabs. Without them, page faults and TLB
/// misses make a large program cost twice as much for each instruction.
class SlabAllocator : public llvm::AllocatorBase<SlabAllocator> {
public:
  // LLVM's interface fixes these names.
  // NOLINTBEGIN(readability-identifier-naming)
  void *Allocate(size_t Size, size_t Alignment);
  void Deallocate(const void *Slab, size_t Size, size_t Alignment);
  // NOLINTEND(readability-identifier-naming)
};

/// One slab holds a usual script, and the slabs soon grow.
using Arena = llvm::BumpPtrAllocatorImpl<SlabAllocator, 1 << 15, 1 << 15,
                                         /*GrowthDelay=*/4>;
} // namespace ts

#endif // TS_SUPPORT_ARENA_H
