//===- Outline.h - A function, apart from where things lie ------*- C++ -*-===//
#ifndef TS_LIB_BINARY_MATCHING_OUTLINE_H
#define TS_LIB_BINARY_MATCHING_OUTLINE_H

#include "Decoder.h"
#include "Holdings.h"

namespace ts::binary {
/// A use of something else in the file, or of an import.
struct Reference {
  enum Kind : uint8_t { Call, Pointer, Access };
  Kind TheKind;
  uint64_t Address;
  /// Of an access.
  unsigned Bytes = 0;
  /// It may be a number that only looks like an address.
  bool IsGuess = false;
  /// Memory is accessed at a varying distance from it.
  bool IsIndexed = false;
};

/// Two functions with equal hashes do the same, if what their references lead
/// to corresponds.
struct Outline {
  using Access = Ledger::Access;

  /// An instruction gives a register an address, or a fragment of one.
  struct Definition {
    enum Role : uint8_t {
      /// Nothing depends on its value but other definitions and accesses.
      Fragment,
      Pointer,
      /// A jump table or a label of this function.
      Internal
    };
    Register Destination;
    Role Is;
    Reference Target;
    /// The other addresses that are reached from it. An end is only compared
    /// with pointers into the object at the first of these.
    SmallVector<uint64_t, 1> Reaches;
    bool IsEnd = false;
  };

  struct Step {
    Position At;
    /// Of what it does, and of its opcode and registers alone.
    uint64_t Hash = 0, Form = 0;
    /// Its place among those that do something, which is what equal functions
    /// agree on. One that only leads on has that of the next.
    unsigned Rank = 0;
    bool AccessesMemory = false;
    SmallVector<Definition, 0> Definitions;
    /// One for each load and store, set if its address is a constant.
    SmallVector<std::optional<Access>, 0> Accesses;
    /// The registers that those were computed from, and their values.
    SmallVector<std::pair<Register, uint64_t>, 0> Expected;
    /// The code pointer or import that it calls or jumps to, past any stub.
    std::optional<uint64_t> Callee;
    /// Where a jump within the function goes, if that is known.
    std::optional<Position> Label;
    bool NeverReturns = false, HasHandler = false;
    /// Why its addresses are not accounted for; or empty.
    StringRef Problem;
  };

  const Step *findStep(Position At) const {
    auto Found = Ordinals.find(At);
    return Found == Ordinals.end() ? nullptr : &Steps[Found->second];
  }
  /// The same in whichever mode.
  const Step *findStepAt(uint64_t Address) const {
    auto Found = Ordinals.lower_bound({Address});
    return Found == Ordinals.end() || Found->first.Address != Address
               ? nullptr
               : &Steps[Found->second];
  }

  Position Entry;
  /// In an order that does not depend on where they lie.
  std::vector<Step> Steps;
  std::map<Position, unsigned> Ordinals;
  std::vector<Reference> References;
  uint64_t Hash = 0;
  /// The first step that has one; or null.
  const Step *Troubled = nullptr;
  std::vector<AddressRange> JumpTables;

  struct Transfer {
    /// Unset for a call through a pointer.
    std::optional<uint64_t> Callee;
    /// The registers that no longer hold what the function was given.
    RegisterSet Written;
    /// Those, other than the first result, that may hold what a call has left.
    RegisterSet Leftovers;
  };
  std::vector<Transfer> Calls;
  /// Its own code reads the first values of these, and writes those.
  RegisterSet Reads, Writes;
  /// The leftovers of calls that it reads, and that it may return with.
  RegisterSet ReadLeftovers, ReturnedLeftovers;
  bool MayReturn = false, HasUnliftedCode = false, HasLoop = false;
  /// Whether it may take arguments from the stack.
  bool ReachesCaller = false;
  /// The lowest offset from the first stack pointer that it only loads or only
  /// stores, as it would if a callee did the other.
  std::optional<int64_t> LowestShared;
  /// The offsets from there that it loads, in ascending order.
  std::vector<int64_t> Loaded;
};
} // namespace ts::binary

#endif // TS_LIB_BINARY_MATCHING_OUTLINE_H
