//===- CalculatorTest.cpp - Expressions over tnums ------------------------===//

#include "ts/Tnum/Calculator.h"
#include "ts/Support/Diagnostics.h"
#include <gtest/gtest.h>

using namespace ts;
using namespace ts::tnum;

/// The value, or else the column and text of the error.
static std::string valueOf(StringRef Expression, unsigned Width = 0) {
  Expected<Calculation> Result = calculate(Expression, {Width});
  if (!Result) {
    Diagnostic First = takeDiagnostics(Result.takeError(), "")[0];
    return std::to_string(First.Loc.Column) + ": " + First.Message;
  }
  if (Result->Test)
    return Result->Test->Outsider ? "false" : "true";
  return toString(Result->Steps.back().Result);
}

TEST(CalculatorTest, AbstractsSets) {
  const std::pair<const char *, const char *> Cases[] = {
      {"{0}", "00"},       {"{1}", "01"},   {"{0,1}", "0?"}, {"{2,3}", "1?"},
      {"{1,3}", "?1"},     {"{0,2}", "?0"}, {"{1,2}", "??"}, {"{1,2,3}", "??"},
      {"{0,1,2,3}", "??"}, {"{}", "empty"}};
  for (auto [Set, Trits] : Cases)
    EXPECT_EQ(valueOf(Set, 2), Trits) << Set;
}

TEST(CalculatorTest, BindsAsCDoes) {
  EXPECT_EQ(valueOf("0001 + 0010 * 0011"), "0111");
  EXPECT_EQ(valueOf("0100 - 0010 - 0001"), "0001");
  EXPECT_EQ(valueOf("0001 << 1 | 000? & ~0000"), "001?");
  EXPECT_EQ(valueOf("\t-(0001 + 0001)\r\n"), "1110");
  EXPECT_EQ(valueOf("01 ⊔ 11 ⊑ ?1"), "true");
}

TEST(CalculatorTest, NumbersTakeTheWidthAroundThem) {
  EXPECT_EQ(valueOf("const(0) + range(0, 1)", 2), "0?");
  EXPECT_EQ(valueOf("const(-1) & 0?1"), "0?1");
  EXPECT_EQ(valueOf("const(0xa) ^ sext(?0, 4)"), "???0");
  EXPECT_EQ(valueOf("sext(10, 4) + 1", 4), "1111");
  EXPECT_EQ(valueOf("trunc(1?01, 3)"), "?01");
  EXPECT_EQ(valueOf("range(3, 2) + 01"), "empty");
  EXPECT_EQ(valueOf("const(-1)"), std::string(64, '1'));
}

TEST(CalculatorTest, ShiftCountsMayBeDecimal) {
  EXPECT_EQ(valueOf("1?00 >> 2"), "001?");
  EXPECT_EQ(valueOf("1?00 >> 010"), "001?");
  EXPECT_EQ(valueOf("1?00 >> 16"), "0000");
  EXPECT_EQ(valueOf("ashr(1000, ?)"), "1?00");
  EXPECT_EQ(valueOf("1?00 >> 10"),
            "9: '10' may be binary or decimal; write 010 or const(10)");
}

TEST(CalculatorTest, ErrorsPointAtTheCause) {
  EXPECT_EQ(valueOf("01 + 0x"), "7: 'x' is not a trit; write 0, 1 or ?");
  EXPECT_EQ(valueOf("01 +"),
            "5: expected a tnum, found the end of the expression");
  EXPECT_EQ(valueOf("01 10"),
            "4: expected an operator (+ - * & | ^ << >> <=), found '10'");
  EXPECT_EQ(valueOf("101", 2), "1: '101' has 3 trits, but the width here is 2");
  EXPECT_EQ(valueOf("01 + const(4)"), "12: '4' does not fit in 2 bits");
  EXPECT_EQ(valueOf("zext(0101, 2)"), "1: 'zext' cannot take 4 bits to 2");
  EXPECT_EQ(valueOf("zext(01, 65)"), "10: a width must be from 1 to 64");
  EXPECT_EQ(valueOf("(0 <= 1) + 1"),
            "4: an inclusion is true or false, so it cannot be an operand");
  EXPECT_EQ(valueOf(std::string(100000, '(')),
            "501: the expression has more than 500 operands");
  EXPECT_NE(valueOf(std::string(65, '1')).find("the limit is 64"),
            std::string::npos);
}

TEST(CalculatorTest, ClaimsOptimalityOfWideProductsOnlyWithEvidence) {
  auto LastStep = [](const std::string &Expression) {
    return llvm::cantFail(calculate(Expression)).Steps.back();
  };
  std::string Unknown(31, '?');
  Step Odd = LastStep(Unknown + "1 * " + Unknown + "1");
  EXPECT_EQ(Odd.Best, parseTnum(Unknown + "1"));
  EXPECT_FALSE(Odd.Real);
  // Its low four bits lose one, as in 01?? * 1111.
  Step Lossy =
      LastStep(std::string(28, '?') + "01?? * " + std::string(32, '1'));
  EXPECT_FALSE(Lossy.Best);
}
