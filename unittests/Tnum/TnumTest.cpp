//===- TnumTest.cpp - The domain on machine words -------------------------===//

#include "ts/Support/Random.h"
#include "ts/Tnum/Precision.h"
#include "ts/Tnum/SymbolicWord.h"
#include <gtest/gtest.h>

using namespace ts;
using namespace ts::tnum;

static Tnum tnumOf(StringRef Trits) { return *parseTnum(Trits); }

static std::string product(MulVariant Variant, StringRef A, StringRef B) {
  return toString(multiply(tnumOf(A), tnumOf(B), Variant));
}

TEST(TnumTest, TritsRoundTrip) {
  for (const std::string &Trits :
       {std::string("?"), std::string("01?"), "1" + std::string(63, '?')})
    EXPECT_EQ(toString(tnumOf(Trits)), Trits);
  for (const std::string &Bad : {std::string(), std::string("0x"),
                                 std::string("2"), std::string(65, '0')})
    EXPECT_FALSE(parseTnum(Bad)) << Bad;
}

TEST(TnumTest, EmptinessSpreadsThroughAllButUnion) {
  Tnum A = tnumOf("0?1"), Empty = A.meet(tnumOf("??0"));
  ASSERT_TRUE(Empty.isEmpty());
  EXPECT_EQ(Empty, Tnum::range({3, 2}, {3, 1}));
  for (Operator O : getSoundOperators()) {
    if (getShape(O) == Shape::Other)
      continue;
    Tnum Due = O == Operator::Union ? A : Empty;
    EXPECT_EQ(applyToTnums(O, Empty, A), Due) << getName(O).str();
    if (getShape(O) == Shape::Binary) {
      EXPECT_EQ(applyToTnums(O, A, Empty), Due) << getName(O).str();
    }
  }
}

TEST(TnumTest, ShiftsPastTheWidthLeaveOnlyFill) {
  Tnum A = tnumOf("?" + std::string(63, '1'));
  for (uint64_t Count : {uint64_t(64), uint64_t(65), ~uint64_t(0)}) {
    EXPECT_EQ(A.shl(MachineWord(64, Count)), A.getZero());
    EXPECT_EQ(A.lshr(MachineWord(64, Count)), A.getZero());
    EXPECT_EQ(A.ashr(MachineWord(64, Count)), A.getFull());
  }
  EXPECT_EQ(Tnum::range({64, 0}, {64, ~uint64_t(0)}), A.getFull());
}

TEST(TnumTest, EachStrongerMultiplicationHasAWitness) {
  EXPECT_EQ(product(MulVariant::Linux25, "011", "0?1"), "??1");
  EXPECT_EQ(product(MulVariant::Linux25, "0?1", "011"), "0?1");
  EXPECT_EQ(product(MulVariant::Both, "01?", "111"), "???");
  EXPECT_EQ(product(MulVariant::Split, "01?", "111"), "1??");
  EXPECT_EQ(product(MulVariant::Split, "01??", "1111"), "????");
  EXPECT_EQ(
      toString(Image::of(Operator::Mul, tnumOf("01??"), tnumOf("1111")).Best),
      "1???");
}

TEST(TnumTest, Cgo22IsNotMonotone) {
  EXPECT_EQ(product(MulVariant::Cgo22, "000011", "000???"), "0?????");
  EXPECT_EQ(product(MulVariant::Cgo22, "000011", "000??1"), "?????1");
}

TEST(TnumTest, SplitIsCommutative) {
  std::vector<Tnum> All = listTnums(4);
  for (Tnum A : All)
    for (Tnum B : All)
      ASSERT_EQ(multiply(A, B), multiply(B, A));
}

// The proofs are about SymbolicWord, so they carry over only if this holds.
TEST(TnumTest, MachineWordsAgreeWithTerms) {
  Random Dice(1);
  for (unsigned Width = 1; Width <= 64; ++Width) {
    TermBuilder Terms;
    auto Lift = [&](MachineWord X) {
      return SymbolicWord{&Terms, Terms.getConstant(Sort::getBits(X.getWidth()),
                                                    X.getSigned())};
    };
    auto Draw = [&] {
      const uint64_t Choices[] = {0, ~uint64_t(0), Dice.below(70), Dice.next(),
                                  uint64_t(1) << (Width - 1)};
      return MachineWord(Width, Dice.pick(Choices));
    };
    auto Everything = [](auto X, auto Y, unsigned Other) {
      auto [High, Low] = X.multiplyWide(Y);
      return std::vector{~X,
                         X & Y,
                         X | Y,
                         X ^ Y,
                         X + Y,
                         X - Y,
                         X * Y,
                         High,
                         Low,
                         X.shl(Y),
                         X.lshr(Y),
                         X.ashr(Y),
                         X.zextOrTrunc(Other),
                         X.sextOrTrunc(Other),
                         X.constant(~uint64_t(5)),
                         X.select(X.ule(Y), X, Y),
                         X.select(X == Y, X, ~X),
                         X.select(X.isZero(), Y, ~Y)};
    };
    for (int Round = 0; Round < 50; ++Round) {
      MachineWord X = Draw(), Y = Draw();
      unsigned Other = Dice.between(1, 64);
      std::vector<MachineWord> Machine = Everything(X, Y, Other);
      std::vector<SymbolicWord> Symbolic = Everything(Lift(X), Lift(Y), Other);
      for (size_t I = 0; I < Machine.size(); ++I)
        ASSERT_EQ(Lift(Machine[I]).T, Symbolic[I].T)
            << "operation " << I << " at " << Width << " bits";
    }
  }
}
