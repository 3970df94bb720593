//===- Reg2Mem.cpp - SSA values to slots ----------------------------------===//

#include "ts/IR/IRBuilder.h"
#include "ts/Transforms/Scalar.h"

using namespace ts;

void ts::demoteValues(Function &F) {
  removeUnreachableBlocks(F);
  std::vector<Value *> Replacements(F.getNumIds());
  std::vector<Instruction *> Phis = F.collect(Opcode::Phi);
  for (Instruction *Phi : Phis) {
    Slot *S = F.createLocal(Phi->getType(),
                            Phi->getName().empty() ? "phi" : Phi->getName());
    for (auto [Operand, From] : llvm::zip_equal(Phi->operands(), Phi->blocks()))
      IRBuilder::before(From->getTerminator()).createStore(S, Operand);
    Replacements[Phi->getId()] = IRBuilder::before(*Phi).createLoad(S);
    Phi->erase();
  }
  F.replaceUses(Replacements);

  std::vector<Slot *> Homes(F.getNumIds());
  for (Instruction *User :
       F.collect([](const Instruction &I) { return !I.operands().empty(); }))
    for (Value *&Operand : User->operands()) {
      auto *Definition = dyn_cast<Instruction>(Operand);
      if (!Definition || Definition->getParent() == User->getParent())
        continue;
      Slot *&Home = Homes[Definition->getId()];
      if (!Home) {
        Home = F.createLocal(
            Definition->getType(),
            Definition->getName().empty() ? "value" : Definition->getName());
        IRBuilder::after(*Definition).createStore(Home, Definition);
      }
      Operand = IRBuilder::before(*User).createLoad(Home);
    }
}
