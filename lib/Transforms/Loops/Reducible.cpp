//===- Reducible.cpp - One entry for each cycle ---------------------------===//

#include "ts/IR/CFG.h"
#include "ts/IR/IRBuilder.h"
#include "ts/Transforms/Loops.h"
#include "ts/Transforms/Scalar.h"

#include "llvm/ADT/SetVector.h"

using namespace ts;
using BlockSet = llvm::SetVector<BasicBlock *>;

/// The blocks of a cycle that has several entries; none if there is no such.
static BlockSet findTangle(const CFG &Graph) {
  for (BasicBlock *Start : Graph.blocks()) {
    if (llvm::none_of(Graph.predecessors(Start), [&](const BasicBlock *From) {
          return Graph.getPosition(From) >= Graph.getPosition(Start) &&
                 !Graph.dominates(Start, From);
        }))
      continue;
    const BasicBlock *Above = Graph.getImmediateDominator(Start);
    auto Reach = [&](auto Neighbours) {
      BlockSet Reached;
      Reached.insert(Start);
      for (size_t I = 0; I < Reached.size(); ++I)
        for (BasicBlock *Next : Neighbours(Reached[I]))
          if (Next != Above && Graph.dominates(Above, Next))
            Reached.insert(Next);
      return Reached;
    };
    BlockSet After =
                 Reach([](BasicBlock *Block) { return Block->successors(); }),
             Before = Reach(
                 [&](BasicBlock *Block) { return Graph.predecessors(Block); });
    After.remove_if([&](BasicBlock *Block) { return !Before.contains(Block); });
    return After;
  }
  return {};
}

/// Sends every edge to an entry of \p Tangle through one new header.
static void mergeEntries(Function &F, const CFG &Graph,
                         const BlockSet &Tangle) {
  SmallVector<BasicBlock *> Entries;
  llvm::copy_if(Tangle, std::back_inserter(Entries), [&](BasicBlock *Block) {
    return llvm::any_of(Graph.predecessors(Block), [&](BasicBlock *From) {
      return !Tangle.contains(From);
    });
  });
  BasicBlock *Header = F.createBlock("dispatch");
  IRBuilder Dispatch = IRBuilder::atEnd(*Header);
  SmallVector<Slot *> Flags;
  for (BasicBlock *Entry : ArrayRef(Entries).drop_back()) {
    Dispatch.at(Entry->begin()->getLoc());
    Flags.push_back(
        F.createLocal(Type::getBool(),
                      "goes_to_line" + Twine(Entry->begin()->getLoc().Line)));
    BasicBlock *Next = F.createBlock("dispatch");
    Dispatch.createCondBr(Dispatch.createLoad(Flags.back()), Entry, Next);
    Dispatch.moveToEnd(*Next);
  }
  Dispatch.createBr(Entries.back());

  for (auto [Chosen, Entry] : llvm::enumerate(Entries)) {
    for (BasicBlock *From : Graph.predecessors(Entry)) {
      Instruction &Branch = From->getTerminator();
      IRBuilder B =
          IRBuilder::atEnd(*F.createBlock("jump")).at(Branch.getLoc());
      for (auto [Index, Flag] : llvm::enumerate(Flags))
        B.createStore(Flag, B.getBool(Index == Chosen));
      B.createBr(Header);
      std::ranges::replace(Branch.blocks(), Entry, &B.getBlock());
    }
  }
}

void ts::makeReducible(Function &F) {
  // Each round takes time in the size of the function.
  constexpr unsigned MaxTangles = 1000;
  if (!hasBackwardBranch(F) || CFG(F).isReducible())
    return;
  demoteValues(F);
  for (unsigned Round = 0; Round < MaxTangles; ++Round) {
    CFG Graph(F);
    BlockSet Tangle = findTangle(Graph);
    if (Tangle.empty())
      return;
    mergeEntries(F, Graph, Tangle);
  }
}
