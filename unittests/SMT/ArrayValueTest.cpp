//===- ArrayValueTest.cpp - Arrays against plain vectors ------------------===//

#include "ts/SMT/ArrayValue.h"
#include "ts/SMT/Operation.h"
#include "ts/Support/Random.h"
#include "gtest/gtest.h"

using namespace ts;

TEST(ArrayValueTest, EveryVersionKeepsItsElements) {
  constexpr int Length = 6;
  Random Dice(1);
  std::vector<BigInt> Arrays{0};
  std::vector<std::array<int64_t, Length>> Plain{{}};
  for (int Step = 0; Step < 400; ++Step) {
    size_t From = Dice.below(Arrays.size());
    int64_t Index = Dice.between(0, Length - 1), Element = Dice.between(-1, 1);
    Arrays.push_back(writeElement(Arrays[From], Index, Element).value_or(9));
    Plain.push_back(Plain[From]);
    Plain.back()[Index] = Element;
  }
  for (auto [Array, Expected] : llvm::zip_equal(Arrays, Plain)) {
    for (int Index = 0; Index < Length; ++Index)
      EXPECT_EQ(readElement(Array, Index), Expected[Index]);
    EXPECT_EQ(parseValue(formatValue(Array)), Array);
    for (auto [Other, OtherExpected] : llvm::zip_equal(Arrays, Plain)) {
      ASSERT_EQ(Array == Other, Expected == OtherExpected);
      ASSERT_EQ(Array<Other, Other> Array);
      ASSERT_TRUE(Array != Other || Array.hash() == Other.hash());
    }
  }
}

TEST(ArrayValueTest, ElementsWrapToTheirSort) {
  Sort Bytes = Sort::getArray(Sort::getBits(32), Sort::getBits(8));
  auto Wrap = [&](StringRef Text) {
    return formatValue(normalize(Bytes, parseValue(Text).value_or(9)));
  };
  EXPECT_EQ(Wrap("[1: 127, 2: -128, else: 0]"), "[1: 127, 2: -128, else: 0]");
  EXPECT_EQ(Wrap("[1: 128, 2: 256, else: 0]"), "[1: -128, else: 0]");
  EXPECT_EQ(Wrap("[1: 256, else: 0]"), "0");
}
