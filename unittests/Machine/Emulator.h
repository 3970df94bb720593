//===- Emulator.h - Unicorn, which is QEMU's processor ----------*- C++ -*-===//
#ifndef TS_UNITTESTS_MACHINE_EMULATOR_H
#define TS_UNITTESTS_MACHINE_EMULATOR_H

#include "Execution.h"
#include <unicorn/unicorn.h>

namespace ts::machine {
class Emulator {
public:
  Emulator(const Emulator &) = delete;
  virtual ~Emulator();

  /// An instruction that it finds undefined is a trap. If the setup holds a
  /// reservation, it is for the bytes that \p Lifted stores.
  virtual Outcome run(const Setup &S, const Outcome &Lifted);

protected:
  /// How the processor numbers its exceptions.
  struct Exceptions {
    uint32_t SystemCall, Fetch, Alignment;
  };

  Emulator(Architecture Arch, uc_arch Family, unsigned Mode, int Model,
           Exceptions Numbers);
  /// Each run starts from the state at this call.
  void saveState();
  uint64_t get(int Id);
  void set(int Id, uint64_t Number);
  void execute(ArrayRef<uint8_t> Code, Position At);
  /// In the target's byte order, and not as Thumb.
  void execute(uint32_t Instruction);
  Register find(StringRef Name) const {
    return findRegister(Target.Arch, Name);
  }
  /// The bits of a status word, from \p First on, with the highest first.
  uint32_t packFlags(Register First, unsigned Count) const;
  void unpackFlags(Register First, unsigned Count, uint32_t Word);
  /// Converts between ARM's V and the lifter's N xor V, either way.
  static uint32_t exchangeOverflow(uint32_t Status) {
    return Status ^ (Status >> 31) << 28;
  }

  virtual void reserve(uint64_t Address, unsigned Bytes) = 0;
  virtual void writeRegisters(const Setup &S) = 0;
  virtual void readRegisters() = 0;
  virtual uint64_t getPC() = 0;

  const Description &Target;
  uc_engine *Engine = nullptr;
  uc_context *Initial = nullptr;
  Outcome Result;

private:
  void mapMemory(uint64_t Begin, uint64_t End);

  struct Region {
    Emulator *Owner;
    uint64_t Begin;
  };
  Region Regions[2];
  const Exceptions Numbers;
  /// Of the bus, whatever mode the processor is in.
  const bool IsBigEndian;
  const Setup *Current = nullptr;
};

void expectDone(uc_err Error);

std::unique_ptr<Emulator> emulateARM(Architecture Arch);
std::unique_ptr<Emulator> emulateAArch64();
std::unique_ptr<Emulator> emulatePowerPC(Architecture Arch);
} // namespace ts::machine

#endif // TS_UNITTESTS_MACHINE_EMULATOR_H
