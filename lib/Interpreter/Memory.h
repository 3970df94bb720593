//===- Memory.h - The objects of one run ------------------------*- C++ -*-===//
#ifndef TS_LIB_INTERPRETER_MEMORY_H
#define TS_LIB_INTERPRETER_MEMORY_H

#include "ts/Interpreter/Interpreter.h"
#include <map>

namespace ts {
/// Only the words that a run writes take room, so an object of any size is made
/// in constant time. An object gets an address when one is first needed.
class Memory {
public:
  using Chooser = std::function<BigInt(const ObjectChoice &)>;
  Memory(const Module &M, Chooser Choose);

  /// Whether a run has made more than is kept track of.
  bool isFull() const;

  PointerValue getPointerTo(const Object &O) const {
    return {O.getIndex() + 1};
  }
  PointerValue add(PointerValue P, int64_t Bytes) const;
  BigInt inspect(Inspection What, PointerValue P) const;
  bool areEqual(PointerValue A, PointerValue B) const;
  uint64_t toInteger(PointerValue P);
  PointerValue toPointer(uint64_t Address) const;
  /// \returns null unless \p P is the address of a function.
  const Function *getFunction(PointerValue P) const;

  // These give nothing, or false, if they are used against their rules.
  std::optional<PointerValue> allocate(const Instruction &Alloc, int64_t Size);
  bool release(Storage Where, PointerValue P);
  std::optional<BigInt> load(PointerValue From, Type Ty);
  bool store(PointerValue To, Type Ty, const BigInt &Value);
  bool copy(PointerValue To, PointerValue From, int64_t Length);
  bool fill(PointerValue To, uint8_t Byte, int64_t Length);

private:
  /// As many aligned bytes as a pointer has.
  struct Word {
    /// The byte at the lowest address is the lowest; or a pointer's offset.
    uint64_t Bits = 0;
    uint32_t Object = 0;
    enum : uint8_t { Unwritten, Number, Pointer } Holds = Unwritten;
  };
  struct Block {
    ObjectChoice Origin;
    uint64_t Alignment = 1;
    bool IsLive = true;
    std::optional<uint64_t> Address;
    /// The array of the bytes that it started with, unless the module has them.
    std::optional<BigInt> FirstBytes;
    llvm::SmallDenseMap<uint64_t, Word, 2> Words = decltype(Words)();
  };

  bool canAccess(PointerValue P, int64_t Length, bool Writes) const;
  uint64_t getAddress(uint32_t Object);
  bool isFree(uint64_t Address, const Block &B) const;

  Word getWord(uint32_t Object, uint64_t Index) const;
  void setWord(uint32_t Object, uint64_t Index, Word W);
  /// The bytes of \p W, be it a pointer or not.
  uint64_t getBits(const Word &W);
  uint64_t inMemoryOrder(uint64_t Number) const;
  uint8_t getByte(PointerValue P, uint64_t Index);
  void setByte(PointerValue P, uint64_t Index, uint8_t Byte);
  BigInt loadNumber(PointerValue From, unsigned Length);
  void storeNumber(PointerValue To, unsigned Length, const BigInt &Number);

  const Target Machine;
  const unsigned WordBytes;
  Chooser Choose;
  /// By PointerValue::Object. The first stands for no object.
  std::vector<Block> Blocks;
  /// The objects that have an address, by it. No address is used again.
  std::map<uint64_t, uint32_t> Placed;
  llvm::DenseMap<const Instruction *, uint64_t> NumAllocated;
  size_t NumWords = 0;
};
} // namespace ts

#endif // TS_LIB_INTERPRETER_MEMORY_H
