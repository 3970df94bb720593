//===- Lowering.cpp - The IR for each construct ---------------------------===//

#include "Lowering.h"
#include "ts/Frontend/Tinyscript/Tinyscript.h"

using namespace ts;
using namespace ts::tinyscript;

Slot *Lowering::slotFor(StringRef Name) {
  Slot *Known = M.findGlobal(Name);
  return Known ? Known : M.createGlobal(Type::getInt(), Name);
}

Argument *Lowering::findArgument(StringRef Name) const {
  for (Argument *A : B.getFunction().arguments())
    if (A->getName() == Name)
      return A;
  return nullptr;
}

Value *Lowering::toInteger(Value *V) {
  // Only a test on a program in another language can meet another type.
  if (V->getType().isInt())
    return V;
  if (!V->getType().isBits() && !V->getType().isBool())
    return nullptr;
  return B.createOp(getShownExtension(V->getType()), V, Type::getInt());
}

Test Lowering::branch(Value *Condition, SourceLoc Loc) {
  MutableArrayRef<BasicBlock *> Targets =
      B.at(Loc).createCondBr(Condition, nullptr, nullptr)->blocks();
  return {{&Targets[0]}, {&Targets[1]}};
}

Jumps Lowering::jump(SourceLoc Loc) {
  return {B.at(Loc).createBr(nullptr)->blocks().data()};
}

BasicBlock *Lowering::startBlock(StringRef Name, const Jumps &Incoming) {
  BasicBlock *Block = B.getFunction().createBlock(Name);
  for (BasicBlock **Target : Incoming)
    *Target = Block;
  B.moveToEnd(*Block);
  return Block;
}

void Lowering::assign(StringRef Name, Value *V, SourceLoc Loc) {
  if (Name == OutputVariable)
    B.at(Loc).createOutput(V);
  B.at(Loc).createStore(slotFor(Name), V);
}

void Lowering::abort(SourceLoc Loc) {
  B.at(Loc).createAbort();
  startBlock("dead", {});
}

Function &Lowering::createHint(BasicBlock &Header, SourceLoc Loc) {
  Function *Hint = M.createFunction("hint", Type(), FunctionKind::Monitor);
  IRBuilder::atStart(Header).at(Loc).createCall(Hint);
  return *Hint;
}

void Lowering::suggest(Value *Condition, SourceLoc Loc) {
  B.at(Loc).createHint(Condition);
}
