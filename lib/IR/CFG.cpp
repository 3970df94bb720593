//===- CFG.cpp - Predecessors, block order and dominators -----------------===//

#include "ts/IR/CFG.h"

using namespace ts;

static constexpr unsigned NoBlock = ~0U;

/// A large function is out of the cache. Reading its blocks once and in order
/// costs far less than following their edges.
static CFG::SuccessorTable findSuccessors(const Function &F) {
  CFG::SuccessorTable Table(F.blocks().size(), {NoBlock, NoBlock});
  for (auto [Block, Ids] : llvm::zip(F.blocks(), Table))
    if (!Block->empty() && Block->getTerminator().isTerminator())
      for (auto [Successor, Id] : llvm::zip(Block->successors(), Ids))
        Id = Successor ? Successor->getId() : NoBlock;
  return Table;
}

/// Of the blocks that the entry reaches.
static SmallVector<unsigned, 128>
findPostorder(const CFG::SuccessorTable &Successors) {
  SmallVector<unsigned, 128> Order;
  SmallVector<bool, 128> IsSeen(Successors.size());
  SmallVector<std::pair<unsigned, unsigned>, 64> Stack;
  auto Enter = [&](unsigned Id) {
    if (Id != NoBlock && !std::exchange(IsSeen[Id], true))
      Stack.push_back({Id, 2});
  };
  // Taking successors last to first makes the reverse follow the source.
  for (Enter(0); !Stack.empty();) {
    auto &[Id, Left] = Stack.back();
    if (Left == 0)
      Order.push_back(Stack.pop_back_val().first);
    else
      Enter(Successors[Id][--Left]);
  }
  return Order;
}

std::vector<BasicBlock *> ts::getReversePostorder(const Function &F) {
  SmallVector<unsigned, 128> Ids = findPostorder(findSuccessors(F));
  std::vector<BasicBlock *> Order(Ids.size());
  llvm::transform(Ids, Order.rbegin(),
                  [&](unsigned Id) { return F.blocks()[Id]; });
  return Order;
}

bool ts::hasBackwardBranch(const Function &F) {
  for (const BasicBlock *Block : F.blocks())
    for (const BasicBlock *Successor : Block->successors())
      if (Successor->getId() <= Block->getId())
        return true;
  return false;
}

CFG::CFG(const Function &F) : F(F), Nodes(F.blocks().size()) {
  SuccessorTable Successors = findSuccessors(F);
  SmallVector<unsigned, 128> Ids = findPostorder(Successors);
  std::reverse(Ids.begin(), Ids.end());
  Order.reserve(Ids.size());
  for (unsigned Id : Ids) {
    Nodes[Id].Position = Order.size();
    Order.push_back(F.blocks()[Id]);
  }
  findDominators(findPredecessors(Ids, Successors));
}

/// \returns the position of each of Predecessors.
SmallVector<unsigned, 128>
CFG::findPredecessors(ArrayRef<unsigned> Ids,
                      const SuccessorTable &Successors) {
  SmallVector<std::pair<unsigned, Node *>, 128> Edges;
  for (auto [From, Id] : llvm::enumerate(Ids))
    for (unsigned To : Successors[Id]) {
      if (To == NoBlock || (!Edges.empty() && Edges.back().first == From &&
                            Edges.back().second == &Nodes[To]))
        continue;
      ++Nodes[To].NumPredecessors;
      Edges.push_back({From, &Nodes[To]});
      if (Nodes[To].Position <= From)
        Retreating.push_back({Order[From], F.blocks()[To]});
    }
  unsigned Total = 0;
  for (Node &N : Nodes) {
    N.FirstPredecessor = Total;
    Total += std::exchange(N.NumPredecessors, 0);
  }
  Predecessors.resize(Total);
  SmallVector<unsigned, 128> Sources(Total);
  for (auto [From, To] : Edges) {
    unsigned Next = To->FirstPredecessor + To->NumPredecessors++;
    Predecessors[Next] = Order[From];
    Sources[Next] = From;
  }
  return Sources;
}

/// The iterative method of Cooper, Harvey and Kennedy.
void CFG::findDominators(ArrayRef<unsigned> Sources) {
  // All by position, which keeps the work within a few small arrays.
  SmallVector<unsigned, 128> Dominators(Order.size(), None);
  SmallVector<Node *, 64> Sorted(Order.size());
  for (Node &N : Nodes)
    if (N.Position != None)
      Sorted[N.Position] = &N;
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
      for (unsigned P : llvm::reverse(
               Sources.slice(N->FirstPredecessor, N->NumPredecessors)))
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
