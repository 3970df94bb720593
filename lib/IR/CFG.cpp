//===- CFG.cpp - Predecessors, block order and dominators -----------------===//

#include "ts/IR/CFG.h"

using namespace ts;

std::vector<BasicBlock *> ts::getReversePostorder(const Function &F) {
  std::vector<BasicBlock *> Order;
  Order.reserve(F.blocks().size());
  SmallVector<bool, 128> IsSeen(F.blocks().size());
  SmallVector<std::pair<BasicBlock *, size_t>, 32> Stack;
  auto Enter = [&](BasicBlock *B) {
    if (!std::exchange(IsSeen[B->getId()], true))
      Stack.push_back({B, B->successors().size()});
  };
  // Taking successors last to first makes the result follow the source.
  for (Enter(&F.getEntryBlock()); !Stack.empty();) {
    auto &[Block, Left] = Stack.back();
    if (Left == 0)
      Order.push_back(Stack.pop_back_val().first);
    else
      Enter(Block->successors()[--Left]);
  }
  std::reverse(Order.begin(), Order.end());
  return Order;
}

CFG::CFG(const Function &F)
    : F(F), Nodes(F.blocks().size()), Order(getReversePostorder(F)) {
  for (unsigned I = 0; I < Order.size(); ++I)
    node(Order[I]).Position = I;
  findPredecessors();
  findDominators();
}

void CFG::findPredecessors() {
  for (BasicBlock *B : Order)
    for (BasicBlock *Successor : B->successors())
      ++node(Successor).NumPredecessors;
  unsigned Total = 0;
  for (Node &N : Nodes) {
    N.FirstPredecessor = Total;
    Total += std::exchange(N.NumPredecessors, 0);
  }
  Predecessors.resize(Total);
  for (BasicBlock *B : Order)
    for (BasicBlock *Successor : B->successors())
      if (Node &N = node(Successor);
          N.NumPredecessors == 0 || predecessors(Successor).back() != B)
        Predecessors[N.FirstPredecessor + N.NumPredecessors++] = B;
}

/// The iterative method of Cooper, Harvey and Kennedy.
void CFG::findDominators() {
  auto Meet = [&](BasicBlock *A, BasicBlock *B) {
    while (A != B) {
      BasicBlock *&Later = getPosition(A) > getPosition(B) ? A : B;
      Later = node(Later).Dominator;
    }
    return A;
  };
  for (bool Changed = true; std::exchange(Changed, false);)
    for (BasicBlock *B : llvm::drop_begin(Order)) {
      // Latest first, or a long chain of `&&` would take quadratic time.
      BasicBlock *Dominator = nullptr;
      for (BasicBlock *P : llvm::reverse(predecessors(B)))
        if (P == Order.front() || node(P).Dominator)
          Dominator = Dominator ? Meet(Dominator, P) : P;
      Changed |= std::exchange(node(B).Dominator, Dominator) != Dominator;
    }

  // A block's offset within its dominator's subtree, then its own number.
  for (BasicBlock *B : llvm::reverse(llvm::drop_begin(Order))) {
    Node &N = node(B), &Parent = node(N.Dominator);
    Parent.TreeSize += N.TreeSize;
    N.Preorder = Parent.TreeSize - 1;
  }
  for (BasicBlock *B : llvm::drop_begin(Order)) {
    Node &N = node(B), &Parent = node(N.Dominator);
    N.Preorder = Parent.Preorder + Parent.TreeSize - N.Preorder;
  }
}

std::vector<BasicBlock *> CFG::getDominatorPreorder() const {
  std::vector<BasicBlock *> Preorder(Order.size());
  for (BasicBlock *B : Order)
    Preorder[node(B).Preorder] = B;
  return Preorder;
}

bool CFG::isReducible() const {
  for (BasicBlock *B : Order)
    for (BasicBlock *Successor : B->successors())
      if (getPosition(Successor) <= getPosition(B) && !dominates(Successor, B))
        return false;
  return true;
}
