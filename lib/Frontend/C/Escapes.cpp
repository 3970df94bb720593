//===- Escapes.cpp - Which variables need an address ----------------------===//

#include "FunctionLowering.h"
#include "SystemLibrary.h"

using namespace clang;
using namespace ts::c;

const VarDecl *ts::c::findRootVariable(const Expr *E) {
  while (true) {
    E = E->IgnoreParens();
    if (const auto *Name = dyn_cast<DeclRefExpr>(E))
      return dyn_cast<VarDecl>(Name->getDecl());
    const auto *Member = dyn_cast<MemberExpr>(E);
    const auto *Element = dyn_cast<ArraySubscriptExpr>(E);
    if (Member && !Member->isArrow())
      E = Member->getBase();
    else if (Element && getIndexedArray(Element))
      E = getIndexedArray(Element);
    else
      return nullptr;
  }
}

const Expr *ts::c::getAddressed(const Stmt *S) {
  if (const auto *Unary = dyn_cast<UnaryOperator>(S))
    return Unary->getOpcode() == UO_AddrOf ? Unary->getSubExpr() : nullptr;
  if (const auto *Cast = dyn_cast<CastExpr>(S))
    return Cast->getCastKind() == CK_ArrayToPointerDecay ? Cast->getSubExpr()
                                                         : nullptr;
  return isa<VAArgExpr>(S) ? cast<VAArgExpr>(S)->getSubExpr() : nullptr;
}

/// How many arguments of \p Call come from `strerror`, and are only read.
static int countMessagesRead(const CallExpr &Call) {
  const FunctionDecl *Callee = Call.getDirectCallee();
  if (!Callee || Callee->hasBody() || findOrigin(*Callee) == Origin::Unknown)
    return 0;
  int Count = 0;
  for (auto [Position, Argument] : llvm::enumerate(Call.arguments()))
    if (getCalleeName(Argument->IgnoreParenImpCasts()) == "strerror")
      Count += Position < Callee->getNumParams()
                   ? isMessageType(Argument->getType()) &&
                         !Call.getType()->isPointerType()
                   : !Callee->getName().contains("scanf");
  return Count;
}

void GlobalTable::noteDealingsWithOutside(const Stmt *S) {
  if (const auto *Call = dyn_cast<CallExpr>(S))
    NumKeptMessages -= countMessagesRead(*Call);
  if (const auto *Cast = dyn_cast<CastExpr>(S))
    TurnsPointersToIntegers |= Cast->getCastKind() == CK_PointerToIntegral;
  if (const auto *E = dyn_cast<Expr>(S); E && !E->getType().isNull())
    NamesVolatiles |= E->getType().isVolatileQualified();
  const auto *Name = dyn_cast<DeclRefExpr>(S);
  if (!Name)
    return;
  if (const auto *F = dyn_cast<FunctionDecl>(Name->getDecl())) {
    const FunctionDecl *Definition = Whole.findDefinition(*F);
    NamedFunctions.insert(F->getName());
    NumKeptMessages += F->getName() == "strerror";
    HasExitHandlers |= Definition && F->getName() == "atexit" &&
                       Whole.getUnit(*Definition).IsLibrary;
    GetsPointersFromOutside |= !Definition && !F->getBuiltinID() &&
                               !F->getName().starts_with("__ts_") &&
                               holdsPointers(F->getReturnType());
  } else if (const auto *V = dyn_cast<VarDecl>(Name->getDecl());
             V && V->hasExternalStorage() &&
             !Scanned.contains(&Whole.resolve(*V))) {
    GetsPointersFromOutside |= !isDefined(Whole.resolve(*V)) &&
                               !isStandardStream(*V) &&
                               holdsPointers(V->getType());
  }
}

void GlobalTable::findAddressesTaken(const Decl &Root) {
  SmallVector<const Decl *> Worklist;
  auto Reach = [&](const Decl *D) {
    if (D && Scanned.insert(D).second)
      Worklist.push_back(D);
  };
  auto Take = [&](const Expr *E) {
    const VarDecl *Variable = findRootVariable(E);
    if (Variable && Variable->hasGlobalStorage())
      Variable = &Whole.resolve(*Variable);
    if (Variable && AddressIsTaken.insert(Variable).second &&
        !isDefined(*Variable))
      Devices.insert(Variable);
  };
  auto TakeIfLarge = [&](const Expr *E) {
    const VarDecl *Variable =
        E->getType()->isRecordType() ? findRootVariable(E) : nullptr;
    if (Variable &&
        Whole.getUnit(*Variable).getSize(E->getType()) > MaxAssignedByMember)
      Take(E);
  };
  // An array that is only indexed needs no address.
  llvm::DenseSet<const Stmt *> IsIndexed;
  const Decl *Current = nullptr;
  auto Visit = [&](const Stmt *S) {
    noteDealingsWithOutside(S);
    if (!IsIndexed.contains(S) && !Whole.getUnit(*Current).IsLibrary)
      Puns.note(S, Current->getASTContext());
    if (const auto *Element = dyn_cast<ArraySubscriptExpr>(S);
        Element && getIndexedArray(Element))
      IsIndexed.insert(Element->getBase()->IgnoreParens());
    if (const Expr *Addressed = getAddressed(S);
        Addressed && !IsIndexed.contains(S))
      Take(Addressed);
    if (const auto *Assignment = dyn_cast<BinaryOperator>(S);
        Assignment && Assignment->getOpcode() == BO_Assign) {
      TakeIfLarge(Assignment->getLHS());
      TakeIfLarge(Assignment->getRHS()->IgnoreImpCasts());
    }
    // `va_start` and its kin take their lists by reference.
    if (const auto *Call = dyn_cast<CallExpr>(S))
      for (const Expr *Argument : Call->arguments())
        if (Argument->isLValue() && Argument->getType()->isPointerType() ==
                                        Argument->getType()->isScalarType())
          Take(Argument);
    const auto *Name = dyn_cast<DeclRefExpr>(S);
    if (const auto *F =
            Name ? dyn_cast<FunctionDecl>(Name->getDecl()) : nullptr)
      Reach(Whole.findDefinition(*F));
    if (const auto *V = Name ? dyn_cast<VarDecl>(Name->getDecl()) : nullptr;
        V && V->hasGlobalStorage()) {
      Reach(&Whole.resolve(*V));
      // As in `extern int table[]`, which only an object can be.
      if (Name->getType()->isIncompleteArrayType())
        Take(Name);
      // Its bytes then say what the other file sees.
      if (isMisdeclared(*V)) {
        Take(Name);
        Puns.ReachesBooleans |= holdsBooleans(V->getType()) ||
                                holdsBooleans(Whole.resolve(*V).getType());
      }
    }
    return true;
  };
  for (Reach(&Root); !Worklist.empty();) {
    Current = Worklist.pop_back_val();
    const auto *Variable = dyn_cast<VarDecl>(Current);
    walk(Variable ? Variable->getAnyInitializer() : Current->getBody(), Visit);
  }
}

bool ts::c::holdsVolatile(QualType T) {
  while (const ArrayType *Array = T->getAsArrayTypeUnsafe()) {
    if (T.isVolatileQualified())
      return true;
    T = Array->getElementType();
  }
  const RecordDecl *Record = T->getAsRecordDecl();
  return T.isVolatileQualified() || (Record && Record->hasVolatileMember());
}

bool GlobalTable::isInMemory(const VarDecl &Declared) {
  if (!Whole.HasMemory)
    return false;
  bool IsGlobal = Declared.hasGlobalStorage();
  const VarDecl &Variable = IsGlobal ? Whole.resolve(Declared) : Declared;
  QualType T = Variable.getType();
  if (Whole.WatchedByte && !IsGlobal && !isa<ParmVarDecl>(Variable) &&
      !Whole.getUnit(Variable).IsLibrary)
    return true;
  if (IsGlobal &&
      (llvm::is_contained(Whole.Options.InMemory, nameVariable(Variable)) ||
       (Whole.Options.TakesPointers && Variable.hasExternalFormalLinkage() &&
        !T.isConstant(Variable.getASTContext()) &&
        !Whole.getUnit(Variable).IsLibrary)))
    return true;
  // Its accesses are events, which name it by its address.
  if (IsGlobal && Whole.Options.KeepsEffects && holdsVolatile(T))
    return true;
  if (AddressIsTaken.contains(&Variable) || !Whole.getUnit(Variable).isFlat(T))
    return true;
  // A slot could start as no pointer but null.
  auto [Known, IsNew] = HoldsPointers.try_emplace(&Variable);
  if (IsNew)
    Known->second = IsGlobal && holdsPointers(T);
  return Known->second;
}
