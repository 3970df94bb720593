//===- Statements.cpp - Lowering C's statements and contracts -------------===//

#include "FunctionLowering.h"
#include "ts/IR/CFG.h"
#include "ts/Support/Limits.h"
#include "ts/Support/Text.h"
#include "clang/AST/Attr.h"
#include "llvm/ADT/SmallPtrSet.h"
#include "llvm/Support/SaveAndRestore.h"

using namespace clang;
using namespace ts::c;
using ts::Clause;
using Statements = FunctionLowering::Statements;

Statements ts::c::getStatements(const Stmt *S) {
  const auto *Block = dyn_cast<CompoundStmt>(S);
  return Block ? Statements(Block->body_begin(), Block->body_end())
               : Statements();
}

void ts::c::walk(const Stmt *Root,
                 llvm::function_ref<bool(const Stmt *)> Visit) {
  for (SmallVector<const Stmt *> Stack{Root}; !Stack.empty();)
    if (const Stmt *S = Stack.pop_back_val(); S && Visit(S)) {
      size_t First = Stack.size();
      llvm::append_range(Stack, S->children());
      std::reverse(Stack.begin() + First, Stack.end());
    }
}

/// Whether a length in \p T is computed with effects.
static bool hasEffects(const ASTContext &AST, QualType T) {
  while (!T.isNull() && T->isVariablyModifiedType()) {
    const VariableArrayType *Variable = AST.getAsVariableArrayType(T);
    if (Variable && Variable->getSizeExpr() &&
        Variable->getSizeExpr()->HasSideEffects(AST))
      return true;
    const ArrayType *Array = AST.getAsArrayType(T);
    T = Array ? Array->getElementType() : T->getPointeeType();
  }
  return false;
}

static bool jumpsBack(const Stmt *Body) {
  llvm::SmallPtrSet<const Stmt *, 4> Passed;
  bool Found = false;
  walk(Body, [&](const Stmt *S) {
    if (isa<LabelStmt>(S))
      Passed.insert(S);
    else if (const auto *Goto = dyn_cast<GotoStmt>(S))
      Found |= Passed.contains(Goto->getLabel()->getStmt());
    return true;
  });
  return Found;
}

FunctionLowering::FunctionLowering(Unit &U, const Instance &Called, Function &F)
    : U(U), Called(Called), Definition(*Called.Definition), F(F),
      B(IRBuilder::atEnd(*F.createBlock("entry"))),
      Math(B, U.Rules.Checks, Called.IsUnchecked),
      JumpsBack(jumpsBack(Definition.getBody())) {
  const auto *Next = F.arguments().begin();
  for (const ParmVarDecl *Parameter : Definition.parameters()) {
    if (U.holdsMessage(Parameter))
      Messages[Parameter] = *Next++;
    for (const Cell &C :
         (Locals[Parameter] = createObject(
              Parameter->getType(),
              Parameter->getName().empty() ? "unnamed" : Parameter->getName()))
             .Leaves)
      at(Parameter->getLocation()).createStore(C.Home, *Next++);
  }
}

void FunctionLowering::lowerBody(Statements Body) {
  for (const ParmVarDecl *Parameter : Definition.parameters())
    if (hasEffects(U.AST, Parameter->getOriginalType()))
      U.unsupported(Parameter->getLocation(), "variable-length arrays");
  for (const Stmt *S : Body)
    lowerOldValues(S);
  lowerBlock(Body);
  at(Definition.getEndLoc());
  QualType T = Definition.getReturnType();
  lowerReturn(Definition.getName() == "main" ? getZeros(T)
                                             : choose(T, "return"));
  finish();
}

void FunctionLowering::lowerReturn(ArrayRef<Value *> Result) {
  B.createRet(F.results().empty()
                  ? Values()
                  : trim(Values(Result),
                         Definition.getReturnType().getUnqualifiedType()));
}

void FunctionLowering::finish() {
  if (U.hasFailed())
    return;
  for (const auto &[From, Label] : Jumps) {
    const Position &To = Labels[Label];
    B.moveToEnd(*From.Block);
    at(Label->getBeginLoc());
    // A jump past a declaration leaves the variable uninitialised.
    for (const VarDecl *Skipped :
         llvm::make_range(std::ranges::mismatch(To.InScope, From.InScope).in1,
                          To.InScope.end()))
      store(Locals[Skipped], Skipped->getType(),
            choose(Skipped->getType(), Skipped->getName()));
    B.createBr(To.Block);
  }
  std::vector<BasicBlock *> Reachable = getReversePostorder(F);
  llvm::SmallPtrSet<BasicBlock *, 32> IsReachable(Reachable.begin(),
                                                  Reachable.end());
  for (BasicBlock *Block : F.blocks())
    if (!IsReachable.contains(Block))
      for (BasicBlock *Successor : Block->successors())
        Successor->forgetPredecessor(Block);
  F.setBlocks(Reachable);
}

void FunctionLowering::placeLabel(const Stmt *Label) {
  at(Label->getBeginLoc());
  enter(F.createBlock(isa<LabelStmt>(Label) ? "label" : "case"));
  Labels[Label] = {&B.getBlock(), InScope};
}

ts::BasicBlock *FunctionLowering::createJump(const Stmt *Label) {
  return Jumps.emplace_back(Position{F.createBlock("jump"), InScope}, Label)
      .first.Block;
}

/// A variable lives from the start of its block. That shows only if a run can
/// jump back over its declaration, and then forward again.
void FunctionLowering::declareAhead(Statements Body) {
  for (const Stmt *S : llvm::make_filter_range(Body, llvm::IsaPred<DeclStmt>))
    for (const Decl *D : cast<DeclStmt>(S)->decls())
      if (const auto *Variable = dyn_cast<VarDecl>(D);
          Variable && Variable->hasLocalStorage()) {
        QualType T = Variable->getType();
        Locals[Variable] = createObject(T, Variable->getName());
        InScope.push_back(Variable);
        at(Variable->getLocation());
        store(Locals[Variable], T, choose(T, Variable->getName()));
      }
}

auto FunctionLowering::lowerBlock(Statements Body) -> Values {
  size_t Outer = InScope.size();
  if (JumpsBack)
    declareAhead(Body);
  Values Last;
  for (const Stmt *S : Body)
    if (Last.clear(); isa<Expr>(S))
      Last = lower(cast<Expr>(S));
    else
      lowerStatement(S);
  InScope.resize(Outer);
  return Last;
}

void FunctionLowering::lowerDeclaration(const VarDecl *Variable) {
  QualType T = Variable->getType();
  const Expr *Init = Variable->getInit();
  if (Variable->hasAttr<CleanupAttr>())
    return U.unsupported(Variable->getLocation(), "cleanup functions");
  // One that cannot be lowered does no harm until it is given a value or used.
  bool IsUsed =
      T->isVariablyModifiedType() || (Init && Variable->hasLocalStorage());
  if ((IsUsed && !isSupported(T, Variable->getLocation())) ||
      Variable->hasGlobalStorage())
    return;
  if (!JumpsBack || !llvm::is_contained(InScope, Variable)) {
    Locals[Variable] = createObject(T, Variable->getName());
    InScope.push_back(Variable);
  }
  Place Object = Locals[Variable];
  bool StartsArbitrary = !Init;
  walk(Init, [&](const Stmt *S) {
    StartsArbitrary |=
        isa<DeclRefExpr>(S) && cast<DeclRefExpr>(S)->getDecl() == Variable;
    return true;
  });
  at(Variable->getLocation());
  if (StartsArbitrary)
    store(Object, T, choose(T, Variable->getName()));
  if (!Init)
    return;
  // A list clears its object first, which must not show to one that reads
  // itself.
  Place Target = StartsArbitrary ? createObject(T, "tmp") : Object;
  initialize(Target, T, Init);
  if (StartsArbitrary)
    store(Object, T, load(Target, T));
}

void FunctionLowering::lowerIf(const IfStmt *S) {
  Value *Condition = lowerTruth(S->getCond());
  at(S->getIfLoc());
  // This is how <assert.h> spells an assertion.
  if (isa<NullStmt>(S->getThen()) &&
      getCalleeName(S->getElse()) == "__assert_fail") {
    check(Condition, "assertion fails");
    return;
  }
  BasicBlock *Then = F.createBlock("then"), *Join = F.createBlock("endif");
  BasicBlock *Else = S->getElse() ? F.createBlock("else") : Join;
  B.createCondBr(Condition, Then, Else);
  for (auto [Block, Arm] :
       {std::pair(Then, S->getThen()), {Else, S->getElse()}})
    if (Arm) {
      B.moveToEnd(*Block);
      lowerStatement(Arm);
      enter(Join);
    }
}

void FunctionLowering::lowerLoop(const Stmt *S, const Expr *Condition,
                                 const Stmt *Body, const Expr *Increment) {
  Statements Invariants = getStatements(Body).take_while([](const Stmt *First) {
    return llvm::is_contained({"__ts_invariant", "__ts_candidate_invariant"},
                              getCalleeName(First));
  });
  BasicBlock *Header = F.createBlock("loop"), *Latch = F.createBlock("latch"),
             *Exit = F.createBlock("endloop");
  auto Test = [&] {
    for (const Stmt *Invariant :
         Math.isUnchecked() ? Statements() : Invariants) {
      Value *Holds = lowerClause(Invariant);
      if (at(Invariant->getBeginLoc());
          getCalleeName(Invariant) == "__ts_invariant")
        B.createAssert(Holds, "loop invariant fails", AssertKind::Invariant);
      else
        B.createClause(Clause::CandidateInvariant, Holds);
    }
    if (!Condition)
      return;
    Value *GoesOn = lowerTruth(Condition);
    BasicBlock *Next = F.createBlock("body");
    at(Condition->getBeginLoc()).createCondBr(GoesOn, Next, Exit);
    B.moveToEnd(*Next);
  };

  // Compilers disagree on which loop a jump from the test or the step leaves.
  llvm::SaveAndRestore<BasicBlock *> NoBreak(BreakTarget, nullptr),
      NoContinue(ContinueTarget, nullptr);
  at(S->getBeginLoc());
  enter(Header);
  if (!isa<DoStmt>(S))
    Test();
  at(S->getBeginLoc()).createIterate();
  B.createStep();
  {
    llvm::SaveAndRestore Break(BreakTarget, Exit),
        Continue(ContinueTarget, Latch);
    if (Invariants.empty())
      lowerStatement(Body);
    else
      lowerBlock(getStatements(Body).drop_front(Invariants.size()));
  }
  enter(Latch);
  if (Increment)
    lower(Increment);
  if (isa<DoStmt>(S))
    Test();
  at(S->getBeginLoc()).createBr(Header);
  B.moveToEnd(*Exit);
}

void FunctionLowering::lowerSwitch(const SwitchStmt *S) {
  Value *Subject = lowerInteger(S->getCond());
  BasicBlock *Exit = F.createBlock("endswitch"), *Otherwise = Exit;
  for (const SwitchCase *Label = S->getSwitchCaseList(); Label;
       Label = Label->getNextSwitchCase()) {
    const auto *Case = dyn_cast<CaseStmt>(Label);
    if (!Case) {
      Otherwise = createJump(Label);
      continue;
    }
    auto Compare = [&](Op O, const Expr *Bound) {
      Value *Number = Math.convert(
          lowerInteger(Bound), isSigned(Bound->getType()), Subject->getType());
      at(Case->getBeginLoc());
      return Math.apply(O, Subject, Number, isSigned(S->getCond()->getType()));
    };
    Value *Matches =
        Case->getRHS() ? B.createOp(Op::And, {Compare(Op::Ge, Case->getLHS()),
                                              Compare(Op::Le, Case->getRHS())})
                       : Compare(Op::Eq, Case->getLHS());
    BasicBlock *Next = F.createBlock("switch");
    B.createCondBr(Matches, createJump(Case), Next);
    B.moveToEnd(*Next);
  }
  B.createBr(Otherwise);
  startDeadBlock();
  llvm::SaveAndRestore Break(BreakTarget, Exit);
  lowerStatement(S->getBody());
  enter(Exit);
}

void FunctionLowering::lowerStatement(const Stmt *S) {
  llvm::SaveAndRestore Deeper(Depth, Depth + 1);
  if (Depth > limits::Nesting)
    return U.unsupported(S->getBeginLoc(), "statements nested over " +
                                               Twine(limits::Nesting) +
                                               " deep");
  auto Leave = [&](BasicBlock *Target) {
    if (!Target)
      return U.unsupported(S->getBeginLoc(),
                           "jumps out of a clause or a loop's condition");
    at(S->getBeginLoc()).createBr(Target);
    startDeadBlock();
  };

  if (const auto *E = dyn_cast<Expr>(S)) {
    lower(E);
  } else if (isa<CompoundStmt>(S)) {
    lowerBlock(getStatements(S));
  } else if (const auto *Declarations = dyn_cast<DeclStmt>(S)) {
    for (const Decl *D : Declarations->decls())
      if (const auto *Variable = dyn_cast<VarDecl>(D))
        lowerDeclaration(Variable);
      else if (const auto *Alias = dyn_cast<TypedefNameDecl>(D);
               Alias && Alias->getUnderlyingType()->isVariablyModifiedType())
        U.unsupported(D->getLocation(), "variable-length arrays");
  } else if (const auto *If = dyn_cast<IfStmt>(S)) {
    lowerIf(If);
  } else if (const auto *While = dyn_cast<WhileStmt>(S)) {
    lowerLoop(S, While->getCond(), While->getBody(), nullptr);
  } else if (const auto *Do = dyn_cast<DoStmt>(S)) {
    lowerLoop(S, Do->getCond(), Do->getBody(), nullptr);
  } else if (const auto *For = dyn_cast<ForStmt>(S)) {
    size_t Outer = InScope.size();
    if (For->getInit())
      lowerStatement(For->getInit());
    lowerLoop(S, For->getCond(), For->getBody(), For->getInc());
    InScope.resize(Outer);
  } else if (const auto *Switch = dyn_cast<SwitchStmt>(S)) {
    lowerSwitch(Switch);
  } else if (isa<SwitchCase, LabelStmt>(S)) {
    placeLabel(S);
    lowerStatement(isa<LabelStmt>(S) ? cast<LabelStmt>(S)->getSubStmt()
                                     : cast<SwitchCase>(S)->getSubStmt());
  } else if (const auto *Goto = dyn_cast<GotoStmt>(S)) {
    at(S->getBeginLoc()).createStep();
    Leave(createJump(Goto->getLabel()->getStmt()));
  } else if (isa<BreakStmt, ContinueStmt>(S)) {
    Leave(isa<BreakStmt>(S) ? BreakTarget : ContinueTarget);
  } else if (const auto *Return = dyn_cast<ReturnStmt>(S)) {
    at(S->getBeginLoc());
    Values Result = Return->getRetValue()
                        ? lower(Return->getRetValue())
                        : choose(Definition.getReturnType(), "return");
    at(S->getBeginLoc());
    lowerReturn(Result);
    startDeadBlock();
  } else if (const auto *Attributed = dyn_cast<AttributedStmt>(S)) {
    lowerStatement(Attributed->getSubStmt());
  } else if (!isa<NullStmt>(S)) {
    U.unsupported(S->getBeginLoc(), isa<AsmStmt>(S) ? "assembly statements"
                                    : isa<IndirectGotoStmt>(S)
                                        ? "computed jumps"
                                        : "statements of the kind " +
                                              quote(S->getStmtClassName()));
  }
}
