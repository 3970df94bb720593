//===- TriageTest.cpp - Verdicts without SSA form, against runs -----------===//

#include "ts/Verify/Triage.h"
#include "ts/Analysis/SlotIntervals.h"
#include "ts/Driver/Check/Program.h"
#include "ts/Stress/Script.h"
#include "gtest/gtest.h"

using namespace ts;

static std::unique_ptr<Module> instrumentText(const std::string &Text,
                                              StringRef Policy) {
  CheckConfig Config =
      llvm::cantFail(CheckConfig::parse({.Inputs = {"a", "b"}}));
  Program P = llvm::cantFail(Program::load("s.tinyscript", Text, Config));
  return llvm::cantFail(P.instrumentFor(*findPolicy(Policy), Config.Policies));
}

TEST(TriageTest, ProvesNothingThatARunRefutes) {
  unsigned NumProved = 0;
  for (uint64_t Seed = 0; Seed < 600; ++Seed)
    for (StringRef Policy : {"runtime", "defuse", "taint"}) {
      stress::Script S = stress::generateScript(Seed);
      std::optional<Verification> V =
          triage(*instrumentText(S.print(), Policy), {});
      if (!V || V->Answer != Verification::Safe)
        continue;
      ++NumProved;
      for (const stress::Inputs &Given : S.sampleInputs())
        ASSERT_FALSE(S.violates(Policy, Given, 200)) << S.print();
    }
  EXPECT_GT(NumProved, 20U);
}

TEST(TriageTest, FollowsOnlyTheSideThatAComparisonOfIntervalsAllows) {
  // x is -1 or 1, and y is one number.
  for (int Y = -2; Y <= 2; ++Y)
    for (auto [Comparison, MayHold] : {std::pair("<", Y > -1),
                                       {"<=", Y >= -1},
                                       {">", Y < 1},
                                       {">=", Y <= 1},
                                       {"==", -1 <= Y && Y <= 1},
                                       {"!=", true}}) {
      std::string Text = "if a < 0 then x := -1 else x := 1 endif; if x " +
                         std::string(Comparison) + " " + std::to_string(Y) +
                         " then output sec_1 else skip endif";
      EXPECT_EQ(isSafeBySlotIntervals(*instrumentText(Text, "taint")), !MayHold)
          << Text;
    }
}

TEST(TriageTest, OneStateForALargeScriptStillSeesALateFlow) {
  std::string Filler;
  for (int I = 0; I < 300; ++I)
    Filler += "if a < 0 then v" + std::to_string(I) + " := 1 else skip endif;";
  auto IsSafe = [&](const std::string &Source) {
    return isSafeBySlotIntervals(*instrumentText(
        Filler + "while a < 9 do output z; z := y; y := " + Source + " done",
        "taint"));
  };
  EXPECT_TRUE(IsSafe("b"));
  EXPECT_FALSE(IsSafe("sec_1"));

  // Only the first block is known to have run.
  auto IsDefined = [&](const std::string &Start) {
    return isSafeBySlotIntervals(
        *instrumentText(Start + Filler + "output x", "defuse"));
  };
  EXPECT_TRUE(IsDefined("x := 1;"));
  EXPECT_FALSE(IsDefined("if b < 0 then x := 1 else skip endif;"));
}
