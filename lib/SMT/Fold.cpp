//===- Fold.cpp - The rewrites applied as terms are built -----------------===//

// After the rules that terms share with the IR come their normal forms.
// Constants gather at the top of a sum, so that a counter stays `start + n`
// however often it is incremented, and operands that commute are put in order.

#include "ts/SMT/ArrayValue.h"
#include "ts/SMT/RewriteRules.h"
#include "ts/SMT/Term.h"
#include "llvm/ADT/SmallPtrSet.h"

using namespace ts;

namespace {
/// A term seen as `Base op Constant`. A constant has no base.
struct Split {
  Term Base;
  BigInt Constant;
};
} // namespace

static Split split(Term T, Op O) {
  if (T->isConstant())
    return {nullptr, T->getValue()};
  if (T->is(O) && T->getOperand(1)->isConstant() &&
      !T->getOperand(0)->isConstant())
    return {T->getOperand(0), T->getOperand(1)->getValue()};
  return {T, O == Op::Mul ? 1 : 0};
}

struct TermBuilder::Algebra {
  using Node = Term;
  static Sort sortOf(Term T) { return T->getSort(); }
  static const BigInt *number(Term T) {
    return T->isConstant() ? &T->getValue() : nullptr;
  }
  static Term match(Term T, Op O) { return T->is(O) ? T : nullptr; }
  static bool areSame(Term A, Term B) { return A == B; }
  Term constant(Sort S, const BigInt &N) { return Terms.getConstant(S, N); }
  Term create(Op O, ArrayRef<Term> Operands, Sort Target = {}) {
    return Terms.apply(O, Operands, Target);
  }
  Term createAsIs(Op O, ArrayRef<Term> Operands, Sort Result) {
    return Terms.intern(O, Result, Operands);
  }

  TermBuilder &Terms;
};

static bool areOutOfOrder(Term A, Term B) {
  return !B->isConstant() && B->precedes(A);
}

Term TermBuilder::connect(Op O, ArrayRef<Term> Terms) {
  Term Neutral = getBool(O == Op::And), Absorbing = getBool(O != Op::And);
  SmallVector<Term, 4> Kept;
  llvm::SmallPtrSet<Term, 4> Positive, Negative;
  for (Term T : Terms) {
    if (T == Neutral)
      continue;
    if (Folds) {
      bool IsNegated = T->is(Op::Not);
      Term Atom = IsNegated ? T->getOperand(0) : T;
      if (T == Absorbing || (IsNegated ? Positive : Negative).contains(Atom))
        return Absorbing;
      if (!(IsNegated ? Negative : Positive).insert(Atom).second)
        continue;
    }
    Kept.push_back(T);
  }
  if (Kept.size() <= 1)
    return Kept.empty() ? Neutral : Kept[0];
  return intern(O, Sort::getBool(), Kept);
}

Term TermBuilder::foldIte(Term Condition, Term A, Term B) {

  if (Condition->is(Op::Not))
    return ite(Condition->getOperand(0), B, A);
  if (A->is(Op::Ite) && A->getOperand(0) == Condition)
    return ite(Condition, A->getOperand(1), B);
  if (B->is(Op::Ite) && B->getOperand(0) == Condition)
    return ite(Condition, A, B->getOperand(2));

  Sort S = A->getSort();
  if (S.isBool()) {
    if (A->isConstant())
      return A->isTrue() ? disjoin(Condition, B)
                         : conjoin(negate(Condition), B);
    if (B->isConstant())
      return B->isTrue() ? implies(Condition, A) : conjoin(Condition, A);
    return nullptr;
  }
  Split X = split(A, Op::Add), Y = split(B, Op::Add);
  if (X.Base && X.Base == Y.Base)
    return add(X.Base, ite(Condition, getConstant(S, X.Constant),
                           getConstant(S, Y.Constant)));
  return nullptr;
}

Term TermBuilder::foldComparison(Op O, Term A, Term B) {
  Sort S = A->getSort();
  if (O == Op::Eq && areOutOfOrder(A, B))
    return eq(B, A);
  // Wrapping keeps equality under a shift, but not order.
  if (S.isBool() || S.isArray() || (S.isBits() && O != Op::Eq))
    return nullptr;

  Split X = split(A, Op::Add), Y = split(B, Op::Add);
  if (!Y.Base && !X.Constant.isZero())
    return apply(O, {X.Base, getConstant(S, Y.Constant - X.Constant)});
  if (!X.Base && !Y.Constant.isZero())
    return apply(O, {getConstant(S, X.Constant - Y.Constant), Y.Base});
  if (S.isInt() && !X.Base)
    return negate(le(B, getInt(X.Constant - 1)));
  if (S.isInt() && O == Op::Eq && !Y.Base)
    if (Split Product = split(A, Op::Mul);
        Product.Constant != 1 && !Product.Constant.isZero())
      return (Y.Constant % Product.Constant).isZero()
                 ? eq(Product.Base, getInt(Y.Constant / Product.Constant))
                 : False;
  return nullptr;
}

Term TermBuilder::foldSum(Term A, Term B) {
  Sort S = A->getSort();
  Split X = split(A, Op::Add), Y = split(B, Op::Add);
  Term Base = X.Base ? X.Base : Y.Base;
  if (X.Base && Y.Base) {
    Split P = split(X.Base, Op::Mul), Q = split(Y.Base, Op::Mul);
    if (P.Base == Q.Base)
      Base = mul(P.Base, P.Constant + Q.Constant);
    else if (X.Base->precedes(Y.Base))
      Base = intern(Op::Add, S, {X.Base, Y.Base});
    else
      Base = intern(Op::Add, S, {Y.Base, X.Base});
  }
  Term Offset = getConstant(S, X.Constant + Y.Constant);
  if (Offset->getValue().isZero())
    return Base;
  if (split(Base, Op::Add).Base != Base)
    return add(Base, Offset);
  return intern(Op::Add, S, {Base, Offset});
}

Term TermBuilder::foldProduct(Term A, Term B) {
  if (areOutOfOrder(A, B))
    return mul(B, A);
  if (!B->isConstant())
    return nullptr;
  const BigInt &Factor = B->getValue();

  if (Split X = split(A, Op::Mul);
      X.Base != A && !isTooLargeToMultiply(X.Constant, Factor))
    return mul(X.Base, X.Constant * Factor);
  if (Split X = split(A, Op::Add);
      X.Base != A && !isTooLargeToMultiply(X.Constant, Factor))
    return add(mul(X.Base, B), X.Constant * Factor);
  return nullptr;
}

Term TermBuilder::fold(Op O, Sort S, ArrayRef<Term> Operands) {
  if (Term Simpler = RewriteRules(Algebra{*this}).rewrite(O, S, Operands))
    return Simpler;
  if (O == Op::Ite)
    return foldIte(Operands[0], Operands[1], Operands[2]);

  Term A = Operands.front(), B = Operands.back();
  if (O == Op::Write) {
    std::optional<BigInt> Written;
    if (A->isConstant() && Operands[1]->isConstant() && B->isConstant())
      Written =
          writeElement(A->getValue(), Operands[1]->getValue(), B->getValue());
    return Written ? getConstant(S, *Written) : nullptr;
  }
  if (A->isConstant() && B->isConstant())
    return nullptr;

  switch (O) {
  case Op::Eq:
  case Op::Le:
  case Op::ULe:
    return foldComparison(O, A, B);
  case Op::Read:
    // An array that holds one value everywhere.
    return A->isConstant() && A->getValue().isSmall()
               ? getConstant(S, readElement(A->getValue(), 0))
               : nullptr;
  case Op::Neg:
    return mul(A, BigInt(-1));
  case Op::Add:
    return foldSum(A, B);
  case Op::Sub:
    return add(A, apply(Op::Neg, B));
  case Op::Mul:
    return foldProduct(A, B);
  case Op::And:
  case Op::Or:
  case Op::Xor:
    if (S.isBool())
      return negate(eq(A, B));
    return areOutOfOrder(A, B) ? apply(O, {B, A}) : nullptr;
  case Op::FAdd:
  case Op::FMul:
    return A->isConstant() || areOutOfOrder(A, B) ? apply(O, {B, A}) : nullptr;
  case Op::ZExt:
    return A->getSort().isBool() ? ite(A, getConstant(S, 1), getConstant(S, 0))
                                 : nullptr;
  default:
    return nullptr;
  }
}
