//===- Loops.cpp - The nest of natural loops ------------------------------===//

#include "ts/Analysis/Loops.h"
#include "ts/Support/Limits.h"

using namespace ts;

LoopNest::LoopNest(const CFG &Graph)
    : Graph(Graph), Innermost(Graph.getFunction().blocks().size(), &Root) {
  for (BasicBlock *Block : Graph.blocks())
    for (BasicBlock *From : llvm::reverse(Graph.predecessors(Block)))
      if (Graph.dominates(Block, From)) {
        // A front end gives the back edge the place of the loop's keyword.
        Loops.push_back({.Header = Block,
                         .Parent = &Root,
                         .Index = static_cast<unsigned>(Loops.size()),
                         .Loc = From->getTerminator().getLoc()});
        break;
      }

  std::vector<Loop *> Outermost(Loops.size());
  for (Loop &L : llvm::reverse(Loops))
    findBody(L, Outermost);
  // A loop's offset within its parent, and then its own number.
  for (Loop &L : llvm::reverse(Loops))
    L.Preorder = std::exchange(getParent(L).TreeSize,
                               getParent(L).TreeSize + L.TreeSize);
  for (Loop &L : Loops) {
    L.Depth = L.Parent->Depth + 1;
    L.Preorder += L.Parent->Preorder;
  }

  Root.Header = Graph.blocks().front();
  Root.Members.reserve(Graph.blocks().size());
  for (BasicBlock *Block : Graph.blocks()) {
    Loop &Owner = *Innermost[Block->getId()];
    Owner.Members.push_back(Block);
    if (isHeader(Block))
      getParent(Owner).Members.push_back(Block);
  }
}

/// Walks back from the latches of \p L, whose inner loops are known already.
void LoopNest::findBody(Loop &L, std::vector<Loop *> &Outermost) {
  Outermost[L.Index] = Innermost[L.Header->getId()] = &L;
  SmallVector<BasicBlock *> Worklist;
  for (BasicBlock *From : Graph.predecessors(L.Header))
    if (Graph.dominates(L.Header, From))
      Worklist.push_back(From);

  while (!Worklist.empty()) {
    BasicBlock *Block = Worklist.pop_back_val();
    Loop *Owner = Innermost[Block->getId()];
    if (Owner == &Root) {
      Innermost[Block->getId()] = &L;
      llvm::append_range(Worklist, Graph.predecessors(Block));
      continue;
    }
    while (Outermost[Owner->Index] != Owner)
      Owner = std::exchange(Outermost[Owner->Index], &L);
    if (Owner == &L)
      continue;
    Owner->Parent = Outermost[Owner->Index] = &L;
    llvm::append_range(Worklist, Graph.predecessors(Owner->Header));
  }
}

bool LoopNest::isWalkable() const {
  return Graph.isReducible() && llvm::all_of(Loops, [](const Loop &L) {
           return L.Depth <= limits::Nesting;
         });
}
