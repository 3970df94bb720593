//===- Liveness.cpp - The state that a loop's future needs ----------------===//

#include "ts/Analysis/Liveness.h"

using namespace ts;

std::vector<std::vector<const Value *>>
ts::findLoopStates(const LoopNest &Nest) {
  const CFG &Graph = Nest.getCFG();
  std::vector<std::vector<const Value *>> States;
  for (const Loop &L : Nest.loops())
    for (auto &State = States.emplace_back();
         const Instruction &Phi : L.Header->phis())
      State.push_back(&Phi);
  if (States.empty())
    return States;

  std::vector<std::pair<const Value *, const BasicBlock *>> Uses;
  for (const BasicBlock *Block : Graph.blocks())
    for (const Instruction &I : *Block)
      for (auto [Index, Operand] : llvm::enumerate(I.operands()))
        if (!isa<Constant>(Operand))
          Uses.emplace_back(Operand,
                            I.is(Opcode::Phi) ? I.blocks()[Index] : Block);
  llvm::stable_sort(Uses, [](const auto &A, const auto &B) {
    return A.first->getId() < B.first->getId();
  });

  // Walk back from each use to the definition.
  std::vector<const Value *> LiveIn(Graph.getFunction().blocks().size());
  for (auto [V, User] : Uses) {
    const BasicBlock *Home =
        isa<Instruction>(V) ? cast<Instruction>(V)->getParent() : nullptr;
    for (SmallVector<const BasicBlock *> Worklist{User}; !Worklist.empty();) {
      const BasicBlock *Block = Worklist.pop_back_val();
      if (Block == Home || std::exchange(LiveIn[Block->getId()], V) == V)
        continue;
      if (Nest.isHeader(Block))
        States[Nest.getLoopFor(Block).Index].push_back(V);
      llvm::append_range(Worklist, Graph.predecessors(Block));
    }
  }
  return States;
}
