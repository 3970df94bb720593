//===- Arithmetic.cpp - C's integer operators, with their checks ----------===//

#include "ts/Frontend/CFamily/Arithmetic.h"
#include "llvm/Support/SaveAndRestore.h"

using namespace ts;

Value *Arithmetic::truth(Value *V) {
  if (V->getType().isBool())
    return V;
  if (auto *C = dyn_cast<Constant>(V))
    return B.getBool(!C->getValue().isZero());
  if (auto *I = dyn_cast<Instruction>(V);
      I && I->is(Op::ZExt) && I->getOperand(0)->getType().isBool())
    return I->getOperand(0);
  return B.createOp(Op::Ne, {V, B.getConstant(V->getType(), 0)});
}

Value *Arithmetic::convert(Value *V, bool IsSigned, Type To) {
  Type From = V->getType();
  if (From == To)
    return V;
  bool Narrows = From.isInt() || (From.isBits() && To.isBits() &&
                                  To.getWidth() < From.getWidth());
  Op O = Narrows ? Op::Trunc : IsSigned && !From.isBool() ? Op::SExt : Op::ZExt;
  if (auto *C = dyn_cast<Constant>(V))
    return B.getConstant(To, evaluate(O, To, From, C->getValue(), 0));
  return B.createOp(O, V, To);
}

void Arithmetic::check(Value *Holds, AssertKind Kind, const Twine &Message) {
  if (auto *C = dyn_cast<Constant>(Holds); C && !C->getValue().isZero())
    return;
  for (auto [Condition, Wanted] : Guards)
    Holds = B.createOp(
        Op::Or, {Wanted ? B.createOp(Op::Not, Condition) : Condition, Holds});
  B.createAssert(Holds, Message, Kind);
}

Value *Arithmetic::speculate(Value *Condition, bool Wanted,
                             function_ref<Value *()> Emit) {
  Guards.push_back({Condition, Wanted});
  Value *Result = Emit();
  Guards.pop_back();
  return Result;
}

Value *Arithmetic::withoutChecks(function_ref<Value *()> Emit) {
  llvm::SaveAndRestore None(Checks, CheckSet());
  llvm::SaveAndRestore Unchecked(IsUnchecked, true);
  return Emit();
}

void Arithmetic::checkOverflow(Op O, Value *Left, Value *Right) {
  Type Ty = Left->getType();
  if (!Checks.Overflow || !Ty.isBits())
    return;
  unsigned Width = Ty.getWidth();
  BigInt Least = -(BigInt(1) << (Width - 1));
  Type Wide = Type::getBits(O == Op::Mul ? 2 * Width : Width + 1);
  Value *Exact =
      B.createOp(O, {convert(Left, true, Wide), convert(Right, true, Wide)});
  check(B.createOp(
            Op::And,
            {B.createOp(Op::Ge, {Exact, B.getConstant(Wide, Least)}),
             B.createOp(Op::Le, {Exact, B.getConstant(Wide, -Least - 1)})}),
        AssertKind::Overflow, "signed overflow");
}

void Arithmetic::checkUnsignedOverflow(Op O, Value *Left, Value *Right) {
  Type Ty = Left->getType(), Wide = Type::getBits(2 * Ty.getWidth());
  Value *Exact =
      B.createOp(O, {convert(Left, false, Wide), convert(Right, false, Wide)});
  check(B.createOp(Op::ULt,
                   {Exact, B.getConstant(Wide, BigInt(1) << Ty.getWidth())}),
        AssertKind::Overflow, "unsigned overflow");
}

void Arithmetic::checkConversion(Value *From, bool FromIsSigned, Value *To,
                                 bool ToIsSigned) {
  if (!Checks.Conversion || !From->getType().isBits() ||
      !To->getType().isBits())
    return;
  Type Wide = Type::getBits(
      std::max(From->getType().getWidth(), To->getType().getWidth()) + 1);
  check(B.createOp(Op::Eq, {convert(From, FromIsSigned, Wide),
                            convert(To, ToIsSigned, Wide)}),
        AssertKind::Overflow, "this implicit conversion changes the value");
}

Value *Arithmetic::apply(Op O, Value *Left, Value *Right, bool IsSigned) {
  bool Divides = O == Op::Div || O == Op::Rem;
  if (Divides && Checks.Division)
    check(truth(Right), AssertKind::Division, "division by zero");
  // Processors trap on this one, as they do on a division by zero.
  Type Ty = Left->getType();
  const auto *Divisor = dyn_cast<Constant>(Right);
  if (Divides && IsSigned && Ty.isBits() &&
      (Checks.Overflow || Checks.DivisionOverflow) &&
      (!Divisor || Divisor->getValue() == -1))
    check(B.createOp(
              Op::Or,
              {B.createOp(Op::Ne,
                          {Left, B.getConstant(
                                     Ty, -(BigInt(1) << (Ty.getWidth() - 1)))}),
               B.createOp(Op::Ne, {Right, B.getConstant(Ty, -1)})}),
          Checks.Overflow ? AssertKind::Overflow : AssertKind::Division,
          "signed overflow");
  bool CanOverflow = O == Op::Add || O == Op::Sub || O == Op::Mul;
  if (CanOverflow && IsSigned)
    checkOverflow(O, Left, Right);
  if (CanOverflow && !IsSigned && Checks.UnsignedOverflow)
    checkUnsignedOverflow(O, Left, Right);
  if (IsSigned)
    return B.createOp(O, {Left, Right});
  if (O == Op::Gt || O == Op::Ge)
    std::swap(Left, Right);
  return B.createOp(O == Op::Lt || O == Op::Gt   ? Op::ULt
                    : O == Op::Le || O == Op::Ge ? Op::ULe
                    : O == Op::Div               ? Op::UDiv
                    : O == Op::Rem               ? Op::URem
                                                 : O,
                    {Left, Right});
}

Value *Arithmetic::negate(Value *V, bool IsSigned) {
  auto *C = dyn_cast<Constant>(V);
  if (C && !C->getValue().isNegative())
    return B.getConstant(V->getType(), -C->getValue());
  if (IsSigned)
    checkOverflow(Op::Sub, B.getConstant(V->getType(), 0), V);
  return B.createOp(Op::Neg, V);
}

Value *Arithmetic::isBelow(Value *V, bool IsSigned, uint64_t Limit) {
  Type Ty = V->getType();
  BigInt Bound = BigInt::fromUnsigned(Limit);
  if (auto *C = dyn_cast<Constant>(V)) {
    BigInt Number =
        IsSigned ? C->getValue() : C->getValue().wrapUnsigned(Ty.getWidth());
    return B.getBool(!Number.isNegative() && Number < Bound);
  }
  Value *Above = IsSigned ? B.createOp(Op::Ge, {V, B.getConstant(Ty, 0)})
                          : static_cast<Value *>(B.getBool(true));
  if (Ty.isBits() && Bound.bitLength() > Ty.getWidth() - IsSigned)
    return Above;
  Value *Below =
      B.createOp(IsSigned ? Op::Lt : Op::ULt, {V, B.getConstant(Ty, Bound)});
  return IsSigned ? B.createOp(Op::And, {Above, Below}) : Below;
}

void Arithmetic::checkIndex(Value *Index, bool IsSigned, uint64_t Length,
                            bool MayBePastEnd) {
  if (Checks.Bounds)
    check(isBelow(Index, IsSigned, Length + MayBePastEnd), AssertKind::Bounds,
          "index out of bounds; the length is " + Twine(Length));
}

void Arithmetic::checkIndex(Value *Index, bool IsSigned, Value *Length) {
  if (!Checks.Bounds)
    return;
  Type Ty = Length->getType();
  if (Ty.isBits() && Index->getType().isBits() &&
      Index->getType().getWidth() > Ty.getWidth())
    Ty = Index->getType();
  // An unsigned index that looks negative is too large anyway.
  Index = convert(Index, IsSigned, Ty);
  check(B.createOp(Op::And,
                   {B.createOp(Op::Ge, {Index, B.getConstant(Ty, 0)}),
                    B.createOp(Op::Lt, {Index, convert(Length, true, Ty)})}),
        AssertKind::Bounds, "index out of bounds");
}

void Arithmetic::checkLength(Value *Length, bool IsSigned) {
  if (Checks.Bounds && IsSigned)
    check(B.createOp(Op::Ge, {Length, B.getConstant(Length->getType(), 0)}),
          AssertKind::Bounds, "the length of this array is negative");
}

Value *Arithmetic::shift(bool IsLeft, Value *V, bool IsSigned, Value *Count,
                         bool CountIsSigned) {
  Type Ty = V->getType();
  if (Checks.Shift)
    check(isBelow(Count, CountIsSigned, Ty.getWidth()), AssertKind::Shift,
          "shift count out of range");
  Count = convert(Count, CountIsSigned, Ty);
  Value *Result = B.createOp(IsLeft     ? Op::Shl
                             : IsSigned ? Op::AShr
                                        : Op::LShr,
                             {V, Count});
  if (IsLeft && IsSigned && Checks.Overflow)
    check(B.createOp(Op::Eq, {B.createOp(Op::AShr, {Result, Count}), V}),
          AssertKind::Overflow, "signed overflow");
  return Result;
}
