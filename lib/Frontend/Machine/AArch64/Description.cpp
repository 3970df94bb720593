//===- Description.cpp - AArch64 under Linux ------------------------------===//

#include "../Targets.h"
#include "AArch64.h"
#include "llvm/BinaryFormat/ELF.h"

namespace ts::machine {
namespace aarch64 {
static void addRegisters(Description &D) {
  constexpr Type Word = Type::getBits(64);
  for (unsigned I = 0; I < SP; ++I)
    addRegister(D, "x" + Twine(I), Word);
  addRegister(D, "sp", Word);
  D.NumGeneral = D.Registers.size();
  for (StringRef Flag : {"n", "z", "c", "less"})
    addRegister(D, Flag, Type::getBool());
  addRegister(D, "tpidr_el0", Word);
  addRegister(D, "fpcr", Word);
  addRegister(D, "reserved", Type::getBool());
  for (unsigned I = 0; I < 32; ++I) {
    addRegister(D, "d" + Twine(I), Word);
    addRegister(D, "v" + Twine(I) + ".high", Word);
  }
}

static SystemCallConvention describeSystemCalls() {
  return {.Number = 8,
          .Arguments = {0, 1, 2, 3, 4, 5},
          .Results = {0},
          .Names = {{23, "dup"},
                    {29, "ioctl"},
                    {49, "chdir"},
                    {56, "openat"},
                    {57, "close"},
                    {62, "lseek"},
                    {63, "read"},
                    {64, "write"},
                    {65, "readv"},
                    {66, "writev"},
                    {81, "sync"},
                    {93, "exit"},
                    {94, "exit_group"},
                    {129, "kill"},
                    {146, "setuid"},
                    {172, "getpid"},
                    {174, "getuid"},
                    {214, "brk"},
                    {215, "munmap"}}};
}

static Linking describeLinking() {
  using namespace llvm::ELF;
  using enum RelocationKind;
  // ldr x0, [x0, #8]; ret
  static constexpr char LoadOffset[] = "\x00\x04\x40\xf9\xc0\x03\x5f\xd6";
  return {.Machine = EM_AARCH64,
          .Relocations = {{R_AARCH64_NONE, Ignored},
                          {R_AARCH64_RELATIVE, Relative},
                          {R_AARCH64_ABS64, Absolute},
                          {R_AARCH64_GLOB_DAT, Slot},
                          {R_AARCH64_JUMP_SLOT, CallSlot},
                          {R_AARCH64_COPY, Copy},
                          {R_AARCH64_IRELATIVE, Indirect},
                          {R_AARCH64_TLS_DTPMOD64, ThreadModule},
                          {R_AARCH64_TLS_DTPREL64, ModuleOffset},
                          {R_AARCH64_TLS_TPREL64, ThreadOffset},
                          {R_AARCH64_TLSDESC, ThreadDescriptor}},
          .HarmlessTags = {DT_AARCH64_BTI_PLT, DT_AARCH64_PAC_PLT,
                           DT_AARCH64_VARIANT_PCS},
          .AddressGranule = 0x1000,
          .ThreadBlockOffset = 16,
          .ThreadDescriptorCode = {LoadOffset, sizeof(LoadOffset) - 1}};
}
} // namespace aarch64

Description describeAArch64() {
  using namespace aarch64;
  Description D{.Arch = Architecture::AArch64,
                .Name = "aarch64",
                .Title = "AArch64",
                .OtherNames = {"arm64"},
                .WordBits = 64,
                .CreateLifter = createLifter,
                .StackPointer = SP,
                .LinkRegister = LR,
                .ThreadPointer = ThreadPointer,
                .CalleeSaved = {ThreadPointer, FloatControl},
                .Results = {0, 1},
                .FloatResults = {FirstVector},
                // The address for a large result.
                .OtherArguments = {8},
                .SystemCalls = describeSystemCalls(),
                .Files = describeLinking()};
  addRegisters(D);
  appendRange(D.CalleeSaved, 19, 11);
  appendRange(D.Arguments, 0, 8);
  appendRange(D.OtherResults, FirstVector + 1, 7);
  for (unsigned I = 0; I < 8; ++I) {
    D.FloatArguments.push_back(FirstVector + 2 * I);
    D.OtherArguments.push_back(FirstVector + 2 * I + 1);
    D.CalleeSaved.push_back(FirstVector + 2 * (8 + I));
  }
  return D;
}
} // namespace ts::machine
