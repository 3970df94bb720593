//===- PowerPCEmulator.cpp - The registers of PowerPC in Unicorn ----------===//

// Unicorn's interface has no vector registers, and cannot put a processor of
// 64 bits in the mode that needs no page tables. So this finds their places in
// a saved state, by the values that it has put there.

#include "Emulator.h"
#include <cstring>
#include <gtest/gtest.h>

namespace ts::machine {
namespace {
class PowerPCEmulator final : public Emulator {
public:
  PowerPCEmulator(Architecture Arch, bool IsWide)
      : Emulator(Arch, UC_ARCH_PPC,
                 (IsWide ? UC_MODE_PPC64 : UC_MODE_PPC32) | UC_MODE_BIG_ENDIAN,
                 IsWide ? -1 : UC_CPU_PPC32_7457A_V1_2,
                 {8, IsWide ? 70u : 3u, 5}) {
    constexpr uint64_t HasFloats = 1 << 13;
    set(UC_PPC_REG_MSR, get(UC_PPC_REG_MSR) | HasFloats);
    if (IsWide)
      prepareWideProcessor();
    saveState();
    expectDone(uc_context_alloc(Engine, &Scratch));
  }
  ~PowerPCEmulator() override { uc_context_free(Scratch); }

private:
  /// The offset of the first word of the saved state that has \p Value.
  size_t locate(uint64_t Value) {
    saveState();
    StringRef State(reinterpret_cast<char *>(Initial), uc_context_size(Engine));
    size_t Offset = State.find({reinterpret_cast<char *>(&Value), 8});
    EXPECT_NE(Offset, StringRef::npos);
    return Offset;
  }

  void prepareWideProcessor() {
    constexpr uint64_t HasVectors = 1 << 23 | 1 << 25,
                       Marker = 0x7e57'ab1e'5eed;
    uint64_t Mode = get(UC_PPC_REG_MSR) | HasVectors | !Target.IsBigEndian;
    set(UC_PPC_REG_MSR, Mode);
    size_t ModeAt = locate(Mode);
    Mode |= uint64_t(1) << 60;
    std::memcpy(reinterpret_cast<char *>(Initial) + ModeAt, &Mode, 8);
    expectDone(uc_context_restore(Engine, Initial));
    set(UC_PPC_REG_MSR, Mode);
    set(UC_PPC_REG_FPR0, Marker);
    VectorsAt = locate(Marker) - 8;
  }

  /// The 64 registers of VSX lie in a row, each with its low half first.
  void visitVectors(function_ref<void(Register, char *)> Visit) {
    if (!VectorsAt)
      return;
    Register Low = find("vs0.low"), Vector = find("v0.high");
    expectDone(uc_context_save(Engine, Scratch));
    char *At = reinterpret_cast<char *>(Scratch) + VectorsAt;
    for (unsigned I = 0; I < 64; ++I, At += 16) {
      Visit(I < 32 ? Low + I : Vector + 2 * (I - 32) + 1, At);
      Visit(I < 32 ? Float + I : Vector + 2 * (I - 32), At + 8);
    }
    expectDone(uc_context_restore(Engine, Scratch));
  }

  uint64_t getPC() override { return get(UC_PPC_REG_PC); }

  void reserve(uint64_t Address, unsigned Bytes) override {
    // lbarx, lharx, lwarx and ldarx, of r2 from r1.
    static constexpr uint32_t Loads[] = {0x7c400868, 0x7c4008e8, 0x7c400828,
                                         0x7c4008a8};
    set(UC_PPC_REG_1, Address);
    execute(Loads[llvm::Log2_32(Bytes)]);
  }

  // Unicorn's XER register leaves out the flags, so mtxer and mfxer move them.
  void writeRegisters(const Setup &S) override {
    set(UC_PPC_REG_0, packFlags(SO, 3));
    execute(0x7c0103a6);
    for (int R = 0; R < 32; ++R) {
      set(UC_PPC_REG_0 + R, S.Registers[R]);
      set(UC_PPC_REG_FPR0 + R, S.Registers[Float + R]);
    }
    set(UC_PPC_REG_LR, S.Registers[LR]);
    set(UC_PPC_REG_CTR, S.Registers[CTR]);
    set(UC_PPC_REG_CR, packFlags(CR, 32));
    visitVectors(
        [&](Register R, char *At) { std::memcpy(At, &S.Registers[R], 8); });
  }

  void readRegisters() override {
    for (int R = 0; R < 32; ++R) {
      Result.Registers[R] = get(UC_PPC_REG_0 + R);
      Result.Registers[Float + R] = get(UC_PPC_REG_FPR0 + R);
    }
    Result.Registers[LR] = get(UC_PPC_REG_LR);
    Result.Registers[CTR] = get(UC_PPC_REG_CTR);
    unpackFlags(CR, 32, get(UC_PPC_REG_CR));
    visitVectors([&](Register R, char *At) {
      std::memcpy(&Result.Registers[R], At, 8);
    });
    execute(0x7c0102a6);
    unpackFlags(SO, 3, get(UC_PPC_REG_0));
  }

  const Register LR = find("lr"), CTR = find("ctr"), SO = find("xer.so"),
                 CR = find("cr0.lt"), Float = find("f0");
  uc_context *Scratch = nullptr;
  size_t VectorsAt = 0;
};
} // namespace

std::unique_ptr<Emulator> emulatePowerPC(Architecture Arch) {
  return std::make_unique<PowerPCEmulator>(Arch, describe(Arch).WordBits == 64);
}
} // namespace ts::machine
