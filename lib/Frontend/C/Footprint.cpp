//===- Footprint.cpp - What some code may read and write ------------------===//

#include "Footprint.h"
#include "Environment.h"
#include "FunctionLowering.h"
#include "SystemLibrary.h"

using namespace clang;
using namespace ts::c;

static bool isPartialOperation(const Stmt *S) {
  const auto *Binary = dyn_cast<BinaryOperator>(S);
  return isa<ArraySubscriptExpr>(S) ||
         (Binary &&
          !isa<IntegerLiteral>(Binary->getRHS()->IgnoreParenCasts()) &&
          llvm::is_contained({BO_Div, BO_Rem, BO_Shl, BO_Shr, BO_DivAssign,
                              BO_RemAssign, BO_ShlAssign, BO_ShrAssign},
                             Binary->getOpcode()));
}

/// The members that lead from a variable to \p Object, as far as any union.
static std::vector<unsigned> findPath(const Expr *Object) {
  std::vector<unsigned> Path;
  while (!isa<DeclRefExpr>(Object = Object->IgnoreParens())) {
    const auto *Member = dyn_cast<MemberExpr>(Object);
    if (!Member) {
      Object = getIndexedArray(cast<ArraySubscriptExpr>(Object));
      continue;
    }
    const auto *Field = cast<FieldDecl>(Member->getMemberDecl());
    if (Field->getParent()->isUnion())
      Path.clear();
    else
      Path.insert(Path.begin(), Field->getFieldIndex());
    Object = Member->getBase();
  }
  return Path;
}

Footprint::Footprint(Linker &Whole, const Stmt *Code) : Whole(Whole) {
  // With no bound, a chain of calls would take quadratic time.
  size_t NumLeft = 2048;
  llvm::SetVector<const Stmt *> Bodies;
  Bodies.insert(Code);
  for (size_t Next = 0; Next < Bodies.size(); ++Next)
    walk(Bodies[Next], [&](const Stmt *S) {
      if (NumLeft == 0) {
        IsIncomplete = true;
        return false;
      }
      --NumLeft;
      MayFail |= isPartialOperation(S);
      const auto *Cast = dyn_cast<CastExpr>(S);
      const auto *Unary = dyn_cast<UnaryOperator>(S);
      const auto *Binary = dyn_cast<BinaryOperator>(S);
      const auto *Call = dyn_cast<CallExpr>(S);
      if (Cast && Cast->getCastKind() == CK_LValueToRValue)
        noteAccess(Cast->getSubExpr(), /*Writes=*/false, Next == 0);
      else if (Unary && Unary->isIncrementDecrementOp())
        noteAccess(Unary->getSubExpr(), /*Writes=*/true, Next == 0);
      else if (Binary && Binary->isAssignmentOp())
        noteAccess(Binary->getLHS(), /*Writes=*/true, Next == 0);
      else if (isa<AtomicExpr, VAArgExpr>(S))
        UsesPointers = WritesThroughPointers = true;
      else if (const Stmt *Body = Call ? noteCall(Call, Next == 0) : nullptr)
        Bodies.insert(Body);
      return true;
    });
  UsesPointers |= IsIncomplete;
  WritesThroughPointers |= IsIncomplete;
  MayExit |= IsIncomplete;
  MayFail |= UsesPointers;
}

void Footprint::noteAccess(const Expr *Object, bool Writes, bool IsInRoot,
                           bool MayGoBeyond) {
  const VarDecl *Variable = Object ? findRootVariable(Object) : nullptr;
  if (!Variable) {
    UsesPointers = true;
    WritesThroughPointers |= Writes;
    return;
  }
  if (Variable->getType().isConstant(Variable->getASTContext()) ||
      isStandardStream(*Variable))
    return;
  if (Variable->hasGlobalStorage())
    Variable = &Whole.resolve(*Variable);
  else if (!IsInRoot)
    return;
  bool IsPrivate =
      Variable->hasLocalStorage() && !Whole.Globals.isAddressTaken(*Variable);
  // Clang itself refuses `i + i++`.
  if (IsPrivate && !isa<MemberExpr>(Object->IgnoreParens()))
    return;
  Part Accessed{Variable,
                MayGoBeyond ? std::vector<unsigned>() : findPath(Object)};
  UsedParts.insert(Accessed);
  if (Writes)
    WrittenParts.insert(Accessed);
  if (IsPrivate)
    return;
  Named.insert(Variable);
  if (Writes)
    Changed.insert(Variable);
}

const Stmt *Footprint::noteCall(const CallExpr *Call, bool IsInRoot) {
  const FunctionDecl *Declared = Call->getDirectCallee();
  if (!Declared) {
    IsIncomplete = true;
    return nullptr;
  }
  const FunctionDecl *Callee = Whole.findDefinition(*Declared);
  CallRole Role = getRole(Callee ? *Callee : *Declared, Whole.Rules);
  MayFail |= Role == CallRole::Asserts || Role == CallRole::Fails;
  MayExit |= Role == CallRole::Exits ||
             (Role == CallRole::Ordinary && Declared->isNoReturn());
  if (Role != CallRole::Ordinary)
    return nullptr;
  if (Callee && !Whole.getUnit(*Callee).IsLibrary)
    return Callee->getBody();
  if (llvm::is_contained({"__errno_location", "__errno", "__error"},
                         Declared->getName()))
    NamesErrno = true;
  else
    MaySetErrno |= !isInputFunction(Declared->getName());
  CallsOutside |= !Callee && !Declared->getBuiltinID() &&
                  !isInputFunction(Declared->getName()) &&
                  !Declared->getName().starts_with("__ts_");
  for (const Expr *Argument : Call->arguments()) {
    QualType Pointee = Argument->getType()->getPointeeType();
    const Expr *Bare = Argument->IgnoreParenCasts();
    if (Pointee.isNull() || isa<clang::StringLiteral, PredefinedExpr>(Bare) ||
        !getStreamName(Bare).empty())
      continue;
    IsIncomplete |= Pointee->isFunctionType();
    noteAccess(Bare->getType()->isArrayType() ? Bare : getAddressed(Bare),
               !Pointee.isConstQualified(), IsInRoot, /*MayGoBeyond=*/true);
  }
  return nullptr;
}

const VarDecl *Footprint::findChangedFor(const Footprint &Other) const {
  for (const auto &[Variable, Path] : WrittenParts)
    for (const auto &[Used, UsedPath] : Other.UsedParts) {
      if (Used != Variable)
        continue;
      auto [Ours, Theirs] = std::ranges::mismatch(Path, UsedPath);
      if (Ours == Path.end() || Theirs == UsedPath.end())
        return Variable;
    }
  return nullptr;
}

bool Footprint::affects(const Footprint &Other) const {
  auto IsExposed = [&](const VarDecl *Variable) {
    return Whole.Globals.isAddressTaken(*Variable);
  };
  auto IsForeign = [](const VarDecl *Variable) {
    return !isDefined(*Variable);
  };
  if (findChangedFor(Other) || (IsIncomplete && !Other.Named.empty()) ||
      (Other.IsIncomplete && !Changed.empty()))
    return true;
  if ((MayExit && Other.MayFail) || (MaySetErrno && Other.NamesErrno))
    return true;
  if (Other.UsesPointers && llvm::any_of(Changed, IsExposed))
    return true;
  if (CallsOutside && llvm::any_of(Other.Named, IsForeign))
    return true;
  return (WritesThroughPointers || CallsOutside) &&
         (Other.UsesPointers || llvm::any_of(Other.Named, IsExposed));
}
