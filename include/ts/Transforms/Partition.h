//===- Partition.h - How memory is to be lowered ----------------*- C++ -*-===//
#ifndef TS_TRANSFORMS_PARTITION_H
#define TS_TRANSFORMS_PARTITION_H

// A partition divides the bytes of each allocation site into regions, so that
// each access to the site stays within one. It comes from the points-to
// analysis, or from a front end that knows better.

#include "ts/Analysis/PointsTo.h"
#include "ts/IR/Expr.h"
#include <functional>

namespace ts {
/// Each offset and width that is loaded from has a slot, called a view, and a
/// store updates every view that it overlaps. What has too many offsets for
/// that goes to an array, whose indices are offsets.
struct Region {
  /// Of its array. Views are named after their offsets, unless NameView is set.
  std::string Name;
  std::function<std::string(uint64_t Offset)> NameView;
  /// The bytes that the array holds, and those of them that have no view.
  AddressRanges Indexed, Unviewed;
  /// The bytes in an element of the array. If that is more than one, every
  /// access is one whole element.
  unsigned ElementBytes = 1;
  /// Of an offset, and so of an index.
  unsigned OffsetWidth = 64;
  /// If set, no other function uses it, and each call has its own.
  Function *Home = nullptr;
  /// If set, this is its array, and already has its first contents.
  Slot *Given = nullptr;

  /// What a view starts with; at a repeated site, an array of that by object.
  std::function<Value *(IRBuilder &, AddressRange)> GetFirstView;
  std::function<Value *(IRBuilder &, Type)> GetFirstArray;
};

/// Where an access may lie within one region.
struct RegionReach {
  unsigned Region = 0;
  /// Each offset that it may start at, in ascending order, if there are few.
  std::optional<std::vector<uint64_t>> Offsets;
  /// Otherwise, all the bytes that it may touch.
  AddressRanges Bytes;
};

struct Partition {
  /// What an instruction may do to the objects of one site.
  struct Part {
    unsigned Site = 0;
    /// The rest is for a `load` or `store`.
    RegionReach Data;
    /// If pointers are kept there: their objects, in a region of their own with
    /// 8 bytes for each aligned word.
    std::optional<RegionReach> Objects;
    /// Whether it surely starts at an aligned word.
    bool IsAligned = false;
    /// Whether a pointer that it loads may have been stored as a number.
    bool MayBeNumber = false;
  };

  /// The first is PointsTo::NoObject.
  std::vector<AllocationSite> Sites;
  /// By site, for those that are exposed: the input that is its address or, if
  /// it is repeated, an array of those by object.
  llvm::DenseMap<unsigned, Slot *> Addresses;
  /// With the site of each.
  std::vector<std::pair<unsigned, Region>> Regions;
  /// For each instruction that uses the object of a pointer. One with no part
  /// is never reached with a valid pointer.
  llvm::DenseMap<const Instruction *, SmallVector<Part, 1>> Parts;
  /// The module's objects get their contents before this instruction of the
  /// entry's first block.
  Instruction *Start = nullptr;
};

/// The number that stands for the first object of \p Site; the others follow.
inline int64_t getFirstObject(ArrayRef<AllocationSite> Sites, unsigned Site) {
  constexpr unsigned InstanceBits = 40;
  return int64_t(Site) << (Sites[Site].IsRepeated ? InstanceBits : 0);
}

/// Replaces each pointer by two numbers, for its object and its offset, and
/// each object by slots. Every access must be valid and at most
/// Extent::MaxWidth wide, and there must be no `copy`, `fill` or call through a
/// pointer.
void lowerMemory(Module &M, const Partition &Plan);

namespace notation {
/// \p Part of a value that lies at \p Whole; and the reverse.
Expr slice(Target Machine, Expr V, AddressRange Whole, AddressRange Part);
Expr insert(Target Machine, Expr V, AddressRange Whole, AddressRange Part,
            Expr New);
/// \p Array, which holds bytes, with \p Stored from \p Index on.
Expr writeBytes(Target Machine, Expr Array, Expr Index, Expr Stored);
} // namespace notation

/// What a view or an array of a region starts with, by the bytes of \p O. The
/// elements of an array start at \p Residue, modulo their size.
BigInt readInitialBytes(Target Machine, const Object &O, AddressRange Bytes);
BigInt readInitialArray(Target Machine, const Object &O, Type Array,
                        uint64_t Residue = 0);
} // namespace ts

#endif // TS_TRANSFORMS_PARTITION_H
