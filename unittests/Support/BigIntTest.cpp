//===- BigIntTest.cpp - Laws of unbounded integers ------------------------===//

#include "ts/Support/BigInt.h"
#include "llvm/ADT/APInt.h"
#include "llvm/ADT/StringExtras.h"
#include "gtest/gtest.h"

using namespace ts;

static std::vector<BigInt> edges() {
  std::vector<BigInt> Values;
  for (const BigInt &Centre :
       {BigInt(0), BigInt(1) << 31, BigInt(1) << 63, BigInt(1) << 64,
        *BigInt::parse("1" + std::string(100, '0'))})
    for (int Offset : {-1, 0, 1}) {
      Values.push_back(Centre + Offset);
      Values.push_back(-(Centre + Offset));
    }
  return Values;
}

static llvm::APInt wide(const BigInt &Value) {
  return {1024, Value.toString(), 10};
}

TEST(BigIntTest, AgreesWithWideFixedArithmetic) {
  for (const BigInt &A : edges())
    for (const BigInt &B : edges()) {
      SCOPED_TRACE(A.toString() + ", " + B.toString());
      llvm::APInt X = wide(A), Y = wide(B);
      EXPECT_TRUE(wide(A + B) == X + Y && wide(A - B) == X - Y &&
                  wide(A * B) == X * Y);
      EXPECT_TRUE(wide(A & B) == (X & Y) && wide(A | B) == (X | Y) &&
                  wide(A ^ B) == (X ^ Y));
      EXPECT_EQ(A < B, X.slt(Y));
      EXPECT_EQ(A == B, X == Y);
      if (B.isZero())
        continue;
      EXPECT_TRUE(wide(A / B) == X.sdiv(Y) && wide(A % B) == X.srem(Y));
      EXPECT_TRUE(A.mod(B) >= 0 && A.mod(B) < B.abs() &&
                  ((A - A.mod(B)) % B).isZero());
    }
}

TEST(BigIntTest, WrapsAndShiftsAsTwosComplement) {
  for (const BigInt &A : edges())
    for (unsigned Bits : {1, 8, 32, 63, 64, 65, 128}) {
      EXPECT_TRUE(wide(A.wrapSigned(Bits)) == wide(A).trunc(Bits).sext(1024));
      EXPECT_TRUE(wide(A.wrapUnsigned(Bits)) == wide(A).trunc(Bits).zext(1024));
      EXPECT_TRUE(wide(A << Bits) == wide(A).shl(Bits) &&
                  wide(A >> Bits) == wide(A).ashr(Bits));
    }
}

TEST(BigIntTest, ValueThatWasOnceLargeIsLikeAnyOther) {
  BigInt Five = (BigInt(1) << 200) + 5 - (BigInt(1) << 200);
  EXPECT_TRUE(Five.isSmall());
  EXPECT_EQ(Five.hash(), BigInt(5).hash());
}

TEST(BigIntTest, ParsesOnlyDecimals) {
  for (const BigInt &A : edges())
    EXPECT_EQ(BigInt::parse(A.toString()), A);
  EXPECT_EQ(BigInt::parse("010"), BigInt(10));
  for (const char *Bad : {"", "-", "+1", "1 ", "0x10", "1.0", "--1"})
    EXPECT_FALSE(BigInt::parse(Bad)) << Bad;
}
