//===- Expansion.cpp - Down to loads, stores and direct calls -------------===//

// What the points-to analysis says only guides these passes. With other types a
// copy would be just as exact, and would take more solving.

#include "Expansion.h"
#include "ts/Transforms/Partition.h"

using namespace ts;
using namespace ts::notation;

/// A longer copy is a loop.
static constexpr int64_t MaxUnrolledBytes = 512;

static void expandCall(Instruction &Call, const PointsTo &Pointers,
                       std::vector<Value *> &Replacements) {
  IRBuilder B = IRBuilder::before(Call);
  Function &F = B.getFunction();
  BasicBlock &Tail = B.split("called");
  Value *Pointer = Call.getOperand(0);
  SmallVector<Instruction *, 1> Results = Call.getResults();
  SmallVector<SmallVector<Value *>, 1> Returned(Results.size());
  SmallVector<BasicBlock *> Cases;
  for (unsigned Site : llvm::make_first_range(Pointers.getPointees(Pointer))) {
    const Object *O = Pointers.sites()[Site].Global;
    if (!O || !O->Code || !O->Code->accepts(Call))
      continue;
    BasicBlock *Case = Cases.emplace_back(F.createBlock("case")),
               *Rest = F.createBlock("other");
    B.createCondBr(
        B.createSameObject(
            Pointer, B.createAddress(F.getModule().objects()[O->getIndex()])),
        Case, Rest);
    B.moveToEnd(*Case);
    for (auto [Values, Result] : llvm::zip_equal(
             Returned,
             B.createCall(O->Code, Call.operands().drop_front())->getResults()))
      Values.push_back(Result);
    B.createBr(&Tail);
    B.moveToEnd(*Rest);
  }
  B.createAssert(B.getBool(false), "the target of this call is not known",
                 AssertKind::Unsupported);
  B.createAbort();
  for (auto [Old, Values] : llvm::zip_equal(Results, Returned))
    Replacements[Old->getId()] =
        IRBuilder::before(Call).createPhi(Old->getType(), Values, Cases);
  Call.erase();
}

void ts::expandIndirectCalls(Function &F, const PointsTo &Pointers) {
  std::vector<Value *> Replacements(F.getNumIds());
  // Last first, so that splitting a long block moves each instruction once.
  std::vector<Instruction *> Calls = F.collect(Opcode::CallPointer);
  for (Instruction *Call : llvm::reverse(Calls))
    expandCall(*Call, Pointers, Replacements);
  F.replaceUses(Replacements);
}

namespace {
/// Of one `copy` or `fill`.
class CopyExpander {
public:
  CopyExpander(Instruction &I, const PointsTo &Pointers)
      : I(I), Pointers(Pointers),
        Machine(*I.getParent()->getFunction().getModule().Memory),
        B(IRBuilder::before(I)) {}
  void unroll(uint64_t Length);
  void loop();

private:
  /// Visits how the program uses the \p Bytes bytes that start \p Delta after
  /// each operand.
  void forEachUse(uint64_t Delta, unsigned Bytes,
                  function_ref<void(const Extent &Ours, const Extent &Theirs,
                                    const PointsTo::Use &)>
                      Visit) const;
  Type choosePiece(uint64_t Delta, uint64_t Room) const;
  Type chooseElement() const;
  Value *getPiece(Type Ty, Value *Delta);

  Instruction &I;
  const PointsTo &Pointers;
  const Target Machine;
  IRBuilder B;
};
} // namespace

void CopyExpander::forEachUse(
    uint64_t Delta, unsigned Bytes,
    function_ref<void(const Extent &, const Extent &, const PointsTo::Use &)>
        Visit) const {
  for (const Value *Pointer :
       I.operands().take_front(I.is(Opcode::Copy) ? 2 : 1))
    for (const auto &[Site, Ours] : Pointers.getExtents(Pointer, Bytes, Delta))
      if (!Pointers.sites()[Site].IsShared)
        Pointers.getUses(Site).forOverlapping(
            Ours, [&](const Extent &Theirs, const PointsTo::Use &How) {
              Visit(Ours, Theirs, How);
            });
}

static bool holdsPointers(const PointsTo::Use &How) {
  return How.LoadsPointer || How.StoresPointer;
}

Type CopyExpander::choosePiece(uint64_t Delta, uint64_t Room) const {
  Type Best;
  forEachUse(
      Delta, 1,
      [&](const Extent &Ours, const Extent &Theirs, const PointsTo::Use &How) {
        if (Theirs.Width <= Room && Ours.mayStartWith(Theirs) &&
            !Best.isPointer() &&
            (holdsPointers(How) || 8 * Theirs.Width > Best.getWidth()))
          Best = holdsPointers(How) ? Type::getPointer()
                                    : Type::getBits(8 * Theirs.Width);
      });
  if (!Best.isVoid())
    return Best;
  // Padding, or what only other copies use.
  for (unsigned Bytes : {4, 2}) {
    bool Fits = Bytes <= Room && Delta % Bytes == 0;
    forEachUse(Delta, Bytes,
               [&](const Extent &, const Extent &, const PointsTo::Use &) {
                 Fits = false;
               });
    if (Fits)
      return Type::getBits(8 * Bytes);
  }
  return Type::getBits(8);
}

Type CopyExpander::chooseElement() const {
  Range Lengths = Pointers.getRange(I.getOperand(2));
  auto DividesLength = [&](unsigned Bytes) {
    Congruence Steps = Lengths.getCongruence();
    return !Lengths.isEmpty() && Steps.getModulus() % Bytes == 0 &&
           Steps.getResidue() % Bytes == 0;
  };
  bool HasPointers = false;
  unsigned Narrowest = Extent::MaxWidth;
  for (const Value *Pointer :
       I.operands().take_front(I.is(Opcode::Copy) ? 2 : 1))
    for (const auto &[Site, Ours] : Pointers.getExtents(Pointer, 1))
      if (!Pointers.sites()[Site].IsShared)
        Pointers.getUses(Site).forOverlapping(
            {Ours.First, Machine.getMaxSize(), 1, 1},
            [&](const Extent &Theirs, const PointsTo::Use &How) {
              HasPointers |= holdsPointers(How);
              Narrowest = std::min(Narrowest, llvm::bit_floor(Theirs.Width));
            });
  if (HasPointers && DividesLength(Machine.getPointerBytes()))
    return Type::getPointer();
  while (Narrowest > 1 && !DividesLength(Narrowest))
    Narrowest /= 2;
  return Type::getBits(8 * Narrowest);
}

Value *CopyExpander::getPiece(Type Ty, Value *Delta) {
  if (I.is(Opcode::Copy))
    return B.createLoadFrom(B.createOffset(I.getOperand(1), Delta), Ty);
  return concatenate(
             SmallVector<Expr, 8>(Machine.getBytes(Ty), {&B, I.getOperand(1)}))
      .V;
}

void CopyExpander::unroll(uint64_t Length) {
  // All is loaded first, as the two may overlap.
  SmallVector<std::pair<Value *, Value *>> Pieces;
  for (uint64_t Done = 0; Done < Length;) {
    Type Ty = choosePiece(Done, Length - Done);
    Value *Delta = B.getOffset(int64_t(Done));
    Pieces.emplace_back(Delta, getPiece(Ty, Delta));
    Done += Machine.getBytes(Ty);
  }
  for (auto [Delta, Piece] : Pieces)
    B.createStoreTo(B.createOffset(I.getOperand(0), Delta), Piece);
}

void CopyExpander::loop() {
  Type Ty = chooseElement();
  int64_t Bytes = Machine.getBytes(Ty);
  Function &F = B.getFunction();
  Value *To = I.getOperand(0), *From = I.getOperand(1);
  Expr Length{&B, I.getOperand(2)}, GoesDown{&B, B.getBool(false)};
  if (I.is(Opcode::Copy)) {
    auto OffsetOf = [&](Value *Pointer) {
      return Expr{&B, B.createInspect(Inspection::Offset, Pointer)};
    };
    // Two shared objects can overlap. If two do not, either way is right.
    if (llvm::any_of(Pointers.sites(), std::mem_fn(&AllocationSite::IsShared)))
      GoesDown = ult(OffsetOf(To) - OffsetOf(From) - 1, Length - 1);
    else
      GoesDown = Expr{&B, B.createSameObject(To, From)} &
                 lt(OffsetOf(From), OffsetOf(To));
  }
  BasicBlock *Before = &B.getBlock(), &After = B.split("copied"),
             *Header = F.createBlock("copy"), *Body = F.createBlock("piece");
  B.createBr(Header);
  B.moveToEnd(*Header);
  Instruction *Phi =
      B.createPhi(B.getOffsetType(), {B.getOffset(0), nullptr}, {Before, Body});
  Expr Done{&B, Phi};
  B.createCondBr(lt(Done, Length).V, Body, &After);
  B.moveToEnd(*Body);
  Value *Delta = choose(GoesDown, Length - Bytes - Done, Done).V;
  B.createStoreTo(B.createOffset(To, Delta), getPiece(Ty, Delta));
  Phi->operands()[1] = (Done + Bytes).V;
  B.createBr(Header);
}

void ts::expandCopies(Function &F, const PointsTo &Pointers) {
  std::vector<Instruction *> Moves = F.collect([](const Instruction &I) {
    return I.is(Opcode::Copy) || I.is(Opcode::Fill);
  });
  for (Instruction *I : llvm::reverse(Moves)) {
    Range Lengths = Pointers.getRange(I->getOperand(2));
    if (Lengths.isSingle() && Lengths.getSingle() <= MaxUnrolledBytes)
      CopyExpander(*I, Pointers)
          .unroll(std::max<int64_t>(Lengths.getSingle(), 0));
    else
      CopyExpander(*I, Pointers).loop();
    I->erase();
  }
}

void ts::splitWideAccesses(Function &F) {
  Target Machine = *F.getModule().Memory;
  std::vector<Value *> Replacements(F.getNumIds());
  for (Instruction *I : F.collect([&](const Instruction &Any) {
         return (Any.is(Opcode::LoadFrom) || Any.is(Opcode::StoreTo)) &&
                Machine.getBytes(getAccessedType(Any)) > Extent::MaxWidth;
       })) {
    IRBuilder B = IRBuilder::before(*I);
    Type Ty = getAccessedType(*I);
    AddressRange Whole(0, Machine.getBytes(Ty));
    Expr Loaded{&B, B.getConstant(Ty, 0)};
    for (uint64_t Start = 0; Start < Whole.end(); Start += Extent::MaxWidth) {
      AddressRange Part = overlapOf(Whole, rangeAt(Start, Extent::MaxWidth));
      Value *Pointer =
          B.createOffset(I->getOperand(0), B.getOffset(int64_t(Start)));
      int64_t Low =
          8 * (Machine.IsBigEndian ? Whole.end() - Part.end() : Start);
      if (I->is(Opcode::StoreTo))
        B.createStoreTo(Pointer,
                        slice(Machine, {&B, I->getOperand(1)}, Whole, Part).V);
      else
        Loaded = Loaded |
                 extend({&B, B.createLoadFrom(Pointer,
                                              Type::getBits(8 * Part.size()))},
                        Ty.getWidth())
                     << Low;
    }
    if (I->is(Opcode::LoadFrom))
      Replacements[I->getId()] = Loaded.V;
    I->erase();
  }
  F.replaceUses(Replacements);
}
