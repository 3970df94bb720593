//===- Emulator.cpp - Running an instruction in Unicorn -------------------===//

#include "Emulator.h"
#include <gtest/gtest.h>

namespace ts::machine {
void expectDone(uc_err Error) {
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
    uint64_t Number = 0;
    for (unsigned I = 0; I < Size; ++I)
      Number = Number << 8 |
               Self->Current->readByte(Begin + Offset +
                                       (Self->IsBigEndian ? I : Size - 1 - I));
    return Number;
  };
  uc_cb_mmio_write_t Write = [](uc_engine *, uint64_t Offset, unsigned Size,
                                uint64_t Number, void *Data) {
    auto [Self, Begin] = *static_cast<Region *>(Data);
    for (unsigned I = 0; I < Size; ++I) {
      uint64_t At = Begin + Offset + (Self->IsBigEndian ? Size - 1 - I : I);
      Self->Result.Stored[At & AddressMask] = Number >> 8 * I;
    }
  };
  Region &R = Regions[Begin != 0] = {this, Begin};
  expectDone(uc_mmio_map(Engine, Begin, End - Begin, Read, &R, Write, &R));
}

Emulator::Emulator(Architecture Arch, uc_arch Family, unsigned Mode, int Model,
                   Exceptions Numbers)
    : Target(describe(Arch)), Numbers(Numbers),
      IsBigEndian(Mode & UC_MODE_BIG_ENDIAN) {
  expectDone(uc_open(Family, uc_mode(Mode), &Engine));
  if (Model >= 0)
    expectDone(uc_ctl_set_cpu_model(Engine, Model));
  mapMemory(0, CodePage);
  mapMemory(CodePage + PageSize, Target.wrap(UINT64_MAX) + 1);
  expectDone(uc_mem_map(Engine, CodePage, PageSize, UC_PROT_ALL));
  Setup Blank{Arch};
  std::vector<uint8_t> Page;
  for (uint64_t Address = CodePage; Address < CodePage + PageSize; ++Address)
    Page.push_back(Blank.readByte(Address));
  expectDone(uc_mem_write(Engine, CodePage, Page.data(), PageSize));

  uc_cb_hookintr_t OnException = [](uc_engine *Engine, uint32_t Number,
                                    void *Data) {
    auto *Self = static_cast<Emulator *>(Data);
    if (Number == Self->Numbers.Alignment)
      Self->Result.IsDetermined = false;
    else if (Number != Self->Numbers.Fetch)
      Self->Result.Kind = Number == Self->Numbers.SystemCall
                              ? Effect::SystemCall
                              : Effect::Trap;
    uc_emu_stop(Engine);
  };
  uc_hook Hook;
  expectDone(uc_hook_add(Engine, &Hook, UC_HOOK_INTR,
                         reinterpret_cast<void *>(OnException), this, 1, 0));
  expectDone(uc_context_alloc(Engine, &Initial));
}

Emulator::~Emulator() {
  uc_context_free(Initial);
  uc_close(Engine);
}

void Emulator::saveState() { expectDone(uc_context_save(Engine, Initial)); }

void Emulator::execute(ArrayRef<uint8_t> Code, Position At) {
  SmallVector<uint8_t, 4> Saved(Code.size());
  uint64_t End = At.Address + Code.size();
  expectDone(uc_mem_read(Engine, At.Address, Saved.data(), Saved.size()));
  expectDone(uc_mem_write(Engine, At.Address, Code.data(), Code.size()));
  expectDone(uc_ctl_remove_cache(Engine, CodePage, CodePage + PageSize));
  // It cannot fetch from beyond the page, so a jump there ends the run.
  uc_err Error = uc_emu_start(Engine, At.getPointer(), End, 0, 1);
  if (Error != UC_ERR_INSN_INVALID && Error != UC_ERR_FETCH_PROT)
    expectDone(Error);
  // It gives this error also after a yield, or for the target of a jump.
  if (Error == UC_ERR_INSN_INVALID && getPC() == At.Address)
    Result.Kind = Effect::Trap;
  expectDone(uc_mem_write(Engine, At.Address, Saved.data(), Saved.size()));
}

void Emulator::execute(uint32_t Instruction) {
  SmallVector<uint8_t, 4> Code;
  for (unsigned I = 0; I < 4; ++I)
    Code.push_back(Instruction >> 8 * (Target.IsBigEndian ? 3 - I : I));
  execute(Code, {CodePage});
}

uint32_t Emulator::packFlags(Register First, unsigned Count) const {
  uint32_t Word = 0;
  for (unsigned I = 0; I < Count; ++I)
    Word |= Current->Registers[First + I] << (31 - I);
  return Word;
}

void Emulator::unpackFlags(Register First, unsigned Count, uint32_t Word) {
  for (unsigned I = 0; I < Count; ++I)
    Result.Registers[First + I] = Word >> (31 - I) & 1;
}

Outcome Emulator::run(const Setup &S, const Outcome &Lifted) {
  Current = &S;
  Result = {.Registers = S.Registers};
  expectDone(uc_context_restore(Engine, Initial));
  Register Monitor = find("reserved");
  if (S.Registers[Monitor] && !Lifted.Registers[Monitor] &&
      !Lifted.Stored.empty()) {
    Result.IsDetermined = Lifted.FirstStore % Lifted.Stored.size() == 0;
    reserve(Lifted.FirstStore, Lifted.Stored.size());
  }
  writeRegisters(S);
  execute(S.Bytes, S.I.At);
  Result.Next = {getPC()};
  readRegisters();
  // Only a later store would show this.
  Result.Registers[Monitor] = Lifted.Registers[Monitor];
  return Result;
}
} // namespace ts::machine
