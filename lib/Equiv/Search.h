//===- Search.h - Turns for tests, unrollings and proofs --------*- C++ -*-===//
#ifndef TS_LIB_EQUIV_SEARCH_H
#define TS_LIB_EQUIV_SEARCH_H

#include "Proof/PairGraph.h"
#include "Testing/Fuzzer.h"
#include "ts/Equiv/Supervisor.h"
#include "ts/Verify/Schedule.h"

namespace ts::equiv {
/// Has the methods take turns, and checks what they find: a difference by
/// replaying it, and a proof by the evidence check.
class Search {
public:
  /// \p Premise restricts the inputs, unless it is null.
  Search(Pair &P, Replayer &Judge, Term Premise = nullptr,
         std::vector<Term> Suspects = {});
  Search(const Search &) = delete;

  /// \returns false if each method has had \p MaxRounds, or one has decided.
  bool takeTurn(unsigned MaxRounds) {
    constexpr unsigned FewRounds = 3;
    if (IsUnprovable && HasSeenAllRuns)
      MaxRounds = std::min(MaxRounds, FewRounds);
    return !P.Logic.Limit.hasPassed() &&
           !(IsUnprovable && P.Opts.SeeksOnlyProof) &&
           Turns.takeTurn(MaxRounds);
  }
  /// Takes all turns. It never answers Conditional.
  Result run(unsigned MaxRounds);
  static constexpr unsigned AllRounds = 8;
  /// The method of an unknown result whose proof had no run to speak of.
  static constexpr StringRef Vacuity = "vacuity";

  /// Unknown until a turn decides.
  Result Found;
  /// The strategy that found the proof, if one did.
  std::optional<Strategy> Winner;
  /// The scenario that differs, if one does.
  Scenario Witness;

private:
  void addMethod(TurnEnd (Search::*Method)(Budget), unsigned Weight,
                 std::function<Work(Budget)> Estimate = nullptr);
  TurnEnd glance(Budget B);
  TurnEnd induct(Budget B);
  TurnEnd unroll(Budget B);
  TurnEnd testShortRuns(Budget B);
  TurnEnd testLongRuns(Budget B);
  TurnEnd fuzz(Budget B);

  // Each says whether it has decided.
  bool tryScenario(Scenario Given, uint64_t Fuel, StringRef Method);
  bool test(unsigned Count, uint64_t Fuel);
  bool testToTheEnd();
  bool testPowers(unsigned FirstPower, unsigned LastPower);
  bool proveIdentity();
  bool unrollOnce(Budget B);
  bool runEach(Product &Unrolled, Term Valid);
  bool tryHint(const PairGraph &Failed);
  bool accept(const PairProof &Claimed, std::optional<Trouble> &Flaw);
  /// Records an attempt in the trace tree.
  bool log(const Twine &Label, bool Decides);
  void note(Trouble Why);

  Pair &P;
  Replayer &Judge;
  Term Premise;
  /// As in a Sweep.
  std::vector<Term> Suspects;
  Schedule Turns{P.Logic.Solvers};
  uint64_t NumTests = 0;
  std::optional<Fuzzer> Breeder;

  /// Null where a larger budget would not help.
  std::vector<std::optional<Strategy>> Strategies;
  /// The one at work, its graph, and what that has cost.
  size_t Current = 0;
  std::optional<PairGraph> Graph;
  Work GraphCost = 0;

  static constexpr unsigned FirstDepth = 2;
  /// 0 once unrolling further is of no use.
  unsigned Depth = FirstDepth, NumUnrollings = 0;
  /// Whether the last unrolling was small, and plainly showed no difference.
  bool IsEasy = false;
  bool HasRunEach = false;
  Work LastUnrollingCost = 0;

  std::optional<Trouble> Reason;
  std::string LastReason;
  TraceItem *Log = nullptr;
  Stopwatch SinceLog;
  /// A run meets something unsupported, so there can be no proof.
  bool IsUnprovable = false;
  /// An unrolling has covered every run and shown no difference, so tests have
  /// little left to find.
  bool HasSeenAllRuns = false;
};
} // namespace ts::equiv

#endif // TS_LIB_EQUIV_SEARCH_H
