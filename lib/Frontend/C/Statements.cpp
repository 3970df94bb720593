//===- Statements.cpp - Lowering C's statements and contracts -------------===//

#include "FunctionLowering.h"
#include "ts/IR/CFG.h"
#include "ts/IR/Effects.h"
#include "ts/Support/Limits.h"
#include "ts/Support/Text.h"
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

/// \returns nothing unless a `goto` leads backwards.
static std::optional<llvm::DenseSet<const Decl *>>
findBypassed(const Stmt *Body) {
  llvm::DenseSet<const Stmt *> Passed, Awaited;
  llvm::DenseSet<const Decl *> Bypassed;
  bool JumpsBack = false;
  walk(Body, [&](const Stmt *S) {
    if (isa<LabelStmt, SwitchCase>(S)) {
      Passed.insert(S);
      Awaited.erase(S);
    } else if (const auto *Goto = dyn_cast<GotoStmt>(S)) {
      const Stmt *Label = Goto->getLabel()->getStmt();
      JumpsBack |= Passed.contains(Label);
      if (!Passed.contains(Label))
        Awaited.insert(Label);
    } else if (const auto *Switch = dyn_cast<SwitchStmt>(S)) {
      for (const SwitchCase *Case = Switch->getSwitchCaseList(); Case;
           Case = Case->getNextSwitchCase())
        Awaited.insert(Case);
    } else if (const auto *Declarations = dyn_cast<DeclStmt>(S);
               Declarations && !Awaited.empty()) {
      Bypassed.insert(Declarations->decl_begin(), Declarations->decl_end());
    }
    return true;
  });
  return JumpsBack ? std::optional(std::move(Bypassed)) : std::nullopt;
}

FunctionLowering::FunctionLowering(Unit &U, const Instance &Called, Function &F)
    : U(U), Whole(U.Whole), Called(Called), Definition(*Called.Definition),
      F(F), B(IRBuilder::atEnd(*F.createBlock("entry"))),
      Math(B, U.IsLibrary ? CheckSet() : U.Rules.Checks, Called.IsUnchecked),
      Bypassed(findBypassed(Definition.getBody())) {
  if (Called.IsFirst && Whole.Options.KeepsEffects)
    assumeCallIsValid();
  receiveArguments();
}

void FunctionLowering::receiveArguments() {
  ArrayRef<Argument *> Given =
      F.arguments().drop_front(!U.isFlat(Definition.getReturnType()));
  for (const ParmVarDecl *Parameter : Definition.parameters()) {
    if (U.holdsMessage(Parameter))
      Messages[Parameter] = std::exchange(Given, Given.drop_front()).front();
    QualType T = Parameter->getType();
    size_t Count = U.getLayout(T).size();
    Values Contents(
        std::exchange(Given, Given.drop_front(Count)).take_front(Count));
    evaluateLengths(Parameter->getOriginalType());
    const Local &L = declare(*Parameter);
    at(Parameter->getLocation());
    if (L.Pointer)
      beginLife(L);
    store({.Leaves = L.Leaves,
           .Address = L.Pointer ? B.createLoad(L.Pointer) : nullptr},
          T, Contents);
    startGuarding(L);
    if (T->isPointerType() && Whole.HasMemory && !U.hasFailed())
      Received.emplace_back(Parameter, Contents.front());
  }
  // The count of a program's arguments is not negative.
  if (Definition.isMain() && Definition.getNumParams() > 1 &&
      !Whole.Options.KeepsEffects && !Definition.isUsed() &&
      Definition.getParamDecl(1)->getType()->isPointerType() &&
      isSigned(Definition.getParamDecl(0)->getType())) {
    Value *Count = F.arguments().front();
    B.createAssume(
        B.createOp(Op::Ge, {Count, B.getConstant(Count->getType(), 0)}));
  }
}

void FunctionLowering::when(Value *Condition, function_ref<void()> Body) {
  BasicBlock *Then = F.createBlock("then"), *Join = F.createBlock("endif");
  B.createCondBr(Condition, Then, Join);
  B.moveToEnd(*Then);
  Body();
  enter(Join);
}

void FunctionLowering::check(Value *Holds, const Twine &Message) {
  if (Math.isUnchecked())
    return;
  if (U.Rules.ChecksAssertions) {
    B.createAssert(Holds, Message);
    return;
  }
  when(B.createOp(Op::Not, Holds), [&] { endRun(); });
}

void FunctionLowering::approximate(const Twine &What) {
  createOpaque(B, What, Type::getBool(), {});
}

void FunctionLowering::lowerBody(Statements Body) {
  checkPromisesOnEntry();
  for (const Stmt *S : Body)
    lowerOldValues(S);
  lowerStatements(Body);
  at(Definition.getEndLoc());
  if (Definition.getName() == "main" && U.isFlat(Definition.getReturnType()))
    lowerReturn(getZeros(Definition.getReturnType()));
  else
    lowerEmptyReturn();
  finish();
  doubtPurityOfParameters();
  doubtRestricted();
}

void FunctionLowering::lowerEmptyReturn() {
  if (Whole.WatchedByte && !Definition.getReturnType()->isVoidType())
    doubt(B.getBool(false), "whether a result that is not given is read");
  lowerReturn(choose(Definition.getReturnType(), "return"));
}

void FunctionLowering::lowerReturn(ArrayRef<Value *> Result) {
  checkPromisesOnReturn(Definition, Result);
  QualType T = Definition.getReturnType().getUnqualifiedType();
  if (!U.isFlat(T))
    store({.Address = F.arguments().front()}, T, Result);
  Values Given = F.results().empty() ? Values() : trim(Values(Result), T);
  // C promises nothing of a NaN's bits, so to the caller all are one.
  if (Whole.Options.KeepsEffects && Whole.isEntry(Definition) &&
      (Called.IsFirst || !Definition.isUsed()))
    for (auto [V, L] : llvm::zip(Given, U.getLayout(T)))
      if (L.Element.isShownAsFloat() && !L.Length)
        V = hidePayload(V);
  endLives(Scope, nullptr);
  B.createRet(Given);
}

void FunctionLowering::finish() {
  if (U.hasFailed())
    return;
  for (const auto &[From, Label] : Jumps) {
    const Position &To = Labels[Label];
    B.moveToEnd(*From.Block);
    at(Label->getBeginLoc());
    SmallVector<const Local *> Entered;
    const Local *Left = From.Scope, *Common = To.Scope;
    while (Left != Common)
      if (!Left || (Common && Common->Depth > Left->Depth))
        Entered.push_back(std::exchange(Common, Common->Outer));
      else
        Left = Left->Outer;
    endLives(From.Scope, Common);
    // A jump past a declaration leaves the variable uninitialised.
    for (const Local *Skipped : llvm::reverse(Entered))
      beginLife(*Skipped);
    B.createBr(To.Block);
  }
  for (Instruction *Ret : Allocas.empty() ? std::vector<Instruction *>()
                                          : F.collect(Opcode::Ret)) {
    Values Given(Ret->operands());
    B.moveToEnd(*Ret->getParent());
    Ret->erase();
    for (Slot *Pointer : Allocas)
      freeUnlessNull(Pointer);
    B.createRet(Given);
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
  Labels[Label] = {&B.getBlock(), Scope};
}

ts::BasicBlock *FunctionLowering::createJump(const Stmt *Label) {
  return Jumps.emplace_back(Position{F.createBlock("jump"), Scope}, Label)
      .first.Block;
}

auto FunctionLowering::lowerStatements(Statements Body, bool NeedsValue)
    -> Values {
  if (Bypassed)
    declareAhead(Body);
  Values Last;
  for (const Stmt *S : Body)
    if (NeedsValue && S == Body.back() && isa<Expr>(S))
      Last = lower(cast<Expr>(S));
    else
      lowerStatement(S);
  return Last;
}

void FunctionLowering::lowerBlock(Statements Body) {
  const Local *Outer = Scope;
  lowerStatements(Body);
  leaveScope(Outer);
}

/// C makes a block of each arm and body, braces or none.
void FunctionLowering::lowerSubstatement(const Stmt *S) {
  const Local *Outer = Scope;
  lowerStatement(S);
  leaveScope(Outer);
}

/// Only a barrier for the compiler, which does nothing.
void FunctionLowering::lowerAssembly(const AsmStmt *S) {
  const auto *Code = dyn_cast<GCCAsmStmt>(S);
  if (!Code || !Code->getAsmString()->getString().trim().empty() ||
      Code->isAsmGoto())
    return U.unsupported(S->getAsmLoc(), "assembly statements");
  for (unsigned I = 0; I < Code->getNumOutputs(); ++I)
    if (!Code->isOutputPlusConstraint(I) ||
        Code->getOutputExpr(I)->HasSideEffects(U.AST))
      return U.unsupported(S->getAsmLoc(), "assembly statements");
  for (const Expr *Input : Code->inputs())
    if (Input->HasSideEffects(U.AST))
      lower(Input);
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
      lowerSubstatement(Arm);
      enter(Join);
    }
}

void FunctionLowering::lowerLoop(const Stmt *S, const Expr *Condition,
                                 const Stmt *Body, const Expr *Increment) {
  Statements Invariants = getStatements(Body).take_while([](const Stmt *First) {
    return llvm::is_contained({"__ts_invariant", "__ts_candidate_invariant"},
                              getCalleeName(First));
  });
  // Leaks are looked for in a loop that has no way out.
  if (bool IsTrue = false;
      Whole.NumBlocks && Condition && Condition->isIntegerConstantExpr(U.AST) &&
      Condition->EvaluateAsBooleanCondition(IsTrue, U.AST) && IsTrue)
    Condition = nullptr;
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
  llvm::SaveAndRestore NoBreak(BreakTarget, {}), NoContinue(ContinueTarget, {});
  Variant Progress = findVariant(Condition, Body, Increment);
  at(S->getBeginLoc());
  enter(Header);
  rememberVariant(Progress);
  if (!isa<DoStmt>(S))
    Test();
  at(S->getBeginLoc()).createIterate();
  if (Instruction *Step = B.createStep(); !Condition && !U.IsLibrary)
    Whole.UntestedSteps.insert(Step);
  {
    llvm::SaveAndRestore Break(BreakTarget, {Exit, Scope}),
        Continue(ContinueTarget, {Latch, Scope});
    if (Invariants.empty())
      lowerSubstatement(Body);
    else
      lowerBlock(getStatements(Body).drop_front(Invariants.size()));
  }
  enter(Latch);
  if (Increment)
    lower(Increment);
  if (isa<DoStmt>(S))
    Test();
  at(S->getBeginLoc());
  checkVariant(Progress);
  B.createBr(Header);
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
  llvm::SaveAndRestore Break(BreakTarget, {Exit, Scope});
  lowerStatement(S->getBody());
  enter(Exit);
}

void FunctionLowering::lowerStatement(const Stmt *S) {
  llvm::SaveAndRestore Deeper(Depth, Depth + 1);
  if (Depth > limits::Nesting)
    return U.unsupported(S->getBeginLoc(), "statements nested over " +
                                               Twine(limits::Nesting) +
                                               " deep");
  auto Leave = [&](Position Target) {
    if (!Target.Block)
      return U.unsupported(S->getBeginLoc(),
                           "jumps out of a clause or a loop's condition");
    at(S->getBeginLoc());
    endLives(Scope, Target.Scope);
    B.createBr(Target.Block);
    startDeadBlock();
  };

  const Local *Outer = Scope;
  size_t NumOlder = Fleeting.size();
  if (const auto *E = dyn_cast<Expr>(S)) {
    lowerForEffect(E);
  } else if (isa<CompoundStmt>(S)) {
    lowerBlock(getStatements(S));
  } else if (const auto *Declarations = dyn_cast<DeclStmt>(S)) {
    for (const Decl *D : Declarations->decls())
      if (const auto *Variable = dyn_cast<VarDecl>(D))
        lowerDeclaration(Variable);
      else if (const auto *Alias = dyn_cast<TypedefNameDecl>(D))
        evaluateLengths(Alias->getUnderlyingType());
  } else if (const auto *If = dyn_cast<IfStmt>(S)) {
    lowerIf(If);
  } else if (const auto *While = dyn_cast<WhileStmt>(S)) {
    lowerLoop(S, While->getCond(), While->getBody(), nullptr);
  } else if (const auto *Do = dyn_cast<DoStmt>(S)) {
    lowerLoop(S, Do->getCond(), Do->getBody(), nullptr);
  } else if (const auto *For = dyn_cast<ForStmt>(S)) {
    if (For->getInit())
      lowerStatement(For->getInit());
    lowerLoop(S, For->getCond(), For->getBody(), For->getInc());
  } else if (const auto *Switch = dyn_cast<SwitchStmt>(S)) {
    lowerSwitch(Switch);
  } else if (isa<SwitchCase, LabelStmt>(S)) {
    placeLabel(S);
    lowerStatement(isa<LabelStmt>(S) ? cast<LabelStmt>(S)->getSubStmt()
                                     : cast<SwitchCase>(S)->getSubStmt());
  } else if (const auto *Goto = dyn_cast<GotoStmt>(S)) {
    Whole.UntestedSteps.insert(at(S->getBeginLoc()).createStep());
    countJump();
    Leave({createJump(Goto->getLabel()->getStmt()), Scope});
  } else if (isa<BreakStmt, ContinueStmt>(S)) {
    Leave(isa<BreakStmt>(S) ? BreakTarget : ContinueTarget);
  } else if (const auto *Return = dyn_cast<ReturnStmt>(S)) {
    at(S->getBeginLoc());
    if (const Expr *Given = Return->getRetValue()) {
      Values Result = lower(Given);
      at(S->getBeginLoc());
      lowerReturn(Result);
    } else {
      lowerEmptyReturn();
    }
    startDeadBlock();
  } else if (const auto *Attributed = dyn_cast<AttributedStmt>(S)) {
    checkAssumptions(Attributed);
    lowerStatement(Attributed->getSubStmt());
  } else if (const auto *Assembly = dyn_cast<AsmStmt>(S)) {
    lowerAssembly(Assembly);
  } else if (!isa<NullStmt>(S)) {
    U.unsupported(S->getBeginLoc(), isa<IndirectGotoStmt>(S)
                                        ? "computed jumps"
                                        : "statements of the kind " +
                                              quote(S->getStmtClassName()));
  }
  while (Fleeting.size() > NumOlder)
    freeUnlessNull(Fleeting.pop_back_val());
  if (isa<IfStmt, WhileStmt, DoStmt, ForStmt, SwitchStmt>(S))
    leaveScope(Outer);
}
