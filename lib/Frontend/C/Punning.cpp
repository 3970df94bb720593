//===- Punning.cpp - Bytes that are seen as another type ------------------===//

// Through a cast or a union, a _Bool can get a byte above 1, and a pointer can
// lose its alignment. To check each access would cost proofs about arrays of
// any length, so only those are checked that the program's casts put at risk.

#include "FunctionLowering.h"
#include "ts/IR/Expr.h"
#include "ts/Support/Text.h"
#include "clang/AST/Attr.h"
#include "clang/Basic/TargetInfo.h"

using namespace clang;
using namespace ts::c;
using ts::Value;

static constexpr llvm::StringLiteral
    BadBoolean = "this reads a _Bool whose byte is neither 0 nor 1",
    OverrunBoolean =
        "this call overruns an array, and makes a _Bool neither 0 nor 1";

static bool isBesideBoolean(const Expr *Object) {
  const auto *Member = dyn_cast<MemberExpr>(Object->IgnoreParens());
  if (!Member)
    return false;
  QualType Base = Member->getBase()->getType();
  return holdsBooleans(Member->isArrow() ? Base->getPointeeType() : Base);
}

static bool leadsToBoolean(const Expr *Pointer) {
  QualType Pointee = Pointer->getType()->getPointeeType();
  const Expr *Object = getAddressed(Pointer->IgnoreParens());
  return (!Pointee.isNull() && holdsBooleans(Pointee)) ||
         (Object && isBesideBoolean(Object));
}

/// Whether \p Call, of `memcpy` or the like, is given an array and a length
/// that fits it.
static bool staysInArray(const CallExpr *Call, const ASTContext &AST) {
  QualType Array = Call->getArg(0)->IgnoreParenCasts()->getType();
  std::optional<llvm::APSInt> Length =
      Call->getArg(2)->getIntegerConstantExpr(AST);
  return Length && Array->isConstantArrayType() && !holdsBooleans(Array) &&
         Length->ule(AST.getTypeSizeInChars(Array).getQuantity());
}

/// A `void *` changes the type of nothing while all are made of one type.
void Punning::noteErased(QualType Pointee) {
  Erased.insert(Pointee.getCanonicalType().getTypePtr());
  ErasesBooleans |= holdsBooleans(Pointee);
  ReachesBooleans |= ErasesBooleans && Erased.size() > 1;
}

void Punning::noteCall(const CallExpr *Call, const ASTContext &AST) {
  StringRef Name = getCalleeName(Call);
  Name.consume_front("__builtin_");
  auto GetPointee = [&](unsigned Position) {
    return Call->getArg(Position)
        ->IgnoreParenCasts()
        ->getType()
        ->getPointeeOrArrayElementType()
        ->getCanonicalTypeInternal();
  };
  bool KeepsBooleans = Name == "free" || Name == "realloc";
  if (Call->getNumArgs() == 3 && Name == "memset") {
    std::optional<llvm::APSInt> Byte =
        Call->getArg(1)->getIntegerConstantExpr(AST);
    KeepsBooleans = Byte && Byte->ule(1);
  } else if (Call->getNumArgs() == 3 &&
             (Name == "memcpy" || Name == "memmove")) {
    KeepsBooleans = GetPointee(0) == GetPointee(1);
  }
  if (Call->getNumArgs() == 3 && Name.starts_with("mem"))
    KeepsBooleans |= staysInArray(Call, AST);
  if (KeepsBooleans) {
    for (const Expr *Argument : Call->arguments())
      Harmless.insert(Argument->IgnoreParens());
    return;
  }
  // What has no body here may take a `void *` for bytes.
  if (const FunctionDecl *Callee = Call->getDirectCallee();
      Callee && !Callee->hasBody() && Name != "qsort")
    for (const Expr *Argument : Call->arguments())
      if (Argument->getType()->isVoidPointerType() &&
          !Argument->getType()->getPointeeType().isConstQualified())
        noteErased(AST.CharTy);
}

void Punning::noteCast(const CastExpr *Cast, const ASTContext &AST) {
  const Expr *From = Cast->getSubExpr()->IgnoreParens();
  if (!llvm::is_contained(
          {CK_BitCast, CK_IntegralToPointer, CK_PointerToIntegral},
          Cast->getCastKind()) ||
      From->getType()->isNullPtrType() ||
      llvm::is_contained({"malloc", "calloc", "realloc"}, getCalleeName(From)))
    return;
  QualType Old = From->getType()->getPointeeType(),
           New = Cast->getType()->getPointeeType();
  bool OnlyReads = !New.isNull() && New.isConstQualified();
  bool IsFromVoid = !Old.isNull() && Old->isVoidType(),
       IsToVoid = !New.isNull() && New->isVoidType(),
       MayBeWritten =
           leadsToBoolean(From) && !OnlyReads && !Harmless.contains(Cast);
  if (IsFromVoid && !New.isNull() && !IsToVoid)
    noteErased(New);
  else if (!IsToVoid || Old.isNull() || !holdsBooleans(Old))
    ReachesBooleans |= leadsToBoolean(Cast) || MayBeWritten;
  if (IsToVoid && !IsFromVoid && !Harmless.contains(Cast) &&
      (MayBeWritten || !leadsToBoolean(From)))
    noteErased(Old.isNull() ? AST.CharTy : Old);
  if (!New.isNull())
    Recast.insert(New.getCanonicalType().getTypePtr());
  auto GetAlignment = [&](QualType T) {
    return T.isNull() || T->isIncompleteType() || T->isFunctionType()
               ? 1
               : AST.getTypeAlignInChars(T).getQuantity();
  };
  if (GetAlignment(New) > GetAlignment(Old))
    Realigned.insert(New.getCanonicalType().getTypePtr());
}

void Punning::noteArithmetic(const Expr *E) {
  const auto *Unary = dyn_cast<UnaryOperator>(E);
  const auto *Binary = dyn_cast<BinaryOperator>(E);
  const auto *Cast = dyn_cast<CastExpr>(E);
  bool Moves =
      (Unary && Unary->isIncrementDecrementOp()) ||
      (Binary &&
       (Binary->isAdditiveOp() || Binary->isCompoundAssignmentOp())) ||
      (getAddressed(E) &&
       (Cast || isa<ArraySubscriptExpr>(getAddressed(E)->IgnoreParens())));
  if (Moves && E->getType()->isPointerType())
    Moved.insert(
        E->getType()->getPointeeType().getCanonicalType().getTypePtr());
  // An address that is only tested for alignment, or is at once cast back.
  const Expr *Number = nullptr;
  if (Binary && llvm::is_contained({BO_And, BO_Rem}, Binary->getOpcode()) &&
      !isa<UnaryOperator>(Binary->getRHS()->IgnoreParenCasts()))
    Number = Binary->getLHS();
  else if (Cast && Cast->getCastKind() == CK_IntegralToPointer)
    Number = Cast->getSubExpr();
  if (Number)
    Uncompared.insert(Number->IgnoreParenImpCasts());
}

void Punning::note(const Stmt *S, const ASTContext &AST) {
  if (isa<UnaryOperator, BinaryOperator, CastExpr>(S))
    noteArithmetic(cast<Expr>(S));
  if (const auto *Call = dyn_cast<CallExpr>(S))
    noteCall(Call, AST);
  if (const auto *Cast = dyn_cast<CastExpr>(S))
    noteCast(Cast, AST);
  if (const auto *Member = dyn_cast<MemberExpr>(S))
    ReachesBooleans |=
        cast<FieldDecl>(Member->getMemberDecl())->getParent()->isUnion() &&
        isBesideBoolean(Member);
  // A packed member lies anywhere.
  if (const Expr *Object = getAddressed(S))
    if (const auto *Member = dyn_cast<MemberExpr>(Object->IgnoreParens());
        Member && !Object->getType()->isIncompleteType() &&
        AST.getDeclAlign(Member->getMemberDecl()) <
            AST.getTypeAlignInChars(Object->getType()))
      Realigned.insert(AST.getBaseElementType(Object->getType())
                           .getCanonicalType()
                           .getTypePtr());
}

void FunctionLowering::checkBoolean(Value *Byte, bool IsWhole) {
  if (!Whole.Globals.Puns.ReachesBooleans || !checksPromises())
    return;
  Value *IsValid = ule(notation::Expr{&B, Byte}, 1).V;
  // To pass it on is no fault yet, but a slot has only the one bit.
  if (IsWhole)
    doubt(IsValid, "a struct is passed with a _Bool that is neither 0 nor 1");
  else
    checkPromise(IsValid, BadBoolean);
}

/// How far after the start of \p Array, a member, the _Bools of its struct lie.
static llvm::SmallVector<uint64_t> findBooleansAfter(Unit &U,
                                                     const Expr *Array) {
  const auto *Member = dyn_cast<MemberExpr>(Array);
  llvm::SmallVector<uint64_t> Distances;
  if (!Member || !Array->getType()->isArrayType() ||
      holdsBooleans(Array->getType()))
    return Distances;
  const auto *Own = cast<FieldDecl>(Member->getMemberDecl());
  for (const FieldDecl *Field : Own->getParent()->fields())
    if (!Field->isBitField() && U.getBitOffset(Field) > U.getBitOffset(Own) &&
        U.AST.getBaseElementType(Field->getType())->isBooleanType())
      Distances.push_back((U.getBitOffset(Field) - U.getBitOffset(Own)) / 8);
  return Distances;
}

void FunctionLowering::guardBooleans(const CallExpr *E,
                                     function_ref<void()> Lower) {
  if (!Whole.HasMemory || !checksPromises() ||
      Whole.Globals.Puns.ReachesBooleans ||
      (E->getDirectCallee() && !Whole.findDefinition(*E->getDirectCallee())))
    return Lower();
  // Zero, if the object is too short or has been freed.
  auto Read = [&](Value *Address) {
    Slot *Byte = F.createLocal(Type::getBits(8), "byte");
    at(E->getExprLoc()).createStore(Byte, B.getConstant(Byte->getType(), 0));
    when(isBuffer(Address, B.getOffset(1), B.getOffset(1)), [&] {
      B.createStore(Byte, B.createLoadFrom(Address, Byte->getType()));
    });
    return notation::Expr{&B, B.createLoad(Byte)};
  };
  SmallVector<const Expr *> Ahead;
  SmallVector<std::pair<Value *, notation::Expr>> Guarded;
  for (const Expr *Argument : E->arguments()) {
    for (uint64_t Distance :
         findBooleansAfter(U, Argument->IgnoreParenImpCasts())) {
      Value *Array = lowerScalar(Argument), *Address = advance(Array, Distance);
      Evaluated[Ahead.emplace_back(Argument->IgnoreParens())] = {Array};
      Guarded.emplace_back(Address, Read(Address));
    }
  }
  Lower();
  for (const Expr *Argument : Ahead)
    Evaluated.erase(Argument);
  for (auto [Address, Old] : Guarded) {
    notation::Expr New = Read(Address), IsSame = eq(New, Old);
    checkPromise((IsSame | ule(New, 1)).V, OverrunBoolean);
  }
}

/// Only the plainest case: a number that is seen as one of another kind.
void FunctionLowering::warnOfAliasing(const CastExpr *E) {
  const Expr *Object = getAddressed(E->getSubExpr()->IgnoreParenCasts());
  if (!Object || E->getCastKind() != CK_BitCast || !checksPromises())
    return;
  QualType Old = U.AST.getBaseElementType(Object->getType()),
           New = E->getType()->getPointeeType();
  auto IsStrict = [](QualType T) {
    const auto *Alias = T->getAs<TypedefType>();
    return T->isRealType() && !T->isCharType() &&
           !(Alias && Alias->getDecl()->hasAttr<MayAliasAttr>());
  };
  if (!New.isNull() && IsStrict(Old) && IsStrict(New) &&
      (isFloat(Old) != isFloat(New) || U.getSize(Old) != U.getSize(New)))
    U.warn(E->getExprLoc(), quote(Old.getAsString()) + " is seen as " +
                                quote(New.getAsString()) +
                                " here; a proof needs -fno-strict-aliasing");
}

static bool trapsIfMisaligned(const llvm::Triple &Target) {
  return !Target.isX86() && !Target.isAArch64() && !Target.isPPC() &&
         !Target.isSystemZ() && !Target.isWasm();
}

auto FunctionLowering::dereference(const Expr *Pointer) -> Place {
  Place Object{.Address = lowerScalar(Pointer), .IsDevice = Place::Maybe};
  QualType T = Pointer->getType()->getPointeeType();
  if (checksPromises() && !T.isNull() &&
      Whole.Globals.Puns.mayBeMisaligned(T) &&
      trapsIfMisaligned(U.AST.getTargetInfo().getTriple())) {
    notation::Expr Address{
        &B, at(Pointer->getExprLoc()).createToInteger(Object.Address)};
    checkPromise(eq(Address & int64_t(U.getAlignment(T) - 1), 0).V,
                 "this pointer is not aligned for " + quote(T.getAsString()));
  }
  return Object;
}

void ts::c::makeBooleansValid(Unit &U, IRBuilder &B, Value *Object,
                              QualType T) {
  constexpr uint64_t MaxElements = 256;
  Punning &Puns = U.Whole.Globals.Puns;
  if (!Puns.ReachesBooleans || !holdsBooleans(T))
    return;
  auto Descend = [&](uint64_t Offset, QualType Part) {
    makeBooleansValid(
        U, B, B.createOffset(Object, B.getOffset(int64_t(Offset))), Part);
  };
  const RecordDecl *Record = T->getAsRecordDecl();
  QualType Element = U.AST.getBaseElementType(T);
  if (T->isUnionType() || U.getSize(T) > MaxElements * U.getSize(Element)) {
    Puns.GetsRawBooleans = true;
  } else if (Record) {
    for (const FieldDecl *Field : Record->fields())
      if (!Field->isBitField())
        Descend(U.getBitOffset(Field) / 8, Field->getType());
  } else if (T->isArrayType()) {
    for (uint64_t Done = 0; Done < U.getSize(T); Done += U.getSize(Element))
      Descend(Done, Element);
  } else {
    notation::Expr Byte{&B, B.createLoadFrom(Object, ts::Type::getBits(8))};
    B.createStoreTo(Object, (Byte & 1).V);
  }
}

void ts::c::doubtBooleansFromOutside(Linker &Whole) {
  auto HoldsBooleans = [](const auto &Undefined) {
    return holdsBooleans(Undefined.second->getType());
  };
  if (Whole.Retained.empty() && !Whole.Globals.Puns.GetsRawBooleans &&
      llvm::none_of(Whole.Globals.UndefinedObjects, HoldsBooleans))
    return;
  for (Function *F : Whole.getModule().functions())
    for (Instruction *Assert : F->collect(Opcode::Assert))
      if (Assert->getMessage() == BadBoolean ||
          Assert->getMessage() == OverrunBoolean)
        Assert->setVariant(AssertKind::Unsupported);
}
