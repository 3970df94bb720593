//===- ARMEmulator.cpp - The registers of ARM and AArch64 in Unicorn ------===//

#include "Emulator.h"

namespace ts::machine {
namespace {
class ARMBase : public Emulator {
protected:
  ARMBase(Architecture Arch, unsigned Mode, int Model)
      : Emulator(Arch, UC_ARCH_ARM, Mode, Model, {2, 3, 4}) {}

  static int getId(Register R) {
    return R < 13    ? UC_ARM_REG_R0 + static_cast<int>(R)
           : R == 13 ? UC_ARM_REG_SP
                     : UC_ARM_REG_LR;
  }
  uint64_t getPC() override { return get(UC_ARM_REG_PC); }
  void reserve(uint64_t Address, unsigned Bytes) override {
    // ldrexb, ldrexh, ldrex and ldrexd, of r2 from r0.
    static constexpr uint32_t Loads[] = {0xe1d02f9f, 0xe1f02f9f, 0xe1902f9f,
                                         0xe1b02f9f};
    set(UC_ARM_REG_R0, Address);
    execute(Loads[llvm::Log2_32(Bytes)]);
  }
};

/// The special registers of Cortex-M, outside a handler.
class MicrocontrollerEmulator final : public ARMBase {
public:
  MicrocontrollerEmulator()
      : ARMBase(Architecture::CortexM, UC_MODE_THUMB | UC_MODE_MCLASS, -1) {
    saveState();
  }

private:
  void writeRegisters(const Setup &S) override {
    bool UsesProcessStack = S.Registers[Control] & 2;
    for (auto [R, Id] : Masks)
      set(Id, S.Registers[R]);
    set(UsesProcessStack ? UC_ARM_REG_MSP : UC_ARM_REG_PSP, S.Registers[Other]);
    set(UC_ARM_REG_CONTROL, S.Registers[Control]);
    for (Register R = 0; R < 15; ++R)
      set(getId(R), S.Registers[R]);
  }
  void readRegisters() override {
    for (Register R = 0; R < 15; ++R)
      Result.Registers[R] = get(getId(R));
    // A handler may read them all, and has the main stack.
    set(UC_ARM_REG_IPSR, 11);
    for (auto [R, Id] : Masks)
      Result.Registers[R] = get(Id);
    Result.Registers[Other] =
        get(Result.Registers[Control] & 2 ? UC_ARM_REG_MSP : UC_ARM_REG_PSP);
    Result.Next.IsThumb = true;
  }

  const Register Control = find("control"), Other = find("other_sp");
  const std::pair<Register, int> Masks[3] = {
      {find("primask"), UC_ARM_REG_PRIMASK},
      {find("basepri"), UC_ARM_REG_BASEPRI},
      {find("faultmask"), UC_ARM_REG_FAULTMASK}};
};

/// Cortex-M runs the other instructions as the newest processor of the A
/// profile does, which can reach all of memory.
class ARMEmulator final : public ARMBase {
public:
  explicit ARMEmulator(Architecture Arch)
      : ARMBase(Arch, UC_MODE_ARM,
                Arch == Architecture::ARM ? UC_CPU_ARM_CORTEX_A15
                                          : UC_CPU_ARM_MAX) {
    set(UC_ARM_REG_C1_C0_2, 0xf << 20);
    set(UC_ARM_REG_FPEXC, 1 << 30);
    saveState();
    if (Target.IsThumbOnly)
      Special = std::make_unique<MicrocontrollerEmulator>();
  }

  Outcome run(const Setup &S, const Outcome &Lifted) override {
    if (S.Opcode != "tCPS" && !S.Opcode.ends_with("_M"))
      return Emulator::run(S, Lifted);
    return S.I.At.ITState ? Outcome{.IsDetermined = false}
                          : Special->run(S, Lifted);
  }

private:
  void writeRegisters(const Setup &S) override {
    constexpr uint32_t SystemMode = 0x1df;
    uint32_t IT = S.I.At.ITState;
    uint32_t Status = exchangeOverflow(packFlags(N, 4)) | SystemMode |
                      S.I.At.IsThumb << 5 | (IT & 3) << 25 | (IT >> 2) << 10;
    for (unsigned I = 0; I < 4; ++I)
      Status |= S.Registers[GE + I] << (16 + I);
    set(UC_ARM_REG_CPSR, Status);
    set(UC_ARM_REG_FPSCR, exchangeOverflow(packFlags(FloatN, 4)));
    set(UC_ARM_REG_C13_C0_3, S.Registers[Thread]);
    for (Register R = 0; R < 15; ++R)
      set(getId(R), S.Registers[R]);
    for (int I = 0; I < 32; ++I)
      set(UC_ARM_REG_D0 + I,
          S.Registers[Float + 2 * I] | S.Registers[Float + 2 * I + 1] << 32);
  }

  void readRegisters() override {
    uint32_t Status = get(UC_ARM_REG_CPSR);
    unpackFlags(N, 4, exchangeOverflow(Status));
    unpackFlags(FloatN, 4, exchangeOverflow(get(UC_ARM_REG_FPSCR)));
    for (unsigned I = 0; I < 4; ++I)
      Result.Registers[GE + I] = Status >> (16 + I) & 1;
    for (Register R = 0; R < 15; ++R)
      Result.Registers[R] = get(getId(R));
    for (int I = 0; I < 64; ++I)
      Result.Registers[Float + I] =
          uint32_t(get(UC_ARM_REG_D0 + I / 2) >> I % 2 * 32);
    Result.Next.IsThumb = Status >> 5 & 1;
    Result.Next.ITState = (Status >> 25 & 3) | (Status >> 8 & 0xfc);
  }

  const Register N = find("n"), FloatN = find("fpscr.n"), GE = find("ge0"),
                 Thread = find("tpidruro"), Float = find("s0");
  std::unique_ptr<Emulator> Special;
};

class AArch64Emulator final : public Emulator {
public:
  AArch64Emulator()
      : Emulator(Architecture::AArch64, UC_ARCH_ARM64, UC_MODE_ARM,
                 UC_CPU_ARM64_MAX, {2, 3, 4}) {
    set(UC_ARM64_REG_CPACR_EL1, 3 << 20);
    saveState();
  }

private:
  static int getId(Register R) {
    constexpr int Last[] = {UC_ARM64_REG_X29, UC_ARM64_REG_X30,
                            UC_ARM64_REG_SP};
    return R < 29 ? UC_ARM64_REG_X0 + static_cast<int>(R) : Last[R - 29];
  }
  uint64_t getPC() override { return get(UC_ARM64_REG_PC); }

  void reserve(uint64_t Address, unsigned Bytes) override {
    // ldxr of x2 from x0, by size; or ldxp of x2 and x3.
    set(UC_ARM64_REG_X0, Address);
    execute(Bytes == 16 ? 0xc87f0c02 : 0x085f7c02 | llvm::Log2_32(Bytes) << 30);
  }

  void writeRegisters(const Setup &S) override {
    for (Register R = 0; R < 32; ++R) {
      set(getId(R), S.Registers[R]);
      expectDone(uc_reg_write(Engine, UC_ARM64_REG_Q0 + static_cast<int>(R),
                              &S.Registers[Vector + 2 * R]));
    }
    set(UC_ARM64_REG_NZCV, exchangeOverflow(packFlags(N, 4)));
    set(UC_ARM64_REG_TPIDR_EL0, S.Registers[Thread]);
  }

  void readRegisters() override {
    for (Register R = 0; R < 32; ++R) {
      Result.Registers[R] = get(getId(R));
      expectDone(uc_reg_read(Engine, UC_ARM64_REG_Q0 + static_cast<int>(R),
                             &Result.Registers[Vector + 2 * R]));
    }
    unpackFlags(N, 4, exchangeOverflow(get(UC_ARM64_REG_NZCV)));
    Result.Registers[Thread] = get(UC_ARM64_REG_TPIDR_EL0);
  }

  const Register N = find("n"), Thread = find("tpidr_el0"), Vector = find("d0");
};
} // namespace

std::unique_ptr<Emulator> emulateARM(Architecture Arch) {
  return std::make_unique<ARMEmulator>(Arch);
}

std::unique_ptr<Emulator> emulateAArch64() {
  return std::make_unique<AArch64Emulator>();
}
} // namespace ts::machine
