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

  Node Body;

  std::string print() const;
  /// Whether the run from \p Given breaks runtime, defuse or taint, with the
  /// default options, within \p MaxSteps steps.
  bool violates(StringRef Policy, const Inputs &Given, uint64_t MaxSteps) const;
};

/// Mostly counting loops with relations between their variables, and tests that
/// are nearly always false, so that both verdicts take some finding.
Script generateScript(uint64_t Seed);
} // namespace ts::stress

#endif // TS_STRESS_SCRIPT_H
