//===- Tracker.h - Where addresses go within a function ---------*- C++ -*-===//
#ifndef TS_LIB_BINARY_MATCHING_TRACKER_H
#define TS_LIB_BINARY_MATCHING_TRACKER_H

// Code builds an address from fragments that the linker has filled in: the
// distance from the instruction, an upper half, the offset into a table. The
// tracker propagates constants through registers and the frame, and gives each
// an origin, as SSA form would. A ledger then tells of each origin whether it
// was only a fragment, or a pointer that the program uses.

#include "Decoder.h"
#include "FileMap.h"
#include "Holdings.h"

namespace ts::binary {
/// Executes single instructions on holdings.
class Tracker {
public:
  struct Outcome {
    /// When the guard holds, if the instruction leaves by another way than the
    /// next; or else in any case.
    Holdings After;
    /// When the guard of such an instruction fails.
    std::optional<Holdings> Skipped;
    /// Set if a concrete run has decided the guard.
    std::optional<bool> Guard;
    Tracked Target;
  };

  explicit Tracker(const FileMap &Map) : Map(Map), Machine(Map.Machine) {}

  Holdings getStart(uint64_t Entry) const;
  Outcome execute(unsigned StepIndex, const Decoded &I, Holdings Before);
  /// The effect of a call on its caller. A callee of the same file may be known
  /// to leave scratch registers alone.
  void passCall(Holdings &Now, bool IsLocal) const;
  bool isKept(Register R) const {
    return R == Machine.StackPointer ||
           llvm::is_contained(Machine.CalleeSaved, R);
  }

  /// If set, it is told what happens.
  Ledger *Record = nullptr;
  /// Makes flags count, for a run on concrete numbers.
  bool IsConcrete = false;
  /// The loads that were answered from the file. The caller clears it.
  SmallVector<AddressRange> FileReads;

private:
  /// A value within one instruction.
  struct Temporary : Tracked {
    uint64_t Hash = 0;
    /// A bit for each member of Inputs that it depends on, and for each that it
    /// has taken for a number that the linker made.
    uint64_t Sources = 0, Parts = 0;
    /// Whether an address of the instruction's own, or one that it loaded, went
    /// into it.
    bool HasOwnAddress = false;
    /// Whether it was made as linkers have an address made.
    bool IsAssembled = false;
    bool IsDifference = false, IsReload = false;
    /// The register that it is, or that it adds something to.
    std::optional<Register> BaseRegister;
    Type Ty;
  };

  Temporary makeOwnAddress(const Decoded &I, uint64_t Address) const;
  Temporary read(Register R);
  Temporary apply(const Action &A);
  void addNumber(Temporary &Result, const Temporary &Base,
                 const Temporary &Offset, int64_t Sign) const;
  void applyToNumbers(Temporary &Result, const Action &A) const;
  Temporary load(const Action &A);
  Temporary loadFromFile(uint64_t Address, unsigned Bytes);
  void store(const Action &A);
  void write(const Action &A);
  void assign(Register R, const Tracked &New);
  void enterGuard(const Action &A, Outcome &Result);
  void passUnlifted(const Behaviour &Does);
  void finishTransfer(const Behaviour &Does, Outcome &Result);

  /// Makes an address of a number that is about to be used as one.
  void promote(Temporary &V, bool IsAccessed) const;
  /// Records an access, and \returns the hash of its address.
  uint64_t noteAccess(const Temporary &Where, unsigned Bytes, bool IsFolded);
  void consume(const Temporary &V);
  void escape(const Temporary &V, uint8_t Use);
  void note(uint64_t Hash);

  const FileMap &Map;
  const machine::Description &Machine;

  // The instruction at hand.
  unsigned Step = 0;
  const Behaviour *Does = nullptr;
  Holdings *Now = nullptr;
  std::vector<Temporary> Values;
  SmallVector<std::pair<Register, Tracked>, 8> Inputs;
  /// Set under a guard that the holdings do not decide: which view is the one.
  std::optional<bool> View;
  /// Whether its writes are to be joined with what was there before.
  bool IsMerging = false;
  bool WritesFlags = false;
};
} // namespace ts::binary

#endif // TS_LIB_BINARY_MATCHING_TRACKER_H
