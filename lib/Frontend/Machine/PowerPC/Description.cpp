//===- Description.cpp - PowerPC under Linux ------------------------------===//

#include "../Targets.h"
#include "PPC.h"
#include "llvm/BinaryFormat/ELF.h"

namespace ts::machine {
namespace ppc {
static void addRegisters(Description &D) {
  for (unsigned I = 0; I < 32; ++I)
    addRegister(D, "r" + Twine(I), D.getWordType());
  D.NumGeneral = D.Registers.size();
  addRegister(D, "lr", D.getWordType());
  addRegister(D, "ctr", D.getWordType());
  for (StringRef Flag : {"xer.so", "xer.ov", "xer.ca"})
    addRegister(D, Flag, Type::getBool());
  for (unsigned I = 0; I < 8; ++I)
    for (StringRef Bit : {".lt", ".gt", ".eq", ".so"})
      addRegister(D, "cr" + Twine(I) + Bit, Type::getBool());
  for (unsigned I = 0; I < 32; ++I)
    addRegister(D, "f" + Twine(I), Type::getBits(64));
}

static SystemCallConvention describeSystemCalls() {
  SystemCallConvention Calls{.Number = 0,
                             .FailureFlag = FirstCondition + 3,
                             .Names = getClassicSystemCalls()};
  appendRange(Calls.Arguments, 3, 6);
  appendRange(Calls.Results, 3, 10);
  Calls.Results.push_back(0);
  appendRange(Calls.Results, CTR, 4);
  appendRange(Calls.Results, FirstCondition, 4);
  Calls.Names.insert({{234, "exit_group"}, {286, "openat"}});
  return Calls;
}

/// What all the ABIs share.
static Description describeFamily(unsigned WordBits) {
  Description D{.WordBits = WordBits,
                .IsBigEndian = true,
                .CreateLifter = createLifter,
                .IgnoredTargetBits = 3,
                .StackPointer = 1,
                .LinkRegister = LR,
                .WidensFloats = true,
                .ExtendsIntegers = true,
                .StartupTableArgument = 5,
                .SystemCalls = describeSystemCalls(),
                .Files = {.AddressGranule = 0x10000,
                          .ThreadBlockOffset = -0x7000,
                          .ModuleOffsetBias = 0x8000}};
  addRegisters(D);
  appendRange(D.Arguments, 3, 8);
  appendRange(D.Results, 3, 2);
  appendRange(D.FloatResults, FirstFloat + 1, 1);
  D.CalleeSaved = {2};
  appendRange(D.CalleeSaved, 13, 19);
  appendRange(D.CalleeSaved, FirstCondition + 8, 12);
  appendRange(D.CalleeSaved, FirstFloat + 14, 18);
  return D;
}
} // namespace ppc

Description describePPC32() {
  using namespace llvm::ELF;
  using enum RelocationKind;
  Description D = ppc::describeFamily(32);
  D.Arch = Architecture::PPC32;
  D.Name = "ppc";
  D.Title = "PowerPC";
  D.ThreadPointer = 2;
  appendRange(D.FloatArguments, ppc::FirstFloat + 1, 8);
  // A frame begins with the back chain and the saved link register.
  D.LinkageArea = {4, 8};
  D.StackArgumentOffset = 8;
  D.Files.Machine = EM_PPC;
  D.Files.Relocations = {{R_PPC_NONE, Ignored},
                         {R_PPC_RELATIVE, Relative},
                         {R_PPC_ADDR32, Absolute},
                         {R_PPC_UADDR32, Absolute},
                         {R_PPC_GLOB_DAT, Slot},
                         {R_PPC_JMP_SLOT, CallSlot},
                         {R_PPC_COPY, Copy},
                         {R_PPC_IRELATIVE, Indirect},
                         {R_PPC_DTPMOD32, ThreadModule},
                         {R_PPC_DTPREL32, ModuleOffset},
                         {R_PPC_TPREL32, ThreadOffset}};
  D.Files.HarmlessTags = {DT_PPC_GOT, DT_PPC_OPT};
  D.Files.CallsSlots = true;
  return D;
}
} // namespace ts::machine
