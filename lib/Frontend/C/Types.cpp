//===- Types.cpp - What C's types become ----------------------------------===//

#include "Types.h"
#include "clang/AST/Decl.h"
#include "llvm/ADT/StringExtras.h"
#include <set>

using namespace clang;
using namespace ts::c;

static constexpr uint64_t MaxFlatBytes = 1 << 30;

bool ts::c::isMessageType(QualType T) {
  QualType Pointee = T->getPointeeType();
  return !Pointee.isNull() && Pointee->isCharType() &&
         Pointee.isConstQualified();
}

static bool holdsScalars(QualType T, bool (clang::Type::*IsWanted)() const) {
  const clang::Type *Element =
      T.getAtomicUnqualifiedType()->getBaseElementTypeUnsafe();
  if (const RecordDecl *Record = Element->getAsRecordDecl())
    return llvm::any_of(Record->fields(), [&](const FieldDecl *Field) {
      return !Field->isBitField() && holdsScalars(Field->getType(), IsWanted);
    });
  return (Element->*IsWanted)();
}

bool ts::c::holdsPointers(QualType T) {
  return holdsScalars(T, &clang::Type::isPointerType);
}

bool ts::c::holdsBooleans(QualType T) {
  return holdsScalars(T, &clang::Type::isBooleanType);
}

ts::Type TypeTable::getIntegerType(QualType T) const {
  T = T.getAtomicUnqualifiedType();
  if (const auto *Enum = T->getAs<EnumType>())
    T = Enum->getDecl()->getIntegerType();
  unsigned Width = AST.getIntWidth(T);
  // No signed type that outranks an unbounded int can be narrower than it.
  bool IsInt = Rules.Int.isInt()
                   ? isSigned(T) && Width >= AST.getIntWidth(AST.IntTy) &&
                         !T->isBitIntType()
                   : T->isSpecificBuiltinType(BuiltinType::Int) ||
                         T->isSpecificBuiltinType(BuiltinType::UInt);
  Type Result = IsInt ? Rules.Int : Type::getBits(Width);
  return isSigned(T) ? Result : Result.asUnsigned();
}

uint64_t TypeTable::getSize(QualType T) const {
  // GNU C lets a pointer to either of these step by bytes.
  if (T->isVoidType() || T->isFunctionType())
    return 1;
  return T->isIncompleteType() ? 0 : AST.getTypeSizeInChars(T).getQuantity();
}

std::string TypeTable::spellLayout(QualType T) const {
  T = T.getAtomicUnqualifiedType();
  std::string Text = T->isVoidType() ? "" : std::to_string(getSize(T));
  if (const ArrayType *Array = AST.getAsArrayType(T))
    return Text + "[" + spellLayout(Array->getElementType()) + "]";
  const RecordDecl *Record = T->getAsRecordDecl();
  if (!Record)
    return Text + (isFloat(T) ? "f" : T->isBooleanType() ? "b" : "i");
  // The members of a union may come in any order.
  std::set<std::string> Members;
  for (const FieldDecl *Field : Record->fields())
    Members.insert(std::to_string(getBitOffset(Field)) + ":" +
                   (Field->isBitField()
                        ? std::to_string(Field->getBitWidthValue(AST))
                        : spellLayout(Field->getType())));
  return Text + "{" + llvm::join(Members, ",") + "}";
}

std::string TypeTable::spellSignature(QualType Result,
                                      ArrayRef<QualType> Parameters) const {
  std::string Text = spellLayout(Result);
  // The caller extends a narrow argument, by its sign.
  for (QualType T : Parameters)
    Text += (AST.isPromotableIntegerType(T) && isSigned(T) &&
                     getSize(T) < getSize(AST.IntTy)
                 ? " -"
                 : " ") +
            spellLayout(T);
  return Text;
}

auto TypeTable::keepInMemory(StringRef Feature) const -> Description {
  if (!HasMemory)
    return {Feature};
  return {.IsFlat = false, .Leaves = {{"", Type::getPointer()}}};
}

auto TypeTable::describeArray(const ArrayType &Array) -> Description {
  Description Whole = describe(Array.getElementType());
  const auto *Fixed = dyn_cast<ConstantArrayType>(&Array);
  if (!Whole.Obstacle.empty())
    return Whole;
  if (isa<IncompleteArrayType>(Array) || (Fixed && Fixed->isZeroSize()))
    return keepInMemory("arrays of no or unknown length");
  if (Array.getElementType()->isVariablyModifiedType())
    return keepInMemory("arrays of variable-length arrays");
  if (Fixed && getSize(QualType(Fixed, 0)) > MaxFlatBytes)
    return keepInMemory("objects of over 1 GiB");
  for (Leaf &L : Whole.Leaves) {
    if (L.Element.isPointer() || L.Element.getWidth() > Type::MaxArrayWidth)
      return keepInMemory("arrays of numbers of over 64 bits");
    L.Length =
        std::max<uint64_t>(L.Length, 1) * (Fixed ? Fixed->getZExtSize() : 1);
  }
  return Whole;
}

auto TypeTable::describeRecord(const RecordDecl &Record) -> Description {
  if (Record.isUnion() || !Record.getDefinition())
    return keepInMemory(Record.isUnion() ? "unions"
                                         : "objects of unknown size");
  Description Whole;
  for (const FieldDecl *Field : Record.fields()) {
    const Description &Member = describe(Field->getType());
    // A member that cannot be lowered does no harm in memory until it is used.
    if (Field->isBitField() || !Member.Obstacle.empty() || !Member.IsFlat)
      return keepInMemory(Field->isBitField() ? "bit-fields" : Member.Obstacle);
    FirstLeaves[Field] = Whole.Leaves.size();
    for (const Leaf &L : Member.Leaves)
      Whole.Leaves.push_back({(Field->getName().empty() ? "" : ".") +
                                  Field->getName().str() + L.Path,
                              L.Element, L.Length});
  }
  return Whole;
}

auto TypeTable::describeFloat(QualType T) const -> Description {
  const llvm::fltSemantics &Format = AST.getFloatTypeSemantics(T);
  // Compilers compute the narrow ones in a wider format.
  unsigned Width = llvm::APFloat::getSizeInBits(Format);
  if (Width < 32 || &Format == &llvm::APFloat::PPCDoubleDouble())
    return {"floating-point numbers of this format"};
  if (Rules.Int != Dialect().Int)
    return {"floating-point numbers under -int-width"};
  return {.Leaves = {{"", Type::getBits(Width).asFloat()}}};
}

auto TypeTable::describe(QualType Given) -> const Description & {
  const clang::Type *T =
      Given.getAtomicUnqualifiedType().getCanonicalType().getTypePtr();
  if (auto Found = Known.find(T); Found != Known.end())
    return Found->second;
  Description New;
  if (const auto *Array = dyn_cast<ArrayType>(T))
    New = describeArray(*Array);
  else if (const RecordDecl *Record = T->getAsRecordDecl())
    New = describeRecord(*Record);
  else if (T->isFunctionType())
    New = keepInMemory("pointers");
  else if (T->isPointerType() || T->isNullPtrType())
    New = HasMemory ? Description{.Leaves = {{"", Type::getPointer()}}}
                    : Description{"pointers"};
  else if (T->isIntegralOrEnumerationType() &&
           AST.getIntWidth(QualType(T, 0)) > 128)
    New = {"integers of over 128 bits"};
  else if (T->isIntegralOrEnumerationType())
    New.Leaves = {{"", getIntegerType(QualType(T, 0))}};
  else if (T->isRealFloatingType())
    New = describeFloat(QualType(T, 0));
  else if (T->isComplexType())
    New = {"complex numbers"};
  else if (!T->isVoidType())
    New = {T->isIncompleteType() ? "objects of unknown size"
                                 : "vector and other extended types"};
  return Known[T] = std::move(New);
}

std::pair<size_t, size_t> TypeTable::getLeavesOf(const FieldDecl *Field) {
  describe(AST.getRecordType(Field->getParent()));
  return {FirstLeaves.at(Field), getLayout(Field->getType()).size()};
}
