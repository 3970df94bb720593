//===- InputGenerator.h - Inputs that are worth a run -----------*- C++ -*-===//
#ifndef TS_INFER_INPUTGENERATOR_H
#define TS_INFER_INPUTGENERATOR_H

#include "ts/Infer/Constraints.h"
#include "ts/Infer/Problem.h"
#include "ts/Infer/Texts.h"
#include "ts/Support/Random.h"

namespace ts {
class InputGenerator {
public:
  /// Where numbers come from. Likely ones are the program's constants and their
  /// neighbours; mixed ones are of any kind, huge and extreme ones included.
  enum Style { Zero, One, Tiny, Small, Likely, Mixed };

  InputGenerator(const Problem &P, uint64_t Seed);

  /// The arguments, the `input` instructions, and the choices that no loop
  /// repeats.
  ArrayRef<const Value *> getInputs() const { return Inputs; }
  bool isInput(const Value *V) const {
    return isa<Argument>(V) || V->is(Opcode::Input) || Positions.contains(V);
  }
  void set(RunInputs &Run, const Value *Input, BigInt Number) const;
  BigInt get(const RunInputs &Run, const Value *Input) const;
  /// In ascending order.
  ArrayRef<BigInt> getConstants() const { return Constants; }
  bool isDeterministic() const { return Inputs.empty() && !HasChoices; }

  BigInt draw(Type Ty, Style How);
  RunInputs create(Style How);
  /// Redraws a few of the inputs and choices of \p Base.
  RunInputs mutate(RunInputs Base, Style How);
  /// Runs \p Run, appending to its choices as more are needed, and moving its
  /// values to where assumptions want them.
  RunResult run(Interpreter &Machine, RunInputs &Run, Style How,
                RunOptions Options);

  Random Dice;

private:
  BigInt drawFloat(Type Ty, Style How);
  void findSingleChoices(const LoopNest &Nest);

  BigInt fit(const Value *V, BigInt Number, Style How,
             Constraints::Lookup Known);

  Constraints Assumed;
  TextGenerator Texts;
  std::vector<const Value *> Inputs, Buffers;
  /// Where such a choice is among those of a run, unless branches before it
  /// make some.
  llvm::DenseMap<const Value *, size_t> Positions;
  std::vector<BigInt> Constants;
  bool HasChoices = false;
};

/// Adds to the problem's seeds some models of the paths that lead into loops.
void seedFromPathPrefixes(Problem &P, InputGenerator &Generator,
                          uint64_t SolverBudget);
} // namespace ts

#endif // TS_INFER_INPUTGENERATOR_H
