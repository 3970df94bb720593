//===- Rewrites.cpp - Local rules on one operation ------------------------===//

// Constants gather on the right, and `gt`, `ge` and negated comparisons become
// `lt`, `le` and their like, so that equal values tend to be spelled alike.

#include "ts/Transforms/Combine.h"

using namespace ts;

namespace {
/// A comparison as the set of orderings that it accepts.
struct Orderings {
  enum : unsigned { Less = 1, Equal = 2, Greater = 4, All = 7 };
  enum Signedness { Either, Signed, Unsigned };

  static std::optional<Orderings> of(Value *V);
  void mirror() {
    std::swap(Left, Right);
    Set = (Set & Equal) | (Set & Less) << 2 | (Set & Greater) >> 2;
  }

  Value *Left, *Right;
  unsigned Set;
  Signedness Sign;
};

class Rewriter {
public:
  explicit Rewriter(IRBuilder &B) : B(B) {}
  Value *create(Op O, ArrayRef<Value *> Operands, Type Target = {});

private:
  // Each gives a simpler value, or null.
  Value *rewrite(Op O, Type Ty, ArrayRef<Value *> Operands);
  Value *rewriteChoice(Value *Condition, Value *X, Value *Y);
  Value *rewriteWithConstant(Op O, Value *X, const BigInt &C);
  Value *rewriteEquality(Op O, Value *X, const BigInt &C);
  Value *rewriteConversion(Op O, Type Ty, Value *X);
  Value *rewriteRead(Value *Array, Value *Index);
  Value *mergeComparisons(Op O, Value *X, Value *Y);
  Value *mergeFields(Value *X, Value *Y);

  Value *compare(Orderings Test);
  Value *constant(Type Ty, const BigInt &N) {
    return B.getConstant(Ty, normalize(Ty, N));
  }

  IRBuilder &B;
};
} // namespace

static Instruction *matchOp(Value *V, Op O) {
  auto *I = dyn_cast<Instruction>(V);
  return I && I->is(O) ? I : nullptr;
}

static const BigInt *matchNumber(const Value *V) {
  return isa<Constant>(V) ? &cast<Constant>(V)->getValue() : nullptr;
}

/// \p V as a base, which is null for a constant, plus a constant.
static std::pair<Value *, BigInt> splitOffset(Value *V) {
  if (const BigInt *N = matchNumber(V))
    return {nullptr, *N};
  if (Instruction *Sum = matchOp(V, Op::Add))
    if (const BigInt *N = matchNumber(Sum->getOperand(1)))
      return {Sum->getOperand(0), *N};
  return {V, 0};
}

/// \p V as the bits that a mask selects from another value, where they stand.
static std::pair<Value *, BigInt> splitField(Value *V) {
  Type Ty = V->getType();
  if (Instruction *Masked = matchOp(V, Op::And))
    if (const BigInt *Mask = matchNumber(Masked->getOperand(1)))
      return {Masked->getOperand(0), *Mask};
  auto Unshift = [](Value *&Rest, Op Shift) {
    Instruction *I = matchOp(Rest, Shift);
    const BigInt *Amount = I ? matchNumber(I->getOperand(1)) : nullptr;
    if (!Amount)
      return BigInt(0);
    Rest = I->getOperand(0);
    return *Amount;
  };
  Value *Rest = V;
  BigInt Low = Unshift(Rest, Op::Shl);
  Instruction *Wide = matchOp(Rest, Op::ZExt);
  Instruction *Narrow =
      Wide ? matchOp(Wide->getOperand(0), Op::Trunc) : nullptr;
  if (!Narrow || Narrow->getOperand(0)->getType() != Ty)
    return {V, -1};
  Rest = Narrow->getOperand(0);
  if (!Low.isZero() && Unshift(Rest, Op::LShr) != Low)
    return {V, -1};
  BigInt Ones = evaluate(Op::ZExt, Ty, Narrow->getType(), -1, 0);
  return {Rest, evaluate(Op::Shl, Ty, Ty, Ones, Low)};
}

/// Puts a value that went through memory as bytes together again.
Value *Rewriter::mergeFields(Value *X, Value *Y) {
  auto [XWhole, XMask] = splitField(X);
  auto [YWhole, YMask] = splitField(Y);
  if (XWhole != YWhole)
    return nullptr;
  Type Ty = X->getType();
  return create(Op::And,
                {XWhole, constant(Ty, evaluate(Op::Or, Ty, Ty, XMask, YMask))});
}

std::optional<Orderings> Orderings::of(Value *V) {
  static constexpr std::tuple<Op, unsigned, Signedness> Table[] = {
      {Op::Eq, Equal, Either},   {Op::Ne, Less | Greater, Either},
      {Op::Lt, Less, Signed},    {Op::Le, Less | Equal, Signed},
      {Op::ULt, Less, Unsigned}, {Op::ULe, Less | Equal, Unsigned}};
  for (auto [O, Set, Sign] : Table)
    if (Instruction *I = matchOp(V, O))
      return Orderings{I->getOperand(0), I->getOperand(1), Set, Sign};
  return std::nullopt;
}

Value *Rewriter::compare(Orderings Test) {
  if (Test.Set == 0 || Test.Set == Orderings::All)
    return B.getBool(Test.Set);
  if (Test.Set == Orderings::Equal ||
      Test.Set == (Orderings::Less | Orderings::Greater))
    return create(Test.Set == Orderings::Equal ? Op::Eq : Op::Ne,
                  {Test.Left, Test.Right});
  if (Test.Set & Orderings::Greater)
    Test.mirror();
  bool IsStrict = Test.Set == Orderings::Less;
  return create(Test.Sign == Orderings::Signed ? (IsStrict ? Op::Lt : Op::Le)
                                               : (IsStrict ? Op::ULt : Op::ULe),
                {Test.Left, Test.Right});
}

Value *Rewriter::mergeComparisons(Op O, Value *X, Value *Y) {
  std::optional<Orderings> P = Orderings::of(X), Q = Orderings::of(Y);
  if (!P || !Q || (P->Sign && Q->Sign && P->Sign != Q->Sign) ||
      P->Left->getType() != Q->Left->getType())
    return nullptr;
  if (!isSameValue(P->Left, Q->Left))
    Q->mirror();
  if (!isSameValue(P->Left, Q->Left) || !isSameValue(P->Right, Q->Right))
    return nullptr;
  P->Sign = std::max(P->Sign, Q->Sign);
  P->Set = O == Op::And  ? P->Set & Q->Set
           : O == Op::Or ? P->Set | Q->Set
                         : P->Set ^ Q->Set;
  return compare(*P);
}

Value *Rewriter::rewriteChoice(Value *Condition, Value *X, Value *Y) {
  if (const BigInt *Truth = matchNumber(Condition))
    return Truth->isZero() ? Y : X;
  if (isSameValue(X, Y))
    return X;
  if (X->getType().isBool() && isa<Constant>(X) && isa<Constant>(Y))
    return matchNumber(Y)->isZero() ? Condition : create(Op::Not, Condition);
  return nullptr;
}

Value *Rewriter::rewriteEquality(Op O, Value *X, const BigInt &C) {
  Type Ty = X->getType();
  if (Ty.isBool())
    return C.isZero() == (O == Op::Ne) ? X : create(Op::Not, X);
  if (Instruction *Choice = matchOp(X, Op::Ite);
      Choice && isa<Constant>(Choice->getOperand(1)) &&
      isa<Constant>(Choice->getOperand(2)))
    return create(Op::Ite,
                  {Choice->getOperand(0),
                   create(O, {Choice->getOperand(1), constant(Ty, C)}),
                   create(O, {Choice->getOperand(2), constant(Ty, C)})});
  if (Instruction *Wide = matchOp(X, Op::ZExt);
      Wide && Wide->getOperand(0)->getType().isBool() && (C == 0 || C == 1))
    return rewriteEquality(O, Wide->getOperand(0), C);
  for (Op Difference : {Op::Sub, Op::Xor})
    if (Instruction *I = matchOp(X, Difference); I && C.isZero())
      return create(O, I->operands());
  return nullptr;
}

Value *Rewriter::rewriteWithConstant(Op O, Value *X, const BigInt &C) {
  Type Ty = X->getType();
  bool IsAllOnes = C == normalize(Ty, -1);
  switch (O) {
  case Op::Eq:
  case Op::Ne:
    return rewriteEquality(O, X, C);
  case Op::Sub:
    return create(Op::Add, {X, constant(Ty, -C)});
  case Op::Mul:
    return C.isZero() ? constant(Ty, 0) : C == 1 ? X : nullptr;
  case Op::Shl:
  case Op::LShr:
  case Op::AShr:
    return C.isZero() ? X : nullptr;
  case Op::And:
    if (C.isZero() || IsAllOnes)
      return IsAllOnes ? X : constant(Ty, 0);
    break;
  case Op::Or:
  case Op::Xor:
    if (IsAllOnes)
      return O == Op::Or ? constant(Ty, C) : create(Op::Not, X);
    [[fallthrough]];
  case Op::Add:
    if (C.isZero())
      return X;
    break;
  default:
    return nullptr;
  }
  Instruction *Inner = matchOp(X, O);
  if (!Inner || !isa<Constant>(Inner->getOperand(1)))
    return nullptr;
  return create(O, {Inner->getOperand(0),
                    create(O, {Inner->getOperand(1), constant(Ty, C)})});
}

Value *Rewriter::rewriteConversion(Op O, Type Ty, Value *X) {
  Instruction *Inner = matchOp(X, Op::ZExt);
  if (!Inner && O != Op::ZExt)
    Inner = matchOp(X, Op::SExt);
  if (!Inner && O == Op::Trunc)
    Inner = matchOp(X, Op::Trunc);
  if (!Inner || !Ty.isBits() || !Inner->getOperand(0)->getType().isBits())
    return nullptr;
  Value *Source = Inner->getOperand(0);
  if (Source->getType() == Ty)
    return Source;
  return create(Source->getType().getWidth() > Ty.getWidth() ? Op::Trunc
                                                             : Inner->getOp(),
                Source, Ty);
}

Value *Rewriter::rewriteRead(Value *Array, Value *Index) {
  auto [Base, Offset] = splitOffset(Index);
  Value *Rest = Array;
  while (Instruction *Write = matchOp(Rest, Op::Write)) {
    auto [OtherBase, OtherOffset] = splitOffset(Write->getOperand(1));
    if (OtherBase != Base)
      break;
    if (OtherOffset == Offset)
      return Write->getOperand(2);
    Rest = Write->getOperand(0);
  }
  return Rest == Array ? nullptr : create(Op::Read, {Rest, Index});
}

Value *Rewriter::rewrite(Op O, Type Ty, ArrayRef<Value *> Operands) {
  if (O == Op::Ite)
    return rewriteChoice(Operands[0], Operands[1], Operands[2]);
  Value *X = Operands.front(), *Y = Operands.back();
  // Products of unbounded integers can grow past any limit.
  if (O == Op::Write || (O == Op::Mul && Ty.isInt()))
    return nullptr;
  const BigInt *Left = matchNumber(X), *Right = matchNumber(Y);
  if (Left && Right)
    return B.getConstant(Ty, evaluate(O, Ty, X->getType(), *Left, *Right));
  if (O == Op::Read)
    return rewriteRead(X, Y);
  if (isConversion(O))
    return rewriteConversion(O, Ty, X);
  if (O == Op::Not || O == Op::Neg) {
    if (Instruction *Inner = matchOp(X, O))
      return Inner->getOperand(0);
    std::optional<Orderings> Test = Orderings::of(X);
    if (Test)
      Test->Set ^= Orderings::All;
    return Test ? compare(*Test) : nullptr;
  }
  if (O == Op::Gt || O == Op::Ge)
    return create(O == Op::Gt ? Op::Lt : Op::Le, {Y, X});
  bool IsLogical = O == Op::And || O == Op::Or || O == Op::Xor;
  if (Left &&
      (IsLogical || O == Op::Add || O == Op::Mul || O == Op::Eq || O == Op::Ne))
    return create(O, {Y, X});
  if (Right)
    return X->getType().isArray() ? nullptr : rewriteWithConstant(O, X, *Right);
  if (X == Y && isComparison(O))
    return B.getBool(O == Op::Eq || O == Op::Le || O == Op::ULe);
  if (X == Y && IsLogical)
    return O == Op::Xor ? constant(Ty, 0) : X;
  if (O == Op::Or && Ty.isBits())
    return mergeFields(X, Y);
  if (IsLogical)
    return mergeComparisons(O, X, Y);
  auto [XBase, XOffset] = splitOffset(X);
  auto [YBase, YOffset] = splitOffset(Y);
  if (XBase == YBase && (O == Op::Sub || O == Op::Eq || O == Op::Ne))
    return create(
        O, {constant(X->getType(), XOffset), constant(X->getType(), YOffset)});
  return nullptr;
}

Value *Rewriter::create(Op O, ArrayRef<Value *> Operands, Type Target) {
  SmallVector<Type, 3> Types;
  for (const Value *Operand : Operands)
    Types.push_back(Operand->getType());
  Value *Simpler = rewrite(O, inferSort(O, Types, Target), Operands);
  return Simpler ? Simpler : B.createOp(O, Operands, Target);
}

Value *ts::createSimplified(IRBuilder &B, Op O, ArrayRef<Value *> Operands,
                            Type Target) {
  return Rewriter(B).create(O, Operands, Target);
}
