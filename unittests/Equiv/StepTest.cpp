//===- StepTest.cpp - Formulas against runs -------------------------------===//

#include "Pair/Step.h"
#include "Testing/Runner.h"
#include "ts/Frontend/Tinyscript/Tinyscript.h"
#include "ts/Stress/Script.h"
#include "ts/VCGen/Acceleration.h"
#include "gtest/gtest.h"

using namespace ts;
using namespace ts::equiv;

static std::unique_ptr<Module> lowerRandomScript(uint64_t Seed) {
  return llvm::cantFail(tinyscript::lowerScript(llvm::cantFail(
      SourceFile::create("s", stress::generateScript(Seed).print()))));
}

TEST(StepTest, ABoundedStepDiffersJustWhereTheRunsDo) {
  SolverContext Solvers;
  Options Opts;
  unsigned NumAlike = 0, NumDiffering = 0;
  for (uint64_t Seed = 0; Seed < 40; ++Seed) {
    std::unique_ptr<Pair> P =
        llvm::cantFail(Pair::create({lowerRandomScript(Seed).get(),
                                     lowerRandomScript(Seed + Seed % 2).get()},
                                    Solvers, Opts));
    Step Runs = executeBounded(*P, 3, 20000, {.IsQuantifierFree = true});
    Replayer Judge(*P);
    for (uint64_t Number = 0; Number < 12 && Runs.isComplete(); ++Number) {
      Scenario Given = Scenario::generate(*P, Number);
      Valuation Values = Given.evaluate(*P);
      bool Differs = Values.holds(Runs.Differs);
      if (Values.holds(Runs.goesBeyond()) || !Values.isExact())
        continue;
      ASSERT_EQ(Judge.replay(Given, 1 << 20),
                Differs ? Replayer::Differ : Replayer::Agree)
          << "script " << Seed << ", scenario " << Number;
      ++(Differs ? NumDiffering : NumAlike);
    }
  }
  EXPECT_GE(NumAlike, 40U);
  EXPECT_GE(NumDiffering, 40U);
}

/// Whether \p Pass comes from \p State to one that \p IsGoal accepts.
static bool reaches(const Iteration &Pass, std::vector<BigInt> State,
                    function_ref<bool(ArrayRef<BigInt>)> IsGoal) {
  for (int Passes = 0; Passes <= 16; ++Passes) {
    Valuation Values(Pass.Variables, State);
    if (IsGoal(State))
      return true;
    if (!Values.holds(Pass.Repeats))
      break;
    State = Values(Pass.Next);
  }
  return false;
}

// On four bits, counters and sums wrap all the time.
TEST(StepTest, AnExactLeapEndsInAStateOfTheRun) {
  SolverContext Solvers;
  unsigned NumLeaps = 0, NumClosedForms = 0;
  for (uint64_t Seed = 0; Seed < 60; ++Seed) {
    Oracle Logic(Solvers, {});
    TermBuilder &T = Logic.Terms;
    Random Dice(Seed);
    std::vector<Term> Now, Start;
    for (int Count = 0; Count < 8; ++Count)
      (Count < 4 ? Now : Start)
          .push_back(T.createVariable(Sort::getBits(4), "v"));
    Term I = Now[0], N = Now[1], J = Now[2], S = Now[3], IsLow = T.le(N, J);
    Term Tests[] = {T.lt(I, N), T.le(I, N), T.negate(T.eq(I, N)),
                    T.apply(Op::ULt, {I, N})},
         Strides[] = {T.add(I, 1), T.add(I, 1), T.add(I, 3)},
         Others[] = {J, T.add(J, N), T.mul(I, I), T.add(J, I)},
         Totals[] = {T.add(S, I),
                     T.add(S, T.mul(I, N)),
                     T.add(S, J),
                     T.add(T.mul(S, 3), I),
                     T.add(T.ite(IsLow, T.add(S, I), S), N),
                     T.add(S, T.mul(I, I))};
    Iteration Pass{
        Now,
        {Dice.pick(Strides), N, Dice.pick(Others), Dice.pick(Totals)},
        Dice.pick(Tests)};
    std::optional<std::vector<Term>> Last =
        leapExactly(T, Pass, Start, T.getBool(true),
                    [&](Term Lemma) { return Logic.isUnsatisfiable(Lemma); });
    NumLeaps += Last.has_value();
    for (int Try = 0; Last && Try < 40; ++Try) {
      std::vector<BigInt> First;
      Substitution Given(T);
      for (Term Variable : Start)
        Given.set(Variable,
                  T.getConstant(Variable->getSort(),
                                First.emplace_back(Dice.between(-8, 7))));
      NumClosedForms += Given(Last->back())->isConstant() &&
                        Given(Last->front())->getValue() != First[0];
      ASSERT_TRUE(reaches(Pass, First,
                          [&](ArrayRef<BigInt> State) {
                            return std::ranges::equal(
                                *Last, State,
                                [&](Term Form, const BigInt &Value) {
                                  return !Given(Form)->isConstant() ||
                                         Given(Form)->getValue() == Value;
                                });
                          }))
          << "seed " << Seed;
    }
  }
  EXPECT_GE(NumLeaps, 30U);
  EXPECT_GE(NumClosedForms, 200U);
}
