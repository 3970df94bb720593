//===- Pointers.cpp - Lowering C's pointers -------------------------------===//

#include "Environment.h"
#include "FunctionLowering.h"
#include "ts/IR/Expr.h"
#include "ts/Support/Text.h"

using namespace clang;
using namespace ts::c;
using ts::Op;
using ts::Value;

Value *FunctionLowering::lowerAddress(const Expr *E, bool MayBePastEnd) {
  E = E->IgnoreParens();
  const auto *Name = dyn_cast<DeclRefExpr>(E);
  if (const auto *Declared =
          Name ? dyn_cast<FunctionDecl>(Name->getDecl()) : nullptr) {
    if (ts::Object *Code = Whole.getAddressOf(*Declared))
      return at(E->getExprLoc()).createAddress(Code);
    U.error(E->getExprLoc(),
            quote(Declared->getName()) +
                " has no body, so its address cannot be taken");
    return B.getNull();
  }
  Place Object = lowerPlace(E, MayBePastEnd);
  if (!Object.Address)
    U.unsupported(E->getExprLoc(), "addresses of this kind");
  return Object.Address ? Object.Address : B.getNull();
}

/// An offset that wraps could lead back into its object. As is the custom, an
/// unsigned \p Count that is as wide as a pointer may stand for a negative one.
void FunctionLowering::checkSteps(Value *Count, bool IsSigned, Value *Size) {
  const auto *Fixed = dyn_cast<Constant>(Size);
  if (!U.Rules.ChecksPointerOrder || U.IsLibrary || Math.isUnchecked() ||
      U.hasFailed() || !Fixed || Fixed->getValue().isZero())
    return;
  unsigned Given = Count->getType().getWidth(),
           Word = B.getOffsetType().getWidth();
  int64_t Most = llvm::maxIntN(Word) / Fixed->getValue().getSmall();
  if (BigInt(Most) >=
      (BigInt(1) << (Given < Word && !IsSigned ? Given : Given - 1)) - 1)
    return;
  notation::Expr Steps{
      &B, Math.convert(Count, IsSigned, Type::getBits(std::max(Given, Word)))};
  notation::Expr IsAbove = le(Steps.like(-Most), Steps);
  Math.check((IsAbove & le(Steps, Most)).V, AssertKind::Overflow,
             "this moves a pointer by over half of all memory");
}

/// A pointer from outside has no object, but may be the address of one that
/// the program has not shown.
void FunctionLowering::doubtEquality(Value *Left, Value *Right) {
  if (!Whole.Globals.GetsPointersFromOutside || U.IsLibrary ||
      isa<Constant>(Left) || isa<Constant>(Right))
    return;
  auto Inspect = [&](Inspection What, Value *Pointer) {
    return notation::Expr{&B, B.createInspect(What, Pointer)};
  };
  // No object lies within a page of null.
  constexpr int64_t Page = 4096;
  for (auto [One, Other] : {std::pair(Left, Right), {Right, Left}}) {
    notation::Expr IsKnown = Inspect(Inspection::HasObject, One);
    IsKnown = IsKnown | ult(Inspect(Inspection::Offset, One) + Page, 2 * Page);
    doubt(
        (IsKnown | ~Inspect(Inspection::HasObject, Other)).V,
        "whether a pointer from outside the program leads to an object in it");
  }
}

/// Whether any block has been allocated after one was freed.
static constexpr llvm::StringRef MayReuseName = "#reuses";

void ts::c::trackReuseOfAddresses(Module &M) {
  Slot *MayReuse = M.findGlobal(MayReuseName);
  if (!MayReuse)
    return;
  Slot *HasFreed = M.createShadow(Type::getBool(), "#freed", 0);
  for (Function *F : M.functions())
    for (Instruction *I : F->collect([](const Instruction &Any) {
           return (Any.is(Opcode::Alloc) || Any.is(Opcode::Free)) &&
                  Any.getStorage() == Storage::Heap;
         })) {
      IRBuilder B = IRBuilder::before(*I);
      if (I->is(Opcode::Free))
        B.createStore(HasFreed, B.getBool(true));
      else
        B.createStore(MayReuse, B.createLoad(HasFreed));
    }
}

/// Whether pointers into two objects may be one address: as one object has the
/// room of another that is dead, after a `realloc` in place, or starts at the
/// end of the other.
Value *FunctionLowering::mayShareAddress(const BinaryOperator *E, Value *Left,
                                         Value *Right) {
  auto Inspect = [&](Inspection What, Value *Pointer) {
    return notation::Expr{&B, B.createInspect(What, Pointer)};
  };
  auto AreBoth = [&](Inspection What) {
    notation::Expr IsLeft = Inspect(What, Left);
    return IsLeft & Inspect(What, Right);
  };
  auto IsNamed = [&](StringRef Name) {
    return Whole.Globals.NamedFunctions.contains(Name);
  };
  notation::Expr MayBeReused{&B, B.getBool(false)};
  // The model of `realloc` allocates before it frees.
  if (llvm::any_of(std::array{"realloc", "reallocarray", "getline", "getdelim",
                              "__builtin_realloc"},
                   IsNamed)) {
    MayBeReused = AreBoth(Inspection::IsOnHeap);
  } else if (IsNamed("free") || IsNamed("__builtin_free")) {
    Slot *MayReuse = F.getModule().findGlobal(MayReuseName);
    if (!MayReuse)
      MayReuse = F.getModule().createShadow(Type::getBool(), MayReuseName, 0);
    MayBeReused = AreBoth(Inspection::IsOnHeap);
    MayBeReused = MayBeReused & notation::Expr{&B, B.createLoad(MayReuse)};
  }
  if (Whole.checksLiberties())
    MayBeReused = MayBeReused | AreBoth(Inspection::IsOnStack);
  notation::Expr May = MayBeReused.is(0)
                           ? MayBeReused
                           : MayBeReused & ~AreBoth(Inspection::IsLive);
  if (!Whole.checksLiberties() || !Whole.Globals.Puns.mayBePastEnd(
                                      E->getLHS()->getType()->getPointeeType()))
    return May.V;

  notation::Expr AreNeighbours = AreBoth(Inspection::HasObject);
  for (Inspection Where : {Inspection::IsOnHeap, Inspection::IsOnStack}) {
    notation::Expr IsLeft = Inspect(Where, Left);
    AreNeighbours = AreNeighbours & eq(IsLeft, Inspect(Where, Right));
  }
  for (auto [First, Second] : {std::pair(Left, Right), {Right, Left}}) {
    notation::Expr End = Inspect(Inspection::Offset, First),
                   Meet = eq(End, Inspect(Inspection::Size, First));
    Meet = Meet & ne(End, 0);
    Meet = Meet & eq(Inspect(Inspection::Offset, Second), 0);
    May = May | (AreNeighbours & Meet);
  }
  return May.V;
}

/// Where objects lie is not known, so a run in which two meet is no witness.
Value *FunctionLowering::areEqual(const BinaryOperator *E, Value *Left,
                                  Value *Right) {
  Value *AreSame = B.createOp(Op::Eq, {Left, Right});
  // The competition's tasks take each object to have addresses of its own.
  if (U.IsLibrary || isa<Constant>(Left) || isa<Constant>(Right) ||
      !Whole.Options.Competition.empty())
    return AreSame;
  notation::Expr MayMeet{&B, mayShareAddress(E, Left, Right)};
  if (MayMeet.is(0))
    return AreSame;
  Slot *Result = F.createLocal(Type::getBool(), "equal");
  B.createStore(Result, AreSame);
  when((MayMeet & ~notation::Expr{&B, B.createSameObject(Left, Right)}).V, [&] {
    Value *IsReused = B.createHavoc(Type::getBool());
    IsReused->setName("reuse of an address");
    B.createStore(Result, IsReused);
    when(IsReused, [&] {
      approximate("the reuse of a freed address, or of an object's end");
    });
  });
  return B.createLoad(Result);
}

/// Offsets are in the order of their addresses only if neither address wraps.
void FunctionLowering::doubtOrder(Value *Left, Value *Right) {
  // The competition's tasks keep their pointers within their objects.
  if (Whole.Options.KeepsEffects || !Whole.Options.Competition.empty())
    return;
  auto Inspect = [&](Inspection What, Value *Pointer) {
    return notation::Expr{&B, B.createInspect(What, Pointer)};
  };
  // The addresses that are free below every object, and above.
  const int64_t Below = 1 << 16,
                Above = B.getOffsetType().getWidth() < 64 ? 4096 : 1LL << 62;
  notation::Expr Size = Inspect(Inspection::Size, Left),
                 First = Inspect(Inspection::Offset, Left),
                 Second = Inspect(Inspection::Offset, Right),
                 AreNear{&B, B.getBool(true)};
  for (notation::Expr Offset : {First, Second}) {
    AreNear = AreNear & le(Offset.like(-Below), Offset);
    notation::Expr IsWithin = le(Offset, Size);
    AreNear = AreNear & (IsWithin | le(Offset - Size, Above));
  }
  notation::Expr IsHigh = lt(First, 0), AreAlike = eq(IsHigh, lt(Second, 0));
  doubt(B.createOp(Op::Ite, {Inspect(Inspection::HasObject, Left).V, AreNear.V,
                             AreAlike.V}),
        "the order of pointers so far apart that one may wrap");
}

/// \p T is what \p Pointer points to.
Value *FunctionLowering::addToPointer(Value *Pointer, QualType T, Value *Count,
                                      bool IsSigned, bool Subtracts) {
  notation::Expr Steps{&B, Math.convert(Count, IsSigned, B.getOffsetType())},
      Size{&B, getSize(T)};
  checkSteps(Count, IsSigned, Size.V);
  notation::Expr Bytes = Size.is(1) ? Steps : Steps * Size;
  return B.createOffset(Pointer, (Subtracts ? Bytes.like(0) - Bytes : Bytes).V);
}

Value *FunctionLowering::lowerPointerOperator(const BinaryOperator *E) {
  const Expr *First = E->getLHS(), *Second = E->getRHS();
  Value *Left = lowerScalar(First), *Right = lowerScalar(Second);
  if (U.hasFailed())
    return getZeros(E->getType()).front();
  at(E->getExprLoc());
  if (E->getType()->isPointerType()) {
    if (!Left->getType().isPointer()) {
      std::swap(Left, Right);
      std::swap(First, Second);
    }
    return addToPointer(Left, E->getType()->getPointeeType(), Right,
                        isSigned(Second->getType()), E->getOpcode() == BO_Sub);
  }
  Type Result = U.getIntegerType(E->getType());
  if (E->isEqualityOp()) {
    doubtEquality(Left, Right);
    notation::Expr Holds{&B, areEqual(E, Left, Right)};
    return Math.convert((E->getOpcode() == BO_EQ ? Holds : ~Holds).V, false,
                        Result);
  }

  // Across objects the answer would depend on their addresses.
  Math.check(B.createSameObject(Left, Right),
             U.Rules.ChecksPointerOrder && !Math.isUnchecked() &&
                     !Whole.Options.KeepsEffects
                 ? AssertKind::Pointer
                 : AssertKind::Unsupported,
             Twine(E->isRelationalOp() ? "this orders" : "this subtracts") +
                 " pointers into different objects");
  if (E->isRelationalOp())
    doubtOrder(Left, Right);
  Left = B.createInspect(Inspection::Offset, Left);
  Right = B.createInspect(Inspection::Offset, Right);
  if (E->isRelationalOp()) {
    // A caller's object may lie anywhere, but is less than half of all memory.
    if (Whole.Options.KeepsEffects)
      Left = B.createOp(Op::Sub, {Left, std::exchange(Right, B.getOffset(0))});
    static constexpr Op Orders[] = {Op::Lt, Op::Gt, Op::Le, Op::Ge};
    return Math.convert(
        B.createOp(Orders[E->getOpcode() - BO_LT], {Left, Right}), false,
        Result);
  }
  notation::Expr Bytes{&B, B.createOp(Op::Sub, {Left, Right})},
      Size{&B, getSize(First->getType()->getPointeeType())};
  return Math.convert((Size.is(1) ? Bytes : emit(Op::Div, Bytes, Size)).V, true,
                      Result);
}
