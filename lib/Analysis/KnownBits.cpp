//===- KnownBits.cpp - Showing the bits that are known --------------------===//

#include "ts/Analysis/KnownBits.h"
#include "ts/Analysis/RangeAnalysis.h"
#include "ts/IR/TextFormat.h"
#include "llvm/Support/FormatVariadic.h"

using namespace ts;

static std::string describe(const Instruction &I, const RangeAnalysis &Ranges) {
  if (!Ranges.isReachable(I.getParent()) || Ranges.getRange(&I).isEmpty())
    return "unreachable";
  Range R = Ranges.getRange(&I);
  return llvm::formatv("{0} in [{1}, {2}]", toString(R.getBits(I.getType())),
                       R.getBounds().getLow(), R.getBounds().getHigh());
}

void ts::printKnownBits(const Module &M, raw_ostream &OS) {
  llvm::DenseMap<const Instruction *, std::string> Comments;
  for (Function *F : M.functions()) {
    CFG Graph(*F);
    LoopNest Nest(Graph);
    if (!Nest.isWalkable()) {
      Comments[&*F->getEntryBlock().begin()] =
          "not analysed: the loops are irreducible or nested too deeply";
      continue;
    }
    RangeAnalysis Ranges(Nest);
    for (const BasicBlock *Block : F->blocks())
      for (const Instruction &I : *Block)
        if (hasKnownBits(I.getType()))
          Comments[&I] = describe(I, Ranges);
  }
  printAnnotated(M, OS,
                 [&](const Instruction &I) { return Comments.lookup(&I); });
}
