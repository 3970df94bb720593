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
  // A large function is out of the cache, so each block is read only once.
  SmallVector<std::pair<BasicBlock *, Node *>, 128> Edges;
  for (BasicBlock *B : Order)
    for (BasicBlock *Successor : B->successors()) {
      Node &N = node(Successor);
      ++N.NumPredecessors;
      Edges.push_back({B, &N});
      if (N.Position <= getPosition(B))
        Retreating.push_back({B, Successor});
    }
  unsigned Total = 0;
  for (Node &N : Nodes) {
    N.FirstPredecessor = Total;
    Total += std::exchange(N.NumPredecessors, 0);
  }
  Predecessors.resize(Total);
  for (auto [From, To] : Edges)
    if (unsigned Next = To->FirstPredecessor + To->NumPredecessors;
        To->NumPredecessors == 0 || Predecessors[Next - 1] != From) {
      Predecessors[Next] = From;
      ++To->NumPredecessors;
    }
}

/// The iterative method of Cooper, Harvey and Kennedy.
void CFG::findDominators() {
  // All by position, which keeps the work within a few small arrays.
  SmallVector<unsigned, 128> Sources(Predecessors.size()),
      Dominators(Order.size(), None);
  SmallVector<Node *, 64> Sorted(Order.size());
  for (Node &N : Nodes)
    if (N.Position != None)
      Sorted[N.Position] = &N;
  llvm::transform(Predecessors, Sources.begin(), [&](const BasicBlock *B) {
    return B ? getPosition(B) : None;
  });
  auto Meet = [&](unsigned A, unsigned B) {
    while (A != B) {
      unsigned &Later = A > B ? A : B;
      Later = Dominators[Later];
    }
    return A;
  };
  Dominators.front() = 0;
  for (bool Changed = true; std::exchange(Changed, false);)
    for (const Node *N : llvm::drop_begin(Sorted)) {
      // Latest first, or a long chain of `&&` would take quadratic time.
      unsigned Dominator = None;
      for (unsigned P : llvm::reverse(ArrayRef(Sources).slice(
               N->FirstPredecessor, N->NumPredecessors)))
        if (Dominators[P] != None)
          Dominator = Dominator == None ? P : Meet(Dominator, P);
      Changed |=
          std::exchange(Dominators[N->Position], Dominator) != Dominator &&
          !Retreating.empty();
    }

  // A block's offset within its dominator's subtree, then its own number.
  for (Node *N : llvm::reverse(llvm::drop_begin(Sorted))) {
    Node &Parent = *Sorted[Dominators[N->Position]];
    N->Dominator = Order[Parent.Position];
    Parent.TreeSize += N->TreeSize;
    N->Preorder = Parent.TreeSize - 1;
  }
  for (Node *N : llvm::drop_begin(Sorted)) {
    const Node &Parent = *Sorted[Dominators[N->Position]];
    N->Preorder = Parent.Preorder + Parent.TreeSize - N->Preorder;
  }
}

std::vector<BasicBlock *> CFG::getDominatorPreorder() const {
  std::vector<BasicBlock *> Preorder(Order.size());
  for (const Node &N : Nodes)
    if (N.Position != None)
      Preorder[N.Preorder] = Order[N.Position];
  return Preorder;
}

bool CFG::isReducible() const {
  return llvm::all_of(Retreating, [&](const auto &Edge) {
    return dominates(Edge.second, Edge.first);
  });
}
