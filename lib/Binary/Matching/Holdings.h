//===- Holdings.h - Values that meet, and what becomes of them --*- C++ -*-===//
#ifndef TS_LIB_BINARY_MATCHING_HOLDINGS_H
#define TS_LIB_BINARY_MATCHING_HOLDINGS_H

#include "ts/Frontend/Machine/Description.h"
#include <bitset>
#include <set>

namespace ts::binary {
using machine::Register;
using RegisterSet = std::bitset<256>;

/// The instruction and the place where a value was made, or where values met.
using OriginId = uint64_t;

struct Tracked {
  enum Kind : uint8_t {
    Unknown,
    Number,
    Address,
    /// An address of its origin, plus the value and perhaps an unknown number.
    Near,
    /// One of several numbers.
    Mixed,
    /// 32 bits from a table, which may be a distance from its start.
    Entry,
    /// The stack pointer at the entry, plus the value.
    Frame,
    ReturnAddress
  };

  bool isExact() const { return Is == Number || Is == Address; }
  bool isPointer() const { return Is == Address || Is == Near; }
  /// Covers both. If they differ, its origin is \p Meeting.
  Tracked join(const Tracked &Other, OriginId Meeting) const;
  friend bool operator==(const Tracked &, const Tracked &) = default;

  Kind Is = Unknown;
  /// A multiple of the target's granule, as the upper part of an address is.
  bool IsUpper : 1 = false;
  /// Further addresses are reached from it by distances that the linker knows.
  bool IsBase : 1 = false;
  /// An address that may be just a number.
  bool IsGuess : 1 = false;
  /// A number that came from the file, or that is large enough to be a
  /// fragment.
  bool IsNotable : 1 = false;
  /// It was in the frame or a scratch register, where a callee may have changed
  /// it. That a fragment has is ruled out.
  bool IsDoubtful : 1 = false;
  int64_t Value = 0;
  /// 0 for none.
  OriginId Origin = 0;
};

/// What the registers and the frame hold at one place.
class Holdings {
public:
  using Location = uint32_t;
  /// Instructions under one condition often build a value together, so what a
  /// register holds if the latest guard did, or did not, hold is kept apart.
  static Location getView(Register R, bool Holds) {
    return R + (Holds ? 1 : 2) * RegisterSet().size();
  }
  static std::optional<Location> getSlot(int64_t Offset);

  const Tracked *find(Location Where) const;
  Tracked get(Location Where) const {
    const Tracked *Held = find(Where);
    return Held ? *Held : Tracked();
  }
  void set(Location Where, const Tracked &New);
  void erase(Location First, Location End);
  /// Drops the views, after those for \p Holds have become the registers.
  void settleViews(std::optional<bool> Holds);
  /// Covers \p Other too, on arrival at \p Step. \returns whether this changed.
  bool join(const Holdings &Other, unsigned Step);

  /// In ascending order.
  SmallVector<std::pair<Location, Tracked>, 4> Entries;
  /// The registers that every path has written, that some has, and that a call
  /// may have been the last to write.
  RegisterSet Written, Touched, Spoilt;
  /// The hash of the guard that the views are about.
  uint64_t Guard = 0;
};

/// What became of the values of one function, and what each instruction did.
struct Ledger {
  enum Use : uint8_t {
    /// Another address was computed from it, or it was accessed.
    Consumed = 1,
    /// A number that went into an address.
    Part = 2,
    /// It was within reach of a callee or the caller, or was spilled.
    Passed = 4,
    Compared = 8,
    Used = 16,
    /// A table of the linker's was reached from it.
    LedToTable = 32
  };
  struct Origin {
    bool isDefinition() const { return Value.isExact(); }
    bool isFragmentaryNumber() const {
      return Uses & Part && !(Uses & (Compared | Used));
    }

    /// Of a definition; it is unknown where values met.
    Tracked Value;
    bool IsCopy = false;
    uint64_t Hash = 0;
    /// What it was made of or met from, each with what had been added to that.
    SmallVector<std::pair<OriginId, int64_t>, 2> Inputs;
    uint8_t Uses = 0;
    /// What had been added to it, besides unknown numbers, when it was used.
    std::set<int64_t> Displacements;
    bool IsIndexed = false;
  };
  struct Access {
    uint64_t Address;
    unsigned Bytes;
    /// Whether the tracker has taken the value from the file.
    bool IsFolded;
  };
  struct Step {
    /// Of all that it does but for its definitions.
    uint64_t Hash = 0;
    /// One for each load and store, set if its address is a constant.
    SmallVector<std::optional<Access>, 1> Accesses;
    /// The registers whose values it turns into addresses.
    SmallVector<std::pair<Register, Tracked>, 1> Consumes;
    /// Whether it computes with an address that has no origin to account for.
    bool HidesAddress = false;
  };

  static OriginId define(unsigned Step, Register R) {
    return OriginId(Step + 1) << 32 | R;
  }
  /// Where paths meet before a step, and after the guard of one.
  static OriginId meet(unsigned Step, Holdings::Location Where) {
    return define(Step, Where) | 1u << 30;
  }
  static OriginId merge(unsigned Step, Holdings::Location Where) {
    return define(Step, Where) | 1u << 31;
  }
  static unsigned getStep(OriginId Id) { return (Id >> 32) - 1; }
  static Register getRegister(OriginId Id) { return Id & 0xff; }

  void mark(const Tracked &Held, uint8_t Use);
  void noteMeeting(const Tracked &From, const Tracked &To);
  /// Notes which values meet when \p From arrives at \p Step, which has \p To.
  void noteArrival(const Holdings &From, unsigned Step, const Holdings &To);
  /// Hands each use back to the definitions that it concerns.
  void settle();

  std::map<OriginId, Origin> Origins;
  std::vector<Step> Steps;
  /// The registers whose first values are read, and those that are written.
  RegisterSet Reads, Writes;
  /// The offsets in the frame that are loaded, and that are stored to.
  std::set<int64_t> Loaded, Stored;
  /// The addresses to which an entry of a table is added.
  std::set<uint64_t> DistanceTables;
  /// Those that a call need not keep, and that it reads after one.
  RegisterSet ReadLeftovers;
  /// Whether it may use what lies above its own frame.
  bool ReachesCaller = false;

private:
  void spreadDisplacement(OriginId Start, int64_t Displacement);
  void spreadUses(function_ref<uint8_t(const Origin &)> GetPassedOn);
};
} // namespace ts::binary

#endif // TS_LIB_BINARY_MATCHING_HOLDINGS_H
