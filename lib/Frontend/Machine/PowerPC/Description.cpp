//===- Description.cpp - PowerPC under Linux ------------------------------===//

#include "../Targets.h"
#include "PPC.h"
#include "llvm/BinaryFormat/ELF.h"
#include "llvm/Support/Endian.h"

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
  addRegister(D, "reserved", Type::getBool());
  if (D.WordBits == 32)
    return;
  for (unsigned I = 0; I < 32; ++I)
    addRegister(D, "vs" + Twine(I) + ".low", Type::getBits(64));
  for (unsigned I = 0; I < 32; ++I)
    for (StringRef Half : {".high", ".low"})
      addRegister(D, "v" + Twine(I) + Half, Type::getBits(64));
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
  D.OtherResults = {FirstFloat + 2};
  D.CalleeSaved = {2};
  appendRange(D.CalleeSaved, 13, 19);
  appendRange(D.CalleeSaved, FirstCondition + 8, 12);
  appendRange(D.CalleeSaved, FirstFloat + 14, 18);
  return D;
}

/// `addis r2, r12, HIGH` or `lis r2, HIGH`, and then `addi r2, r2, LOW`. The
/// caller has the function's address in r12.
template <llvm::endianness Order>
static std::optional<uint64_t> readPrelude(ArrayRef<uint8_t> Code,
                                           uint64_t Address) {
  if (Code.size() < 8)
    return std::nullopt;
  uint32_t High = llvm::support::endian::read32<Order>(Code.data());
  uint32_t Low = llvm::support::endian::read32<Order>(Code.data() + 4);
  bool IsRelative = High >> 16 == 0x3c4c, IsAbsolute = High >> 16 == 0x3c40;
  if (!(IsRelative || IsAbsolute) || Low >> 16 != 0x3842)
    return std::nullopt;
  return (IsRelative ? Address : 0) + llvm::SignExtend64<16>(High) * 0x10000 +
         llvm::SignExtend64<16>(Low);
}

/// \p HeaderBytes begin each frame, and then come the places of the arguments.
static Description describeWide(unsigned HeaderBytes) {
  using namespace llvm::ELF;
  using enum RelocationKind;
  // LLVM has no names for these.
  constexpr unsigned IndirectJumpSlot = 247, DescriptorsTag = 0x70000001,
                     DescriptorsSizeTag = 0x70000002;
  Description D = describeFamily(64);
  D.ThreadPointer = 13;
  D.TablePointer = 2;
  appendRange(D.CalleeSaved, getHighHalf(32 + 20), 2 * 12);
  appendRange(D.FloatArguments, FirstFloat + 1, 13);
  appendRange(D.OtherArguments, getHighHalf(32 + 2), 2 * 12);
  appendRange(D.OtherResults, FirstFloat + 3, 2);
  appendRange(D.OtherResults, getHighHalf(32 + 2), 2);
  D.PassesVariadicFloatsAsWords = true;
  D.LinkageArea = {8, HeaderBytes};
  D.StackArgumentOffset = HeaderBytes + 8 * D.Arguments.size();
  D.RedZone = 288;
  D.Files.Machine = EM_PPC64;
  D.Files.Relocations = {
      {R_PPC64_NONE, Ignored},          {R_PPC64_RELATIVE, Relative},
      {R_PPC64_ADDR64, Absolute},       {R_PPC64_GLOB_DAT, Slot},
      {R_PPC64_JMP_SLOT, CallSlot},     {R_PPC64_COPY, Copy},
      {R_PPC64_IRELATIVE, Indirect},    {IndirectJumpSlot, IndirectCallSlot},
      {R_PPC64_DTPMOD64, ThreadModule}, {R_PPC64_DTPREL64, ModuleOffset},
      {R_PPC64_TPREL64, ThreadOffset}};
  D.Files.HarmlessTags = {DT_PPC64_GLINK, DescriptorsTag, DescriptorsSizeTag,
                          DT_PPC64_OPT};
  return D;
}

static Description describeELFv2(bool IsBigEndian) {
  Description D = describeWide(32);
  D.IsBigEndian = IsBigEndian;
  appendRange(D.OtherResults, FirstFloat + 5, 4);
  appendRange(D.OtherResults, getHighHalf(32 + 3), 2 * 7);
  D.Files.ReadPrelude = IsBigEndian ? readPrelude<llvm::endianness::big>
                                    : readPrelude<llvm::endianness::little>;
  D.Files.PreludeBytes = 8;
  return D;
}
} // namespace ppc

Description describePPC64() {
  Description D = ppc::describeWide(48);
  D.Arch = Architecture::PPC64;
  D.Name = "ppc64";
  D.Title = "PPC64 (ELFv1)";
  // Here a caller always has places for the arguments that are in registers.
  D.LinkageArea = {8, D.StackArgumentOffset};
  D.Files.Accepts = [](uint32_t Flags, char) {
    return (Flags & llvm::ELF::EF_PPC64_ABI) < 2;
  };
  D.Files.HasDescriptors = true;
  return D;
}

Description describePPC64V2() {
  Description D = ppc::describeELFv2(/*IsBigEndian=*/true);
  D.Arch = Architecture::PPC64V2;
  D.Name = "ppc64-elfv2";
  D.Title = "PPC64 (big-endian ELFv2)";
  return D;
}

Description describePPC64LE() {
  Description D = ppc::describeELFv2(/*IsBigEndian=*/false);
  D.Arch = Architecture::PPC64LE;
  D.Name = "ppc64le";
  D.OtherNames = {"ppc64el"};
  D.Title = "PPC64 (little-endian)";
  return D;
}

Description describePPC32() {
  using namespace llvm::ELF;
  using enum RelocationKind;
  Description D = ppc::describeFamily(32);
  D.Arch = Architecture::PPC32;
  D.Name = "ppc";
  D.Title = "PowerPC";
  D.OtherNames = {"powerpc", "ppc32"};
  D.ThreadPointer = 2;
  appendRange(D.FloatArguments, ppc::FirstFloat + 1, 8);
  // GCC returns a complex double in r3 to r6.
  appendRange(D.OtherResults, 5, 2);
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
