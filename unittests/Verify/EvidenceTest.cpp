//===- EvidenceTest.cpp - An engine that lies gets no verdict -------------===//

#include "ts/Driver/Check/Program.h"
#include "ts/Stress/CrossCheck.h"
#include "gtest/gtest.h"

using namespace ts;
using llvm::cantFail;

namespace {
std::function<Finding(Problem &)> Claim;

class ScriptedEngine final : public Engine {
public:
  explicit ScriptedEngine(Problem &P) : P(P) {}
  Finding attempt(Budget) override { return Claim(P); }

private:
  Problem &P;
};

const EngineInfo Scripted{"scripted",
                          [](Problem &P) -> std::unique_ptr<Engine> {
                            return std::make_unique<ScriptedEngine>(P);
                          }};
} // namespace

/// A loop counts x up to n, and then \p Test guards a leak.
static auto answer(const std::string &Test,
                   std::function<Finding(Problem &)> Find) {
  Claim = std::move(Find);
  std::string Text = "x := 0; while x < n do x := x + 1 done if " + Test +
                     " then output sec_1 else skip endif";
  Program P = cantFail(Program::load("s.tinyscript", Text));
  SolverContext Solvers;
  return verify(*cantFail(P.instrumentFor(*findPolicy("taint"), {})), Solvers,
                {.Engines = Scripted, .MaxRounds = 1})
      .Answer;
}

/// Claims that Low <= x, and x <= High if that is given.
static auto bounds(int Low, std::optional<int> High, LoopPlan Plan = {0, 0}) {
  return [=](Problem &P) {
    const Loop &L = P.loops()[0];
    TermBuilder &Terms = P.getTerms();
    Term X = P.getVariable(&*L.Header->begin());
    return Proof{
        {Plan},
        {{&L, Terms.le(Terms.getInt(Low), X)},
         {&L, High ? Terms.le(X, Terms.getInt(*High)) : Terms.getBool(true)}}};
  };
}

static auto runWith(int N) {
  return [=](Problem &P) {
    RunInputs Inputs;
    Inputs.set(*P.getModule().findGlobal("n"), N);
    return Inputs;
  };
}

TEST(EvidenceTest, OnlyAnInvariantThatHoldsAndSufficesIsAProof) {
  EXPECT_EQ(answer("x < 0", bounds(0, {})), Verification::Safe);
  EXPECT_EQ(answer("x < 0", bounds(-5, {})), Verification::Unknown)
      << "too weak";
  EXPECT_EQ(answer("x < 1", bounds(1, {})), Verification::Unknown)
      << "false at first";
  EXPECT_EQ(answer("x > 9", bounds(0, 9)), Verification::Unknown)
      << "not inductive";
  EXPECT_EQ(answer("x > 9", bounds(0, 9, {3, 3})), Verification::Unknown)
      << "not 4-inductive";
  EXPECT_EQ(answer("x > 9", bounds(0, {}, {5})), Verification::Unknown)
      << "runs are cut";
  EXPECT_EQ(answer("x < 0", bounds(0, {}, {0, 2})), Verification::Unknown)
      << "no base case";
}

TEST(EvidenceTest, AnInvariantSpeaksOnlyOfWhatExistsAtItsLoop) {
  auto WithStranger = [](Problem &P) {
    Proof Claimed = bounds(0, {})(P);
    TermBuilder &Terms = P.getTerms();
    Term Stranger = Terms.createVariable(Sort::getInt(), "stranger");
    Claimed.Invariants.push_back(
        {&P.loops()[0], Terms.disjoin(Claimed.Invariants[0].Formula,
                                      Terms.lt(Stranger, Terms.getInt(0)))});
    return Claimed;
  };
  EXPECT_EQ(answer("x < 0", WithStranger), Verification::Unknown);
}

TEST(EvidenceTest, OnlyARunThatFailsIsAViolation) {
  EXPECT_EQ(answer("x == 7", runWith(7)), Verification::Unsafe);
  EXPECT_EQ(answer("x == 7", runWith(8)), Verification::Unknown);
}

TEST(CrossCheckTest, CatchesAnEngineThatProvesEverything) {
  Claim = [](Problem &) { return Proof{.IsSelfEvident = true}; };
  SolverContext Solvers;
  stress::Script Leak{{"output", {{.Kind = "name", .Name = "sec_1"}}}};
  EXPECT_EQ(
      stress::crossCheck(Leak, "taint", Solvers, 1, {}, Scripted).Disagreement,
      "scripted proves it, but a run on small inputs refutes it");
  EXPECT_EQ(stress::crossCheck(Leak, "runtime", Solvers, 1, {}, Scripted)
                .Disagreement,
            "");
}
