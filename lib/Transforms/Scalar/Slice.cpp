//===- Slice.cpp - Keeping what assertions depend on ----------------------===//

#include "ts/IR/IRBuilder.h"
#include "ts/Transforms/Scalar.h"

using namespace ts;

static bool isIdle(const Instruction &I) {
  if (I.is(Opcode::Assert) || I.is(Opcode::Assume) || I.is(Opcode::Hint))
    return isa<Constant>(I.getOperand(0)) &&
           !cast<Constant>(I.getOperand(0))->getValue().isZero();
  return I.is(Opcode::Output) || I.is(Opcode::Step) || I.is(Opcode::Iterate);
}

/// Ends each run once no assertion lies ahead. The blocks are in reverse
/// postorder, so each sweep settles one level of loops.
static void cutAfterLastAssertion(Function &F) {
  std::vector<bool> Matters(F.blocks().size());
  for (const Instruction *Assert : F.collect(Opcode::Assert))
    if (!isIdle(*Assert))
      Matters[Assert->getParent()->getId()] = true;
  auto LeadsOn = [&](const BasicBlock *Block) {
    return llvm::any_of(Block->successors(), [&](const BasicBlock *Next) {
      return Matters[Next->getId()];
    });
  };
  for (bool Changed = true; std::exchange(Changed, false);)
    for (const BasicBlock *Block : llvm::reverse(F.blocks()))
      if (!Matters[Block->getId()] && LeadsOn(Block))
        Matters[Block->getId()] = Changed = true;

  for (BasicBlock *Block : F.blocks()) {
    if (Block->getTerminator().isExit() || LeadsOn(Block))
      continue;
    Instruction &Old = Block->getTerminator();
    for (BasicBlock *Successor : Old.blocks())
      Successor->forgetPredecessor(Block);
    IRBuilder::before(Old).createAbort();
    Old.erase();
  }
  removeUnreachableBlocks(F);
}

void ts::sliceForAssertions(Function &F) {
  bool IsAlone = isWholeProgram(F);
  if (IsAlone)
    cutAfterLastAssertion(F);
  std::vector<bool> IsRead(F.getModule().globals().size(), !IsAlone);
  for (const Instruction *Load : F.collect(Opcode::Load))
    if (!Load->getSlot()->isLocal())
      IsRead[Load->getSlot()->getIndex()] = true;
  removeUnused(F, [&](const Instruction &I) {
    return I.isPure() || isIdle(I) ||
           (I.is(Opcode::Store) && !I.getSlot()->isLocal() &&
            !IsRead[I.getSlot()->getIndex()]);
  });
}
