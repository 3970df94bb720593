//===- CompleteTraces.cpp - Judging a run at its end ----------------------===//

#include "ts/IR/IRBuilder.h"
#include "ts/Transforms/Instrumentation.h"

using namespace ts;

void ts::deferAssertions(Function &F) {
  std::vector<Instruction *> Assertions = F.collect(Opcode::Assert);
  if (Assertions.empty())
    return;
  Slot *AllHeld =
      F.getModule().createShadow(Type::getBool(), "policy.held", true);
  for (Instruction *Assert : Assertions) {
    IRBuilder B = IRBuilder::before(*Assert);
    B.createStore(AllHeld, B.createOp(Op::And, {B.createLoad(AllHeld),
                                                Assert->getOperand(0)}));
    Assert->erase();
  }
  for (Instruction *Exit : F.collect(std::mem_fn(&Instruction::isExit))) {
    IRBuilder B = IRBuilder::before(*Exit);
    B.createAssert(B.createLoad(AllHeld),
                   "the policy was broken earlier in this run");
  }
}
