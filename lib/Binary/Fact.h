//===- Fact.h - What is known of a machine's value --------------*- C++ -*-===//
#ifndef TS_BINARY_FACT_H
#define TS_BINARY_FACT_H

#include "ts/Binary/Places.h"

namespace ts::binary {
using machine::Register;
struct Context;

/// Where an offset into a block leads, if the block is null.
inline const AddressRange NullBlock{0, HeapRegion.size()};
/// What the link register holds at the entry, and in `main`.
inline constexpr uint64_t FinalReturnPointer = 0x6cff'fff0,
                          ExitPointer = 0x6cff'fff8;
/// What stands for each fragment of an address in a program that is relinked.
inline const uint64_t FragmentMarker = LibraryRegion.start() + 0x8000;

/// What a value may have been computed from, and so where it may point.
namespace origin {
__extension__ using Set = unsigned __int128;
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
/// so common that it is forgotten once scaled or stored through a pointer. A
/// program that is relinked has none.
inline constexpr Set Linked = Heap << 5;
/// One bit for each constant whose extent is known, or for several.
inline constexpr Set Constants = ~Set(0) << 64;

inline Set frame(unsigned Depth) { return Set(1) << Depth; }
inline Set constant(unsigned Index) { return Set(1) << (64 + Index % 64); }
/// Whether the value is null, or else points to the stack or the heap.
inline bool isAllocated(Set From) { return From && !(From & ~(Frames | Heap)); }
/// Whether it is null, or else points to such a constant.
inline bool isConstant(Set From) { return From && !(From & ~Constants); }
} // namespace origin

struct Fact {
  static Fact unknown(origin::Set From = 0) {
    return {std::nullopt, From | origin::Other};
  }
  Fact join(const Fact &Next) const {
    return {Number == Next.Number ? Number : std::nullopt,
            From | Next.From,
            SavedBy == Next.SavedBy ? SavedBy : nullptr,
            StartedIn == Next.StartedIn ? StartedIn : std::nullopt,
            IsUnread || Next.IsUnread,
            MayBeResult || Next.MayBeResult,
            IsPlainPointer && Next.IsPlainPointer};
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
  /// The same across returns, but not for what a call has left behind.
  bool MayBeResult = false;
  /// Whether it is declared to point to memory that is not volatile.
  bool IsPlainPointer = false;
};
} // namespace ts::binary

#endif // TS_BINARY_FACT_H
