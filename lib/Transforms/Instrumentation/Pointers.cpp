//===- Pointers.cpp - Memory safety ---------------------------------------===//

// The rules of memory, as conditions before each instruction that has one. The
// interpreter discards a run that breaks them, so as assertions they make such
// a run a failure, and as assumptions they change nothing.

#include "ts/IR/Expr.h"
#include "ts/Transforms/Memory.h"

using namespace ts;
using namespace ts::notation;

namespace {
class PointerRules {
public:
  using StartFinder = function_ref<Value *(IRBuilder &, Value *)>;
  PointerRules(Instruction &I, BrokenRule Outcome, StartFinder GetStart)
      : I(I), Outcome(Outcome), GetStart(GetStart), B(IRBuilder::before(I)),
        IsExempt{&B, B.getBool(false)} {}
  void state();

private:
  Expr inspect(Inspection What, Value *Pointer) {
    return {&B, B.createInspect(What, Pointer)};
  }
  void require(Expr Holds, const Twine &Otherwise);
  void stateAccess(Value *Pointer, Expr Length, bool Writes);
  void stateFree();
  void stateCall();

  Instruction &I;
  BrokenRule Outcome;
  StartFinder GetStart;
  IRBuilder B;
  /// A copy of no bytes needs no object.
  Expr IsExempt;
};
} // namespace

void PointerRules::require(Expr Holds, const Twine &Otherwise) {
  Holds = IsExempt | Holds;
  if (Holds.is(1))
    return;
  if (Outcome == BrokenRule::Fails)
    B.createAssert(Holds.V, Otherwise, AssertKind::Pointer);
  else if (Outcome == BrokenRule::IsUnsupported)
    B.createAssert(Holds.V,
                   "what follows where " + Otherwise + "; add -check=pointer",
                   AssertKind::Unsupported);
  else if (Outcome == BrokenRule::DiscardsRun)
    B.createAssume(Holds.V);
}

void PointerRules::stateAccess(Value *Pointer, Expr Length, bool Writes) {
  if (Outcome == BrokenRule::IsUndefined) {
    // The first page is where a null pointer's members lie.
    constexpr int64_t Page = 4096;
    Expr IsUnderstood = inspect(Inspection::HasObject, Pointer) |
                        ult(inspect(Inspection::Offset, Pointer), Page);
    B.createAssert((IsExempt | IsUnderstood).V,
                   "a use of an address that leads to no object",
                   AssertKind::Unsupported);
    return;
  }
  StringRef Verb = Writes ? "this writes" : "this reads";
  require(inspect(Inspection::HasObject, Pointer),
          Verb + " through a pointer that is null or has no object");
  require(inspect(Inspection::IsLive, Pointer),
          Verb + " an object whose life has ended");
  // Signed comparisons suit the analyses, and no size is negative.
  Expr Offset = inspect(Inspection::Offset, Pointer),
       Size = inspect(Inspection::Size, Pointer);
  if (GetStart)
    Offset = Offset - Expr{&B, GetStart(B, Pointer)};
  // One at a time, so that the IR is the same whichever compiler built us.
  Expr EndsInside = le(Offset, Size - Length);
  Expr StartsInside = le(Offset.like(0), Offset);
  require((le(Length.like(0), Length) & StartsInside) & EndsInside,
          Verb + " outside its object");
  if (Writes)
    require(inspect(Inspection::IsWritable, Pointer),
            "this writes to a constant");
}

void PointerRules::stateFree() {
  Value *Pointer = I.getOperand(0);
  bool IsHeap = I.getStorage() == Storage::Heap;
  require(
      inspect(IsHeap ? Inspection::IsOnHeap : Inspection::IsOnStack, Pointer),
      Twine("this frees what is not on the ") + (IsHeap ? "heap" : "stack"));
  require(inspect(Inspection::IsLive, Pointer), "this frees an object twice");
  require(eq(inspect(Inspection::Offset, Pointer), 0),
          "this frees a pointer that is not to the start of its object");
}

void PointerRules::stateCall() {
  Value *Pointer = I.getOperand(0);
  Expr IsCallable{&B, B.getBool(false)};
  for (Object *O : B.getFunction().getModule().objects())
    if (O->Code && O->Code->accepts(I))
      IsCallable = IsCallable |
                   Expr{&B, B.createSameObject(Pointer, B.createAddress(O))};
  // A function that is called with other types may well work on a machine.
  // Were that to fail on both sides of a comparison, it would hide the rest.
  if (Outcome == BrokenRule::IsUndefined || GetStart)
    B.createAssert((IsCallable | ~inspect(Inspection::HasObject, Pointer)).V,
                   "a call of a function with other types",
                   AssertKind::Unsupported);
  require(IsCallable & eq(inspect(Inspection::Offset, Pointer), 0),
          "this calls what is no function of the right type");
}

void PointerRules::state() {
  const Target &Machine = *B.getFunction().getModule().Memory;
  auto SizeOf = [&](const Value *V) {
    return Expr{&B, B.getOffset(Machine.getBytes(V->getType()))};
  };
  switch (I.getOpcode()) {
  case Opcode::LoadFrom:
    return stateAccess(I.getOperand(0), SizeOf(&I), /*Writes=*/false);
  case Opcode::StoreTo:
    return stateAccess(I.getOperand(0), SizeOf(I.getOperand(1)),
                       /*Writes=*/true);
  case Opcode::Copy:
  case Opcode::Fill: {
    Expr Length{&B, I.getOperand(2)};
    IsExempt = eq(Length, 0);
    if (I.is(Opcode::Copy))
      stateAccess(I.getOperand(1), Length, /*Writes=*/false);
    return stateAccess(I.getOperand(0), Length, /*Writes=*/true);
  }
  case Opcode::Alloc: {
    Expr Size{&B, I.getOperand(0)};
    return require(le(Size.like(0), Size),
                   "this object is larger than half of all memory");
  }
  case Opcode::Free:
    return stateFree();
  case Opcode::CallPointer:
    return stateCall();
  default:
    return;
  }
}

void ts::statePointerRules(Function &F, BrokenRule Outcome,
                           PointerRules::StartFinder GetStart) {
  for (Instruction *I : F.collect(std::mem_fn(&Instruction::usesMemory)))
    PointerRules(*I, Outcome, GetStart).state();
}
