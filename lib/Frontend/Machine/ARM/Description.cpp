//===- Description.cpp - ARMv7-A under Linux, and Cortex-M ----------------===//

#include "../Targets.h"
#include "ARM.h"
#include "llvm/BinaryFormat/ELF.h"

namespace ts::machine {
namespace arm {
static void addRegisters(Description &D) {
  constexpr Type Word = Type::getBits(32), Flag = Type::getBool();
  for (unsigned I = 0; I < SP; ++I)
    addRegister(D, "r" + Twine(I), Word);
  addRegister(D, "sp", Word);
  addRegister(D, "lr", Word);
  D.NumGeneral = D.Registers.size();
  for (StringRef Prefix : {"", "fpscr."})
    for (StringRef Name : {"n", "z", "c", "less"})
      addRegister(D, Prefix + Name, Flag);
  for (unsigned I = 0; I < 4; ++I)
    addRegister(D, "ge" + Twine(I), Flag);
  addRegister(D, "tpidruro", Word);
  for (unsigned I = 0; I < 32; ++I)
    addRegister(D, "s" + Twine(I), Word);
  for (unsigned I = 16; I < 32; ++I)
    for (StringRef Half : {".low", ".high"})
      addRegister(D, "d" + Twine(I) + Half, Word);
  addRegister(D, "reserved", Flag);
}

static Linking describeLinking() {
  using namespace llvm::ELF;
  using enum RelocationKind;
  return {.Machine = EM_ARM,
          .Accepts = [](uint32_t, char Profile) { return Profile != 'M'; },
          .FloatRegistersFlag = EF_ARM_ABI_FLOAT_HARD,
          .Relocations = {{R_ARM_NONE, Ignored},
                          {R_ARM_RELATIVE, Relative},
                          {R_ARM_ABS32, Absolute},
                          {R_ARM_GLOB_DAT, Slot},
                          {R_ARM_JUMP_SLOT, CallSlot},
                          {R_ARM_COPY, Copy},
                          {R_ARM_IRELATIVE, Indirect},
                          {R_ARM_TLS_DTPMOD32, ThreadModule},
                          {R_ARM_TLS_DTPOFF32, ModuleOffset},
                          {R_ARM_TLS_TPOFF32, ThreadOffset},
                          {R_ARM_TLS_DESC, Unresolved}},
          .ThreadBlockOffset = 8};
}
} // namespace arm

Description describeARM() {
  using namespace arm;
  Description D{.Arch = Architecture::ARM,
                .Name = "arm",
                .Title = "ARM",
                .OtherNames = {"armhf", "armv7"},
                .CreateLifter = createLifter,
                .HasThumb = true,
                .IgnoredTargetBits = 1,
                .StackPointer = SP,
                .LinkRegister = LR,
                .ThreadPointer = ThreadPointer,
                .PassesVariadicFloatsAsWords = true,
                .SystemCalls = {.Number = 7,
                                .Results = {0},
                                .Names = getClassicSystemCalls()},
                .Files = describeLinking()};
  addRegisters(D);
  appendRange(D.Arguments, 0, 4);
  appendRange(D.Results, 0, 2);
  appendRange(D.FloatArguments, FirstFloat, 16);
  appendRange(D.FloatResults, FirstFloat, 2);
  appendRange(D.OtherResults, FirstFloat + 2, 6);
  appendRange(D.CalleeSaved, 4, 8);
  D.CalleeSaved.push_back(ThreadPointer);
  appendRange(D.CalleeSaved, FirstFloat + 16, 16);
  appendRange(D.SystemCalls.Arguments, 0, 7);
  D.SystemCalls.Names.insert({{248, "exit_group"}, {322, "openat"}});
  return D;
}

Description describeCortexM() {
  Description D = describeARM();
  D.Arch = Architecture::CortexM;
  D.Name = "cortex-m";
  D.Title = "Cortex-M";
  D.OtherNames = {"cortex-m0", "cortex-m0plus", "cortex-m3",  "cortex-m4",
                  "cortex-m7", "cortex-m23",    "cortex-m33", "thumbv6m",
                  "thumbv7m",  "thumbv7em"};
  D.IsThumbOnly = true;
  for (StringRef Name :
       {"primask", "basepri", "faultmask", "ipsr", "control", "other_sp"})
    addRegister(D, Name, D.getWordType());
  D.ThreadPointer.reset();
  D.SystemCalls = {};
  D.Files.Accepts = [](uint32_t, char Profile) { return Profile == 'M'; };
  // As CMSIS names them.
  D.Vectors = {"",
               "Reset_Handler",
               "NMI_Handler",
               "HardFault_Handler",
               "MemManage_Handler",
               "BusFault_Handler",
               "UsageFault_Handler",
               "SecureFault_Handler",
               "",
               "",
               "",
               "SVC_Handler",
               "DebugMon_Handler",
               "",
               "PendSV_Handler",
               "SysTick_Handler"};
  D.RAM = {0x2000'0000, 0x4000'0000};
  D.Peripherals = {0x4000'0000, 0x6000'0000};
  return D;
}
} // namespace ts::machine
