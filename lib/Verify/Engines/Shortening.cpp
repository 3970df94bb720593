//===- Shortening.cpp - A shorter run that also fails ---------------------===//

// A search that leaps can overshoot by billions of iterations. For one input
// after another, this tries the powers of two from below, and bisects under the
// first that fails.

#include "Engines/Shortening.h"

using namespace ts;

FailingRun ts::shorten(Problem &P, Interpreter &Machine,
                       const InputGenerator &Generator, FailingRun Run,
                       uint64_t Fuel) {
  constexpr uint64_t ShortEnough = 1000;
  uint64_t Spent = 0;
  auto Improves = [&](const Value *Input, const BigInt &Number) {
    if (Spent > Fuel)
      return false;
    RunInputs Trial = Run.Inputs;
    Generator.set(Trial, Input, Number);
    RunResult Result = Machine.run(Trial, {.Fuel = Fuel / 8,
                                           .Limit = P.Limit,
                                           .IsReplay = true,
                                           .PlainIterations = 0});
    Spent += Result.FuelUsed;
    if (Result.End != RunEnd::AssertionFailed ||
        Result.Iterations > Run.Iterations)
      return false;
    Run = {std::move(Trial), Result.Iterations};
    return true;
  };

  for (const Value *Input : Generator.getInputs()) {
    BigInt Now = Generator.get(Run.Inputs, Input);
    if (Run.Iterations <= ShortEnough || !Input->getType().isIntegral() ||
        Now.isZero() || Improves(Input, 0))
      continue;
    BigInt Passes = 0, Fails = 1;
    while (Fails < Now.abs() && !Improves(Input, Fails * Now.sign()))
      Passes = std::exchange(Fails, Fails * 2);
    for (Fails = std::min(Fails, Now.abs()); Fails - Passes > 1;) {
      BigInt Middle = (Passes + Fails) / 2;
      (Improves(Input, Middle * Now.sign()) ? Fails : Passes) = Middle;
    }
  }
  P.chargeFuel(Spent);
  return Run;
}
