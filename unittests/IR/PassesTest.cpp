//===- PassesTest.cpp - Passes against runs of generated scripts ----------===//

#include "ts/Transforms/Passes.h"
#include "ts/Driver/Check/Program.h"
#include "ts/IR/TextFormat.h"
#include "ts/IR/Verifier.h"
#include "ts/Stress/Script.h"
#include "ts/Support/Random.h"
#include "gtest/gtest.h"

using namespace ts;
using llvm::cantFail;

static std::string print(const Module &M) {
  std::string Text;
  llvm::raw_string_ostream OS(Text);
  printModule(M, OS);
  return Text;
}

/// The first failing assertion, "none", or nothing if the run was cut short.
static std::optional<std::string> firstFailure(const Module &M,
                                               const stress::Inputs &Given) {
  RunInputs Inputs;
  for (const auto &[Name, Value] : Given)
    if (const Slot *S = M.findGlobal(Name))
      Inputs.set(*S, Value);
  Interpreter Machine(M);
  RunResult R = Machine.run(Inputs, {.Fuel = 3000, .IsReplay = true});
  if (R.End == RunEnd::AssertionFailed)
    return (Twine(R.Last->getLoc().Line) + ":" +
            Twine(R.Last->getLoc().Column) + ": " + R.Last->getMessage())
        .str();
  return R.End == RunEnd::Terminated || R.End == RunEnd::Aborted
             ? std::optional<std::string>("none")
             : std::nullopt;
}

TEST(PassesTest, AnyOrderKeepsTheFirstFailureAndRoundTrips) {
  const StringRef Policies[] = {"runtime", "defuse", "taint"};
  const StringRef Names[] = {"mem2reg", "mem2reg", "const-prop", "dce",
                             "slice",   "unroll",  "reg2mem"};
  CheckConfig Config =
      llvm::cantFail(CheckConfig::parse({.Inputs = {"a", "b"}}));
  PassOptions ForPasses{Config.Policies, 4};
  unsigned Failing = 0, Passing = 0;
  for (uint64_t Seed = 0; Seed < 300; ++Seed) {
    Random Dice(Seed);
    stress::Script S = stress::generateScript(Seed);
    StringRef Policy = Policies[Seed % 3];
    SCOPED_TRACE(Policy.str() + " on\n" + S.print());
    Program P = cantFail(Program::load("s.tinyscript", S.print(), Config));
    std::unique_ptr<Module> M =
        cantFail(P.instrumentFor(*findPolicy(Policy), ForPasses.Policies));
    std::vector<std::pair<stress::Inputs, std::string>> Runs;
    for (int I = 0; I < 8; ++I) {
      stress::Inputs Given{{"a", Dice.between(-3, 6)},
                           {"b", Dice.between(-3, 6)},
                           {"sec_1", Dice.between(-1, 1)}};
      if (std::optional<std::string> Failure = firstFailure(*M, Given)) {
        ASSERT_EQ(Failure != "none", S.violates(Policy, Given, 10000));
        Runs.emplace_back(Given, *Failure);
      }
    }

    for (int I = 0; I < 4; ++I) {
      StringRef Name = Dice.pick(Names);
      cantFail(findPass(Name)->Run(*M, ForPasses));
      ASSERT_EQ(findFault(*M).value_or(IRFault()).Message, "") << Name.str();
      std::string Text = print(*M);
      M = cantFail(parseModule(cantFail(SourceFile::create("s.tsir", Text))));
      ASSERT_EQ(print(*M), Text);
      if (Name == "unroll")
        std::erase_if(Runs, [&](const auto &Run) {
          return !firstFailure(*M, Run.first);
        });
      for (const auto &[Given, Failure] : Runs)
        ASSERT_EQ(firstFailure(*M, Given), Failure) << Name.str();
    }
    for (const auto &[Given, Failure] : Runs)
      ++(Failure == "none" ? Passing : Failing);
  }
  EXPECT_GT(Failing, 150U);
  EXPECT_GT(Passing, 750U);
}
