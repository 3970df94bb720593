//===- Memory.h - Bytes as slots and arrays ---------------------*- C++ -*-===//
#ifndef TS_BINARY_MEMORY_H
#define TS_BINARY_MEMORY_H

// Each address and width that is loaded from has a slot, called a view, and a
// store updates every view that it overlaps. A variable address is a choice
// among a few constant ones if possible. Otherwise it indexes an array, of
// which the stack has its own, since frames may differ between the programs.

#include "Routine.h"

namespace ts::binary {
/// The name of the `havoc` for a load that no run is known to reach.
inline constexpr StringRef UnreachedLoad = "unreached";

/// How programs use memory. Those that are compared share one, so that their
/// arrays start equal and stay so.
struct Footprint {
  /// The bytes that have views, and those outside the stack that are written
  /// through them.
  AddressRanges Viewed, Written;
  /// The bytes that arrays hold, and those outside the stack that are written
  /// through them.
  AddressRanges Indexed, Overwritten;
  /// If not, undeclared calls leave out the floating-point registers.
  bool UsesFloats = false;

  void add(const Program &P);
};

/// The inputs of a module. Only those that are still used in the end become
/// its globals.
class InputTable {
public:
  explicit InputTable(const elf::Image &Names) : Names(Names) {}

  Expr get(IRBuilder &B, const std::string &Name, Type Ty);
  void declareUsed(Module &M) const;
  /// The aligned bytes around \p Address that make up one input.
  AddressRange getUnit(uint32_t Address) const;

  const elf::Image &Names;

private:
  Module Placeholders{""};
  std::map<std::string, Value *> Values;
};

class MemoryLowering {
public:
  /// Emits the initial state at \p B, which must outlive this.
  MemoryLowering(const Routine &R, const Footprint &Joint, InputTable &Inputs,
                 IRBuilder &B);

  /// Each may leave the builder in a new block. A store may end it instead.
  Expr load(const Site &S, Expr Address);
  void store(const Site &S, Expr Address, Expr Stored);
  /// Emits the events of -observe-mode=final.
  void observeFinalContents();

private:
  using Cell = std::pair<uint32_t, unsigned>;

  void createViews();
  void fillArray(bool OfStack);
  Expr getInitial(AddressRange Bytes);

  Expr loadAt(uint32_t Address, unsigned Bytes);
  void storeAt(uint32_t Address, Expr Stored);
  Expr loadFromFile(const Site &S, Expr Address);
  Expr loadWithin(const Site &S, const AddressRanges &Part, Expr Address);
  void storeWithin(const Site &S, const AddressRanges &Part, Expr Address,
                   Expr Stored, Expr Happens);
  void checkAddress(const Site &S, Expr Address);
  void observe(const Site &S, Expr Address, Expr Data);
  std::vector<AddressRange> getFinalUnits() const;

  Expr readArray(Expr Array, Expr Address, unsigned Bytes);
  Expr writeArray(Expr Array, Expr Address, Expr Stored);
  /// \p Part of a value that lies at \p Whole; and the reverse.
  Expr slice(Expr V, AddressRange Whole, AddressRange Part) const;
  Expr insert(Expr V, AddressRange Whole, AddressRange Part, Expr New) const;
  /// Runs \p Body only if \p Condition holds. \p Body may end its block.
  void when(Expr Condition, function_ref<void()> Body);

  Slot *getArray(uint64_t Address) const {
    return StackRegion.contains(Address) ? StackArray : MemoryArray;
  }
  Expr get(Slot *S) { return {&B, B.createLoad(S)}; }
  Expr word(uint32_t Number) {
    return {&B, B.getConstant(Type::getBits(32), Number)};
  }

  const Routine &R;
  const Program &P;
  const Footprint &Joint;
  InputTable &Inputs;
  IRBuilder &B;
  std::map<Cell, Slot *> Views;
  Slot *StackArray, *MemoryArray;
  /// The bytes whose loads go to the array. The stack's views are refreshed
  /// instead, as other frames come to lie at the same addresses.
  AddressRanges Unviewed;
};
} // namespace ts::binary

#endif // TS_BINARY_MEMORY_H
