//===- Inline.cpp - Replacing calls by bodies -----------------------------===//

#include "ts/IR/Clone.h"
#include "ts/IR/IRBuilder.h"
#include "ts/Transforms/Scalar.h"
#include "llvm/ADT/SmallPtrSet.h"

using namespace ts;

static constexpr unsigned MaxInlinedValues = 1 << 22;

static bool isRecursive(const Function &F) {
  llvm::SmallPtrSet<const Function *, 8> Seen;
  for (SmallVector<const Function *> Worklist{&F}; !Worklist.empty();)
    for (const Instruction *Call :
         Worklist.pop_back_val()->collect(Opcode::Call))
      if (Seen.insert(Call->getCallee()).second)
        Worklist.push_back(Call->getCallee());
  return Seen.contains(&F);
}

/// \returns what stands for the call's result, if it has one.
static Value *inlineCall(Instruction &Call,
                         std::vector<Instruction *> &NewCalls) {
  BasicBlock &Head = *Call.getParent();
  Function &F = Head.getFunction();
  size_t FirstLocal = F.locals().size();
  std::vector<BasicBlock *> Body =
      cloneBody(*Call.getCallee(), F, Call.operands());
  BasicBlock &Tail = *F.createBlock("return");
  Tail.takeTail(Call);

  IRBuilder B = IRBuilder::atEnd(Head).at(Call.getLoc());
  for (Slot *Local : F.locals().drop_front(FirstLocal))
    B.createStore(Local, B.getConstant(Local->getType(), 0));
  B.createBr(Body.front());

  SmallVector<Value *> Results;
  SmallVector<BasicBlock *> Returning;
  for (BasicBlock *Block : Body) {
    for (Instruction &I : *Block)
      if (I.is(Opcode::Call))
        NewCalls.push_back(&I);
    if (Instruction &Ret = Block->getTerminator(); Ret.is(Opcode::Ret)) {
      llvm::append_range(Results, Ret.operands());
      Returning.push_back(Block);
      IRBuilder::before(Ret).createBr(&Tail);
      Ret.erase();
    }
  }
  Value *Result = Call.getType().isVoid() ? nullptr
                  : Results.empty()
                      ? static_cast<Value *>(B.getConstant(Call.getType(), 0))
                      : IRBuilder::before(Call).createPhi(Call.getType(),
                                                          Results, Returning);
  Call.erase();
  return Result;
}

const Instruction *ts::inlineCalls(Function &F, InlineScope Scope) {
  std::vector<Instruction *> Worklist = F.collect(Opcode::Call);
  std::vector<Value *> Replacements;
  llvm::DenseMap<const Function *, bool> Recursive;
  const Instruction *Left = nullptr;
  bool Changed = false;
  // Last first, so that splitting a long block moves each instruction once.
  while (!Worklist.empty()) {
    Instruction &Call = *Worklist.back();
    Worklist.pop_back();
    const Function &Callee = *Call.getCallee();
    if (Callee.IsMonitor && Scope == KeepMonitors)
      continue;
    if (!Recursive.contains(&Callee))
      Recursive[&Callee] = isRecursive(Callee);
    if (Recursive[&Callee] ||
        F.getNumIds() + Callee.getNumIds() > MaxInlinedValues) {
      Left = &Call;
      continue;
    }
    Replacements.resize(F.getNumIds());
    Replacements[Call.getId()] = inlineCall(Call, Worklist);
    Changed = true;
  }
  if (!Changed)
    return Left;
  F.replaceUses(Replacements);
  removeUnreachableBlocks(F);
  return Left;
}

bool ts::isWholeProgram(const Function &F) {
  return &F == &F.getModule().getEntry() && F.collect(Opcode::Call).empty();
}
