//===- Fuzzer.h - Tests that grow from earlier ones -------------*- C++ -*-===//
#ifndef TS_LIB_EQUIV_TESTING_FUZZER_H
#define TS_LIB_EQUIV_TESTING_FUZZER_H

#include "Testing/Runner.h"

namespace ts::equiv {
class Fuzzer {
public:
  static constexpr uint64_t Fuel = 3000;

  explicit Fuzzer(Pair &P);
  /// Runs one new scenario. \returns it if the sides seem to differ there.
  std::optional<Scenario> step();
  uint64_t getNumSteps() const { return NumSteps; }

private:
  /// A scenario that did something new, and what its runs looked at.
  struct Seed {
    Scenario Given;
    std::vector<BigInt> Indices;
    /// The operands of comparisons, in both orders.
    std::vector<std::pair<BigInt, BigInt>> Compared;
  };

  BigInt drawNumber(const Seed &Parent, Sort S);
  void setNumber(Scenario &Given, size_t Position, const BigInt &Number) const;
  void setCells(Scenario &Given, size_t Position, const BigInt &Index,
                const BigInt &Word);
  bool meetComparison(const Seed &Parent, Scenario &Given);
  void mutate(const Seed &Parent, Scenario &Given);

  Pair &P;
  PerSide<Runner> Runners;
  Random Dice{0};
  uint64_t NumSteps = 0;
  /// The positions of the inputs that matter.
  std::vector<size_t> Numbers, Arrays;
  std::vector<Seed> Seeds;
  /// Comparisons, each with an order of its operands and how often it saw that.
  llvm::DenseSet<std::pair<const Instruction *, unsigned>> Covered;
};
} // namespace ts::equiv

#endif // TS_LIB_EQUIV_TESTING_FUZZER_H
