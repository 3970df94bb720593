//===- Prototypes.cpp - The types of functions, by DWARF ------------------===//

#include "ts/Frontend/ELF/Prototypes.h"
#include "DebugInfo.h"
#include "llvm/ADT/DenseSet.h"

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

static constexpr unsigned MaxNesting = 64;

static llvm::DWARFDie getTypeOf(llvm::DWARFDie Entry) {
  return Entry.getAttributeValueAsReferencedDie(dwarf::DW_AT_type);
}

/// What \p Entry has for a type, past typedefs and qualifiers. It is invalid
/// for `void`, and unset if the tables are damaged.
static std::optional<llvm::DWARFDie> resolveTypeOf(llvm::DWARFDie Entry) {
  for (unsigned Count = 0; Count < MaxNesting; ++Count) {
    std::optional<llvm::DWARFFormValue> Named =
        Entry.findRecursively(dwarf::DW_AT_type);
    if (!Named)
      return llvm::DWARFDie();
    Entry = Entry.getAttributeValueAsReferencedDie(*Named);
    if (!Entry)
      break;
    if (!llvm::is_contained({dwarf::DW_TAG_typedef, dwarf::DW_TAG_const_type,
                             dwarf::DW_TAG_volatile_type,
                             dwarf::DW_TAG_restrict_type},
                            Entry.getTag()))
      return Entry;
  }
  return std::nullopt;
}

/// The type of \p Typed, if it is void or a scalar.
static std::optional<Type> findScalarType(llvm::DWARFDie Typed,
                                          unsigned WordBytes) {
  std::optional<llvm::DWARFDie> Entry = resolveTypeOf(Typed);
  if (!Entry)
    return std::nullopt;
  if (!*Entry)
    return Type();
  uint64_t Bytes =
      dwarf::toUnsigned(Entry->find(dwarf::DW_AT_byte_size), WordBytes);
  uint64_t Encoding = dwarf::toUnsigned(Entry->find(dwarf::DW_AT_encoding), 0);
  if (!llvm::is_contained(
          {dwarf::DW_TAG_base_type, dwarf::DW_TAG_enumeration_type,
           dwarf::DW_TAG_pointer_type, dwarf::DW_TAG_reference_type},
          Entry->getTag()) ||
      Bytes == 0 || Bytes > 8 || Encoding == dwarf::DW_ATE_complex_float)
    return std::nullopt;
  return describeNumber(Bytes, Encoding);
}

/// Whether all of the type \p Whole is described, and no part is volatile.
static bool isPlainData(llvm::DWARFDie Whole) {
  llvm::SmallDenseSet<uint64_t> Seen;
  for (SmallVector<llvm::DWARFDie> Work{Whole}; !Work.empty();) {
    llvm::DWARFDie Part = Work.pop_back_val();
    if (!Part || Part.find(dwarf::DW_AT_declaration))
      return false;
    if (!Seen.insert(Part.getOffset()).second)
      continue;
    switch (Part.getTag()) {
    case dwarf::DW_TAG_base_type:
    case dwarf::DW_TAG_enumeration_type:
    case dwarf::DW_TAG_pointer_type:
      break;
    case dwarf::DW_TAG_typedef:
    case dwarf::DW_TAG_const_type:
    case dwarf::DW_TAG_array_type:
      Work.push_back(getTypeOf(Part));
      break;
    case dwarf::DW_TAG_structure_type:
    case dwarf::DW_TAG_union_type:
      for (llvm::DWARFDie Member : Part.children())
        if (llvm::is_contained(
                {dwarf::DW_TAG_member, dwarf::DW_TAG_inheritance},
                Member.getTag()))
          Work.push_back(getTypeOf(Member));
      break;
    default:
      return false;
    }
  }
  return true;
}

static Prototype readPrototype(llvm::DWARFDie Function,
                               const machine::Description &Machine) {
  Prototype Found{findScalarType(Function, Machine.getWordBytes())};
  // A compiler may pass the arguments of its own functions as it likes, and a
  // large result takes the first register.
  if (!Found.Result || !Function.find(dwarf::DW_AT_external))
    return Found;
  ArrayRef<machine::Register> Free = Machine.Arguments;
  for (llvm::DWARFDie Parameter : Function.children()) {
    if (Parameter.getTag() != dwarf::DW_TAG_formal_parameter)
      continue;
    std::optional<Type> Ty = findScalarType(Parameter, Machine.getWordBytes());
    if (Free.empty() || !Ty || Ty->isVoid() || Ty->isShownAsFloat() ||
        Ty->getWidth() > Machine.WordBits)
      break;
    if (llvm::DWARFDie Declared = *resolveTypeOf(Parameter);
        Declared.getTag() == dwarf::DW_TAG_pointer_type &&
        isPlainData(getTypeOf(Declared)))
      Found.PlainPointers.insert(Free.front());
    Free = Free.drop_front();
  }
  return Found;
}

std::map<uint64_t, Prototype> elf::findPrototypes(const Image &File) {
  std::map<uint64_t, Prototype> Found;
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
      if (Start)
        Found[File.findCallee(*Start) & ~uint64_t(File.getTarget().HasThumb)] =
            readPrototype(Function, File.getTarget());
    }
  }
  return Found;
}
