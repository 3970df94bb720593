//===- State.h - What is known of registers and memory ----------*- C++ -*-===//
#ifndef TS_BINARY_STATE_H
#define TS_BINARY_STATE_H

#include "Routine.h"

namespace ts::binary {
/// Where \p Number may point, going by its value alone.
origin::Set classify(const Program &P, uint64_t Number);

/// The same for a byte of the file, which may be a piece of a pointer.
origin::Set classifyByte(const Program &P, uint64_t Address);

class State {
public:
  /// As \p R begins.
  explicit State(const Routine &R);

  Fact load(uint64_t Address, unsigned Bytes) const;
  void store(uint64_t Address, unsigned Bytes, Fact Stored);
  /// Whether some path has stored to the byte at a constant address.
  bool isWritten(uint64_t Address) const { return Memory.contains(Address); }
  /// Whether on some path nothing has loaded it since.
  bool isUnread(uint64_t Address) const {
    return isWritten(Address) && getByte(Address).IsUnread;
  }
  void markRead(uint64_t Address, unsigned Bytes);
  /// The same for an address that is only known to be within \p Place.
  Fact load(const AddressRanges &Place) const;
  void store(const AddressRanges &Place, origin::Set From);
  /// Lets memory outside the stack hold such values too.
  void addOrigins(origin::Set From) { MemoryOrigins |= From & ~origin::Linked; }
  /// \returns whether this changed.
  bool join(const State &Next);

  /// By the index of the global.
  std::vector<Fact> Variables;

private:
  Fact getByte(uint64_t Address) const;

  const Program *P;
  std::map<uint64_t, Fact> Memory;
  /// Of the bytes that are not in the map.
  origin::Set StackOrigins = 0, MemoryOrigins = 0;
  bool HoldsImage = false;
};
} // namespace ts::binary

#endif // TS_BINARY_STATE_H
