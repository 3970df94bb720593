//===- Joins.cpp - Cutting chains of branches -----------------------------===//

#include "ts/Infer/Joins.h"
#include "ts/IR/IRBuilder.h"

using namespace ts;

/// By id, the numbers from which a phi at some later join is computed.
static std::vector<bool> findMergedValues(const LoopNest &Nest) {
  std::vector<bool> IsMerged(Nest.getFunction().getNumIds());
  for (const BasicBlock *Block : llvm::reverse(Nest.getCFG().blocks()))
    for (const Instruction &I : llvm::reverse(*Block))
      if (I.is(Opcode::Phi) ? !Nest.isHeader(Block) : IsMerged[I.getId()])
        for (const Value *Operand : I.operands())
          if (Operand->getType().isIntegral())
            IsMerged[Operand->getId()] = true;
  return IsMerged;
}

std::vector<const BasicBlock *> ts::findJoinsToCut(const LoopNest &Nest) {
  constexpr unsigned MinChain = 5, MaxCuts = 250;
  const CFG &Graph = Nest.getCFG();
  std::vector<bool> IsMergedLater = findMergedValues(Nest);
  // Any other cut would only lose what the branch has established.
  auto IsJoin = [&](const BasicBlock *Block) {
    return !Nest.isHeader(Block) &&
           llvm::any_of(Block->phis(), [&](const Instruction &Phi) {
             return IsMergedLater[Phi.getId()];
           });
  };
  // The longest chain through a block, each join of which dominates the next.
  std::vector<unsigned> Above(Nest.getFunction().blocks().size()),
      Below(Above.size());
  for (const BasicBlock *Block : Graph.blocks().drop_front())
    Above[Block->getId()] =
        Above[Graph.getImmediateDominator(Block)->getId()] + IsJoin(Block);
  for (const BasicBlock *Block : llvm::reverse(Graph.blocks().drop_front())) {
    unsigned &Length = Below[Graph.getImmediateDominator(Block)->getId()];
    Length = std::max(Length, Below[Block->getId()] + IsJoin(Block));
  }

  std::vector<const BasicBlock *> Joins;
  for (const BasicBlock *Block : Graph.blocks())
    if (IsJoin(Block) &&
        Above[Block->getId()] + Below[Block->getId()] >= MinChain)
      Joins.push_back(Block);
  if (Joins.size() > MaxCuts)
    Joins.clear();
  return Joins;
}

void ts::cutAtJoin(BasicBlock &Join) {
  Function &F = Join.getFunction();
  SourceLoc Loc = Join.begin()->blocks().back()->getTerminator().getLoc();
  BasicBlock *Rest = F.createBlock("joined");
  Rest->takeTail(*Join.phis().end());

  // A phi has no room for another operand.
  std::vector<Value *> Replacements(F.getNumIds());
  IRBuilder B = IRBuilder::atEnd(Join).at(Loc);
  for (Instruction *Old : llvm::to_vector(llvm::make_pointer_range(Join))) {
    SmallVector<Value *> Values(Old->operands());
    SmallVector<BasicBlock *> From(Old->blocks());
    Values.push_back(Old);
    From.push_back(&Join);
    Instruction *New = B.createPhi(Old->getType(), Values, From);
    New->setName(Old->getName());
    Replacements[Old->getId()] = New;
    Old->erase();
  }
  B.createCondBr(B.getBool(false), &Join, Rest);
  Replacements.resize(F.getNumIds());
  F.replaceUses(Replacements);
}

bool ts::isCutAtJoin(const Loop &L) {
  const Instruction &Branch = L.Header->getTerminator();
  const auto *Test = Branch.is(Opcode::CondBr)
                         ? dyn_cast<Constant>(Branch.getOperand(0))
                         : nullptr;
  return Test && Test->getValue().isZero() && Branch.blocks()[0] == L.Header;
}
