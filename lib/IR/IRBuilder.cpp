//===- IRBuilder.cpp - Creating instructions ------------------------------===//

#include "ts/IR/IRBuilder.h"

using namespace ts;

IRBuilder IRBuilder::after(Instruction &I) {
  BasicBlock &Block = *I.getParent();
  auto Next =
      I.is(Opcode::Phi) ? Block.phis().end() : std::next(I.getIterator());
  while (Next != Block.end() && Next->is(Opcode::Result))
    ++Next;
  return {Block, Next, I.getLoc()};
}

BasicBlock &IRBuilder::split(StringRef Name) {
  assert(Position != Block->end() && "nothing follows this place");
  BasicBlock &Tail = *getFunction().createBlock(Name);
  Tail.takeTail(*Position);
  Position = Block->end();
  return Tail;
}

Instruction *IRBuilder::create(Opcode Code, Type Ty, ArrayRef<Value *> Operands,
                               ArrayRef<BasicBlock *> Blocks, Op O) {
  Module &M = getFunction().getModule();
  auto *I = new (Instruction::allocate(M, Operands.size(), Blocks.size()))
      Instruction(Code, Ty, getFunction().takeId());
  I->Operation = O;
  I->Loc = Loc;
  if (Code == Opcode::Assert)
    I->Identity = M.takeIdentity();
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
  Copy->Variant = I.Variant;
  if (I.getCallee())
    Copy->setCallee(I.getCallee());
  else if (I.getSlot())
    Copy->setSlot(I.getSlot());
  else if (I.getObject())
    Copy->setObject(I.getObject());
  else if (I.is(Opcode::Assert))
    Copy->setIdentity(I.getIdentity());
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
                                   ArrayRef<Value *> Arguments, CallKind Kind) {
  Instruction *I = create(Opcode::Call, Callee->getReturnType(), Arguments);
  I->setCallee(Callee);
  for (size_t Index = 1; Index < Callee->results().size(); ++Index)
    create(Opcode::Result, Callee->results()[Index].Ty);
  return withVariant(I, Kind);
}

Instruction *IRBuilder::createAssert(Value *Condition, const Twine &Message,
                                     AssertKind Kind) {
  Instruction *I = create(Opcode::Assert, {}, Condition);
  I->setName(getFunction().getModule().save(Message));
  return withVariant(I, Kind);
}

Instruction *IRBuilder::createAddress(Object *O) {
  Instruction *I = create(Opcode::Address, Type::getPointer());
  I->setObject(O);
  return I;
}

Instruction *IRBuilder::createInspect(Inspection What, Value *Pointer) {
  bool IsNumber = What == Inspection::Offset || What == Inspection::Size;
  return withVariant(create(Opcode::Inspect,
                            IsNumber ? getOffsetType() : Type::getBool(),
                            Pointer),
                     What);
}

Instruction *IRBuilder::createAlloc(Storage Where, Value *Size,
                                    uint64_t Alignment,
                                    std::optional<uint8_t> Filler) {
  SmallVector<Value *, 3> Operands{Size,
                                   getOffset(BigInt::fromUnsigned(Alignment))};
  if (Filler)
    Operands.push_back(getConstant(Type::getBits(8), *Filler));
  return withVariant(create(Opcode::Alloc, Type::getPointer(), Operands),
                     Where);
}
