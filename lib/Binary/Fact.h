//===- Fact.h - What is known of a machine's value --------------*- C++ -*-===//
#ifndef TS_BINARY_FACT_H
#define TS_BINARY_FACT_H

#include "ts/Frontend/ELF/Image.h"

namespace ts::binary {
using machine::Register;
struct Context;

inline const AddressRange AllMemory{0, uint64_t(1) << 32};
inline const AddressRange HeapRegion{elf::Reserved.start(), 0x6c00'0000},
    StackRegion{0x6c00'0000, elf::ImportRegion.start()};
/// Where an offset into a block leads, if the block is null.
inline const AddressRange NullBlock{0, HeapRegion.size()};
inline constexpr uint32_t InitialStackPointer = 0x6cff'0000;
/// What the link register holds at the entry, and in `main`.
inline constexpr uint32_t FinalReturnPointer = 0x6cff'fff0,
                          ExitPointer = 0x6cff'fff8;

/// What a value may have been computed from, and so where it may point.
namespace origin {
using Set = uint64_t;
inline constexpr unsigned NumFrames = 56;
/// One bit for the stack pointer at each depth of calls.
inline constexpr Set Frames = (Set(1) << NumFrames) - 1;
inline constexpr Set Heap = Frames + 1, ReadOnly = Heap << 1;
/// An input, or any other number but zero.
inline constexpr Set Other = Heap << 2;
/// It depends on the stack on the other side of a recursive call, which is not
/// modelled. Nothing may be decided by such a value.
inline constexpr Set Foreign = Heap << 3;
/// The address of a variable of the file.
inline constexpr Set Writable = Heap << 4;
/// A number that a linker may have made: half of an address, or the address of
/// a table less its first index. It can lead into read-only memory too, but is
/// so common that it is forgotten once scaled or stored through a pointer.
inline constexpr Set Linked = Heap << 5;

inline Set frame(unsigned Depth) { return Set(1) << Depth; }
/// Whether the value is null, or else points to the stack or the heap.
inline bool isAllocated(Set From) { return From && !(From & ~(Frames | Heap)); }
} // namespace origin

struct Fact {
  static Fact unknown(origin::Set From = 0) {
    return {std::nullopt, From | origin::Other};
  }
  std::optional<uint32_t> getWord() const { return Number; }
  Fact join(const Fact &Next) const {
    return {Number == Next.Number ? Number : std::nullopt, From | Next.From,
            SavedBy == Next.SavedBy ? SavedBy : nullptr,
            StartedIn == Next.StartedIn ? StartedIn : std::nullopt,
            IsUnread || Next.IsUnread};
  }
  friend bool operator==(const Fact &, const Fact &) = default;

  /// Normalised; only for values of up to 64 bits.
  std::optional<int64_t> Number;
  origin::Set From = 0;
  /// The call that has to give this value back to its caller.
  const Context *SavedBy = nullptr;
  /// The register that held this value when the routine began.
  std::optional<Register> StartedIn;
  /// Whether nothing has used it since it was put here. At a call, that is the
  /// sign of an argument.
  bool IsUnread = false;
};
} // namespace ts::binary

#endif // TS_BINARY_FACT_H
