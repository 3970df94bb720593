//===- Strategies.cpp - The ways to align the sides -----------------------===//

#include "Proof/Strategies.h"

using namespace ts;
using namespace ts::equiv;

std::vector<Strategy> equiv::planStrategies(Pair &P, Term Premise) {
  Alignment Plain;
  Plain.Partners = P.SyncPoints;
  Plain.pairLoops(P);
  bool HasLoops = false, HasCalls = false;
  for (const Subject &Program : P.Sides)
    for (const Routine &R : Program.routines()) {
      HasLoops |= R.hasCutPoints();
      HasCalls |= R.IsCalled;
    }
  for (SlicePlan &Plan : Plain.Plans)
    Plan.CallsAreEvents = P.Opts.ChecksTermination;
  Alignment Paced = Plain, Apart = Plain;
  bool IsPaced = HasLoops && Paced.matchPaces(P);
  Apart.Partners = P.SyncPoints;

  using enum Richness;
  auto Deepen = [](Alignment Pace, unsigned Peel, unsigned Unfold) {
    Pace.peel(Peel);
    for (SlicePlan &Plan : Pace.Plans)
      Plan.Unfold = Unfold;
    return Pace;
  };
  auto Richest = [](const Alignment &Pace) -> Strategy {
    return {.Pace = Pace,
            .Level = Everything,
            .SplitsCases = true,
            .GuessesTerms = true};
  };

  std::vector<Strategy> All{
      {.Pace = Plain, .Level = Equalities, .IsSyntactic = true}};
  if (IsPaced)
    All.push_back({Paced});
  All.push_back({Plain});
  bool Widens = HasLoops && P.HasWideIndices && !P.Extensions.empty();
  if (Widens)
    All.insert(All.end(),
               {{.Pace = Paced, .WidensCounters = true},
                {.Pace = Deepen(Paced, 1, 1), .WidensCounters = true}});
  // A load that has left a loop is matched by the first pass.
  if (HasLoops && P.Opts.Scope == SearchScope::Proofs)
    All.push_back({.Pace = Deepen(Paced, 1, 1), .GuessesTerms = true});
  if (HasLoops) {
    for (SlicePlan &Plan : All.emplace_back(Strategy{Plain}).Pace.Plans)
      Plan.Leaps = true;
    All.push_back({.Pace = Paced, .GuessesTerms = true});
  }
  All.push_back({Deepen(Paced, 1, 1)});
  All.push_back({Deepen(Plain, 0, 1), Equalities});
  All.push_back(Richest(Paced));
  if (IsPaced)
    All.push_back(Richest(Plain));
  All.push_back(Richest(Deepen(Paced, 1, 1)));
  if (HasCalls)
    All.push_back({Deepen(Plain, 0, 3)});
  if (HasLoops)
    All.push_back(Richest(Apart));
  // A loop that shifts a word settles within the word's width.
  if (HasLoops && P.Shifts)
    for (unsigned Peel : {33, 65})
      All.push_back({Deepen(Plain, Peel, 0)});
  if (HasLoops)
    All.push_back({.Pace = Paced, .GuessesFromSamples = true});
  if (P.Opts.Scope == SearchScope::SameBranches)
    All.resize(1);
  for (Strategy &How : All)
    How.Premise = Premise;
  return All;
}

Strategy equiv::planLockstep(const Pair &P) {
  // Nothing is unrolled, so the size of the code is limit enough.
  SlicePlan Plan{.CallsAreEvents = true,
                 .SharesCallees = true,
                 .MaxInstructions = ~uint64_t(0)};
  return {.Pace = {P.SyncPoints, {Plan, Plan}},
          .Level = Richness::Equalities,
          .IsSyntactic = true};
}
