//===- DeadCode.cpp - Removing what nothing uses --------------------------===//

#include "ts/Transforms/Scalar.h"

using namespace ts;

void ts::removeUnused(Function &F,
                      function_ref<bool(const Instruction &)> MayGo) {
  F.getModule().IsOptimized = true;
  std::vector<uint8_t> IsLive(F.getNumIds());
  SmallVector<const Instruction *, 32> Worklist;
  SmallVector<Instruction *, 128> Candidates;
  for (BasicBlock *Block : F.blocks())
    for (Instruction &I : *Block) {
      if (MayGo(I)) {
        Candidates.push_back(&I);
        continue;
      }
      for (Worklist.push_back(&I); !Worklist.empty();)
        for (const Value *Operand : Worklist.pop_back_val()->operands())
          if (isa<Instruction>(Operand) &&
              !std::exchange(IsLive[Operand->getId()], true))
            Worklist.push_back(cast<Instruction>(Operand));
    }
  for (Instruction *I : Candidates)
    if (!IsLive[I->getId()])
      I->erase();
}

void ts::removeDeadCode(Function &F) {
  removeUnreachableBlocks(F);
  mergeBlocks(F);
  removeUnused(F, std::mem_fn(&Instruction::isPure));
}
