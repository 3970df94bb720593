//===- IRBuilder.cpp - Creating instructions ------------------------------===//

#include "ts/IR/IRBuilder.h"

using namespace ts;

template <typename T> static T *copyInto(Module &M, ArrayRef<T> Items) {
  if (Items.empty())
    return nullptr;
  T *Copy = M.allocate<T>(Items.size());
  for (size_t I = 0; I < Items.size(); ++I)
    Copy[I] = Items[I];
  return Copy;
}

Instruction *IRBuilder::create(Opcode Code, Type Ty, ArrayRef<Value *> Operands,
                               ArrayRef<BasicBlock *> Blocks, Op O) {
  Module &M = getFunction().getModule();
  auto *I = new (M.allocate<Instruction>())
      Instruction(Code, Ty, getFunction().takeId());
  I->Operation = O;
  I->Loc = Loc;
  I->Operands = copyInto(M, Operands);
  I->NumOperands = Operands.size();
  I->Blocks = copyInto(M, Blocks);
  I->NumBlocks = Blocks.size();
  Block->insert(Position, *I);
  return I;
}

Instruction *IRBuilder::createCopy(const Instruction &I) {
  Instruction *Copy =
      create(I.getOpcode(), I.getType(), I.operands(), I.blocks(), I.getOp());
  Copy->Loc = I.Loc;
  Copy->Accessed = I.Accessed;
  Copy->Callee = I.Callee;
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
