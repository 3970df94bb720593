//===- Shell.cpp - Where a recursion is cut -------------------------------===//

#include "Evidence/Shell.h"
#include "ts/IR/Clone.h"
#include "ts/IR/Contracts.h"
#include "ts/Transforms/Contracts.h"

#include "ts/Analysis/CallGraph.h"
#include "ts/IR/IRBuilder.h"
#include "llvm/ADT/SetVector.h"

using namespace ts;

static std::vector<Function *> findRecursiveFunctions(const Module &M) {
  std::vector<Function *> Functions = findCallees(M.getEntry());
  std::erase_if(Functions, [](const Function *F) {
    return F->is(FunctionKind::Body) || !llvm::is_contained(findCallees(*F), F);
  });
  return Functions;
}

std::vector<Shell> ts::createShells(Module &M) {
  std::vector<Shell> Shells;
  for (Function *F : findRecursiveFunctions(M)) {
    if (!findBodyCall(*F)) {
      Function *Body =
          cloneFunction(*F, F->getName() + ".inner", FunctionKind::Body);
      IRBuilder B = IRBuilder::atEnd(*F->createBlock("entry"));
      Value *Result = B.createCall(Body, SmallVector<Value *>(F->arguments()));
      B.createRet(Result->getType().isVoid() ? ArrayRef<Value *>() : Result);
      F->setBlocks(&B.getBlock());
    }
    Shells.push_back({F, findBodyCall(*F)});
  }
  return Shells;
}

/// Assumes either the assertions that can follow \p Call, or all the others.
static void assumeAssertions(const Instruction &Call, bool ThoseAfter) {
  llvm::SetVector<const BasicBlock *> Later;
  for (size_t Next = 0; Next <= Later.size(); ++Next)
    for (const BasicBlock *Block :
         (Next ? Later[Next - 1] : Call.getParent())->successors())
      Later.insert(Block);
  for (BasicBlock *Block : Call.getParent()->getFunction().blocks()) {
    bool IsAfter = Later.contains(Block);
    for (Instruction &I : llvm::make_early_inc_range(*Block)) {
      IsAfter |= &I == &Call;
      if (I.is(Opcode::Assert) && IsAfter == ThoseAfter) {
        IRBuilder::before(I).createAssume(I.getOperand(0));
        I.erase();
      }
    }
  }
}

static void scramble(IRBuilder &B, ArrayRef<Slot *> Globals) {
  for (Slot *Global : Globals)
    B.createStore(Global, B.createHavoc(Global->getType()));
}

void ts::cutRecursion(Module &M) {
  std::vector<Function *> Shells = findRecursiveFunctions(M);
  std::erase_if(Shells, [](const Function *F) { return !findBodyCall(*F); });
  if (Shells.empty())
    return;
  std::vector<Slot *> EverModified = getModifiedGlobals(M.getEntry());
  std::vector<std::vector<Slot *>> Modified;
  for (Function *F : Shells)
    Modified.push_back(getModifiedGlobals(*F));

  auto Copy = [](const Function &F, StringRef Role) {
    return cloneFunction(F, F.getName() + Role, FunctionKind::Helper);
  };
  Function *Main = Copy(M.getEntry(), ".main"),
           *Start = M.createFunction(Main->getName() + ".start", *Main,
                                     FunctionKind::Helper);
  IRBuilder B = IRBuilder::atEnd(*Start->createBlock("entry"));
  for (auto [Summary, Globals] : llvm::zip_equal(Shells, Modified)) {
    Function *Checked = Copy(*Summary, ".checked");
    assumeAssertions(*findBodyCall(*Checked), false);

    Instruction *Call = findBodyCall(*Summary);
    assumeAssertions(*Call, true);
    IRBuilder Instead = IRBuilder::before(*Call);
    scramble(Instead, Globals);
    if (!Call->getType().isVoid()) {
      Value *Result = Instead.createHavoc(Call->getType());
      std::vector<Value *> Replacements(Summary->getNumIds());
      Replacements[Call->getId()] = Result;
      Summary->replaceUses(Replacements);
    }
    Call->erase();

    BasicBlock *Alone = Start->createBlock("alone"),
               *Next = Start->createBlock("next");
    B.createCondBr(B.createHavoc(Type::getBool()), Alone, Next);
    B.moveToEnd(*Alone);
    scramble(B, EverModified);
    SmallVector<Value *> Arguments;
    for (const Argument *A : Checked->arguments())
      Arguments.push_back(B.createHavoc(A->getType()));
    B.createCall(Checked, Arguments);
    B.createAbort();
    B.moveToEnd(*Next);
  }
  B.createCall(Main, SmallVector<Value *>(Start->arguments()));
  B.createAbort();
  M.setEntry(*Start);
}
