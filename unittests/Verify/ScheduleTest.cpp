//===- ScheduleTest.cpp - No engine starves another -----------------------===//

#include "ts/Verify/Schedule.h"
#include "ts/Driver/Check/Program.h"
#include "ts/Verify/Verify.h"
#include "gtest/gtest.h"

using namespace ts;
using llvm::cantFail;

namespace {
/// Finds nothing, at a cost that grows as budgets do.
template <Work FirstCost> class IdleEngine final : public Engine {
public:
  explicit IdleEngine(Problem &P) : P(P) {}
  Finding attempt(Budget B) override {
    P.charge(B.scale(FirstCost));
    return {};
  }

private:
  Problem &P;
};

constexpr Work WorkOfStep = 1000, NumSteps = 5000;

/// Has the answer after many small steps.
class SteadyEngine final : public Engine {
public:
  explicit SteadyEngine(Problem &P) : P(P) {}
  Finding attempt(Budget) override {
    P.charge(WorkOfStep);
    return ++Steps < NumSteps ? Finding(Paused()) : RunInputs();
  }

private:
  Problem &P;
  Work Steps = 0;
};

template <typename EngineType> std::unique_ptr<Engine> create(Problem &P) {
  return std::make_unique<EngineType>(P);
}
} // namespace

static Verification checkTaint(const char *Text, const VerifyOptions &Options) {
  Program P = cantFail(Program::load("s.tinyscript", Text));
  SolverContext Solvers;
  return verify(*cantFail(P.instrumentFor(*findPolicy("taint"), {})), Solvers,
                Options);
}

TEST(ScheduleTest, NoEngineSpendsMuchMoreThanTheOneWithTheAnswer) {
  const EngineInfo Engines[] = {{"greedy", create<IdleEngine<900000>>},
                                {"modest", create<IdleEngine<50>>},
                                {"steady", create<SteadyEngine>}};
  Verification V = checkTaint("output sec_1", {.Engines = Engines});
  ASSERT_EQ(V.Engine, "steady");
  EXPECT_GT(V.Statistics[0].Attempts, 1U);
  for (const EngineStatistics &S : V.Statistics)
    EXPECT_LT(S.Effort, 3 * WorkOfStep * NumSteps / 2) << S.Name.str();
}

TEST(ScheduleTest, SharesGoByWeightUntilATaskDecides) {
  SolverContext Solvers;
  Schedule Turns(Solvers);
  int NumTurns[2] = {};
  for (unsigned Index : {0, 1})
    Turns.add({[&, Index](Budget) {
                 Solvers.charge(WorkOfStep);
                 return ++NumTurns[Index] < 400 ? TurnEnd::Paused
                                                : TurnEnd::Decided;
               },
               nullptr, /*Weight=*/1 + 3 * Index});
  while (Turns.takeTurn())
    ;
  EXPECT_FALSE(Turns.takeTurn());
  EXPECT_EQ(NumTurns[0], 400);
  EXPECT_NEAR(NumTurns[1], 100, 1);
}

TEST(ScheduleTest, UnknownSaysWhereItStands) {
  Verification V = checkTaint(R"(x := 27 + n * n; k := 0;
    while k < n do k := k + 1; x := x * x + k done;
    if x == y * y * y + 33 * z * z * z && k > 1000000 then
      output sec_1
    else skip endif)",
                              {.MaxRounds = 1});
  ASSERT_EQ(V.Answer, Verification::Unknown);
  ASSERT_TRUE(V.Open);
  EXPECT_EQ(V.Open->Loc.Line, 4U);
  EXPECT_EQ(V.Open->Loop.Line, 2U);
  EXPECT_GE(V.Open->Depth.value_or(0), 1U);
  ASSERT_EQ(V.Loops.size(), 1U);
  EXPECT_TRUE(llvm::is_contained(V.Loops[0].Invariants, "k >= 0"));
}
