//===- Prototypes.cpp - What functions return, by DWARF -------------------===//

#include "ts/Frontend/ELF/Prototypes.h"
#include "DebugInfo.h"

using namespace ts;
using namespace ts::elf;
namespace dwarf = llvm::dwarf;

static Type describeNumber(unsigned Bytes, uint64_t Encoding) {
  Type Bits = Type::getBits(8 * Bytes);
  if (Encoding == dwarf::DW_ATE_float)
    return Bits.asFloat();
  return Encoding == dwarf::DW_ATE_signed ||
                 Encoding == dwarf::DW_ATE_signed_char
             ? Bits
             : Bits.asUnsigned();
}

static std::optional<Type> findResultType(llvm::DWARFDie Function,
                                          unsigned WordBytes) {
  constexpr unsigned MaxAliases = 64;
  std::optional<llvm::DWARFFormValue> Result =
      Function.findRecursively(dwarf::DW_AT_type);
  if (!Result)
    return Type();
  llvm::DWARFDie Entry = Function.getAttributeValueAsReferencedDie(*Result);
  for (unsigned Count = 0; Entry && Count < MaxAliases; ++Count) {
    uint64_t Bytes =
        dwarf::toUnsigned(Entry.find(dwarf::DW_AT_byte_size), WordBytes);
    uint64_t Encoding = dwarf::toUnsigned(Entry.find(dwarf::DW_AT_encoding), 0);
    switch (Entry.getTag()) {
    case dwarf::DW_TAG_typedef:
    case dwarf::DW_TAG_const_type:
    case dwarf::DW_TAG_volatile_type:
    case dwarf::DW_TAG_restrict_type:
      if (!Entry.find(dwarf::DW_AT_type))
        return Type();
      Entry = Entry.getAttributeValueAsReferencedDie(dwarf::DW_AT_type);
      continue;
    case dwarf::DW_TAG_base_type:
    case dwarf::DW_TAG_enumeration_type:
    case dwarf::DW_TAG_pointer_type:
    case dwarf::DW_TAG_reference_type:
      if (Bytes == 0 || Bytes > 8 || Encoding == dwarf::DW_ATE_complex_float)
        return std::nullopt;
      return describeNumber(Bytes, Encoding);
    default:
      return std::nullopt;
    }
  }
  return std::nullopt;
}

std::map<uint64_t, Type> elf::findResultTypes(const Image &File) {
  std::map<uint64_t, Type> Found;
  DebugInfo Tables(File);
  for (const auto &Unit : Tables.Context->compile_units()) {
    // An assembler describes its functions too, and knows nothing of them.
    if (dwarf::toUnsigned(Unit->getUnitDIE().find(dwarf::DW_AT_language)) ==
        dwarf::DW_LANG_Mips_Assembler)
      continue;
    // Nor has the least level of detail any types.
    if (llvm::none_of(Unit->dies(), [](const llvm::DWARFDebugInfoEntry &Entry) {
          return dwarf::isType(Entry.getTag());
        }))
      continue;
    for (const llvm::DWARFDebugInfoEntry &Entry : Unit->dies()) {
      llvm::DWARFDie Function(Unit.get(), &Entry);
      std::optional<uint64_t> Start =
          Function.isSubprogramDIE()
              ? dwarf::toAddress(Function.find(dwarf::DW_AT_low_pc))
              : std::nullopt;
      if (std::optional<Type> Result =
              Start ? findResultType(Function, File.getTarget().getWordBytes())
                    : std::nullopt)
        Found[File.findCallee(*Start) & ~uint64_t(File.getTarget().HasThumb)] =
            *Result;
    }
  }
  return Found;
}
