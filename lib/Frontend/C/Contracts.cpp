//===- Contracts.cpp - Lowering the macros of ts-contracts.h --------------===//

#include "FunctionLowering.h"
#include "ts/IR/Expr.h"
#include "ts/Support/Text.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/ADT/SmallPtrSet.h"
#include "llvm/Support/SaveAndRestore.h"

using namespace clang;
using namespace ts::c;
using ts::Clause;

static std::optional<Clause> getContractClause(const Stmt *S) {
  for (Clause Kind : {Clause::Requires, Clause::Ensures,
                      Clause::CandidateRequires, Clause::CandidateEnsures})
    if (getCalleeName(S) == "__ts_" + getName(Kind).str())
      return Kind;
  return std::nullopt;
}

void ts::c::lowerFunction(Unit &U, const Instance &Called) {
  FunctionLowering::Statements Body =
      getStatements(Called.Definition->getBody());
  FunctionLowering::Statements Clauses = Body.take_while(
      [](const Stmt *S) { return getContractClause(S).has_value(); });
  Function *F = U.Whole.getFunction(Called);
  if (!Clauses.empty() && !Called.IsUnchecked) {
    Function *Shell = std::exchange(F, createBody(*F));
    FunctionLowering(U, Called, *Shell).lowerContract(Clauses, *F);
  }
  FunctionLowering(U, Called, *F).lowerBody(Body.drop_front(Clauses.size()));
}

const VarDecl *ts::c::getAssigned(const Stmt *S) {
  const auto *Unary = dyn_cast<UnaryOperator>(S);
  const auto *Binary = dyn_cast<BinaryOperator>(S);
  const Expr *Target = Unary && (Unary->isIncrementDecrementOp() ||
                                 Unary->getOpcode() == UO_AddrOf)
                           ? Unary->getSubExpr()
                       : Binary && Binary->isAssignmentOp() ? Binary->getLHS()
                                                            : nullptr;
  while (Target) {
    Target = Target->IgnoreParenImpCasts();
    if (const auto *Name = dyn_cast<DeclRefExpr>(Target))
      return dyn_cast<VarDecl>(Name->getDecl());
    const auto *Member = dyn_cast<MemberExpr>(Target);
    const auto *Element = dyn_cast<ArraySubscriptExpr>(Target);
    Target = Member    ? Member->getBase()
             : Element ? Element->getBase()
                       : nullptr;
  }
  return nullptr;
}

const FunctionDecl *ts::c::findCalledDefinition(Linker &Whole, const Stmt *S) {
  const auto *Call = dyn_cast<CallExpr>(S);
  const FunctionDecl *Callee =
      Call && Call->getDirectCallee()
          ? Whole.findDefinition(*Call->getDirectCallee())
          : nullptr;
  return Callee && !Whole.getUnit(*Callee).IsLibrary ? Callee : nullptr;
}

void ts::c::walkWithCallees(
    Linker &Whole, const Stmt *Root,
    llvm::function_ref<void(const Stmt *, bool IsInRoot)> Visit) {
  llvm::SetVector<const Stmt *> Code;
  Code.insert(Root);
  for (size_t Next = 0; Next < Code.size(); ++Next)
    walk(Code[Next], [&](const Stmt *S) {
      if (const FunctionDecl *Callee = findCalledDefinition(Whole, S))
        Code.insert(Callee->getBody());
      Visit(S, Next == 0);
      return true;
    });
}

const VarDecl *ts::c::findChangedVariable(Linker &Whole, const Stmt *Code,
                                          bool CountsAddresses) {
  const VarDecl *Changed = nullptr;
  llvm::SmallPtrSet<const Decl *, 8> OwnVariables;
  walkWithCallees(Whole, Code, [&](const Stmt *S, bool IsInRoot) {
    if (const auto *Declarations = dyn_cast<DeclStmt>(S))
      OwnVariables.insert(Declarations->decl_begin(), Declarations->decl_end());
    if (!CountsAddresses && getAddressed(S))
      return;
    if (const VarDecl *Target = getAssigned(S);
        Target && (Target->hasGlobalStorage() ||
                   (IsInRoot && !OwnVariables.contains(Target))))
      Changed = Target;
  });
  return Changed;
}

/// Whether \p Macro can keep a run from going on, other than by failing.
static bool canDivert(Linker &Whole, const Stmt *Macro) {
  bool Diverts = false;
  walkWithCallees(Whole, Macro, [&](const Stmt *S, bool IsInRoot) {
    Diverts |= IsInRoot && isa<ReturnStmt, GotoStmt>(S);
    const auto *Call = dyn_cast<CallExpr>(S);
    if (const FunctionDecl *Callee = Call ? Call->getDirectCallee() : nullptr) {
      CallRole Role = getRole(*Callee, Whole.Rules);
      Diverts |= Role == CallRole::Assumes || Role == CallRole::Exits ||
                 (Role == CallRole::Ordinary && Callee->isNoReturn());
    }
  });
  return Diverts;
}

/// Whether \p Macro, or what it calls, may write anything but a variable.
static bool writesMemory(Linker &Whole, const Stmt *Macro) {
  bool Writes = false;
  walkWithCallees(Whole, Macro, [&](const Stmt *S, bool) {
    const auto *Unary = dyn_cast<UnaryOperator>(S);
    const auto *Binary = dyn_cast<BinaryOperator>(S);
    if (const auto *Atomic = dyn_cast<AtomicExpr>(S))
      Writes |= !Atomic->getOpAsString().contains("load");
    if (Unary && Unary->isIncrementDecrementOp())
      Writes |= !findRootVariable(Unary->getSubExpr());
    if (Binary && Binary->isAssignmentOp())
      Writes |= !findRootVariable(Binary->getLHS());
    const auto *Call = dyn_cast<CallExpr>(S);
    const FunctionDecl *Callee = Call ? Call->getDirectCallee() : nullptr;
    if (Call && !findCalledDefinition(Whole, S) &&
        getCalleeName(S) != "__ts_buffer")
      Writes |=
          !Callee || llvm::any_of(Call->arguments(), [](const Expr *Argument) {
            return Argument->getType()->isPointerType() &&
                   !Argument->getType()->getPointeeType().isConstQualified();
          });
  });
  return Writes;
}

ts::Value *FunctionLowering::lowerClause(const Stmt *Macro) {
  // The program that is verified must be the one that a compiler sees.
  if (const VarDecl *Changed = findChangedVariable(
          Whole, Macro, /*CountsAddresses=*/!Whole.HasMemory))
    U.error(Macro->getBeginLoc(),
            "a clause may not change " + quote(Changed->getName()));
  if (Whole.HasMemory && writesMemory(Whole, Macro))
    U.error(Macro->getBeginLoc(), "a clause may not write through a pointer");
  if (canDivert(Whole, Macro))
    U.error(Macro->getBeginLoc(), "a clause may not assume, exit or jump");
  llvm::SaveAndRestore Inside(IsInClause, true);
  auto Lower = [&] { return lowerTruth(cast<CallExpr>(Macro)->getArg(0)); };
  // A wrong candidate is never an error.
  return getCalleeName(Macro).contains("candidate") ? Math.withoutChecks(Lower)
                                                    : Lower();
}

ts::Value *FunctionLowering::lowerBufferTest(const CallExpr *E) {
  Value *Pointer = lowerScalar(E->getArg(0)),
        *Count = lowerInteger(E->getArg(1)), *Each = lowerInteger(E->getArg(2));
  return U.hasFailed() ? B.getBool(false) : isBuffer(Pointer, Count, Each);
}

ts::Value *FunctionLowering::isBuffer(Value *Pointer, Value *NumElements,
                                      Value *ElementSize) {
  notation::Expr Count{&B, NumElements}, Each{&B, ElementSize};
  auto Inspect = [&](Inspection What) {
    return notation::Expr{&B, B.createInspect(What, Pointer)};
  };
  notation::Expr Offset = Inspect(Inspection::Offset),
                 Size = Inspect(Inspection::Size),
                 Holds = Inspect(Inspection::IsLive);
  // Signed comparisons suit the analyses, and the product cannot wrap.
  for (notation::Expr Part :
       {le(Offset.like(0), Offset), le(Offset, Size), le(Count.like(0), Count),
        le(Count,
           emit(Op::Div, Count.like(llvm::maxIntN(Count.getWidth())), Each))})
    Holds = Holds & Part;
  notation::Expr Bytes = Each.is(1) ? Count : Count * Each;
  return (Holds & le(Bytes, Size - Offset)).V;
}

/// Any value, if there is nothing to read.
auto FunctionLowering::loadIfValid(const Place &From, QualType T) -> Values {
  Place Result = createSlots(T, "old");
  uint64_t Bytes = From.BitWidth
                       ? llvm::divideCeil(From.BitOffset + From.BitWidth, 8)
                       : U.getSize(T);
  Value *IsValid =
      isBuffer(From.Address, B.getOffset(int64_t(Bytes)), B.getOffset(1));
  when(IsValid, [&] { store(Result, T, loadFromMemory(From, T)); });
  when(B.createOp(Op::Not, IsValid),
       [&] { store(Result, T, choose(T, "TS_OLD")); });
  return load(Result, T);
}

/// Whether \p E only reads, and needs no object of its own.
static bool onlyReads(Unit &U, const Expr *E) {
  bool Does = U.isFlat(E->getType());
  walk(E, [&](const Stmt *S) {
    Does &= !isa<CallExpr>(S) || getCalleeName(S) == "__ts_old";
    return Does &=
           !isa<StmtExpr, CompoundLiteralExpr, VAArgExpr, AtomicExpr>(S);
  });
  return Does;
}

void FunctionLowering::lowerOldValues(const Stmt *Root) {
  walk(Root, [&](const Stmt *S) {
    const auto *Comma = dyn_cast<BinaryOperator>(S);
    if (!Comma || getCalleeName(Comma->getLHS()) != "__ts_old")
      return true;
    lowerOldValues(Comma->getRHS());
    if (Whole.HasMemory && !onlyReads(U, Comma->getRHS()))
      U.error(Comma->getExprLoc(),
              "in a program with pointers, TS_OLD cannot call a function or "
              "hold a whole union or the like; take the members one by one");
    llvm::SaveAndRestore Inside(IsInOldValue, true);
    // It is read ahead of whatever guards it in the clause, so it cannot fail.
    Values Old;
    Math.withoutChecks([&] {
      Old = lower(Comma->getRHS());
      return nullptr;
    });
    Evaluated[Comma] = Old;
    return false;
  });
}

/// Only a pointer that is itself a parameter is given an object, and that is
/// its own. A precondition that asks for more would hold of no run.
void FunctionLowering::checkFirstPrecondition(const Stmt *Macro) {
  auto MayHaveObject = [&](const Expr *E) {
    return E->getType()->isPointerType() &&
           !E->IgnoreParenCasts()->isNullPointerConstant(
               U.AST, Expr::NPC_NeverValueDependent);
  };
  walkWithCallees(Whole, Macro, [&](const Stmt *S, bool IsInRoot) {
    const auto *Test = dyn_cast<BinaryOperator>(S);
    if (Test && Test->getOpcode() == BO_EQ && MayHaveObject(Test->getLHS()) &&
        MayHaveObject(Test->getRHS()))
      U.error(Test->getExprLoc(),
              "an entry's precondition cannot make two pointers equal; call " +
                  quote(Definition.getName()) + " from a harness");
    if (getCalleeName(S) != "__ts_buffer")
      return;
    const Expr *Buffer = cast<CallExpr>(S)->getArg(0)->IgnoreParenCasts();
    const auto *Name = dyn_cast<DeclRefExpr>(Buffer);
    if (!Buffer->getType()->isArrayType() &&
        !(IsInRoot && Name && isa<ParmVarDecl>(Name->getDecl())))
      U.error(
          Buffer->getExprLoc(),
          "in an entry's precondition, TS_BUFFER must name a parameter; call " +
              quote(Definition.getName()) + " from a harness");
  });
}

/// Only a procedure can state a clause.
static void assertClause(ts::IRBuilder &B, Clause Kind, ts::Value *Holds) {
  B.createAssert(
      Holds,
      (isPrecondition(Kind) ? "precondition of " : "postcondition of ") +
          ts::quote(B.getFunction().getLabel()) + " fails",
      isPrecondition(Kind) ? ts::AssertKind::Precondition
                           : ts::AssertKind::Postcondition);
}

void FunctionLowering::lowerContract(Statements Clauses, Function &Body) {
  auto State = [&](bool Preconditions) {
    for (const Stmt *S : Clauses)
      if (Clause Kind = *getContractClause(S);
          isPrecondition(Kind) == Preconditions) {
        if (Preconditions)
          lowerOldValues(S);
        if (Called.IsFirst && Kind == Clause::Requires)
          checkFirstPrecondition(S);
        Value *Holds = lowerClause(S);
        if (at(S->getBeginLoc()); Called.IsFirst && Kind == Clause::Requires)
          B.createAssume(Holds);
        else if (!Called.MustEnd)
          B.createClause(Kind, Holds);
        else if (!isCandidate(Kind))
          assertClause(B, Kind, Holds);
      }
  };
  State(true);
  for (const Stmt *S : Clauses)
    if (!isPrecondition(*getContractClause(S)))
      lowerOldValues(S);
  at(Definition.getLocation());
  Returned = call(Body, Values(F.arguments().begin(), F.arguments().end()));
  if (!U.isFlat(Definition.getReturnType()))
    Returned = Values{F.arguments().front()};
  State(false);
  lowerReturn(*Returned);
  finish();
}
