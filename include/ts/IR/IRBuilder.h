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
  static IRBuilder after(Instruction &I);

  IRBuilder &at(SourceLoc NewLoc) {
    Loc = NewLoc;
    return *this;
  }
  void moveToEnd(BasicBlock &NewBlock) {
    *this = {NewBlock, NewBlock.end(), Loc};
  }
  /// Moves what follows this place to a new block, which it returns, and leaves
  /// the builder at the end of the old one, which then lacks a terminator.
  BasicBlock &split(StringRef Name);
  SourceLoc getLoc() const { return Loc; }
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
  Instruction *createCall(Function *Callee, ArrayRef<Value *> Arguments = {},
                          CallKind Kind = CallKind::Plain);
  Instruction *createAssume(Value *Condition) {
    return create(Opcode::Assume, {}, Condition);
  }
  Instruction *createAssert(Value *Condition, const Twine &Message,
                            AssertKind Kind = AssertKind::Plain);
  Instruction *createHint(Value *Condition) {
    return create(Opcode::Hint, {}, Condition);
  }
  Instruction *createClause(Clause Kind, Value *Holds) {
    return withVariant(create(Opcode::Clause, {}, Holds), Kind);
  }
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

  // Memory. The module must have a target.
  Type getOffsetType() const {
    return getFunction().getModule().Memory->getOffsetType();
  }
  Constant *getOffset(const BigInt &N) {
    return getConstant(getOffsetType(), N);
  }
  Constant *getNull() { return getConstant(Type::getPointer(), 0); }
  Instruction *createAddress(Object *O);
  Instruction *createOffset(Value *Pointer, Value *Bytes) {
    return create(Opcode::Offset, Type::getPointer(), {Pointer, Bytes});
  }
  Instruction *createInspect(Inspection What, Value *Pointer);
  Instruction *createSameObject(Value *A, Value *B) {
    return create(Opcode::SameObject, Type::getBool(), {A, B});
  }
  Instruction *createToInteger(Value *Pointer) {
    return create(Opcode::ToInteger, getOffsetType(), Pointer);
  }
  Instruction *createToPointer(Value *Number) {
    return create(Opcode::ToPointer, Type::getPointer(), Number);
  }
  /// Without a \p Filler, the bytes are arbitrary.
  Instruction *createAlloc(Storage Where, Value *Size, uint64_t Alignment,
                           std::optional<uint8_t> Filler = std::nullopt);
  Instruction *createFree(Storage Where, Value *Pointer) {
    return withVariant(create(Opcode::Free, {}, Pointer), Where);
  }
  Instruction *createLoadFrom(Value *Pointer, Type Ty) {
    return create(Opcode::LoadFrom, Ty, Pointer);
  }
  Instruction *createStoreTo(Value *Pointer, Value *V) {
    return create(Opcode::StoreTo, {}, {Pointer, V});
  }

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
  static Instruction *withVariant(Instruction *I, auto Which) {
    I->setVariant(Which);
    return I;
  }

  BasicBlock *Block;
  BasicBlock::List::iterator Position;
  SourceLoc Loc;
};
} // namespace ts

#endif // TS_IR_IRBUILDER_H
