//===- CFGTest.cpp - Dominators and loops against their definitions -------===//

#include "ts/Analysis/Loops.h"
#include "ts/IR/IRBuilder.h"
#include "ts/IR/Verifier.h"
#include "ts/Support/Random.h"
#include "gtest/gtest.h"
#include <set>

using namespace ts;

static void addRandomBlocks(Function &F, Random &Dice) {
  for (int64_t Left = Dice.between(2, 9); Left > 0; --Left)
    F.createBlock("b");
  for (BasicBlock *Block : F.blocks()) {
    IRBuilder B = IRBuilder::atEnd(*Block);
    BasicBlock *Target = Dice.pick(F.blocks().drop_front());
    if (Dice.oneIn(6))
      B.createRet();
    else
      B.createCondBr(B.getBool(true), Target,
                     Dice.pick(F.blocks().drop_front()));
  }
}

/// Whether a path of at least one edge leads there without leaving \p Avoided.
static bool reaches(const BasicBlock *From, const BasicBlock *To,
                    const BasicBlock *Avoided) {
  std::set<const BasicBlock *> Seen;
  for (SmallVector<const BasicBlock *> Worklist{From}; !Worklist.empty();)
    if (const BasicBlock *Block = Worklist.pop_back_val(); Block != Avoided)
      for (const BasicBlock *Next : Block->successors())
        if (Seen.insert(Next).second)
          Worklist.push_back(Next);
  return Seen.contains(To);
}

TEST(CFGTest, DominatorsAndLoopsMatchTheirDefinitions) {
  Random Dice(1);
  for (int Trial = 0; Trial < 500; ++Trial) {
    Module M("m");
    Function &F = *M.createFunction("f");
    addRandomBlocks(F, Dice);
    CFG Graph(F);
    LoopNest Nest(Graph);
    for (const BasicBlock *A : Graph.blocks())
      for (const BasicBlock *B : Graph.blocks().drop_front())
        ASSERT_EQ(Graph.dominates(A, B),
                  A == B || !reaches(&F.getEntryBlock(), B, A))
            << Trial;
    for (const Loop &L : Graph.isReducible() ? Nest.loops() : ArrayRef<Loop>())
      for (const BasicBlock *B : Graph.blocks()) {
        bool LeadsToLatch = llvm::any_of(
            Graph.predecessors(L.Header), [&](const BasicBlock *Latch) {
              return Graph.dominates(L.Header, Latch) &&
                     (Latch == B ||
                      (Latch != L.Header && reaches(B, Latch, L.Header)));
            });
        ASSERT_EQ(Nest.contains(L, B), B == L.Header || LeadsToLatch) << Trial;
      }
  }
}

TEST(IRVerifierTest, FindsAUseOfAnErasedValue) {
  Module M("m");
  IRBuilder B = IRBuilder::atEnd(*M.createFunction("f")->createBlock("entry"));
  Instruction *Choice = B.createHavoc(Type::getBool()),
              *Use = B.createAssume(Choice);
  B.createRet();
  EXPECT_FALSE(findFault(M));
  Choice->erase();
  EXPECT_EQ(findFault(M).value_or(IRFault()).Where, Use);
}
