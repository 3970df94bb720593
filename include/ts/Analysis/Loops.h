//===- Loops.h - The nest of natural loops ----------------------*- C++ -*-===//
#ifndef TS_ANALYSIS_LOOPS_H
#define TS_ANALYSIS_LOOPS_H

#include "ts/IR/CFG.h"

namespace ts {
/// A natural loop; or, at the root of the nest, the whole function.
struct Loop {
  BasicBlock *Header = nullptr;
  const Loop *Parent = nullptr;
  /// The position in LoopNest::loops(); meaningless for the root.
  unsigned Index = 0;
  unsigned Depth = 0;
  /// Its own blocks and the headers of its children, each after its
  /// predecessors; the header first.
  std::vector<BasicBlock *> Members;
  /// Where the source has this loop.
  SourceLoc Loc;
  /// Its number in a walk of the nest, and how many loops it is and holds.
  unsigned Preorder = 0, TreeSize = 1;
};

class LoopNest {
public:
  /// A cycle with several entries is not seen as a loop; see CFG::isReducible.
  explicit LoopNest(const CFG &Graph);
  LoopNest(const LoopNest &) = delete;

  const CFG &getCFG() const { return Graph; }
  const Function &getFunction() const { return Graph.getFunction(); }
  const Loop &getRoot() const { return Root; }
  /// In the order of their headers, so each comes before those inside it.
  ArrayRef<Loop> loops() const { return Loops; }
  /// The innermost loop around \p Block, or else the root.
  const Loop &getLoopFor(const BasicBlock *Block) const {
    return *Innermost[Block->getId()];
  }
  bool isHeader(const BasicBlock *Block) const {
    return getLoopFor(Block).Header == Block && getLoopFor(Block).Parent;
  }
  bool contains(const Loop &L, const BasicBlock *Block) const {
    return getLoopFor(Block).Preorder - L.Preorder < L.TreeSize;
  }
  /// Whether the loops are natural, and nest shallowly enough to recurse on.
  bool isWalkable() const;

private:
  void findBody(Loop &L, std::vector<Loop *> &Outermost);
  Loop &getParent(const Loop &L) {
    return L.Parent == &Root ? Root : Loops[L.Parent->Index];
  }

  const CFG &Graph;
  Loop Root;
  std::vector<Loop> Loops;
  std::vector<Loop *> Innermost;
};

/// The one fixpoint solver. It visits each block after its predecessors, and
/// repeats each loop until \p Domain is satisfied with it, so that what follows
/// a loop is seen only once. \p Domain provides:
///
///   void visitBlock(BasicBlock &);
///   void enterLoop(const Loop &);
///   bool repeatLoop(const Loop &);
template <typename DomainType>
void solveFixpoint(const LoopNest &Nest, const Loop &L, DomainType &Domain) {
  for (BasicBlock *Block : L.Members) {
    const Loop &Owner = Nest.getLoopFor(Block);
    if (&Owner == &L) {
      Domain.visitBlock(*Block);
      continue;
    }
    Domain.enterLoop(Owner);
    do
      solveFixpoint(Nest, Owner, Domain);
    while (Domain.repeatLoop(Owner));
  }
}
} // namespace ts

#endif // TS_ANALYSIS_LOOPS_H
