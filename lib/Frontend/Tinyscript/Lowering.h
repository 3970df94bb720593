//===- Lowering.h - The IR for each construct -------------------*- C++ -*-===//
#ifndef TS_LIB_FRONTEND_TINYSCRIPT_LOWERING_H
#define TS_LIB_FRONTEND_TINYSCRIPT_LOWERING_H

#include "ts/IR/IRBuilder.h"

namespace ts::tinyscript {
/// Branch targets that wait for their block.
using Jumps = SmallVector<BasicBlock **, 2>;

/// A test that has been lowered to branches, which is how it short-circuits.
struct Test {
  Jumps IfTrue, IfFalse;
};

/// Emits IR as the parser goes. There is no syntax tree, so nothing has to
/// recurse on a long chain of operators.
class Lowering {
public:
  explicit Lowering(Function &F)
      : M(F.getModule()), B(IRBuilder::atEnd(*F.createBlock("entry"))) {}

  Value *number(const BigInt &N) { return B.getInt(N); }
  Slot *slotFor(StringRef Name);
  Value *read(Slot *S, SourceLoc Loc) { return B.at(Loc).createLoad(S); }
  Argument *findArgument(StringRef Name) const;
  /// \returns null if \p V is no number.
  Value *toInteger(Value *V);
  Value *apply(Op O, ArrayRef<Value *> Operands, SourceLoc Loc) {
    return B.at(Loc).createOp(O, Operands);
  }
  Value *truth(bool Holds) { return B.getBool(Holds); }

  /// These two end the current block.
  Test branch(Value *Condition, SourceLoc Loc);
  Jumps jump(SourceLoc Loc);
  /// Starts a block, as the target of \p Incoming.
  BasicBlock *startBlock(StringRef Name, const Jumps &Incoming);

  void step(SourceLoc Loc) { B.at(Loc).createStep(); }
  void assign(StringRef Name, Value *V, SourceLoc Loc);
  void abort(SourceLoc Loc);
  void startIteration(SourceLoc Loc) { B.at(Loc).createIterate(); }
  /// Adds a monitor function for a hint, which \p Header calls first of all.
  Function &createHint(BasicBlock &Header, SourceLoc Loc);
  /// Names \p Condition to the engines, and changes no run.
  void suggest(Value *Condition, SourceLoc Loc);
  void finish(SourceLoc Loc, ArrayRef<Value *> Result = {}) {
    B.at(Loc).createRet(Result);
  }

private:
  Module &M;
  IRBuilder B;
};
} // namespace ts::tinyscript

#endif // TS_LIB_FRONTEND_TINYSCRIPT_LOWERING_H
