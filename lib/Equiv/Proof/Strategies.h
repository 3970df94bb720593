//===- Strategies.h - The ways to align the sides ---------------*- C++ -*-===//
#ifndef TS_LIB_EQUIV_PROOF_STRATEGIES_H
#define TS_LIB_EQUIV_PROOF_STRATEGIES_H

#include "Proof/Alignment.h"
#include "ts/Infer/Domain.h"

namespace ts::equiv {
/// One way to look for a proof. Each is sound; they differ in reach and cost.
struct Strategy {
  Alignment Pace;
  Richness Level = Richness::Linear;
  /// Where the sides branch alike, keeps only what is equal term for term.
  bool IsSyntactic = false;
  /// Gives each outcome of a site's tests a node of its own.
  bool SplitsCases = false;
  /// Over the inputs. It restricts the claim, unless it is null.
  Term Premise = nullptr;
  /// If there are any, the first step is swept: see Sweep.
  std::vector<Term> Suspects;

  /// Also asks whether a variable always equals a product, an element or the
  /// like that the code computes.
  bool GuessesTerms = false;
  /// Also tries the candidates that the verifier would make of sample runs.
  bool GuessesFromSamples = false;
  /// Lets equations relate addresses to narrower counters.
  bool WidensCounters = false;

  /// Executes all runs that meet \p Premise, as far as \p Plan goes.
  static Strategy unrolling(const SlicePlan &Plan, Term Premise) {
    return {.Pace = {.Plans = {Plan, Plan}},
            .Level = Richness::Equalities,
            .Premise = Premise};
  }
  bool leaps() const { return Pace.Plans[Original].Leaps; }
};

/// The strategies that suit \p P, the cheapest first.
std::vector<Strategy> planStrategies(Pair &P, Term Premise);
/// For sides that are the same code.
Strategy planLockstep(const Pair &P);
} // namespace ts::equiv

#endif // TS_LIB_EQUIV_PROOF_STRATEGIES_H
