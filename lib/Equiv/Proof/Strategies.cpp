//===- Strategies.cpp - The ways to align the sides -----------------------===//

#include "Search.h"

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

  std::vector<Strategy> All;
  auto Add = [&](Alignment Pace, Richness Level, unsigned Peel, unsigned Unfold,
                 bool SplitsCases = false) {
    Pace.peel(Peel);
    for (SlicePlan &Plan : Pace.Plans)
      Plan.Unfold = Unfold;
    All.push_back({std::move(Pace), Level, false, SplitsCases, Premise,
                   Level == Richness::Everything});
  };
  Add(Plain, Richness::Equalities, 0, 0);
  All.back().IsSyntactic = true;
  if (IsPaced)
    Add(Paced, Richness::Linear, 0, 0);
  Add(Plain, Richness::Linear, 0, 0);
  if (HasLoops) {
    Add(Plain, Richness::Linear, 0, 0);
    for (SlicePlan &Plan : All.back().Pace.Plans)
      Plan.Leaps = true;
    Add(Paced, Richness::Linear, 0, 0);
    All.back().GuessesTerms = true;
  }
  Add(Paced, Richness::Linear, 1, 1);
  Add(Plain, Richness::Equalities, 0, 1);
  Add(Paced, Richness::Everything, 0, 0, true);
  if (IsPaced)
    Add(Plain, Richness::Everything, 0, 0, true);
  Add(Paced, Richness::Everything, 1, 1, true);
  if (HasCalls)
    Add(Plain, Richness::Linear, 0, 3);
  if (!HasLoops)
    return All;
  Add(Apart, Richness::Everything, 0, 0, true);
  // A loop that shifts a word settles within the word's width.
  if (P.Shifts)
    for (unsigned Peel : {33, 65})
      Add(Plain, Richness::Linear, Peel, 0);
  return All;
}
