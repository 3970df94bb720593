//===- Objects.h - The stack, the tables and the rest of memory -*- C++ -*-===//
#ifndef TS_LIB_BINARY_OBJECTS_H
#define TS_LIB_BINARY_OBJECTS_H

// An executable's memory is these objects: its stack, each piece of the file
// that is read as a table, and all the rest. In the first and the last an
// offset is an address, so offsets have 64 bits. The stack is apart since
// frames may differ between the programs that are compared.

#include "Footprint.h"
#include "ts/Transforms/Partition.h"

namespace ts::binary {
/// The inputs of a module. Only those that are still used in the end become
/// its globals.
class InputTable {
public:
  explicit InputTable(const Layout &Names) : Names(Names) {}

  Expr get(IRBuilder &B, const std::string &Name, Type Ty);
  void declareUsed(Module &M) const;
  /// The aligned bytes around \p Address that make up one input.
  AddressRange getUnit(uint64_t Address) const;
  std::vector<AddressRange> listUnits(const AddressRanges &Set) const;

  const Layout &Names;

private:
  Module Placeholders{""};
  std::map<std::string, Value *> Values;
};

/// An object, and the one region that it has.
struct Area {
  unsigned Site = 0, Region = 0;
  /// Null for the stack of a recursive call, which is allocated.
  Object *Global = nullptr;
  Value *Allocated = nullptr;
  /// The address of its first byte.
  uint64_t Base = 0;
};

/// The objects of one module, and the partition that lowers them.
class ObjectSet {
public:
  /// \p M must have its entry.
  ObjectSet(Module &M, const Program &P, const Footprint &Joint,
            InputTable &Inputs);
  ObjectSet(const ObjectSet &) = delete;

  const Area &getMemory() const { return Memory; }
  /// Each recursive call has a stack of its own, which this emits.
  Area createStack(const Routine &R, IRBuilder &B);
  const Area &getTable(AddressRange Bytes);
  /// Whether the arrays can start with all of the file's data that they hold.
  bool canHoldImage() const;

  /// Gives the array of the memory its first contents.
  void start(IRBuilder &B);

  const Footprint &Joint;
  InputTable &Inputs;
  Partition Plan;
  /// The array of the memory outside the stack, if it has one.
  Slot *MemoryArray = nullptr;

private:
  Area add(const AllocationSite &Site, Region Shape);
  Area addInput(StringRef Name, AddressRanges Indexed, AddressRanges Unviewed,
                Function *Home, Slot *Given = nullptr);
  /// The name of an input, which counts the stack from this program's top.
  std::string nameInput(uint64_t Address) const;
  AddressRanges getInitialized() const;
  AddressRanges getIndexedData() const;
  Expr getInitial(IRBuilder &B, AddressRange Bytes);
  Expr getInitialArray(IRBuilder &B, StringRef Name, Type Ty,
                       const AddressRanges &Held);

  Module &M;
  const Program &P;
  Area Memory;
  std::map<std::pair<uint64_t, uint64_t>, Area> Tables;
};
} // namespace ts::binary

#endif // TS_LIB_BINARY_OBJECTS_H
