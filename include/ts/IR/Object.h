//===- Object.h - Memory that a module starts with --------------*- C++ -*-===//
#ifndef TS_IR_OBJECT_H
#define TS_IR_OBJECT_H

#include "ts/IR/Value.h"

namespace ts {
/// What the meaning of memory depends on.
struct Target {
  /// Of an address, and of an offset: 32 or 64.
  unsigned PointerWidth = 64;
  bool IsBigEndian = false;

  unsigned getPointerBytes() const { return PointerWidth / 8; }
  Type getOffsetType() const { return Type::getBits(PointerWidth); }
  /// What a value of \p Ty takes in memory.
  unsigned getBytes(Type Ty) const {
    return (Ty.isPointer() ? PointerWidth : Ty.getWidth()) / 8;
  }
  /// No object is larger.
  uint64_t getMaxSize() const { return ~uint64_t(0) >> (65 - PointerWidth); }
  friend bool operator==(Target, Target) = default;
};

/// A variable, literal or function that has an address, and lives for the whole
/// run.
class Object {
public:
  /// A pointer among the bytes that an object starts with.
  struct Reference {
    /// A multiple of a pointer's size.
    uint64_t At;
    Object *To;
    int64_t Offset = 0;
  };

  Object(StringRef Name, unsigned Index) : Name(Name), Index(Index) {}
  StringRef getName() const { return Name; }
  /// The position among the module's objects.
  unsigned getIndex() const { return Index; }
  bool isWritable() const { return !IsConstant && !Code; }
  /// \p Offset must lie outside the references.
  uint8_t getInitialByte(uint64_t Offset) const {
    return Offset < Bytes->size() ? (*Bytes)[Offset] : 0;
  }

  uint64_t Size = 0, Alignment = 1;
  bool IsConstant = false;
  /// Its first bytes, after which come zeros. If unset, all are arbitrary. They
  /// must live as long as the module.
  std::optional<StringRef> Bytes;
  /// In ascending order. They take the place of the bytes there.
  std::vector<Reference> References;
  /// The function that this stands for, if any; it then has no bytes.
  Function *Code = nullptr;

private:
  StringRef Name;
  unsigned Index;
};
} // namespace ts

#endif // TS_IR_OBJECT_H
