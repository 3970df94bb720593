//===- InputGenerator.h - Inputs that are worth a run -----------*- C++ -*-===//
#ifndef TS_LIB_VERIFY_INPUTGENERATOR_H
#define TS_LIB_VERIFY_INPUTGENERATOR_H

#include "ts/Support/Random.h"
#include "ts/Verify/Problem.h"

namespace ts {
class InputGenerator {
public:
  /// Where numbers come from. Likely ones are the program's constants and their
  /// neighbours; mixed ones are of any kind, huge and extreme ones included.
  enum Style { Zero, One, Tiny, Small, Likely, Mixed };

  InputGenerator(const Problem &P, uint64_t Seed);

  /// The arguments and `input` instructions.
  ArrayRef<const Value *> getInputs() const { return Inputs; }
  /// In ascending order.
  ArrayRef<BigInt> getConstants() const { return Constants; }
  bool isDeterministic() const { return Inputs.empty() && !HasChoices; }

  BigInt draw(Type Ty, Style How);
  RunInputs create(Style How);
  /// Redraws a few of the inputs and choices of \p Base.
  RunInputs mutate(RunInputs Base, Style How);
  /// Runs \p Run, appending to its choices as more are needed.
  RunResult run(Interpreter &Machine, RunInputs &Run, Style How,
                RunOptions Options);

  Random Dice;

private:
  std::vector<const Value *> Inputs;
  std::vector<BigInt> Constants;
  bool HasChoices = false;
};

/// Adds to the problem's seeds some models of the paths that lead into loops.
void seedFromPathPrefixes(Problem &P, InputGenerator &Generator,
                          uint64_t SolverBudget);
} // namespace ts

#endif // TS_LIB_VERIFY_INPUTGENERATOR_H
