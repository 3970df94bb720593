//===- Execution.h - Two ways to run one instruction ------------*- C++ -*-===//
#ifndef TS_UNITTESTS_MACHINE_EXECUTION_H
#define TS_UNITTESTS_MACHINE_EXECUTION_H

#include "ts/Frontend/Machine/Lifter.h"
#include <map>

namespace ts::machine {
/// Instructions must lie in this page, and may not store to it.
inline constexpr uint64_t CodePage = 0x12345000, PageSize = 0x1000;
/// The emulated PowerPC ignores the other bits of an address.
inline constexpr uint64_t AddressMask = UINT64_MAX >> 4;

/// Memory is a fixed function of the address, apart from the instruction.
struct Setup {
  Architecture Arch;
  MachineInstruction I;
  SmallVector<uint8_t, 4> Bytes;
  std::vector<uint64_t> Registers;
  StringRef Opcode;

  uint8_t readByte(uint64_t Address) const;
};

struct Outcome {
  /// Jumps and calls count as Next.
  Effect::Kind Kind = Effect::Next;
  Position Next;
  std::vector<uint64_t> Registers;
  std::map<uint64_t, uint8_t> Stored;
  /// With all its bits, the address of the first store.
  uint64_t FirstStore = 0;
  /// As in "set primask 1".
  std::string Event;
  /// If not, the outcome rests on which NaN an operation makes, or on whether
  /// an access must be aligned.
  bool IsDetermined = true;
};

/// Lifts the instruction and evaluates its IR. The lifter sees a general
/// register or a flag R as a constant if bit R % 64 of \p ConstantMask is set.
Outcome evaluateLifted(Lifter &L, const Setup &S, uint64_t ConstantMask);

/// The register of that name, which must exist.
Register findRegister(Architecture Arch, StringRef Name);
} // namespace ts::machine

#endif // TS_UNITTESTS_MACHINE_EXECUTION_H
