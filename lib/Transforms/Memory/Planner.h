//===- Planner.h - A partition from what pointers point to ------*- C++ -*-===//
#ifndef TS_LIB_TRANSFORMS_MEMORY_PLANNER_H
#define TS_LIB_TRANSFORMS_MEMORY_PLANNER_H

#include "ts/Interpreter/Interpreter.h"
#include "ts/Transforms/Partition.h"

namespace ts {
/// The inputs of a lowered module that stand for what is arbitrary about the
/// objects of one site.
struct SiteInputs {
  /// Some bytes, and the input that has them: their number, an array of that by
  /// object if the site is repeated, or the array of their region.
  struct Piece {
    Extent Where;
    Slot *Input;
    bool IsIndexed;
  };

  std::vector<Piece> Contents;
  Slot *Address = nullptr;
  bool IsRepeated = false;
  int64_t FirstObject = 0;
};

/// The objects whose bytes lie in the caller's memory; see AllocationSite.
struct SharedSites {
  /// The first is the outside.
  std::vector<Object *> Objects;
  /// Where each starts; null for the outside.
  std::vector<Slot *> Addresses;
  /// That memory: an array of bytes by address.
  Slot *Bytes = nullptr;
  /// Makes the input that is the address of an exposed site.
  std::function<Slot *(const AllocationSite &, Type)> CreateAddress;
};

/// Makes regions of the accesses that may overlap, and gives each the cheapest
/// form: views if it has few offsets, an array of words if its accesses agree,
/// and else an array of bytes. \p Inputs, by site, is complete once the memory
/// has been lowered, and must last until then.
Partition planMemory(Module &M, const PointsTo &Pointers,
                     std::vector<SiteInputs> &Inputs,
                     const SharedSites &Shared);
} // namespace ts

#endif // TS_LIB_TRANSFORMS_MEMORY_PLANNER_H
