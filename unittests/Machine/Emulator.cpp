//===- Emulator.cpp - Running an instruction in Unicorn -------------------===//

#include "Execution.h"
#include <gtest/gtest.h>
#include <unicorn/unicorn.h>

namespace ts::machine {
static void expectDone(uc_err Error) {
  EXPECT_EQ(Error, UC_ERR_OK) << uc_strerror(Error);
}

uint64_t Emulator::get(int Id) {
  uint64_t Number = 0;
  expectDone(uc_reg_read(Engine, Id, &Number));
  return Number;
}

void Emulator::set(int Id, uint64_t Number) {
  expectDone(uc_reg_write(Engine, Id, &Number));
}

void Emulator::mapMemory(uint64_t Begin, uint64_t End) {
  uc_cb_mmio_read_t Read = [](uc_engine *, uint64_t Offset, unsigned Size,
                              void *Data) {
    auto [Self, Begin] = *static_cast<Region *>(Data);
    bool IsBig = describe(Self->Current->Arch).IsBigEndian;
    uint64_t Number = 0;
    for (unsigned I = 0; I < Size; ++I)
      Number = Number << 8 | Self->Current->readByte(
                                 Begin + Offset + (IsBig ? I : Size - 1 - I));
    return Number;
  };
  uc_cb_mmio_write_t Write = [](uc_engine *, uint64_t Offset, unsigned Size,
                                uint64_t Number, void *Data) {
    auto [Self, Begin] = *static_cast<Region *>(Data);
    bool IsBig = describe(Self->Current->Arch).IsBigEndian;
    for (unsigned I = 0; I < Size; ++I)
      Self->Result.Stored[Begin + Offset + (IsBig ? Size - 1 - I : I)] =
          Number >> 8 * I;
  };
  Region &R = Regions[Begin != 0] = {this, Begin};
  expectDone(uc_mmio_map(Engine, Begin, End - Begin, Read, &R, Write, &R));
}

Emulator::Emulator(Architecture Arch) {
  if (Arch == Architecture::ARM) {
    expectDone(uc_open(UC_ARCH_ARM, UC_MODE_ARM, &Engine));
    expectDone(uc_ctl_set_cpu_model(Engine, UC_CPU_ARM_CORTEX_A15));
    set(UC_ARM_REG_C1_C0_2, 0xf << 20);
    set(UC_ARM_REG_FPEXC, 1 << 30);
  } else {
    expectDone(uc_open(UC_ARCH_PPC, uc_mode(UC_MODE_PPC32 | UC_MODE_BIG_ENDIAN),
                       &Engine));
    expectDone(uc_ctl_set_cpu_model(Engine, UC_CPU_PPC32_7457A_V1_2));
    set(UC_PPC_REG_MSR, get(UC_PPC_REG_MSR) | 1 << 13);
  }
  mapMemory(0, CodePage);
  mapMemory(CodePage + PageSize, uint64_t(1) << 32);
  expectDone(uc_mem_map(Engine, CodePage, PageSize, UC_PROT_ALL));
  Setup Blank{Arch};
  for (uint32_t Address = CodePage; Address < CodePage + PageSize; ++Address) {
    uint8_t Byte = Blank.readByte(Address);
    expectDone(uc_mem_write(Engine, Address, &Byte, 1));
  }

  uc_cb_hookintr_t OnException = [](uc_engine *Engine, uint32_t Number,
                                    void *Data) {
    auto *Self = static_cast<Emulator *>(Data);
    bool IsARM = Self->Current->Arch == Architecture::ARM;
    constexpr uint32_t ARMFetchFault = 3;
    if (!IsARM || Number != ARMFetchFault)
      Self->Result.Kind =
          Number == (IsARM ? 2 : 8) ? Effect::SystemCall : Effect::Trap;
    uc_emu_stop(Engine);
  };
  uc_hook Hook;
  expectDone(uc_hook_add(Engine, &Hook, UC_HOOK_INTR,
                         reinterpret_cast<void *>(OnException), this, 1, 0));
}

Emulator::~Emulator() { uc_close(Engine); }

void Emulator::execute(ArrayRef<uint8_t> Code, Position At) {
  SmallVector<uint8_t, 4> Saved(Code.size());
  uint64_t End = At.Address + Code.size();
  expectDone(uc_mem_read(Engine, At.Address, Saved.data(), Saved.size()));
  expectDone(uc_mem_write(Engine, At.Address, Code.data(), Code.size()));
  expectDone(uc_ctl_remove_cache(Engine, uint64_t(CodePage),
                                 uint64_t(CodePage) + PageSize));
  // It cannot fetch from beyond the page, so a jump there ends the run.
  uc_err Error = uc_emu_start(Engine, At.getPointer(), End, 0, 1);
  if (Error != UC_ERR_INSN_INVALID && Error != UC_ERR_FETCH_PROT)
    expectDone(Error);
  // It gives this error also after a yield, or for the target of a jump.
  if (Error == UC_ERR_INSN_INVALID && get(UC_ARM_REG_PC) == At.Address)
    Result.Kind = Effect::Trap;
  expectDone(uc_mem_write(Engine, At.Address, Saved.data(), Saved.size()));
}

/// The bits of a status word, from \p First on, with the highest first.
static uint32_t packFlags(const Setup &S, Register First, unsigned Count) {
  uint32_t Word = 0;
  for (unsigned I = 0; I < Count; ++I)
    Word |= S.Registers[First + I] << (31 - I);
  return Word;
}

static void unpackFlags(Outcome &O, Register First, unsigned Count,
                        uint32_t Word) {
  for (unsigned I = 0; I < Count; ++I)
    O.Registers[First + I] = Word >> (31 - I) & 1;
}

/// Converts between the processor's V and the lifter's N xor V, either way.
static uint32_t exchangeOverflow(uint32_t Status) {
  return Status ^ (Status >> 31) << 28;
}

static int getARMId(Register R) {
  return R < 13    ? UC_ARM_REG_R0 + R
         : R == 13 ? unsigned(UC_ARM_REG_SP)
                   : unsigned(UC_ARM_REG_LR);
}

static Register findARM(StringRef Name) {
  return findRegister(Architecture::ARM, Name);
}
static Register findPPC(StringRef Name) {
  return findRegister(Architecture::PPC32, Name);
}

void Emulator::writeARM(const Setup &S) {
  static const Register N = findARM("n"), FloatN = findARM("fpscr.n"),
                        GE = findARM("ge0"), Thread = findARM("tpidruro"),
                        Float = findARM("s0");
  constexpr uint32_t SystemMode = 0x1df;
  uint32_t IT = S.I.At.ITState;
  uint32_t Status = exchangeOverflow(packFlags(S, N, 4)) | SystemMode |
                    S.I.At.IsThumb << 5 | (IT & 3) << 25 | (IT >> 2) << 10;
  for (unsigned I = 0; I < 4; ++I)
    Status |= S.Registers[GE + I] << (16 + I);
  set(UC_ARM_REG_CPSR, Status);
  set(UC_ARM_REG_FPSCR, exchangeOverflow(packFlags(S, FloatN, 4)));
  set(UC_ARM_REG_C13_C0_3, S.Registers[Thread]);
  for (Register R = 0; R < 15; ++R)
    set(getARMId(R), S.Registers[R]);
  for (unsigned I = 0; I < 32; ++I)
    set(UC_ARM_REG_D0 + I,
        S.Registers[Float + 2 * I] | S.Registers[Float + 2 * I + 1] << 32);
}

void Emulator::readARM() {
  static const Register N = findARM("n"), FloatN = findARM("fpscr.n"),
                        GE = findARM("ge0"), Float = findARM("s0");
  uint32_t Status = get(UC_ARM_REG_CPSR);
  unpackFlags(Result, N, 4, exchangeOverflow(Status));
  unpackFlags(Result, FloatN, 4, exchangeOverflow(get(UC_ARM_REG_FPSCR)));
  for (unsigned I = 0; I < 4; ++I)
    Result.Registers[GE + I] = Status >> (16 + I) & 1;
  for (Register R = 0; R < 15; ++R)
    Result.Registers[R] = get(getARMId(R));
  for (unsigned I = 0; I < 64; ++I)
    Result.Registers[Float + I] =
        uint32_t(get(UC_ARM_REG_D0 + I / 2) >> I % 2 * 32);
  Result.Next = {uint32_t(get(UC_ARM_REG_PC)), (Status >> 5 & 1) != 0,
                 uint8_t((Status >> 25 & 3) | (Status >> 8 & 0xfc))};
}

// Unicorn's XER register leaves out the flags, so mtxer and mfxer move them.
void Emulator::writePPC(const Setup &S) {
  static const Register LR = findPPC("lr"), CTR = findPPC("ctr"),
                        SO = findPPC("xer.so"), CR = findPPC("cr0.lt"),
                        Float = findPPC("f0");
  set(UC_PPC_REG_0, packFlags(S, SO, 3));
  execute({0x7c, 0x01, 0x03, 0xa6}, {CodePage});
  for (Register R = 0; R < 32; ++R) {
    set(UC_PPC_REG_0 + R, S.Registers[R]);
    set(UC_PPC_REG_FPR0 + R, S.Registers[Float + R]);
  }
  set(UC_PPC_REG_LR, S.Registers[LR]);
  set(UC_PPC_REG_CTR, S.Registers[CTR]);
  set(UC_PPC_REG_CR, packFlags(S, CR, 32));
}

void Emulator::readPPC() {
  static const Register LR = findPPC("lr"), CTR = findPPC("ctr"),
                        SO = findPPC("xer.so"), CR = findPPC("cr0.lt"),
                        Float = findPPC("f0");
  for (Register R = 0; R < 32; ++R) {
    Result.Registers[R] = get(UC_PPC_REG_0 + R);
    Result.Registers[Float + R] = get(UC_PPC_REG_FPR0 + R);
  }
  Result.Registers[LR] = get(UC_PPC_REG_LR);
  Result.Registers[CTR] = get(UC_PPC_REG_CTR);
  unpackFlags(Result, CR, 32, get(UC_PPC_REG_CR));
  Result.Next = {uint32_t(get(UC_PPC_REG_PC))};
  execute({0x7c, 0x01, 0x02, 0xa6}, {CodePage});
  unpackFlags(Result, SO, 3, get(UC_PPC_REG_0));
}

Outcome Emulator::run(const Setup &S) {
  Current = &S;
  Result = {.Registers = S.Registers};
  bool IsARM = S.Arch == Architecture::ARM;
  IsARM ? writeARM(S) : writePPC(S);
  execute(S.Bytes, S.I.At);
  IsARM ? readARM() : readPPC();
  return Result;
}
} // namespace ts::machine
