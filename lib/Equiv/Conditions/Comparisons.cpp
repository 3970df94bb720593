//===- Comparisons.cpp - Recognising what a test compares -----------------===//

#include "Conditions/Concatenation.h"
#include "Conditions/Simplify.h"
#include "ts/Support/Random.h"

using namespace ts;
using namespace ts::equiv;

static bool isQuantity(Term T) {
  return T->getSort().isIntegral() &&
         (T->isVariable() || T->isCall() || T->is(Op::Read) || isWord(T));
}

/// Drops the casts from both sides of a comparison.
static Term dropExtensions(TermBuilder &Terms, Term Test) {
  Term A = Test->getOperand(0), B = Test->getOperand(1);
  Term Wide = A->isConstant() ? B : A;
  if (!Wide->is(Op::ZExt) && !Wide->is(Op::SExt))
    return nullptr;
  Sort Narrow = Wide->getOperand(0)->getSort();
  auto Strip = [&](Term T) -> Term {
    if (T->is(Wide->getOp()) && T->getOperand(0)->getSort() == Narrow)
      return T->getOperand(0);
    Term Low = T->isConstant() ? Terms.apply(Op::Trunc, T, Narrow) : nullptr;
    return Low && Terms.apply(Wide->getOp(), Low, T->getSort()) == T ? Low
                                                                     : nullptr;
  };
  if (!Narrow.isBits() || !Strip(A) || !Strip(B))
    return nullptr;
  return Terms.apply(Test->is(Op::Le) && Wide->is(Op::ZExt) ? Op::ULe
                                                            : Test->getOp(),
                     {Strip(A), Strip(B)});
}

/// If \p Test depends on just one or two quantities, looks for a comparison of
/// them that says the same, as for a formula over a processor's flags.
static Term recogniseComparison(Pair &P, Term Test) {
  constexpr unsigned MaxSize = 48, NumSamples = 64, MaxQueries = 4;
  TermBuilder &Terms = P.Terms;
  llvm::SetVector<Term> Quantities, Seen;
  std::set<BigInt> Numbers{0};
  visitBottomUp(
      Test,
      [&](Term T) {
        if (isQuantity(T))
          Quantities.insert(T);
        return isQuantity(T) || Seen.contains(T) || Seen.size() > MaxSize;
      },
      [&](Term T) {
        Seen.insert(T);
        if (T->isConstant() && T->getSort().isIntegral())
          Numbers.insert({T->getValue(), -T->getValue()});
      });
  if (Seen.size() > MaxSize || Quantities.empty() || Quantities.size() > 2 ||
      Quantities.front()->getSort() != Quantities.back()->getSort() ||
      llvm::all_of(Test->operands(),
                   [](Term T) { return T->isConstant() || isQuantity(T); }))
    return nullptr;

  Term X = Quantities.front();
  Sort S = X->getSort();
  std::vector<Term> Others{Quantities.back()};
  if (Quantities.size() == 1) {
    Others.clear();
    for (const BigInt &Number : Numbers)
      Others.push_back(Terms.getConstant(S, normalize(S, Number)));
  }
  Numbers.insert(BigInt(1) << (S.isBits() ? S.getWidth() - 1 : 8));
  std::vector<BigInt> Pool(Numbers.begin(), Numbers.end());
  std::vector<Valuation> Samples(NumSamples);
  Random Dice(0);
  for (Valuation &Sample : Samples)
    for (Term Quantity : Quantities) {
      const BigInt &Near = Dice.pick(Pool);
      Sample.set(Quantity, normalize(S, Near + Dice.between(-1, 1)));
    }

  unsigned NumQueries = 0;
  for (Op O : {Op::Eq, Op::Le, Op::Lt, Op::ULe, Op::ULt})
    for (Term Y : Others) {
      if (!S.isBits() && (O == Op::ULe || O == Op::ULt))
        return nullptr;
      Term Plain = Terms.apply(O, {X, Y});
      for (Term Guess : {Plain, Terms.negate(Plain)})
        if (llvm::all_of(Samples,
                         [&](Valuation &V) { return V(Guess) == V(Test); }) &&
            ++NumQueries <= MaxQueries &&
            P.Logic.isUnsatisfiable(Terms.negate(Terms.eq(Guess, Test))))
          return Guess;
    }
  return nullptr;
}

Term equiv::rewriteComparisons(Pair &P, Term Condition) {
  Substitution Rewrite(P.Terms);
  for (Term T : collectSubterms(Condition)) {
    Term Test = Rewrite(T);
    if (!T->getSort().isBool() || !Test->isApplication() ||
        !isComparison(Test->getOp()))
      continue;
    Term Plainer = dropExtensions(P.Terms, Test);
    if (!Plainer && Test->is(Op::Eq) && !isWord(Test->getOperand(0)))
      Plainer =
          splitEquality(P.Terms, Test->getOperand(0), Test->getOperand(1));
    if (Plainer)
      Rewrite.set(T, rewriteComparisons(P, Plainer));
    else if ((Plainer = recogniseComparison(P, Test)))
      Rewrite.set(T, Plainer);
  }
  return Rewrite(Condition);
}
