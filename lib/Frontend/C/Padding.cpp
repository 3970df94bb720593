//===- Padding.cpp - The bytes between members ----------------------------===//

#include "FunctionLowering.h"

using namespace clang;
using namespace ts::c;

/// Marks in \p IsUsed the bytes of the members of a \p T at \p Offset. All of a
/// union counts as used.
static void markMembers(Unit &U, QualType T, uint64_t Offset,
                        std::vector<bool> &IsUsed) {
  const RecordDecl *Record = T->getAsRecordDecl();
  if (const ConstantArrayType *Array = U.AST.getAsConstantArrayType(T)) {
    uint64_t Step = U.getSize(Array->getElementType());
    for (uint64_t Next = 0; Step && Next < U.getSize(T); Next += Step)
      markMembers(U, Array->getElementType(), Offset + Next, IsUsed);
  } else if (Record && !Record->isUnion()) {
    for (const FieldDecl *Field : Record->fields()) {
      uint64_t First = 8 * Offset + U.getBitOffset(Field);
      if (!Field->isBitField())
        markMembers(U, Field->getType(), First / 8, IsUsed);
      else
        for (uint64_t Bit = 0; Bit < Field->getBitWidthValue(U.AST); ++Bit)
          IsUsed[(First + Bit) / 8] = true;
    }
  } else if (!T->isIncompleteArrayType()) {
    std::fill_n(IsUsed.begin() + int64_t(Offset), U.getSize(T), true);
  }
}

ts::SmallVector<uint64_t> FunctionLowering::findPadding(QualType T) {
  // A compiler moves larger ones as blocks of bytes.
  if (U.hasFailed() || !U.AST.getBaseElementType(T)->isStructureType() ||
      U.getSize(T) > MaxAssignedByMember)
    return {};
  std::vector<bool> IsUsed(U.getSize(T));
  markMembers(U, T, 0, IsUsed);
  SmallVector<uint64_t> Padding;
  for (uint64_t Offset = 0; Offset < IsUsed.size(); ++Offset)
    if (!IsUsed[Offset])
      Padding.push_back(Offset);
  return Padding;
}

void FunctionLowering::forgetPadding(Value *Address, QualType T) {
  // To a comparison, each side's choices would be a difference.
  if (Whole.Options.KeepsEffects)
    return;
  for (uint64_t Offset : findPadding(T))
    forgetByte(Address, Offset);
}

void FunctionLowering::forgetRestOfUnion(Value *Address,
                                         const InitializedPart &Union) {
  const auto *List = cast<InitListExpr>(Union.Init);
  const FieldDecl *Field = List->getInitializedFieldInUnion();
  // What is constant comes whole from an image, which is padded with zeros.
  if (!Whole.checksLiberties() || !Field ||
      List->isConstantInitializer(U.AST, /*ForRef=*/false))
    return;
  uint64_t Start = Union.BitOffset / 8,
           Used = Field->isBitField() ? 0 : U.getSize(Field->getType()),
           End = std::min(U.getSize(Union.T), Used + MaxAssignedByMember);
  for (uint64_t Offset = Used; Offset < End; ++Offset)
    forgetByte(Address, Start + Offset);
}

void FunctionLowering::forgetByte(Value *Address, uint64_t Offset) {
  SourceLoc Loc = B.getLoc();
  // With no place, this choice stays out of the notes on a run.
  Value *Any = B.at({}).createHavoc(Type::getBits(8));
  B.at(Loc).createStoreTo(advance(Address, Offset), Any);
}
