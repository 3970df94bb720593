//===- IRBuilder.h - Creating instructions ----------------------*- C++ -*-===//
#ifndef TS_IR_IRBUILDER_H
#define TS_IR_IRBUILDER_H

#include "ts/IR/Module.h"

namespace ts {
/// Inserts instructions at one place, with one location. It folds nothing.
class IRBuilder {
public:
  static IRBuilder atEnd(BasicBlock &Block) { return {Block, Block.end(), {}}; }
  /// After the block's phis.
  static IRBuilder atStart(BasicBlock &Block) {
    return {Block, Block.phis().end(), {}};
  }
  /// These two take the location of \p I.
  static IRBuilder before(Instruction &I) {
    return {*I.getParent(), I.getIterator(), I.getLoc()};
  }
  static IRBuilder after(Instruction &I) {
    return {*I.getParent(),
            I.is(Opcode::Phi) ? I.getParent()->phis().end()
                              : std::next(I.getIterator()),
            I.getLoc()};
  }

  IRBuilder &at(SourceLoc NewLoc) {
    Loc = NewLoc;
    return *this;
  }
  void moveToEnd(BasicBlock &NewBlock) {
    *this = {NewBlock, NewBlock.end(), Loc};
  }
  BasicBlock &getBlock() const { return *Block; }
  Function &getFunction() const { return Block->getFunction(); }

  Constant *getConstant(Type Ty, const BigInt &N) {
    return getFunction().getConstant(Ty, N);
  }
  Constant *getInt(const BigInt &N) { return getConstant(Type::getInt(), N); }
  Constant *getBool(bool Truth) { return getConstant(Type::getBool(), Truth); }

  /// \p Target is the result of a conversion, and is otherwise ignored.
  Instruction *createOp(Op O, ArrayRef<Value *> Operands, Type Target = {});
  Instruction *createPhi(Type Ty, ArrayRef<Value *> Values,
                         ArrayRef<BasicBlock *> From) {
    return create(Opcode::Phi, Ty, Values, From);
  }
  Instruction *createLoad(Slot *S) { return access(Opcode::Load, S, {}); }
  Instruction *createStore(Slot *S, Value *V) {
    return access(Opcode::Store, S, V);
  }
  Instruction *createInput(Slot *S) { return access(Opcode::Input, S, {}); }
  Instruction *createHavoc(Type Ty) { return create(Opcode::Havoc, Ty); }
  Instruction *createCall(Function *Callee, ArrayRef<Value *> Arguments = {});
  Instruction *createAssume(Value *Condition) {
    return create(Opcode::Assume, {}, Condition);
  }
  Instruction *createAssert(Value *Condition, const Twine &Message);
  Instruction *createOutput(Value *V) { return create(Opcode::Output, {}, V); }
  Instruction *createStep() { return create(Opcode::Step); }
  Instruction *createIterate() { return create(Opcode::Iterate); }
  Instruction *createBr(BasicBlock *Target) {
    return create(Opcode::Br, {}, {}, Target);
  }
  Instruction *createCondBr(Value *Condition, BasicBlock *True,
                            BasicBlock *False) {
    return create(Opcode::CondBr, {}, Condition, {True, False});
  }
  Instruction *createRet(ArrayRef<Value *> Result = {}) {
    return create(Opcode::Ret, {}, Result);
  }
  Instruction *createAbort() { return create(Opcode::Abort); }

  /// Any instruction, unchecked. Operands and blocks may be null for a while.
  Instruction *create(Opcode Code, Type Ty = {},
                      ArrayRef<Value *> Operands = {},
                      ArrayRef<BasicBlock *> Blocks = {}, Op O = Op::Not);
  /// A copy of \p I that still refers to the same values, blocks and slot.
  Instruction *createCopy(const Instruction &I);

private:
  IRBuilder(BasicBlock &Block, BasicBlock::List::iterator Position,
            SourceLoc Loc)
      : Block(&Block), Position(Position), Loc(Loc) {}
  Instruction *access(Opcode Code, Slot *S, ArrayRef<Value *> Operands);

  BasicBlock *Block;
  BasicBlock::List::iterator Position;
  SourceLoc Loc;
};
} // namespace ts

#endif // TS_IR_IRBUILDER_H
