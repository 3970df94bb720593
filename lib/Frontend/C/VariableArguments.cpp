//===- VariableArguments.cpp - Lowering `...` and va_arg ------------------===//

// The arguments for `...` lie in one object, each in a whole number of words.
// Whatever a target's `va_list` is, it starts with a pointer to the next. A
// machine passes floats and structs in other places than integers, so where
// that is checked, a word before each argument tells its kind.

#include "FunctionLowering.h"
#include "ts/Support/Text.h"
#include "clang/Basic/TargetInfo.h"

using namespace clang;
using namespace ts::c;
using ts::Op;
using ts::Value;

static uint64_t getRoomFor(Unit &U, QualType T) {
  return llvm::alignTo(U.getSize(T), U.getSize(U.AST.VoidPtrTy));
}

static uint64_t getRoomForTag(Unit &U) {
  return U.Whole.checksLiberties() ? U.getSize(U.AST.VoidPtrTy) : 0;
}

Value *FunctionLowering::getTag(QualType T) {
  // The low bytes of a word are the narrower number, if they come first.
  bool IsInWord = T->isScalarType() && !isFloat(T) &&
                  U.getSize(T) >= U.getSize(U.AST.IntTy) &&
                  U.getSize(T) <= U.getSize(U.AST.VoidPtrTy) &&
                  U.AST.getTargetInfo().isLittleEndian();
  llvm::StringMap<int64_t> &Tags = Whole.ArgumentTags;
  return B.getOffset(
      Tags.try_emplace(IsInWord ? "" : U.spellLayout(T), Tags.size())
          .first->second);
}

Value *FunctionLowering::packArguments(ArrayRef<const Expr *> Rest) {
  SmallVector<Values> Lowered;
  uint64_t Size = 0, TagBytes = getRoomForTag(U);
  for (const Expr *Argument : Rest) {
    Lowered.push_back(lower(Argument));
    Size += TagBytes + getRoomFor(U, Argument->getType());
  }
  Value *Pack = createTemporary(B.getOffset(int64_t(Size)), 8, "arguments");
  uint64_t Offset = 0;
  for (auto [Argument, Contents] : llvm::zip_equal(Rest, Lowered)) {
    QualType T = Argument->getType();
    if (TagBytes)
      B.createStoreTo(advance(Pack, Offset), getTag(T));
    store({.Address = advance(Pack, Offset + TagBytes)}, T, Contents);
    Offset += TagBytes + getRoomFor(U, T);
  }
  return Pack;
}

/// A list that is an array has already become a pointer to itself.
Value *FunctionLowering::lowerListAddress(const Expr *List) {
  return List->isLValue() ? lowerAddress(List) : lowerScalar(List);
}

auto FunctionLowering::lowerNextArgument(const VAArgExpr *E) -> Values {
  if (!Whole.HasMemory)
    return unsupported(E, "variable arguments");
  Value *List = lowerListAddress(E->getSubExpr());
  QualType T = E->getType();
  if (U.hasFailed())
    return getZeros(T);
  Value *Next = at(E->getExprLoc()).createLoadFrom(List, Type::getPointer());
  if (checksPromises())
    checkPromise(
        B.createOp(Op::Eq,
                   {B.createLoadFrom(Next, B.getOffsetType()), getTag(T)}),
        "the argument that this takes is no " + quote(T.getAsString()));
  Next = advance(Next, getRoomForTag(U));
  B.createStoreTo(List, advance(Next, getRoomFor(U, T)));
  return load({.Address = Next}, T);
}
