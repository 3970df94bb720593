//===- Script.h - Generated scripts, and a second semantics -----*- C++ -*-===//
#ifndef TS_STRESS_SCRIPT_H
#define TS_STRESS_SCRIPT_H

#include "ts/Support/BigInt.h"
#include <map>
#include <vector>

namespace ts::stress {
/// A term, a test or a statement. It shares no code with the front end, the
/// policies or the interpreter, so it can check all three.
struct Node {
  /// An operator or keyword as the source spells it; or "number", "name" or
  /// ";".
  StringRef Kind;
  std::vector<Node> Children;
  /// What is read or assigned.
  StringRef Name;
  int64_t Number = 0;
};

using Inputs = std::map<std::string, BigInt, std::less<>>;

struct Script {
  /// The names that may be read before they are assigned.
  static constexpr StringRef InputNames[] = {"a", "b", "sec_1"};
  /// Those that `defuse` takes to exist.
  static constexpr StringRef DefinedInputs[] = {"a", "b"};

  struct InputRange {
    StringRef Name;
    int64_t Low;
    std::optional<int64_t> High;
  };

  Node Body;
  /// The precondition. A script that has one is meant for a single policy:
  /// `post` if it has a postcondition, and else `runtime`.
  std::vector<InputRange> Ranges;
  std::optional<Node> Post;
  uint64_t StepBound = 100;

  std::string print() const;
  /// These are empty if there is no such test.
  std::string printPrecondition() const;
  std::string printPostcondition() const;

  /// Small inputs and those at the ends of the ranges, all within the ranges.
  std::vector<Inputs> sampleInputs() const;
  /// Whether the run from \p Given keeps to the ranges, and breaks runtime,
  /// defuse, taint or post within \p MaxSteps steps.
  bool violates(StringRef Policy, const Inputs &Given, uint64_t MaxSteps) const;
  /// It stops counting past \p MaxSteps.
  uint64_t countSteps(const Inputs &Given, uint64_t MaxSteps) const;
};

/// Mostly counting loops with relations between their variables, and tests that
/// are nearly always false, so that both verdicts take some finding.
Script generateScript(uint64_t Seed);
/// Sums through loops with carries, chains of branches, bounds that are
/// products, loops with a ranking function, and nested counters that wrap.
Script generateShapedScript(uint64_t Seed);
} // namespace ts::stress

#endif // TS_STRESS_SCRIPT_H
