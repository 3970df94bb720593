//===- Rewrites.cpp - Local rules on one operation ------------------------===//

// After the rules that the IR shares with terms, `gt`, `ge` and negated
// comparisons become `lt`, `le` and their like, so that equal values tend to be
// spelled alike.

#include "ts/SMT/RewriteRules.h"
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

/// Also the algebra of the shared rules.
class Rewriter {
public:
  using Node = Value *;
  explicit Rewriter(IRBuilder &B) : B(B) {}

  static Type sortOf(const Value *V) { return V->getType(); }
  static const BigInt *number(const Value *V) {
    return isa<Constant>(V) ? &cast<Constant>(V)->getValue() : nullptr;
  }
  static Instruction *match(Value *V, Op O) {
    auto *I = dyn_cast<Instruction>(V);
    return I && I->is(O) ? I : nullptr;
  }
  static bool areSame(Value *X, Value *Y) { return isSameValue(X, Y); }
  Value *constant(Type Ty, const BigInt &N) {
    return B.getConstant(Ty, normalize(Ty, N));
  }
  Value *create(Op O, ArrayRef<Value *> Operands, Type Target = {});
  Value *createAsIs(Op O, ArrayRef<Value *> Operands, Type Result) {
    return B.createOp(O, Operands, Result);
  }

private:
  // Each gives a simpler value, or null.
  Value *rewrite(Op O, Type Ty, ArrayRef<Value *> Operands);
  Value *mergeComparisons(Op O, Value *X, Value *Y);
  Value *compare(Orderings Test);

  IRBuilder &B;
};
} // namespace

std::optional<Orderings> Orderings::of(Value *V) {
  static constexpr std::tuple<Op, unsigned, Signedness> Table[] = {
      {Op::Eq, Equal, Either},   {Op::Ne, Less | Greater, Either},
      {Op::Lt, Less, Signed},    {Op::Le, Less | Equal, Signed},
      {Op::ULt, Less, Unsigned}, {Op::ULe, Less | Equal, Unsigned}};
  for (auto [O, Set, Sign] : Table)
    if (Instruction *I = Rewriter::match(V, O))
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

Value *Rewriter::rewrite(Op O, Type Ty, ArrayRef<Value *> Operands) {
  // Products of unbounded integers can grow past any limit.
  if (O == Op::Mul && Ty.isInt())
    return nullptr;
  if (Value *Simpler = RewriteRules(*this).rewrite(O, Ty, Operands))
    return Simpler;
  Value *X = Operands.front(), *Y = Operands.back();
  if (O == Op::Gt || O == Op::Ge)
    return create(O == Op::Gt ? Op::Lt : Op::Le, {Y, X});
  if (O == Op::And || O == Op::Or || O == Op::Xor)
    return mergeComparisons(O, X, Y);
  std::optional<Orderings> Test =
      O == Op::Not ? Orderings::of(X) : std::nullopt;
  if (!Test)
    return nullptr;
  Test->Set ^= Orderings::All;
  return compare(*Test);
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
