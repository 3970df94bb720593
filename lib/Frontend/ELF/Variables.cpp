//===- Variables.cpp - From addresses to variables and fields -------------===//

#include "ts/Frontend/ELF/Variables.h"
#include "DebugInfo.h"
#include "llvm/DebugInfo/DWARF/DWARFExpression.h"

using namespace ts;
using namespace ts::elf;
using llvm::DWARFDie;
namespace dwarf = llvm::dwarf;

static constexpr unsigned MaxDepth = 32, MaxFieldBytes = 8;

static DWARFDie getType(DWARFDie Entry) {
  std::optional<llvm::DWARFFormValue> Type =
      Entry.findRecursively(dwarf::DW_AT_type);
  return Type ? Entry.getAttributeValueAsReferencedDie(*Type) : DWARFDie();
}

static uint64_t getSize(DWARFDie Type) {
  return Type ? Type.getTypeSize(Type.getDwarfUnit()->getAddressByteSize())
                    .value_or(0)
              : 0;
}

/// The number that has \p Address, within \p Name of \p Type at \p Start.
static std::optional<Field> findField(DWARFDie Type, const std::string &Name,
                                      uint64_t Start, uint64_t Address,
                                      unsigned Depth = 0) {
  uint64_t Size = getSize(Type);
  if (Address - Start >= Size || Start + Size < Start || Depth++ == MaxDepth)
    return std::nullopt;
  if (Type.getTag() == dwarf::DW_TAG_array_type) {
    // One of several dimensions is named as if it had just one.
    uint64_t Each = getSize(getType(Type)),
             Index = Each ? (Address - Start) / Each : 0;
    return findField(getType(Type), Name + "[" + std::to_string(Index) + "]",
                     Start + Index * Each, Address, Depth);
  }
  if (!Type.find(dwarf::DW_AT_byte_size) &&
      Type.getTag() != dwarf::DW_TAG_pointer_type)
    return findField(getType(Type), Name, Start, Address, Depth);
  if (!Type.hasChildren() || Type.getTag() == dwarf::DW_TAG_enumeration_type)
    return Size <= MaxFieldBytes
               ? std::optional(Field{Name, rangeAt(Start, Size)})
               : std::nullopt;
  for (DWARFDie Member : Type.children()) {
    if (Member.getTag() != dwarf::DW_TAG_member ||
        Member.find(dwarf::DW_AT_bit_size))
      continue;
    const char *Own = Member.getShortName();
    uint64_t Offset =
        dwarf::toUnsigned(Member.find(dwarf::DW_AT_data_member_location), 0);
    if (Address - Start - Offset < getSize(getType(Member)))
      return findField(getType(Member), Own ? Name + "." + Own : Name,
                       Start + Offset, Address, Depth);
  }
  return std::nullopt;
}

static std::optional<Field> findInVariable(DWARFDie Variable, uint64_t Start,
                                           uint64_t Address) {
  const char *Name = Variable.getShortName();
  return Name ? findField(getType(Variable), Name, Start, Address)
              : std::nullopt;
}

namespace {
struct Step {
  uint8_t Code = 0;
  uint64_t Operand = 0;
};
} // namespace

/// The code is 0 unless the attribute is an expression of just one step.
static Step readPlace(DWARFDie Entry, dwarf::Attribute Which) {
  std::optional<ArrayRef<uint8_t>> Bytes = dwarf::toBlock(Entry.find(Which));
  if (!Bytes || Bytes->empty())
    return {};
  llvm::DWARFUnit &Unit = *Entry.getDwarfUnit();
  llvm::DWARFExpression Steps(
      {*Bytes, Unit.isLittleEndian(), Unit.getAddressByteSize()},
      Unit.getAddressByteSize());
  auto First = Steps.begin();
  if (First->isError() || First->getEndOffset() != Bytes->size())
    return {};
  return {First->getCode(),
          First->getNumOperands() ? First->getRawOperand(0) : 0};
}

Variables::Variables(const Image &File)
    : File(File), Tables(std::make_unique<DebugInfo>(File)) {}
Variables::~Variables() = default;

std::optional<Field> Variables::findGlobal(uint64_t Address) const {
  for (const auto &Unit : Tables->Context->compile_units())
    for (const llvm::DWARFDebugInfoEntry &Entry : Unit->dies()) {
      if (Entry.getTag() != dwarf::DW_TAG_variable)
        continue;
      DWARFDie Variable(Unit.get(), &Entry);
      Step Place = readPlace(Variable, dwarf::DW_AT_location);
      if (Place.Code == dwarf::DW_OP_addrx)
        if (auto Listed = Unit->getAddrOffsetSectionItem(Place.Operand))
          Place = {dwarf::DW_OP_addr, Listed->Address};
      if (Place.Code == dwarf::DW_OP_addr && Place.Operand <= Address)
        if (std::optional<Field> Found =
                findInVariable(Variable, Place.Operand, Address))
          return Found;
    }
  const Symbol *S = File.findSymbolAt(Address, /*IsCode=*/false);
  if (!S)
    return std::nullopt;
  if (S->Size <= MaxFieldBytes)
    return Field{S->Name, rangeAt(S->Address, S->Size)};
  return Field{File.describe(Address, /*IsCode=*/false), rangeAt(Address, 1)};
}

static std::optional<Field> findInScope(DWARFDie Scope, uint64_t Base,
                                        uint64_t Address, const CallFrame &In,
                                        unsigned Depth = 0) {
  for (DWARFDie Child : Scope.children()) {
    std::optional<Field> Found;
    Step Place = readPlace(Child, dwarf::DW_AT_location);
    auto Pointer = In.Pointers.find(Place.Code - dwarf::DW_OP_breg0);
    if (Place.Code == dwarf::DW_OP_fbreg)
      Found = findInVariable(Child, Base + Place.Operand, Address);
    else if (Place.Code <= dwarf::DW_OP_breg31 && Pointer != In.Pointers.end())
      Found = findInVariable(Child, Pointer->second + Place.Operand, Address);
    else if (Depth < MaxDepth && Child.addressRangeContainsAddress(In.Call))
      Found = findInScope(Child, Base, Address, In, Depth + 1);
    if (Found)
      return Found;
  }
  return std::nullopt;
}

// DWARF numbers the general registers as the descriptions do.
std::optional<Field> Variables::findLocal(uint64_t Address,
                                          const CallFrame &In) const {
  DWARFDie Function = Tables->Context->getDIEsForAddress(In.Call).FunctionDIE;
  while (Function && !Function.isSubprogramDIE())
    Function = Function.getParent();
  if (!Function)
    return std::nullopt;
  Step Base = readPlace(Function, dwarf::DW_AT_frame_base);
  if (Base.Code == dwarf::DW_OP_call_frame_cfa)
    return findInScope(Function, In.Top, Address, In);
  auto Pointer = In.Pointers.find(Base.Code - dwarf::DW_OP_reg0);
  if (Pointer == In.Pointers.end())
    return std::nullopt;
  return findInScope(Function, Pointer->second, Address, In);
}
