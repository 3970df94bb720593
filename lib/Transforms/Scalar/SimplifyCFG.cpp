//===- SimplifyCFG.cpp - Removing and joining blocks ----------------------===//

#include "ts/IR/CFG.h"
#include "ts/IR/IRBuilder.h"
#include "ts/Transforms/Scalar.h"

using namespace ts;

void ts::removeUnreachableBlocks(Function &F) {
  std::vector<BasicBlock *> Order = getReversePostorder(F);
  if (Order.size() < F.blocks().size()) {
    std::vector<bool> IsReached(F.blocks().size());
    for (const BasicBlock *Block : Order)
      IsReached[Block->getId()] = true;
    for (const BasicBlock *Block : F.blocks())
      if (!IsReached[Block->getId()])
        for (BasicBlock *Successor : Block->successors())
          Successor->forgetPredecessor(Block);
  }
  F.setBlocks(Order);
}

void ts::foldBranch(BasicBlock &Block, BasicBlock *Target) {
  Instruction &Old = Block.getTerminator();
  for (BasicBlock *Successor : Old.blocks())
    if (Successor != Target)
      Successor->forgetPredecessor(&Block);
  IRBuilder::before(Old).createBr(Target);
  Old.erase();
}

void ts::mergeBlocks(Function &F) {
  CFG Graph(F);
  std::vector<Value *> Replacements(F.getNumIds());
  std::vector<BasicBlock *> Kept;
  for (BasicBlock *Block : Graph.blocks()) {
    if (Block->empty())
      continue;
    Kept.push_back(Block);
    while (Block->getTerminator().is(Opcode::Br) &&
           Graph.predecessors(Block->successors()[0]).size() == 1) {
      BasicBlock &Next = *Block->successors()[0];
      while (Next.begin()->is(Opcode::Phi)) {
        Replacements[Next.begin()->getId()] = Next.begin()->getOperand(0);
        Next.begin()->erase();
      }
      Block->getTerminator().erase();
      Block->takeTail(*Next.begin());
    }
  }
  F.setBlocks(Kept);
  F.replaceUses(Replacements);
}
