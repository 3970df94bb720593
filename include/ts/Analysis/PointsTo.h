//===- PointsTo.h - Where each pointer may point ----------------*- C++ -*-===//
#ifndef TS_ANALYSIS_POINTSTO_H
#define TS_ANALYSIS_POINTSTO_H

#include "ts/Analysis/Extent.h"
#include "ts/IR/Module.h"

namespace ts {
/// Where objects come from: one of the module's, or an `alloc`.
struct AllocationSite {
  /// Neither is set for the site that stands for no object.
  const Object *Global = nullptr;
  const Instruction *Alloc = nullptr;
  /// Whether one run can make more than one object here.
  bool IsRepeated = false;
  /// If so, whether each is freed before the next is made.
  bool IsExclusive = false;
  /// Whether the address of one can show as a number.
  bool IsExposed = false;
  bool IsFreed = false;
  /// Its bytes lie in the memory that the program shares with its caller, and
  /// an offset into it is an address there.
  bool IsShared = false;
  /// It is all of that memory, and so has each address but null that no exposed
  /// object has.
  bool IsOutside = false;
  /// The caller may have left addresses among its bytes.
  bool StartsWithAddresses = false;

  std::optional<uint64_t> getConstantSize() const;
  bool isWritable() const { return Alloc || (Global && Global->isWritable()); }
};

/// For each site that a pointer may point into, by its number, the offsets.
using Pointees = std::map<unsigned, Range>;

/// Andersen's inclusion analysis, with the fields of an object kept apart by
/// their offsets, as in Wilson and Lam, "Efficient Context-Sensitive Pointer
/// Analysis for C Programs", PLDI 1995. It covers the runs of the entry up to a
/// failed assertion, provided that there is no `copy` or `fill`, and no access
/// wider than Extent::MaxWidth; with those it is only a guess.
class PointsTo {
public:
  /// The site of null, and of other pointers that have no object.
  static constexpr unsigned NoObject = 0;

  /// The first of \p Shared is the outside; see AllocationSite.
  explicit PointsTo(const Module &M, ArrayRef<Object *> Shared = {});

  /// After NoObject come the module's objects, in their order.
  ArrayRef<AllocationSite> sites() const { return Sites; }
  const Pointees &getPointees(const Value *Pointer) const;
  /// What the number \p V may be.
  Range getRange(const Value *V) const;
  /// Where an access of \p Width bytes that is valid may lie, site by site. It
  /// starts \p Delta bytes after \p Pointer.
  SmallVector<std::pair<unsigned, Extent>, 2>
  getExtents(const Value *Pointer, unsigned Width, uint64_t Delta = 0) const;
  /// The same for a `load` or `store`.
  SmallVector<std::pair<unsigned, Extent>, 2>
  getExtents(const Instruction &Access) const;

  /// How the program uses one extent.
  struct Use {
    Pointees Stored;
    bool LoadsPointer = false, LoadsNumber = false, StoresPointer = false;
    /// The second leaves out aligned words of zeros, which are null.
    bool StoresNumber = false, StoresAddress = false;
  };
  const ExtentMap<Use> &getUses(unsigned Site) const { return Uses[Site]; }
  /// Whether a pointer that is loaded from there may be made from a number.
  bool mayHoldAddress(unsigned Site, const Extent &Where) const;

  void dump() const;

private:
  class Solver;

  Target Machine;
  std::vector<AllocationSite> Sites;
  std::vector<ExtentMap<Use>> Uses;
  llvm::DenseMap<const Value *, Pointees> Pointers;
  /// Of the operands that are offsets or lengths.
  llvm::DenseMap<const Value *, Range> Numbers;
};

/// What a `load` or `store` moves.
inline Type getAccessedType(const Instruction &Access) {
  return (Access.is(Opcode::StoreTo) ? Access.getOperand(1) : &Access)
      ->getType();
}
} // namespace ts

#endif // TS_ANALYSIS_POINTSTO_H
