//===- Dependence.cpp - What an input can influence -----------------------===//

#include "ts/Analysis/Dependence.h"
#include "ts/IR/CFG.h"
#include "llvm/ADT/DenseSet.h"
#include <set>

using namespace ts;

namespace {
/// Finds the instructions on which the two runs may disagree.
class Divergence {
public:
  explicit Divergence(const Function &F);
  void spreadFrom(ArrayRef<Instruction *> Sources);
  bool affects(const Instruction &I) const {
    return Differs[I.getId()] || IsApart[I.getParent()->getId()];
  }

private:
  void mark(const Instruction &I) {
    if (!std::exchange(Differs[I.getId()], true))
      Worklist.push_back(&I);
  }
  void followBranch(const BasicBlock &From);

  CFG Graph;
  std::vector<SmallVector<const Instruction *, 2>> Users;
  /// By value; and by block, whether one run may be there without the other.
  std::vector<uint8_t> Differs, IsApart;
  std::vector<const Instruction *> Worklist;
};
} // namespace

Divergence::Divergence(const Function &F)
    : Graph(F), Users(F.getNumIds()), Differs(F.getNumIds()),
      IsApart(F.blocks().size()) {
  for (const BasicBlock *Block : Graph.blocks())
    for (const Instruction &I : *Block)
      for (const Value *Operand : I.operands())
        Users[Operand->getId()].push_back(&I);
}

/// Walks on until every path that has not ended is at one block, where the runs
/// meet again. Any order would be sound; the graph's finds the first such
/// block.
void Divergence::followBranch(const BasicBlock &From) {
  std::set<unsigned> Frontier;
  llvm::DenseSet<const BasicBlock *> Seen;
  auto Leave = [&](const BasicBlock &Block) {
    for (const BasicBlock *Next : Block.successors()) {
      if (!Seen.insert(Next).second)
        continue;
      Frontier.insert(Graph.getPosition(Next));
      for (const Instruction &Phi : Next->phis())
        mark(Phi);
    }
  };
  bool HasEnded = false;
  for (Leave(From); Frontier.size() > (HasEnded ? 0 : 1);) {
    const BasicBlock &Block =
        *Graph.blocks()[Frontier.extract(Frontier.begin()).value()];
    IsApart[Block.getId()] = true;
    HasEnded |= Block.getTerminator().isExit();
    Leave(Block);
  }
}

void Divergence::spreadFrom(ArrayRef<Instruction *> Sources) {
  // Earlier branches go first, since they cover those nested in them.
  std::set<unsigned> Branches;
  for (const Instruction *Source : Sources)
    mark(*Source);
  while (!Worklist.empty() || !Branches.empty()) {
    if (Worklist.empty()) {
      const BasicBlock &Block =
          *Graph.blocks()[Branches.extract(Branches.begin()).value()];
      if (!IsApart[Block.getId()])
        followBranch(Block);
      continue;
    }
    const Instruction &I = *Worklist.back();
    Worklist.pop_back();
    if (I.is(Opcode::CondBr))
      Branches.insert(Graph.getPosition(I.getParent()));
    for (const Instruction *User : Users[I.getId()])
      mark(*User);
  }
}

bool ts::mayInfluence(const Function &F,
                      function_ref<bool(const Instruction &)> IsSource,
                      function_ref<bool(const Instruction &)> IsSink) {
  Divergence Runs(F);
  Runs.spreadFrom(F.collect(IsSource));
  return llvm::any_of(F.collect(IsSink),
                      [&](const Instruction *I) { return Runs.affects(*I); });
}
