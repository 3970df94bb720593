//===- Fuzzer.h - Tests that grow from earlier ones -------------*- C++ -*-===//
#ifndef TS_LIB_EQUIV_TESTING_FUZZER_H
#define TS_LIB_EQUIV_TESTING_FUZZER_H

#include "Testing/Runner.h"
#include "llvm/ADT/MapVector.h"

namespace ts::equiv {
class Fuzzer {
public:
  explicit Fuzzer(Pair &P);
  /// Runs one new scenario. \returns it if the sides seem to differ there.
  std::optional<Scenario> step();
  /// Since a scenario last did something new.
  uint64_t getNumIdleSteps() const { return NumSteps - LastProgress; }

  /// Enough for all the code once, and some iterations.
  const uint64_t Fuel;

private:
  using Operands = std::pair<BigInt, BigInt>;
  /// A scenario that did something new, and what its runs looked at.
  struct Seed {
    Scenario Given;
    std::vector<BigInt> Indices;
    std::vector<Operands> Compared;
    /// Those whose answers are numbers, in the order of their first use.
    std::vector<Scenario::Question> Asked;
  };
  /// Where a comparison that has never had equal operands was reached.
  struct Approach {
    size_t Parent;
    Operands Compared;
  };

  BigInt drawNumber(const Seed &Parent, Sort S);
  void setNumber(Scenario &Given, size_t Position, const BigInt &Number) const;
  void setCells(Scenario &Given, size_t Position, const BigInt &Index,
                const BigInt &Word);
  bool changeAnswers(const Seed &Parent, const Operands &Compared,
                     Scenario &Given);
  bool meetComparison(const Seed &Parent, Operands Compared, Scenario &Given);
  Scenario breed();
  void mutate(const Seed &Parent, Scenario &Given);

  Pair &P;
  PerSide<Runner> Runners;
  Random Dice{0};
  uint64_t NumSteps = 0, LastProgress = 0;
  /// The positions of the inputs that matter.
  std::vector<size_t> Numbers, Arrays;
  std::vector<Seed> Seeds;
  llvm::MapVector<const Instruction *, std::vector<Approach>> Frontier;
  /// Comparisons, each with an order of its operands and how often it saw that.
  llvm::DenseSet<std::pair<const Instruction *, unsigned>> Covered;
  /// Those that have had equal operands.
  llvm::DenseSet<const Instruction *> Met;
};
} // namespace ts::equiv

#endif // TS_LIB_EQUIV_TESTING_FUZZER_H
