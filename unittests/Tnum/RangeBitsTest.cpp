//===- RangeBitsTest.cpp - Known bits in product with ranges --------------===//

#include "ts/Domains/Range.h"
#include "ts/Support/Random.h"
#include "ts/Tnum/Precision.h"
#include <gtest/gtest.h>

using namespace ts;

static constexpr Op WordOperations[] = {
    Op::Not, Op::And, Op::Or,   Op::Xor,  Op::Neg, Op::Add,  Op::Sub, Op::Mul,
    Op::Div, Op::Rem, Op::UDiv, Op::URem, Op::Shl, Op::LShr, Op::AShr};
static constexpr Op Comparisons[] = {Op::Eq, Op::Ne, Op::Lt,  Op::Le,
                                     Op::Gt, Op::Ge, Op::ULt, Op::ULe};

static void expectBothDirectionsSound(Op O, unsigned Width, Tnum A, Tnum B) {
  Tnum Result = applyToBits(O, Width, A, B);
  for (MachineWord X : listMembers(A))
    for (MachineWord Y : listMembers(B)) {
      MachineWord Z(Width, evaluate(O, Sort::getBits(Width),
                                    Sort::getBits(A.getWidth()), X.getSigned(),
                                    Y.getSigned())
                               .getSmall());
      ASSERT_TRUE(Result.contains(Z))
          << getName(O).str() << ' ' << toString(A) << ' ' << toString(B);
      ASSERT_TRUE(invertOnBits(O, Tnum::of(Z), B).contains(X))
          << getName(O).str() << ' ' << toString(A) << ' ' << toString(B);
    }
}

TEST(RangeBitsTest, TransferCoversEveryResultAndOperand) {
  std::vector<Tnum> All = tnum::listTnums(3);
  for (Tnum A : All) {
    for (Op O : WordOperations)
      for (Tnum B : All)
        expectBothDirectionsSound(O, 3, A, B);
    expectBothDirectionsSound(Op::Trunc, 2, A, A);
    expectBothDirectionsSound(Op::ZExt, 5, A, A);
    expectBothDirectionsSound(Op::SExt, 5, A, A);
  }
}

TEST(RangeBitsTest, BoundsMoveToTheNearestMembers) {
  for (Tnum A : tnum::listTnums(4))
    for (int64_t Low = -8; Low < 8; ++Low)
      for (int64_t High = Low; High < 8; ++High) {
        Range Due, Reduced = Range(Interval(Low, High)).meet(A);
        for (MachineWord X : listMembers(A))
          if (Low <= X.getSigned() && X.getSigned() <= High)
            Due = Due.join(Range::of(X.getSigned()), Sort::getInt());
        ASSERT_EQ(Reduced.getBounds(), Due.getBounds())
            << toString(A) << ' ' << Low << ' ' << High;
      }
}

TEST(RangeBitsTest, EachPartInformsTheOthers) {
  Sort Byte = Sort::getBits(8);
  EXPECT_EQ(toString(Range(Interval(16, 19)).getBits(Byte)), "000100??");
  EXPECT_EQ(toString(Range({-128, 127}, Congruence::get(12, 5)).getBits(Byte)),
            "??????01");
  EXPECT_EQ(toString(Range::of(1).join(Range::of(8), Byte).getBits(Byte)),
            "0000?00?");
  EXPECT_EQ(Range::getFull(Byte).meet(*parseTnum("?????101")).getCongruence(),
            Congruence::get(8, 5));
  EXPECT_EQ(toString(Range::of(INT64_MIN).getBits(Sort::getBits(64))),
            "1" + std::string(63, '0'));
}

// Chains of operations, each on ranges that earlier ones made, with a known
// member of each.
TEST(RangeBitsTest, ProductNeverLosesAValue) {
  struct Sample {
    BigInt Member;
    Range Cover;
  };
  Random Dice(1);
  for (unsigned Round = 0; Round < 600; ++Round) {
    Sort S = Sort::getBits(Dice.pick(std::array{1, 2, 4, 8, 32, 63, 64, 65}));
    auto Constant = [&] {
      BigInt Edge = BigInt(1) << Dice.below(S.getWidth() + 1);
      return normalize(S, Dice.oneIn(3) ? BigInt::fromUnsigned(Dice.next())
                                        : (Dice.oneIn(2) ? Edge : 0) +
                                              Dice.between(-2, 3));
    };
    std::vector<Sample> Pool{{Constant(), Range::getFull(S)}};
    while (Pool.size() < 60) {
      Sample A = Dice.pick(Pool), B = Dice.pick(Pool), Next = A;
      Op O = Dice.pick(WordOperations), Test = Dice.pick(Comparisons);
      if (getArity(O) == 1)
        B = A;
      BigInt Holds = evaluate(Test, Sort::getBool(), S, A.Member, B.Member);
      ASSERT_TRUE(Range::apply(Test, Sort::getBool(), S, A.Cover, B.Cover)
                      .contains(Holds))
          << Round;
      switch (Dice.below(7)) {
      case 0:
        Next.Cover = Range::of(Next.Member = Constant());
        break;
      case 1:
      case 2:
        Next = {B.Member, Dice.oneIn(3) ? A.Cover.widen(B.Cover, S)
                                        : A.Cover.join(B.Cover, S)};
        ASSERT_TRUE(Next.Cover.contains(A.Member)) << Round;
        break;
      case 3:
        if (Test != Op::ULt && Test != Op::ULe)
          Next.Cover = A.Cover.restrict(
              Holds.isZero() ? negateComparison(Test) : Test, B.Cover);
        break;
      default:
        Next = {evaluate(O, S, S, A.Member, B.Member),
                Range::apply(O, S, S, A.Cover, B.Cover)};
      }
      ASSERT_TRUE(Next.Cover.contains(Next.Member))
          << Round << ' ' << Pool.size();
      ASSERT_TRUE(!A.Cover.includes(B.Cover, S) || A.Cover.contains(B.Member))
          << Round;
      ASSERT_TRUE(A.Cover.widen(B.Cover, S).includes(B.Cover, S))
          << Round << ' ' << Pool.size();
      Pool.push_back(Next);
    }
  }
}

TEST(RangeBitsTest, CountersWidenInAFewRounds) {
  Sort S = Sort::getBits(64);
  for (auto [O, Start, By] : {std::tuple(Op::Add, int64_t(0), 1),
                              {Op::Add, 7, 1000},
                              {Op::Mul, 1, 3},
                              {Op::Sub, 1 << 20, 1}}) {
    Range Header = Range::of(Start);
    unsigned Rounds = 0;
    for (Range Next; !Header.includes(
                         Next = Range::apply(O, S, S, Header, Range::of(By)),
        S) && Rounds < 100;
         ++Rounds)
      Header = Header.widen(Next, S);
    EXPECT_LE(Rounds, 5U) << getName(O).str() << ' ' << By;
  }
}
