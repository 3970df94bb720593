//===- IRBuilder.cpp - Creating instructions ------------------------------===//

#include "ts/IR/IRBuilder.h"

using namespace ts;

Instruction *IRBuilder::create(Opcode Code, Type Ty, ArrayRef<Value *> Operands,
                               ArrayRef<BasicBlock *> Blocks, Op O) {
  Module &M = getFunction().getModule();
  auto *I = new (Instruction::allocate(M, Operands.size(), Blocks.size()))
      Instruction(Code, Ty, getFunction().takeId());
  I->Operation = O;
  I->Loc = Loc;
  I->NumOperands = Operands.size();
  I->NumBlocks = Blocks.size();
  // The lists are too short for memcpy to pay.
  for (size_t Index = 0; Index < Operands.size(); ++Index)
    I->getOperands()[Index] = Operands[Index];
  for (size_t Index = 0; Index < Blocks.size(); ++Index)
    I->getBlocks()[Index] = Blocks[Index];
  Block->insert(Position, *I);
  return I;
}

Instruction *IRBuilder::createCopy(const Instruction &I) {
  Instruction *Copy =
      create(I.getOpcode(), I.getType(), I.operands(), I.blocks(), I.getOp());
  Copy->Loc = I.Loc;
  if (I.is(Opcode::Call))
    Copy->setCallee(I.getCallee());
  else
    Copy->setSlot(I.getSlot());
  if (!I.getName().empty())
    Copy->setName(getFunction().getModule().save(I.getName()));
  return Copy;
}

Instruction *IRBuilder::createOp(Op O, ArrayRef<Value *> Operands,
                                 Type Target) {
  SmallVector<Type, 3> Types;
  for (Value *Operand : Operands)
    Types.push_back(Operand->getType());
  Type Ty = inferSort(O, Types, Target);
  assert(!Ty.isVoid() && "the operation does not apply to these types");
  return create(Opcode::Apply, Ty, Operands, {}, O);
}

Instruction *IRBuilder::access(Opcode Code, Slot *S,
                               ArrayRef<Value *> Operands) {
  Instruction *I =
      create(Code, Code == Opcode::Store ? Type() : S->getType(), Operands);
  I->setSlot(S);
  return I;
}

Instruction *IRBuilder::createCall(Function *Callee,
                                   ArrayRef<Value *> Arguments) {
  Instruction *I = create(Opcode::Call, Callee->getReturnType(), Arguments);
  I->setCallee(Callee);
  return I;
}

Instruction *IRBuilder::createAssert(Value *Condition, const Twine &Message) {
  Instruction *I = create(Opcode::Assert, {}, Condition);
  I->setName(getFunction().getModule().save(Message));
  return I;
}
