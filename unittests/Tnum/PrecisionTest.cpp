//===- PrecisionTest.cpp - Exhaustive counts at small widths --------------===//

#include "ts/Tnum/Precision.h"
#include <gtest/gtest.h>
#include <map>

using namespace ts;
using namespace ts::tnum;

using ByWidth = std::array<uint64_t, 6>;

static PrecisionReport measure(const PrecisionOptions &Options) {
  return llvm::cantFail(measurePrecision(Options));
}

static uint64_t power(uint64_t Base, unsigned Exponent) {
  return Exponent ? Base * power(Base, Exponent - 1) : 1;
}

TEST(PrecisionTest, MultiplicationsAreOptimalThisOften) {
  const std::map<std::string, ByWidth> Optimal = {
      {"knownbits", {9, 79, 635, 5120, 42768, 368109}},
      {"long", {9, 81, 713, 6260, 55046, 486611}},
      {"linux17", {9, 81, 713, 6262, 55118, 487788}},
      {"cgo22", {9, 81, 713, 6262, 55114, 487732}},
      {"linux25", {9, 81, 717, 6334, 55974, 496477}},
      {"both", {9, 81, 721, 6410, 56974, 507495}},
      {"both+knownbits", {9, 81, 721, 6410, 56974, 507495}},
      {"split", {9, 81, 729, 6557, 58957, 530002}},
      {"max", {9, 81, 729, 6557, 58957, 530002}}};
  const ByWidth Exact = {9, 70, 491, 3149, 19043, 110514};
  for (unsigned Width = 1; Width <= 6; ++Width) {
    PrecisionReport Report = measure({.Width = Width, .Threads = 2});
    EXPECT_EQ(Report.Exact, Exact[Width - 1]);
    ASSERT_EQ(Report.Scores.size(), Optimal.size());
    for (const Score &S : Report.Scores) {
      EXPECT_EQ(S.Optimal, Optimal.at(S.Name)[Width - 1]) << S.Name << Width;
      EXPECT_EQ(S.Unsound, 0U) << S.Name << Width;
    }
    EXPECT_EQ(Report.Scores.back().Beaten, 0U);
  }
}

TEST(PrecisionTest, OtherOperatorsAreAlwaysOptimal) {
  const ByWidth Sums = {9, 69, 489, 3309, 21729, 139749},
                Shifts = {9, 70, 569, 4938, 46035, 432504},
                All = {9, 81, 729, 6561, 59049, 531441};
  const std::map<Operator, ByWidth> Exact = {
      {Operator::Add, Sums},
      {Operator::Sub, Sums},
      {Operator::Shl, Shifts},
      {Operator::LShr, Shifts},
      {Operator::AShr, {9, 60, 452, 3724, 32712, 301292}},
      {Operator::Union, {9, 53, 277, 1385, 6817, 33437}},
      {Operator::And, All},
      {Operator::Or, All},
      {Operator::Xor, All},
      {Operator::Intersect, All}};
  for (Operator O : getSoundOperators())
    for (unsigned Width = 1; Width <= 6 && O != Operator::Mul; ++Width) {
      PrecisionReport Report = measure({O, Width});
      EXPECT_EQ(Report.Scores[0].Optimal, Report.Inputs)
          << getName(O).str() << Width;
      if (Exact.contains(O)) {
        EXPECT_EQ(Report.Exact, Exact.at(O)[Width - 1])
            << getName(O).str() << Width;
      }
    }
}

TEST(PrecisionTest, CountsFollowTheirFormulas) {
  for (unsigned Width = 1; Width <= 5; ++Width) {
    EXPECT_EQ(measure({Operator::Intersect, Width}).Inhabited, power(7, Width));
    EXPECT_EQ(measure({Operator::Subset, Width}).Inhabited, power(5, Width));
    EXPECT_EQ(measure({Operator::SExt, Width}).Inputs, power(3, Width));
    PrecisionReport Ranges = measure({Operator::Range, Width});
    EXPECT_EQ(Ranges.Inputs, power(2, Width - 1) * (power(2, Width) + 1));
    EXPECT_EQ(Ranges.Exact, power(2, Width + 1) - 1);
  }
}

TEST(PrecisionTest, BrokenOperatorsAreUnsound) {
  for (Operator O : {Operator::AddNoCarry, Operator::MulNoUnion})
    EXPECT_GT(measure({O, 3}).Scores[0].Unsound, 0U);
}

TEST(PrecisionTest, MonotonicityFailsFromSixBitsAndNotInSplit) {
  auto Violations = [](const std::string &Name, unsigned Width) {
    return measure({.Width = Width,
                    .Variants = {Name},
                    .ChecksMonotonicity = true,
                    .Threads = 2})
        .Scores[0]
        .NotMonotone;
  };
  for (const char *Name : {"linux17", "cgo22", "linux25", "split"})
    EXPECT_EQ(Violations(Name, 5), 0U) << Name;
  EXPECT_GT(Violations("cgo22", 6), 0U);
}

TEST(PrecisionTest, WideSamplesAreSoundAndIndependentOfThreads) {
  PrecisionReport One = measure({.Width = 64, .Samples = 1500}),
                  Two = measure({.Width = 64, .Threads = 2, .Samples = 1500});
  EXPECT_EQ(One.Inputs, 1500U);
  for (auto [A, B] : llvm::zip(One.Scores, Two.Scores)) {
    EXPECT_EQ(A.Unsound, 0U) << A.Name;
    EXPECT_EQ(A.LostBits, B.LostBits) << A.Name;
  }
}

TEST(PrecisionTest, MapCountsInBaseThree) {
  PrecisionMap Map = measure({.Width = 4, .KeepsMap = true}).Map;
  auto Grade = [&](const char *A, const char *B) {
    return Map
        .Grades[std::stoi(A, nullptr, 3) * Map.Side + std::stoi(B, nullptr, 3)];
  };
  EXPECT_EQ(Map.Name, "split");
  EXPECT_EQ(Grade("0001", "2222"), PrecisionMap::Exact);
  EXPECT_EQ(Grade("0011", "0002"), PrecisionMap::Optimal);
  EXPECT_EQ(Grade("0122", "1111"), PrecisionMap::Optimal + 1);
}
