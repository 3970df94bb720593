//===- RangeTest.cpp - Transfer functions against enumeration -------------===//

#include "ts/Domains/Range.h"
#include "ts/Domains/LinearSpace.h"
#include "ts/Support/Random.h"
#include "gtest/gtest.h"
#include <numeric>

using namespace ts;

static constexpr Op AllOperations[] = {
#define TS_OPERATION(Id, Name, Signature) Op::Id,
#include "ts/SMT/Operations.def"
};

/// A few values, and a range that holds them: their join, perhaps widened.
static std::pair<Range, std::vector<BigInt>> randomSet(Random &Dice, Sort S) {
  const BigInt Centres[] = {
      0, 0, 0, 0, 0, INT32_MAX, INT64_MAX, INT64_MIN, BigInt(1) << 70};
  BigInt Centre = Dice.pick(Centres);
  Range R;
  std::vector<BigInt> Members;
  for (int64_t Left = Dice.between(1, 3); Left > 0; --Left) {
    Range One = Range::of(
        Members.emplace_back(normalize(S, Centre + Dice.between(-4, 4))));
    R = Dice.oneIn(5) ? R.widen(One, S) : R.join(One, S);
  }
  for (int Offset = -4; Offset <= 4; ++Offset)
    if (BigInt Near = normalize(S, Centre + Offset); R.contains(Near))
      Members.push_back(Near);
  return {R, Members};
}

TEST(RangeTest, EveryOperationCoversEveryConcreteResult) {
  const Sort Sorts[] = {Sort::getBool(),   Sort::getInt(),   Sort::getInt(),
                        Sort::getBits(1),  Sort::getBits(3), Sort::getBits(32),
                        Sort::getBits(64), Sort::getBits(80)};
  Random Dice(1);
  for (int Trial = 0; Trial < 40000; ++Trial) {
    Op O = Dice.pick(AllOperations);
    Sort S = Dice.pick(Sorts),
         Result =
             inferSort(O, SmallVector<Sort>(getArity(O), S), Dice.pick(Sorts));
    if (Result.isVoid() || O == Op::Ite)
      continue;
    auto [A, InA] = randomSet(Dice, S);
    auto [B, InB] = getArity(O) == 1 ? std::pair(A, InA) : randomSet(Dice, S);
    Range Abstract = Range::apply(O, Result, S, A, B);
    for (const BigInt &X : InA)
      for (const BigInt &Y : InB) {
        BigInt Exact = evaluate(O, Result, S, X, Y);
        ASSERT_TRUE(Abstract.contains(Exact))
            << getName(O).str() << ' ' << S.getName() << ' ' << X.toString()
            << ", " << Y.toString();
        if (isComparison(O) && O != Op::ULt && O != Op::ULe && Exact == 1) {
          ASSERT_TRUE(A.restrict(O, B).contains(X));
        }
      }
  }
}

TEST(RangeTest, IntervalAndCongruenceTightenEachOther) {
  Range Even(Interval(1, 9), Congruence::get(2, 0));
  EXPECT_EQ(Even.getBounds(), Interval(2, 8));
  EXPECT_TRUE(Even.meet(Range::of(5)).isEmpty());
}

TEST(LinearSpaceTest, EquationsHoldOnExactlyTheSpan) {
  LinearSpace Space(4);
  EXPECT_TRUE(Space.add({1, 0, 7, 2}));
  EXPECT_TRUE(Space.add({1, 2, 13, 1}));
  EXPECT_FALSE(Space.add({1, 4, 19, 0}));
  std::vector<LinearSpace::Vector> Equations = Space.getEquations();
  ASSERT_EQ(Equations.size(), 2U);
  auto Satisfies = [&](const LinearSpace::Vector &Point) {
    return llvm::all_of(Equations, [&](const LinearSpace::Vector &E) {
      return std::inner_product(E.begin(), E.end(), Point.begin(), BigInt())
          .isZero();
    });
  };
  EXPECT_TRUE(Satisfies({1, 6, 25, -1}));
  EXPECT_FALSE(Satisfies({1, 6, 25, 0}));
}
