//===- Scopes.cpp - Declarations, and how long they live ------------------===//

// An object is allocated where its variable comes into scope, and is freed on
// each way out. What is in scope is a list that shares its tail with those of
// the blocks around it, so a jump costs only as much as it enters and leaves.

#include "FunctionLowering.h"
#include "ts/IR/Expr.h"
#include "ts/Support/Text.h"
#include "clang/AST/Attr.h"

using namespace clang;
using namespace ts::c;
using ts::Op;
using ts::Value;

static constexpr uint64_t UsualStackBytes = 8 << 20;

auto FunctionLowering::enterScope(Local New) -> const Local & {
  New.Outer = Scope;
  New.Depth = Scope ? Scope->Depth + 1 : 1;
  return *(Scope = &AllLocals.emplace_back(New));
}

auto FunctionLowering::declare(const VarDecl &Variable) -> const Local & {
  StringRef Name = Variable.getName().empty() ? "unnamed" : Variable.getName();
  Local New{&Variable};
  if (Whole.Globals.isInMemory(Variable))
    New.Pointer = F.createLocal(Type::getPointer(), Name);
  else
    New.Leaves = createSlots(Variable.getType(), Name).Leaves;
  if (New.Pointer && Whole.Globals.isAddressTaken(Variable))
    New.Guard = createGuard(Variable.getType());
  return *(Locals[&Variable] = &enterScope(New));
}

void FunctionLowering::beginLife(const Local &L) {
  if (!L.Variable)
    return;
  QualType T = L.Variable->getType();
  if (!L.Pointer) {
    store({L.Leaves}, T, choose(T, L.Variable->getName()));
    return;
  }
  Value *New = B.createAlloc(Storage::Stack, getSize(T),
                             U.AST.getDeclAlign(L.Variable).getQuantity());
  New->setName(L.Pointer->getName());
  B.createStore(L.Pointer, New);
  // The library's arrays are how it makes up input.
  if (!U.IsLibrary && !isa<ParmVarDecl>(L.Variable))
    noteUnwritten(New);
}

void FunctionLowering::freeUnlessNull(Slot *Pointer) {
  Value *Old = B.createLoad(Pointer);
  when(B.createOp(Op::Ne, {Old, B.getNull()}),
       [&] { B.createFree(Storage::Stack, Old); });
  B.createStore(Pointer, B.getNull());
}

void FunctionLowering::endLives(const Local *Inner, const Local *Outer) {
  for (; Whole.HasMemory && Inner != Outer; Inner = Inner->Outer) {
    stopGuarding(*Inner);
    if (!Inner->Variable)
      freeUnlessNull(Inner->Pointer);
    else if (Inner->Pointer)
      B.createFree(Storage::Stack, B.createLoad(Inner->Pointer));
  }
}

void FunctionLowering::leaveScope(const Local *Outer) {
  endLives(std::exchange(Scope, Outer), Outer);
}

Value *FunctionLowering::createTemporary(Value *Size, uint64_t Alignment,
                                         StringRef Name) {
  Slot *Pointer =
      enterScope({.Pointer = F.createLocal(Type::getPointer(), Name)}).Pointer;
  freeUnlessNull(Pointer);
  Value *New = B.createAlloc(Storage::Stack, Size, Alignment);
  New->setName(Pointer->getName());
  B.createStore(Pointer, New);
  return New;
}

Value *FunctionLowering::createTemporary(QualType T, StringRef Name) {
  return createTemporary(getSize(T), U.getAlignment(T), Name);
}

Value *FunctionLowering::lowerAlloca(const CallExpr *E) {
  constexpr uint64_t Alignment = 16;
  const Expr *Given = E->getArg(0);
  Value *Size = Math.convert(lowerInteger(Given), isSigned(Given->getType()),
                             B.getOffsetType());
  QualType Written = Given->IgnoreImpCasts()->getType();
  at(E->getExprLoc());
  Math.checkLength(Size, isSigned(Written));
  // One that would be negative with a sign has most likely wrapped.
  unsigned Width = std::clamp<unsigned>(U.AST.getTypeSize(Written), 32,
                                        B.getOffsetType().getWidth());
  requireRoom(Math.isBelow(Size, true, uint64_t(1) << (Width - 1)));
  Value *New = B.createAlloc(Storage::Stack, Size, Alignment);
  New->setName("alloca");
  noteUnwritten(New);
  // Nothing is used once the program has returned.
  if (Whole.isEntry(Definition) && !Definition.isUsed())
    return New;
  Slot *Pointer =
      Allocas.emplace_back(F.createLocal(Type::getPointer(), "alloca"));
  doubt(B.createOp(Op::Eq, {B.createLoad(Pointer), B.getNull()}),
        "an alloca that runs twice in one call");
  B.createStore(Pointer, New);
  return New;
}

void FunctionLowering::requireRoom(Value *Fits) {
  // In the competition, allocation succeeds.
  if (!Whole.Options.Competition.empty())
    B.createAssume(Fits);
  else
    Math.check(Fits,
               U.Rules.Checks.Bounds && !Math.isUnchecked()
                   ? AssertKind::Bounds
                   : AssertKind::Unsupported,
               "this array is too large for any stack");
}

void FunctionLowering::checkLengthOnStack(Value *Length, bool IsSigned,
                                          QualType T) {
  uint64_t Element = U.getSize(U.AST.getBaseElementType(T));
  if (!Whole.Options.Competition.empty())
    return requireRoom(Math.isBelow(
        Length, IsSigned, INT32_MAX / std::max<uint64_t>(Element, 1)));
  bool IsChecked = U.Rules.Checks.Bounds && !Math.isUnchecked() && IsSigned &&
                   Length->getType().getWidth() <= 32;
  if (!IsChecked && !U.getIndexType().isInt())
    requireRoom(Math.isBelow(Length, IsSigned, uint64_t(1) << 31));
}

/// The lengths of \p T are below 2^31, but their product may wrap.
void FunctionLowering::checkSizeOnStack(QualType T) {
  const ArrayType *Array = U.AST.getAsArrayType(T);
  if (!Array || T->isConstantSizeType() || U.getIndexType().isInt() ||
      !Whole.Options.Competition.empty())
    return;
  QualType Element = Array->getElementType();
  checkSizeOnStack(Element);
  Value *Each = getSize(Element);
  unsigned Word = Each->getType().getWidth();
  Type Wide = Type::getBits(2 * std::max(Word, 32U));
  if (isa<Constant>(Each) && Word == 64 && U.getSize(Element) <= UINT32_MAX)
    return;
  const auto *Variable = dyn_cast<VariableArrayType>(Array);
  notation::Expr Count{
      &B, Variable ? Math.convert(getLength(*Variable), true, Wide)
                   : B.getConstant(
                         Wide, cast<ConstantArrayType>(Array)->getZExtSize())};
  notation::Expr Bytes =
      Count * notation::Expr{&B, Math.convert(Each, false, Wide)};
  requireRoom(le(Bytes, llvm::maxIntN(Word)).V);
}

/// The lengths within a typedef were evaluated where that stands.
void FunctionLowering::evaluateLengths(QualType T, bool IsOnStack) {
  while (!T.isNull() && T->isVariablyModifiedType()) {
    const auto *Copied = T->getAs<TypeOfExprType>();
    if (Copied && Copied->getUnderlyingExpr()->HasSideEffects(U.AST))
      return U.unsupported(Copied->getUnderlyingExpr()->getExprLoc(),
                           "operands of typeof that have effects");
    const VariableArrayType *Variable = U.AST.getAsVariableArrayType(T);
    if (Copied || T->getAs<TypedefType>()) {
      for (const ArrayType *Array = U.AST.getAsArrayType(T); IsOnStack && Array;
           Array = U.AST.getAsArrayType(Array->getElementType()))
        if (isa<VariableArrayType>(Array))
          checkLengthOnStack(getLength(*cast<VariableArrayType>(Array)), true,
                             T);
      return;
    }
    if (const Expr *Given = Variable ? Variable->getSizeExpr() : nullptr) {
      Value *Length = lowerInteger(Given);
      bool IsSigned = isSigned(Given->getType());
      at(Given->getExprLoc());
      Math.checkLength(Length, IsSigned);
      if (IsOnStack)
        checkLengthOnStack(Length, IsSigned, T);
      Type Held = IsOnStack || !Length->getType().isBits()
                      ? U.getIndexType()
                      : Type::getBits(U.AST.getTypeSize(U.AST.getSizeType()));
      Slot *&Home = Lengths[Given];
      Home = Home ? Home : F.createLocal(Held, "length");
      B.createStore(Home, Math.convert(Length, IsSigned, Home->getType()));
    }
    const ArrayType *Array = U.AST.getAsArrayType(T);
    IsOnStack &= Array != nullptr;
    T = Array ? Array->getElementType() : T->getPointeeType();
  }
}

Value *FunctionLowering::getLength(const VariableArrayType &Array) {
  if (Slot *Home = Lengths.lookup(Array.getSizeExpr()))
    return B.createLoad(Home);
  U.unsupported(Array.getLBracketLoc(), "variable-length arrays in this place");
  return B.getConstant(U.getIndexType(), 0);
}

Value *FunctionLowering::getSize(QualType T) {
  Type Word = Type::getBits(U.AST.getTypeSize(U.AST.getSizeType()));
  const ArrayType *Array = U.AST.getAsArrayType(T);
  if (!Array || Array->isIncompleteArrayType() || T->isConstantSizeType())
    return B.getConstant(Word, int64_t(U.getSize(T)));
  const auto *Variable = dyn_cast<VariableArrayType>(Array);
  if (!Variable || !Variable->getSizeExpr())
    return B.createOp(
        Op::Mul,
        {B.getConstant(Word,
                       int64_t(cast<ConstantArrayType>(Array)->getZExtSize())),
         getSize(Array->getElementType())});
  return B.createOp(Op::Mul, {Math.convert(getLength(*Variable), true, Word),
                              getSize(Array->getElementType())});
}

/// A variable lives from the start of its block. That shows only if a run can
/// jump back over its declaration, and then forward again or with its address.
void FunctionLowering::declareAhead(Statements Body) {
  for (const Stmt *S : llvm::make_filter_range(Body, llvm::IsaPred<DeclStmt>))
    for (const Decl *D : cast<DeclStmt>(S)->decls())
      if (const auto *Variable = dyn_cast<VarDecl>(D);
          Variable && Variable->hasLocalStorage() &&
          !Variable->getType()->isVariablyModifiedType() &&
          (Bypassed->contains(Variable) ||
           Whole.Globals.isInMemory(*Variable))) {
        at(Variable->getLocation());
        beginLife(declare(*Variable));
      }
}

static bool readsItself(const VarDecl &Variable) {
  bool Reads = false;
  walk(Variable.getInit(), [&](const Stmt *S) {
    Reads |=
        isa<DeclRefExpr>(S) && cast<DeclRefExpr>(S)->getDecl() == &Variable;
    return !isa<UnaryExprOrTypeTraitExpr>(S);
  });
  return Reads;
}

void FunctionLowering::lowerDeclaration(const VarDecl *Variable) {
  QualType T = Variable->getType();
  const Expr *Init = Variable->getInit();
  if (Variable->hasAttr<CleanupAttr>())
    return U.unsupported(Variable->getLocation(), "cleanup functions");
  // One that cannot be lowered does no harm until it is given a value or used.
  bool IsUsed =
      T->isVariablyModifiedType() || (Init && Variable->hasLocalStorage());
  if (IsUsed && !isSupported(T, Variable->getLocation()))
    return;
  // The library's arrays stand for parts of objects, which may be of any size.
  evaluateLengths(T, /*IsOnStack=*/!U.IsLibrary);
  if (Variable->hasGlobalStorage())
    return;

  bool IsDeclared = Bypassed && Locals.contains(Variable);
  const Local &L = IsDeclared ? *Locals.at(Variable) : declare(*Variable);
  at(Variable->getLocation());
  if (!U.IsLibrary)
    checkSizeOnStack(T);
  if (Whole.checksLiberties() && !T->isVariablyModifiedType() &&
      U.getSize(T) >= UsualStackBytes)
    U.warn(Variable->getLocation(),
           quote(Variable->getName()) +
               " fills the usual stack of 8 MiB, and is taken to fit");
  if (L.Pointer) {
    if (IsDeclared)
      stopGuarding(L);
    else
      beginLife(L);
    if (IsDeclared && !Init) {
      copy(B.createLoad(L.Pointer), createTemporary(T, Variable->getName()),
           getSize(T));
      noteUnwritten(B.createLoad(L.Pointer));
    }
    if (Init)
      initialize({.Address = B.createLoad(L.Pointer)}, T, Init);
    startGuarding(L);
    return;
  }
  bool StartsArbitrary = !Init || readsItself(*Variable);
  if (StartsArbitrary)
    beginLife(L);
  if (!Init)
    return;
  // A list clears its object first, which must not show to one that reads
  // itself.
  Place Target = StartsArbitrary ? createSlots(T, "tmp") : Place{L.Leaves};
  initialize(Target, T, Init);
  if (StartsArbitrary)
    store({L.Leaves}, T, load(Target, T));
}
