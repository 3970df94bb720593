//===- SharedMemory.h - Two programs in one caller's memory -----*- C++ -*-===//
#ifndef TS_TRANSFORMS_SHAREDMEMORY_H
#define TS_TRANSFORMS_SHAREDMEMORY_H

// To be compared, two programs with pointers get one memory: an array of bytes
// by address, which is an input of both. It holds all that their caller owns,
// and the globals that both have as objects. The rest of their objects are
// their own, and are lowered as for the verifier.

#include "ts/Transforms/Memory.h"
#include <array>
#include <functional>
#include <set>

namespace ts {
/// What an event can do with the shared memory.
enum class EventReach {
  /// It reads it if it is given a pointer.
  ReadsArguments,
  /// It also writes it then, and may always set `errno`.
  UsesArguments,
  /// It always does both.
  Everything
};

/// Whether there is an input, the address of a byte that the caller does not
/// own, either from the start or once a certain block is freed.
enum class BoundsWatch {
  None,
  /// The original's runs that touch it are discarded, and the patched side's
  /// fail.
  OfPatched,
  /// Both sides fail there. This asks for more, but the same code stays the
  /// same.
  OfBoth
};

struct SharingOptions {
  BrokenRule OnBrokenRule = BrokenRule::Fails;
  /// If not, the writable object of that name starts with any bytes.
  std::function<bool(StringRef Name)> KeepsInitialBytes;
  std::function<EventReach(StringRef Label)> GetReach;
  /// Writable objects that are each side's own, although both have them.
  std::set<std::string, std::less<>> KeptApart;
  BoundsWatch Watch = BoundsWatch::None;
  /// The effect by which a side says that it has so many bytes at a pointer.
  StringRef OwnershipMark;
};

/// What it takes to read the runs of the lowered programs.
struct SharedLayout {
  /// The global that holds the memory. An event that sees it has this at the
  /// end of its label, and the array as its last operand.
  static constexpr StringRef MemoryName = "*memory";
  /// With its label, the stream of what an event leaves there.
  static constexpr StringRef AfterName = "memory after ";
  /// The stream of choices that places the blocks of a shared heap.
  static constexpr StringRef BlockName = "a new block";
  /// Those that place the locals that code outside is given, and that fill them
  /// when they die.
  static constexpr StringRef LocalName = "a lent local",
                             DeadName = "a dead local";
  /// The events that stand for freeing what lies there, and for a call through
  /// a pointer that leads there.
  static constexpr StringRef FreeName = "free", CallbackName = "*callback";
  /// The function, of a pointer and the memory, that gives what is left once
  /// that is freed. It may change any byte, as the block's size is not known.
  static constexpr StringRef FreedName = "what free leaves";
  /// The input for SharingOptions::Watch, and the message of the failure.
  static constexpr StringRef
      UnownedName = "*unowned",
      TouchesUnowned = "this touches a byte that the caller need not own";
  /// The result that counts the blocks which are left on a private heap.
  static constexpr StringRef UnfreedName = "blocks not freed";
  static constexpr StringRef ErrnoName = "__ts_errno";
  /// Of a pointer that is a result, or the operand of an effect. Its lowest 64
  /// bits are an address, if the rest are zero. Otherwise they are an offset,
  /// and the rest count from 1 among Constants.
  static constexpr unsigned PointerWidth = 136;

  /// An object that has an address.
  struct Place {
    enum Kind {
      /// Its bytes lie in the shared memory.
      Global,
      /// It has the address of its like on the other side.
      Constant,
      /// Its address has nothing to do with those of the other side.
      Private
    };
    Kind TheKind;
    /// For people; and that of the input which is its address, if it has one.
    std::string Name, Input;
    uint64_t Size = 0, Alignment = 1;
    /// If it has an input, this is just one that would do.
    uint64_t Address = 0;
  };

  std::vector<Place> Places;
  /// As people would write them.
  std::vector<std::string> Constants;
  /// The positions of the entry's arguments that were pointers, and are now
  /// addresses.
  std::vector<unsigned> PointerArguments;
  /// The writable objects that the other side lacks.
  std::array<std::vector<std::string>, 2> Unmatched;
  /// Whether any pointer can lead to the shared memory.
  bool IsUsed = false;
  /// Whether blocks of the heap lie there too, at any addresses, since some
  /// outlive the run.
  bool HoldsHeap = false;
  /// Whether both sides have the result UnfreedName.
  bool CountsBlocks = false;
};

/// Whether \p M may get a pointer that it has not made itself.
bool mayTakePointers(const Module &M);

/// Leaves the two without memory. One at least must have some.
Expected<SharedLayout> lowerSharedMemory(std::array<Module *, 2> Sides,
                                         const SharingOptions &Options);
} // namespace ts

#endif // TS_TRANSFORMS_SHAREDMEMORY_H
