//===- RegionStorage.h - The slots of one region ----------------*- C++ -*-===//
#ifndef TS_LIB_TRANSFORMS_MEMORY_REGIONSTORAGE_H
#define TS_LIB_TRANSFORMS_MEMORY_REGIONSTORAGE_H

#include "ts/Transforms/Partition.h"

namespace ts {
class RegionStorage {
public:
  using Expr = notation::Expr;
  /// An offset within one object. The other two matter at a repeated site: the
  /// object's number, and the index at which its bytes start in an array.
  struct Place {
    Expr Offset, Object, Start;
  };

  RegionStorage(Module &M, const AllocationSite &Site, const Region &Plan);

  /// Every call of this comes before any other.
  void addView(AddressRange Bytes);
  /// Emits the first contents of the object, or of all that a site will make.
  void initialize(IRBuilder &B);
  /// At an exclusive site, gives the views the first contents of \p Object.
  void renew(Expr Object);

  Expr load(const RegionReach &Where, Place At, unsigned Bytes);
  void store(const RegionReach &Where, Place At, Expr Stored, Expr Happens);

private:
  using Cell = std::pair<uint64_t, unsigned>;

  Slot *createSlot(Type Ty, const Twine &Name);
  Type getArrayType() const;
  Expr getIndex(Place At) const;
  Expr readView(Slot *View, Place At) const;
  void writeView(Slot *View, Place At, Expr V) const;
  Expr getArray(IRBuilder &B) const;
  Expr readArray(Expr Array, Place At, unsigned Bytes) const;
  Expr writeArray(Expr Array, Place At, Expr Stored) const;
  Expr loadAt(uint64_t Offset, Place At, unsigned Bytes);
  Expr loadAmong(ArrayRef<uint64_t> Offsets, Place At, unsigned Bytes);
  void storeAt(uint64_t Offset, Place At, Expr Stored);

  Module &M;
  const Target Machine;
  const Region &Plan;
  const bool IsRepeated;
  /// Whether a view is an array by object.
  const bool HasManyAtOnce;
  /// If so, it needs no slot.
  const bool IsConstant;
  std::map<Cell, Slot *> Views;
  /// In the order in which they were asked for.
  std::vector<Cell> Order;
  Slot *Array = nullptr;
};
} // namespace ts

#endif // TS_LIB_TRANSFORMS_MEMORY_REGIONSTORAGE_H
