//===- NoninterferenceTest.cpp - Against pairs of runs --------------------===//

#include "ts/Driver/Check/Program.h"
#include "ts/IR/Verifier.h"
#include "ts/Stress/Script.h"
#include "ts/Support/Random.h"
#include "ts/Transforms/Twin.h"
#include "gtest/gtest.h"

using namespace ts;

static RunResult runOn(const Module &M, const stress::Inputs &Given,
                       uint64_t Fuel, std::vector<BigInt> &Outputs) {
  RunInputs Inputs;
  for (const auto &[Name, Value] : Given)
    if (const Slot *S = M.findGlobal(Name))
      Inputs.set(*S, Value);
  auto Observe = [&](const Instruction &I, Frame Values) {
    Outputs.push_back(Values[I.getOperand(0)]);
    return true;
  };
  return Interpreter(M,
                     [](const Instruction &I) { return I.is(Opcode::Output); })
      .run(Inputs, {.Fuel = Fuel, .IsReplay = true, .Observe = Observe});
}

TEST(NoninterferenceTest, FailsExactlyWhereTwoRunsDiffer) {
  // The generator branches and loops on b, which gives implicit flows.
  CheckConfig Config =
      llvm::cantFail(CheckConfig::parse({.SourcePrefixes = {"b"}}));
  unsigned Differing = 0, Agreeing = 0, Cleared = 0;
  for (uint64_t Seed = 0; Seed < 600; ++Seed) {
    Random Dice(Seed);
    std::string Text = stress::generateScript(Seed).print();
    SCOPED_TRACE(Text);
    Program P = llvm::cantFail(Program::load("s.tinyscript", Text, Config));
    std::unique_ptr<Module> Paired = llvm::cantFail(
        P.instrumentFor(*findPolicy("noninterference"), Config.Policies));
    ASSERT_EQ(findFault(*Paired).value_or(IRFault()).Message, "");
    Cleared += Paired->getEntry().collect(Opcode::Assert).empty();

    for (int Pair = 0; Pair < 6; ++Pair) {
      stress::Inputs First{{"a", Dice.between(-3, 6)},
                           {"b", Dice.between(-3, 6)},
                           {"sec_1", Dice.between(-1, 1)}},
          Second = First;
      First["b'"] = Second["b"] = Dice.between(-3, 6);
      std::vector<BigInt> A, B, Unused;
      if (runOn(*P.IR, First, 1000, A).End > RunEnd::Aborted ||
          runOn(*P.IR, Second, 1000, B).End > RunEnd::Aborted)
        continue;
      for (size_t I = 0; I < std::min<size_t>(B.size() + 1, 6); ++I) {
        First[ComparedOutput.str()] = static_cast<int64_t>(I);
        bool Differs = I < B.size() && (I >= A.size() || A[I] != B[I]);
        ASSERT_EQ(runOn(*Paired, First, 20000, Unused).End,
                  Differs ? RunEnd::AssertionFailed : RunEnd::Terminated);
        ++(Differs ? Differing : Agreeing);
      }
    }
  }
  EXPECT_GT(Differing, 200U);
  EXPECT_GT(Agreeing, 2000U);
  EXPECT_GT(Cleared, 50U);
}
