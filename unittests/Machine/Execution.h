//===- Execution.h - Two ways to run one instruction ------------*- C++ -*-===//
#ifndef TS_UNITTESTS_MACHINE_EXECUTION_H
#define TS_UNITTESTS_MACHINE_EXECUTION_H

#include "ts/Frontend/Machine/Lifter.h"
#include <map>

struct uc_struct;

namespace ts::machine {
/// Memory is a fixed function of the address, apart from the instruction.
struct Setup {
  Architecture Arch;
  MachineInstruction I;
  SmallVector<uint8_t, 4> Bytes;
  std::vector<uint64_t> Registers;

  uint8_t readByte(uint32_t Address) const;
};

struct Outcome {
  /// Jumps and calls count as Next.
  Effect::Kind Kind = Effect::Next;
  Position Next;
  std::vector<uint64_t> Registers;
  std::map<uint32_t, uint8_t> Stored;
  /// If not, the outcome rests on which NaN an operation makes.
  bool IsDetermined = true;
};

/// Lifts the instruction and evaluates its IR. The lifter sees register R as a
/// constant if bit R % 64 of \p ConstantMask is set.
Outcome evaluateLifted(Lifter &L, const Setup &S, uint64_t ConstantMask);

/// Unicorn, which is QEMU's processor.
class Emulator {
public:
  /// Instructions must lie in this page, and may not store to it.
  static constexpr uint32_t CodePage = 0x12345000, PageSize = 0x1000;

  explicit Emulator(Architecture Arch);
  Emulator(const Emulator &) = delete;
  ~Emulator();

  /// An instruction that it finds undefined is a trap.
  Outcome run(const Setup &S);

private:
  void mapMemory(uint64_t Begin, uint64_t End);
  uint64_t get(int Id);
  void set(int Id, uint64_t Number);
  void execute(ArrayRef<uint8_t> Code, Position At);
  void writeARM(const Setup &S);
  void readARM();
  void writePPC(const Setup &S);
  void readPPC();

  struct Region {
    Emulator *Owner;
    uint64_t Begin;
  };
  Region Regions[2];
  uc_struct *Engine = nullptr;
  const Setup *Current = nullptr;
  Outcome Result;
};

/// The register of that name, which must exist.
Register findRegister(Architecture Arch, StringRef Name);
} // namespace ts::machine

#endif // TS_UNITTESTS_MACHINE_EXECUTION_H
