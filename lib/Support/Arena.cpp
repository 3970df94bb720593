//===- Arena.cpp - Memory that is freed all at once -----------------------===//

#include "ts/Support/Arena.h"
#include <sys/mman.h>

using namespace ts;

static constexpr size_t HugePage = 2 << 20;

void *SlabAllocator::Allocate(size_t Size, size_t Alignment) {
  void *Slab =
      llvm::allocate_buffer(Size, Size < HugePage ? Alignment : HugePage);
  if (Size >= HugePage)
    madvise(Slab, Size, MADV_HUGEPAGE);
  return Slab;
}

void SlabAllocator::Deallocate(const void *Slab, size_t Size,
                               size_t Alignment) {
  llvm::deallocate_buffer(const_cast<void *>(Slab), Size,
                          Size < HugePage ? Alignment : HugePage);
}
