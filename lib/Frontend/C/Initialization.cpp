//===- Initialization.cpp - Reads of what nothing has written -------------===//

// A run watches one bit, which it picks as an object is made with no
// initialiser. A write over that bit ends the watch, a copy may take it along,
// and a read of it fails. Some run watches each such bit, so all are checked at
// the price of two variables.

#include "FunctionLowering.h"
#include "ts/IR/Expr.h"

using namespace clang;
using namespace ts::c;
using ts::Op;
using ts::Value;

void FunctionLowering::watchIf(Value *Holds, Value *Byte) {
  Slot *Watched = Whole.WatchedByte;
  B.createStore(Watched,
                B.createOp(Op::Ite, {Holds, Byte, B.createLoad(Watched)}));
}

void FunctionLowering::noteUnwritten(Value *Object) {
  if (!Whole.WatchedByte)
    return;
  // With no place, these choices stay out of the notes on a run.
  SourceLoc Loc = B.getLoc();
  Value *IsPicked = B.at({}).createHavoc(Type::getBool());
  watchIf(IsPicked, B.createOffset(Object, B.createHavoc(B.getOffsetType())));
  Value *Bit = B.createHavoc(Whole.WatchedBit->getType());
  B.createStore(
      Whole.WatchedBit,
      B.createOp(Op::Ite, {IsPicked, Bit, B.createLoad(Whole.WatchedBit)}));
  B.at(Loc);
}

Value *FunctionLowering::getDistanceToWatched(Value *From) {
  Value *Offset =
      B.createInspect(Inspection::Offset, B.createLoad(Whole.WatchedByte));
  return B.createOp(Op::Sub,
                    {Offset, B.createInspect(Inspection::Offset, From)});
}

Value *FunctionLowering::isWatched(const Place &At, Value *Bytes) {
  notation::Expr Distance{&B, getDistanceToWatched(At.Address)},
      Covers{&B,
             B.createSameObject(At.Address, B.createLoad(Whole.WatchedByte))};
  Covers = Covers & notation::Expr{
                        &B, B.createInspect(Inspection::HasObject, At.Address)};
  if (!At.BitWidth)
    return (Covers & ult(Distance, notation::Expr{&B, Bytes})).V;
  Covers =
      Covers &
      ult(Distance, int64_t(llvm::divideCeil(At.BitOffset + At.BitWidth, 8)));
  notation::Expr Bit = notation::extend({&B, B.createLoad(Whole.WatchedBit)},
                                        Distance.getWidth());
  return (Covers &
          ult(Distance * 8 + Bit - int64_t(At.BitOffset), int64_t(At.BitWidth)))
      .V;
}

void FunctionLowering::noteWrite(const Place &To, Value *Bytes) {
  if (Whole.WatchedByte)
    watchIf(isWatched(To, Bytes), B.getNull());
}

void FunctionLowering::noteRead(const Place &From, QualType T, bool IsWhole) {
  if (!Whole.WatchedByte || Math.isUnchecked())
    return;
  Value *IsWritten = B.createOp(Op::Not, isWatched(From, getSize(T)));
  // That is no fault yet, but the watch cannot follow it into slots.
  if (IsWhole)
    return doubt(IsWritten,
                 "a struct that is passed with a member not initialised");
  Math.check(IsWritten, AssertKind::Pointer,
             "this reads what was never initialised");
}

void FunctionLowering::copy(Value *To, Value *From, Value *Length) {
  B.create(Opcode::Copy, {}, {To, From, Length});
  if (!Whole.WatchedByte)
    return;
  SourceLoc Loc = B.getLoc();
  Value *MayFollow = B.at({}).createHavoc(Type::getBool());
  Value *Follows =
      B.createOp(Op::And, {MayFollow, isWatched({.Address = From}, Length)});
  Value *There = B.createOffset(To, getDistanceToWatched(From));
  noteWrite({.Address = To}, Length);
  watchIf(Follows, There);
  B.at(Loc);
}

void FunctionLowering::fill(Value *To, Value *Byte, Value *Length) {
  B.create(Opcode::Fill, {}, {To, Byte, Length});
  noteWrite({.Address = To}, Length);
}
