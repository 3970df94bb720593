//===- ObjectTable.h - Sizes, lifetimes and addresses -----------*- C++ -*-===//
#ifndef TS_LIB_TRANSFORMS_MEMORY_OBJECTTABLE_H
#define TS_LIB_TRANSFORMS_MEMORY_OBJECTTABLE_H

#include "ts/Transforms/Partition.h"

namespace ts {
/// What a pointer is lowered to. With no object, the offset is an address.
struct SplitPointer {
  notation::Expr Object, Offset;
};

/// Keeps in slots what is not constant about each object. An object is known by
/// a number of 64 bits, and 0 is none.
class ObjectTable {
public:
  using Expr = notation::Expr;
  using Parts = ArrayRef<Partition::Part>;

  ObjectTable(Module &M, const Partition &Plan);

  static Expr getNumber(IRBuilder &B, int64_t Number) {
    return {&B, B.getConstant(Type::getBits(64), Number)};
  }
  Expr isFrom(unsigned Site, Expr Object) const;
  /// The offset of \p P, if its object is from \p Site.
  Expr getOffsetIn(unsigned Site, SplitPointer P) const;
  /// \p ValueAt of the one of \p Among, which are not none, that has \p Object.
  Expr select(Parts Among, Expr Object,
              function_ref<Expr(const Partition::Part &)> ValueAt) const;

  /// Emits what holds of the module's objects.
  void start(IRBuilder &B);
  Expr allocate(unsigned Site, Expr Size);
  void release(Parts Among, Expr Object);
  Expr inspect(Inspection What, Parts Among, SplitPointer P) const;
  /// The index at which the bytes of an object from a repeated site start.
  Expr getStart(unsigned Site, Expr Object) const;

  /// The address of an object that is not exposed is taken to be 0.
  Expr toInteger(SplitPointer P) const {
    return P.Offset + getAddress(P.Object);
  }
  Expr getAddress(Expr Object) const;
  SplitPointer toPointer(Expr Address);
  Expr areEqual(Parts Among, SplitPointer A, SplitPointer B) const;

private:
  /// At a repeated site, those for one object are arrays.
  struct Slots {
    Slot *IsLive = nullptr, *Size = nullptr;
    /// At an exclusive site, in place of IsLive: the object that lives, or 0.
    Slot *Current = nullptr;
    /// For a repeated site: how many objects it has made; and, if their sizes
    /// vary, where each starts and where the next will.
    Slot *Count = nullptr, *Start = nullptr, *Top = nullptr;
  };

  Expr read(unsigned Site, Slot *S, Expr Object) const;
  void write(unsigned Site, Slot *S, Expr Object, Expr V) const;
  Expr isLive(unsigned Site, Expr Object) const;
  Expr getSize(unsigned Site, Expr Object) const;
  Expr getAddress(unsigned Site, Expr Object) const {
    return read(Site, Plan.Addresses.at(Site), Object);
  }
  void assumePlaced(unsigned Site, Expr Object, uint64_t Alignment);

  Module &M;
  const Partition &Plan;
  const Type Word;
  std::vector<Slots> BySite;
  std::vector<unsigned> Exposed;
  /// The site of an address that no other has.
  unsigned Outside = PointsTo::NoObject;
  /// An input that guesses the object of each address that becomes a pointer.
  Slot *Guesses = nullptr, *NumGuesses = nullptr;
};

/// After its object or its `alloc`.
std::string nameSite(const AllocationSite &Site);
} // namespace ts

#endif // TS_LIB_TRANSFORMS_MEMORY_OBJECTTABLE_H
