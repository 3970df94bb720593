//===- NarrowIntegersTest.cpp - Narrow arithmetic is exact ----------------===//

#include "ts/Frontend/Tinyscript/Tinyscript.h"
#include "ts/IR/Verifier.h"
#include "ts/Interpreter/Interpreter.h"
#include "ts/Support/Random.h"
#include "ts/Transforms/Rules.h"
#include "gtest/gtest.h"

using namespace ts;

static std::string drawTerm(Random &Dice, unsigned Depth) {
  const char *Leaves[] = {"a",  "b",          "c",           "1",
                          "-1", "2147483647", "-2147483648", "4294967296"};
  if (Depth == 0)
    return Leaves[Dice.between(0, 7)];
  std::string Left = drawTerm(Dice, Depth - 1),
              Right = drawTerm(Dice, Dice.between(0, Depth - 1));
  return (Dice.between(0, 3) ? "(" : "-(") + Left + " " +
         "+-*"[Dice.between(0, 2)] + " " + Right + ")";
}

TEST(NarrowIntegersTest, NoExtremeValueWraps) {
  const Type Types[] = {Type::getBits(32), Type::getBits(32).asUnsigned(),
                        Type::getBits(8)};
  unsigned NumNarrowed = 0;
  for (uint64_t Seed = 0; Seed < 400; ++Seed) {
    Random Dice(Seed);
    std::string Text = drawTerm(Dice, Seed % 4);
    Text += (Seed % 3 ? " < " : " == ") + drawTerm(Dice, Seed % 2);
    SCOPED_TRACE(Text);
    Module Exact("");
    Function &Rule = *Exact.createFunction("test", Type::getBool());
    for (auto [Ty, Name] : llvm::zip(Types, std::array{"a", "b", "c"}))
      Rule.addArgument(Ty, Name);
    llvm::cantFail(tinyscript::lowerTest(
        llvm::cantFail(SourceFile::create("", Text)), Rule));
    std::unique_ptr<Module> Narrow = Exact.clone();
    narrowIntegers(Narrow->getEntry());
    ASSERT_EQ(findFault(*Narrow).value_or(IRFault()).Message, "");
    NumNarrowed += Narrow->getEntry()
                       .collect(Opcode::Apply)
                       .back()
                       ->getOperand(0)
                       ->getType()
                       .isBits();

    Interpreter Before(Exact), After(*Narrow);
    for (int64_t A : {INT32_MIN, -1, 0, INT32_MAX})
      for (int64_t B : {INT32_MIN, -1, 0, INT32_MAX})
        for (int64_t C : {-128, 127}) {
          RunInputs Inputs{.Arguments = {A, B, C}};
          ASSERT_TRUE(Before.run(Inputs, {}).Returned ==
                      After.run(Inputs, {}).Returned)
              << A << ", " << B << ", " << C;
        }
  }
  EXPECT_GT(NumNarrowed, 200U);
}
