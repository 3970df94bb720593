//===- Constants.cpp - Locals that are const ------------------------------===//

// To the IR, whatever is on the stack can be written. So from its initialiser
// to the end of its life, a constant there has a guard: a shadow that points to
// it, and that each write is compared with.

#include "Constants.h"
#include "FunctionLowering.h"
#include "ts/IR/Expr.h"

using namespace ts::c;
using ts::Op;
using ts::Value;

ts::Slot *FunctionLowering::createGuard(clang::QualType T) {
  if (!Whole.checksLiberties() || U.IsLibrary || !T.isConstant(U.AST) ||
      holdsVolatile(T))
    return nullptr;
  return Whole.Guards.emplace_back(
      F.getModule().createShadow(Type::getPointer(), "#constant", 0));
}

void FunctionLowering::startGuarding(const Local &L) {
  if (!L.Guard)
    return;
  Value *New = B.createLoad(L.Pointer), *Old = B.createLoad(L.Guard);
  B.createStore(L.Guard, New);
  // In a recursion several live at once, and some run guards each.
  when(B.createInspect(Inspection::IsLive, Old), [&] {
    SourceLoc Loc = B.getLoc();
    Value *KeepsOld = B.at({}).createHavoc(Type::getBool());
    B.at(Loc).createStore(L.Guard, B.createOp(Op::Ite, {KeepsOld, Old, New}));
  });
}

void FunctionLowering::stopGuarding(const Local &L) {
  if (!L.Guard)
    return;
  Value *Old = B.createLoad(L.Guard),
        *IsThis = B.createSameObject(Old, B.createLoad(L.Pointer));
  B.createStore(L.Guard, B.createOp(Op::Ite, {IsThis, B.getNull(), Old}));
}

static bool isInGlobal(const Value *Pointer) {
  while (Pointer->is(ts::Opcode::Offset))
    Pointer = llvm::cast<ts::Instruction>(Pointer)->getOperand(0);
  return Pointer->is(ts::Opcode::Address);
}

static ts::notation::Expr isUnguarded(Linker &Whole, ts::IRBuilder &B,
                                      Value *Pointer) {
  ts::notation::Expr IsGuarded{&B, B.getBool(false)};
  for (ts::Slot *Guard : Whole.Guards)
    IsGuarded =
        IsGuarded | ts::notation::Expr{
                        &B, B.createSameObject(Pointer, B.createLoad(Guard))};
  return ~(IsGuarded &
           ts::notation::Expr{
               &B, B.createInspect(ts::Inspection::HasObject, Pointer)});
}

void ts::c::guardConstants(Linker &Whole) {
  if (Whole.Guards.empty())
    return;
  auto Writes = [](const Instruction &I) {
    return (I.is(Opcode::StoreTo) || I.is(Opcode::Copy) ||
            I.is(Opcode::Fill)) &&
           !isInGlobal(I.getOperand(0));
  };
  for (Function *F : Whole.getModule().functions()) {
    for (Instruction *Write : F->collect(Writes)) {
      IRBuilder B = IRBuilder::before(*Write);
      notation::Expr Holds = isUnguarded(Whole, B, Write->getOperand(0));
      if (!Write->is(Opcode::StoreTo))
        Holds = Holds | eq(notation::Expr{&B, Write->getOperand(2)}, 0);
      B.createAssert(Holds.V, "this writes to a constant",
                     Whole.getKindOfMisuse());
    }
    // The library asks before it writes for a function with no body.
    for (Instruction *Test : F->collect(Opcode::Inspect))
      if (Test->getInspection() == Inspection::IsWritable) {
        IRBuilder B = IRBuilder::before(*Test);
        Value *&Pointer = Test->operands()[0];
        Pointer = B.createOp(
            Op::Ite, {isUnguarded(Whole, B, Pointer).V, Pointer, B.getNull()});
      }
  }
}
