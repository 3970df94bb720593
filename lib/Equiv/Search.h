//===- Search.h - The schedule of tests, unrollings and proofs --*- C++ -*-===//
#ifndef TS_EQUIV_SEARCH_H
#define TS_EQUIV_SEARCH_H

#include "Proof/PairGraph.h"
#include "ts/Equiv/Supervisor.h"

namespace ts::equiv {
/// Tries the cheap things first, and each again under a growing budget.
class Search {
public:
  /// \p Premise restricts the inputs, unless it is null.
  Search(Pair &P, Replayer &Judge, Term Premise = nullptr);

  /// Never answers Conditional.
  Result run(unsigned MaxRounds);

  static constexpr unsigned AllRounds = 7;
  /// The method of an unknown result whose proof had no run to speak of.
  static constexpr StringRef Vacuity = "vacuity";
  /// The strategy that found the proof, if one did.
  std::optional<Strategy> Winner;
  /// The scenario that differs, if one does.
  Scenario Witness;

private:
  // Each says whether it has decided.
  bool tryScenario(Scenario Given, uint64_t Fuel, StringRef Method);
  bool test(unsigned Count, uint64_t Fuel);
  bool testToTheEnd();
  bool testLongRuns(unsigned FirstPower, unsigned LastPower);
  bool unroll();
  bool runEach(Term Inputs);
  bool tryStrategy(std::optional<Strategy> &How);
  bool tryHint(const PairGraph &Graph);
  /// Runs \p Try on a share of the time, and records it in the trace tree.
  bool attempt(const Twine &Label, function_ref<bool()> Try);
  bool concludeEquivalent(StringRef Method, bool TerminatesMutually);
  void note(Trouble Why);

  Pair &P;
  Replayer &Judge;
  Term Premise;
  Result Found;
  uint64_t NumTests = 0;
  static constexpr unsigned FirstDepth = 2;
  /// 0 once unrolling further is of no use.
  unsigned Depth = FirstDepth;
  /// Whether the last unrolling was small, and plainly showed no difference.
  bool IsEasy = false;
  std::optional<Trouble> Reason;
  std::string LastReason;
  TraceItem *Log = nullptr;
  /// A run meets something unsupported, so there can be no proof.
  bool IsUnprovable = false;
  /// Neither side has a cut point or a call.
  bool IsFinite = false;
  /// Some attempt ran out of time.
  bool WasCutShort = false;
  bool HasRunEach = false;
};

/// The strategies that suit \p P, the cheapest first.
std::vector<Strategy> planStrategies(Pair &P, Term Premise);
} // namespace ts::equiv

#endif // TS_EQUIV_SEARCH_H
