//===- CFG.h - Predecessors, block order and dominators ---------*- C++ -*-===//
#ifndef TS_IR_CFG_H
#define TS_IR_CFG_H

#include "ts/IR/Module.h"

namespace ts {
/// The blocks that the entry reaches, so ordered that every edge but a loop's
/// leads to a later block.
std::vector<BasicBlock *> getReversePostorder(const Function &F);

/// Whether some branch leads to a block that is no later in the function's
/// list. If none does there is no cycle, and no CFG is needed to tell.
bool hasBackwardBranch(const Function &F);

/// Facts about the blocks that the entry reaches. They hold until an edge
/// or a block's id changes.
class CFG {
public:
  /// For each block, the ids of its successors.
  using SuccessorTable = SmallVector<std::array<unsigned, 2>, 128>;

  explicit CFG(const Function &F);

  const Function &getFunction() const { return F; }
  /// In reverse postorder.
  ArrayRef<BasicBlock *> blocks() const { return Order; }
  bool isReachable(const BasicBlock *B) const {
    return node(B).Position != None;
  }
  /// The position in blocks().
  unsigned getPosition(const BasicBlock *B) const { return node(B).Position; }
  /// Each once, in the order of blocks().
  ArrayRef<BasicBlock *> predecessors(const BasicBlock *B) const {
    return ArrayRef(Predecessors)
        .slice(node(B).FirstPredecessor, node(B).NumPredecessors);
  }

  /// Null for the entry.
  BasicBlock *getImmediateDominator(const BasicBlock *B) const {
    return node(B).Dominator;
  }
  bool dominates(const BasicBlock *A, const BasicBlock *B) const {
    return node(B).Preorder - node(A).Preorder < node(A).TreeSize;
  }
  /// The dominator tree in preorder, siblings in the order of blocks().
  std::vector<BasicBlock *> getDominatorPreorder() const;
  /// Whether each cycle is entered only through a block that dominates it.
  bool isReducible() const;

private:
  static constexpr unsigned None = ~0U;
  struct Node {
    unsigned Position = None, FirstPredecessor = 0, NumPredecessors = 0;
    unsigned Preorder = 0, TreeSize = 1;
    BasicBlock *Dominator = nullptr;
  };
  const Node &node(const BasicBlock *B) const { return Nodes[B->getId()]; }
  Node &node(const BasicBlock *B) { return Nodes[B->getId()]; }

  SmallVector<unsigned, 128> findPredecessors(ArrayRef<unsigned> Ids,
                                              const SuccessorTable &Successors);
  void findDominators(ArrayRef<unsigned> Sources);

  const Function &F;
  std::vector<Node> Nodes;
  std::vector<BasicBlock *> Order, Predecessors;
  /// The edges that do not lead to a later block.
  SmallVector<std::pair<BasicBlock *, BasicBlock *>, 4> Retreating;
};
} // namespace ts

#endif // TS_IR_CFG_H
