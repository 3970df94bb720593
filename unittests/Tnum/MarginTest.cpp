//===- MarginTest.cpp - The popcount margin -------------------------------===//

#include "ts/Tnum/Margin.h"
#include "ts/Tnum/Precision.h"
#include <gtest/gtest.h>

using namespace ts;
using namespace ts::tnum;

TEST(MarginTest, HistogramMatchesEnumeration) {
  for (Operator O : {Operator::Add, Operator::Sub})
    for (unsigned Width = 1; Width <= 5; ++Width) {
      std::map<int, BigInt> All, Safe;
      for (Tnum A : listTnums(Width))
        for (Tnum B : listTnums(Width)) {
          int Excess = countUnknownBits(applyToTnums(O, A, B)) -
                       countUnknownBits(A) - countUnknownBits(B);
          All[Excess] += 1;
          if (O == Operator::Add
                  ? (A.getHigh().getUnsigned() + B.getHigh().getUnsigned()) >>
                            Width ==
                        0
                  : B.getHigh().ule(A.getLow()))
            Safe[Excess] += 1;
        }
      EXPECT_TRUE(countMargin(O, Width, Overflow::Allowed).Histogram == All)
          << Width;
      EXPECT_TRUE(countMargin(O, Width, Overflow::Excluded).Histogram == Safe)
          << Width;
    }
}

TEST(MarginTest, OneUnknownBitCanSpreadToAll) {
  for (unsigned Width : {2, 3, 4, 5, 6, 8, 16, 64}) {
    Margin All = countMargin(Operator::Add, Width, Overflow::Allowed),
           Safe = countMargin(Operator::Add, Width, Overflow::Excluded);
    EXPECT_EQ(All.Excess + 1U, Width);
    EXPECT_EQ(Safe.Excess + 1U, Width);
    EXPECT_TRUE(All.Histogram[All.Excess] == BigInt(2) << Width);
    EXPECT_EQ(toString(All.A), std::string(Width, '1'));
    EXPECT_EQ(toString(Safe.A), "0" + std::string(Width - 1, '1'));
    EXPECT_EQ(toString(Safe.B), std::string(Width - 1, '0') + "?");
    EXPECT_EQ(toString(Safe.Result), std::string(Width, '?'));
  }
}

TEST(MarginTest, WideHistogramsAreExact) {
  auto At = [](unsigned Width) {
    return countMargin(Operator::Add, Width, Overflow::Allowed);
  };
  EXPECT_EQ(At(8).countPairs(0).toString(), "18490433");
  EXPECT_EQ(At(16).countPairs(0).toString(), "387395200114305");
  EXPECT_EQ(At(16).countPairs().toString(), "1853020188851841");
  EXPECT_NEAR(At(8).getMeanExcess(), 0.765, 5e-4);
  EXPECT_NEAR(At(16).getMeanExcess(), 2.009, 5e-4);
}

TEST(MarginTest, SolverProvesTheMarginAndRefutesLess) {
  for (unsigned Width : {8, 16, 32, 64}) {
    Theory T(Width);
    stateMargin(T, Operator::Add, Overflow::Allowed, Width - 1);
    stateMargin(T, Operator::Add, Overflow::Allowed, Width - 2);
    std::vector<Outcome> Outcomes = prove(T);
    EXPECT_EQ(Outcomes[0].Answer, Verdict::Proved) << Width;
    EXPECT_EQ(Outcomes[1].Answer, Verdict::Refuted) << Width;
  }
}
