//===- Search.cpp - The schedule of tests, unrollings and proofs ----------===//

#include "Search.h"
#include "Identity.h"

using namespace ts;
using namespace ts::equiv;

/// For a scenario that the solver has picked.
static constexpr uint64_t ReplayFuel = 1 << 21;

Search::Search(Pair &P, Replayer &Judge, Term Premise)
    : P(P), Judge(Judge), Premise(Premise) {}

void Search::note(Trouble Why) {
  if (!IsUnprovable && !Why.Place.empty() &&
      !(Reason && (P.Logic.Limit.hasPassed() || Why.TheKind < Reason->TheKind)))
    Reason = std::move(Why);
}

bool Search::tryScenario(Scenario Given, uint64_t Fuel, StringRef Method) {
  if ((Premise && !Given.evaluate(P).holds(Premise)) ||
      Judge.replay(Given, Fuel) != Replayer::Differ)
    return false;
  if (!Premise)
    Judge.shrink(Given, Fuel, Replayer::Differ);
  Found.Answer = Verdict::Different;
  Found.Method = Method;
  Found.Difference = Judge.describe(Given, Fuel);
  Witness = std::move(Given);

  return true;
}

bool Search::test(unsigned Count, uint64_t Fuel) {
  for (; Count > 0 && !P.Logic.Limit.hasPassed(); --Count)
    if (tryScenario(Scenario::generate(P, NumTests++), Fuel, "testing"))
      return true;
  return false;
}

bool Search::concludeEquivalent(StringRef Method, bool TerminatesMutually) {
  constexpr unsigned VacuityDepth = 2;
  Found.Answer = Verdict::Equivalent;
  Found.Method = Method;
  Found.TerminatesMutually = TerminatesMutually;
  if (!P.HasAssumptions || Judge.HasSeenValidRun)
    return true;
  if (Step Start = executeBounded(P, VacuityDepth, SlicePlan().MaxInstructions);
      Start.isComplete() && P.Logic.isUnsatisfiable(Start.IsValid)) {
    Found = {.Method = Vacuity.str()};
    Found.Reason = "the assumptions contradict each other, and leave no run";
    Found.Place = "the entry";
  }
  return true;
}

bool Search::unroll() {
  constexpr uint64_t MaxInstructions = 1 << 20;
  constexpr unsigned MaxDepth = 1024;
  if (Depth == 0)
    return false;
  TermBuilder &Terms = P.Terms;
  Step Runs = executeBounded(P, Depth, MaxInstructions);
  if (!Runs.isComplete())
    return Depth = 0, false;
  Term Valid = Premise ? Terms.conjoin(Premise, Runs.IsValid) : Runs.IsValid;
  Valuation Model;
  auto Explore = [&](Term Goal, Satisfiability &Answer) {
    Goal = Terms.conjoin(Valid, Goal);
    Answer = P.Logic.check(Goal, &Model);
    return Answer == Satisfiability::Sat &&
           tryScenario(Scenario::read(P, Goal, Model), ReplayFuel, "unrolling");
  };

  Satisfiability Differs, Escapes, IsStopped;
  if (Explore(Runs.Differs, Differs) ||
      Explore(Runs.meetsObstacle(), IsStopped))
    return true;
  if (IsStopped == Satisfiability::Sat || Differs == Satisfiability::Sat) {
    note(Runs.findObstacle(Model).value_or(
        Trouble{Trouble::Obstacle,
                "a possible difference depends on what is not modelled exactly",
                "the entry"}));
    IsUnprovable |= IsStopped == Satisfiability::Sat;
  }
  if (P.Opts.ChecksTermination)
    for (Side S : BothSides)
      if (const Slice::Exit *End = Runs.Slices[other(S)].findEnd();
          End &&
          Explore(Terms.conjoin(End->Guard, Runs.Slices[S].Beyond), Escapes))
        return true;
  if (Explore(Terms.disjoin(Runs.Slices[Original].Beyond,
                            Runs.Slices[Patched].Beyond),
              Escapes))
    return true;

  if (Escapes == Satisfiability::Unsat && Differs == Escapes &&
      IsStopped == Escapes)
    return concludeEquivalent("unrolling", true);
  if (Differs == Satisfiability::Unknown)
    note({Trouble::GaveUp, "the solver could not tell whether the sides agree",
          "the entry"});
  else if (Escapes != Satisfiability::Unknown)
    Depth = Escapes == Satisfiability::Sat && Depth < MaxDepth
                ? Depth + std::max(Depth / 2, 4U)
                : 0;
  return false;
}

/// A state that broke a proof often has the inputs that lead to it.
bool Search::tryHint(const PairGraph &Graph) {
  for (const Node &N : Graph.Nodes) {
    if (!N.Problem || N.Problem->State.empty())
      continue;
    Scenario Given = Scenario::generate(P, 0);
    for (auto [Input, Number] : llvm::zip_equal(P.inputs(), Given.Inputs))
      for (auto [Variable, Held] :
           llvm::zip_equal(N.Known.variables(), N.Problem->State))
        if (Variable->getSort() == Input.Variable->getSort() &&
            Variable->getName() == Input.Variable->getName()) {
          Number = Held;
          break;
        }
    return tryScenario(std::move(Given), ReplayFuel / 16, "testing");
  }
  return false;
}

bool Search::tryStrategy(std::optional<Strategy> &How) {
  if (!How || IsUnprovable || P.Logic.Limit.hasPassed())
    return false;
  PairGraph Graph(P, *How);
  std::optional<Trouble> Failure = Graph.prove();
  if (!Failure) {
    Failure = Graph.checkTermination(P.Opts.ChecksTermination);
    if (!Failure || !P.Opts.ChecksTermination) {
      Winner = How;
      return concludeEquivalent("induction", !Failure);
    }
  }
  // Only a larger budget can change the outcome.
  if (Failure->TheKind != Trouble::GaveUp)
    How.reset();
  note(std::move(*Failure));
  return tryHint(Graph);
}

Result Search::run(unsigned MaxRounds) {
  constexpr uint64_t FirstBudget = 300000;
  P.Logic.Budget = FirstBudget;
  if (isSameCode(P)) {
    test(P.HasAssumptions ? 8 : 0, 1000);
    concludeEquivalent("identity", true);
    return Found;
  }
  if (test(64, 500))
    return Found;

  bool IsFinite = llvm::none_of(P.Sides, [](const Subject &Program) {
    return Program.getEntry().hasCutPoints() ||
           llvm::any_of(Program.routines(), std::mem_fn(&Routine::IsCalled));
  });
  std::vector<std::optional<Strategy>> Strategies;
  if (!IsFinite)
    llvm::append_range(Strategies, planStrategies(P, Premise));
  for (unsigned Round = 0; Round < MaxRounds && !P.Logic.Limit.hasPassed();
       ++Round, P.Logic.Budget *= 4) {
    // Unrolling gets no further turn in a round once the solver gives up on it.
    bool IsStuck = false;
    auto Unroll = [&] {
      unsigned Before = Depth;
      bool Decides = !IsStuck && unroll();
      IsStuck = Depth == Before;
      return Decides;
    };
    for (auto [Index, How] : llvm::enumerate(Strategies))
      if (tryStrategy(How) || (Index % 2 == 0 && Unroll()) ||
          (Index == 2 && test(64 << Round, 2000)))
        return Found;
    if (Unroll() || test(256 << Round, 2000) ||
        test(32, uint64_t(250000) << Round) || Unroll())
      return Found;
  }

  Found.Reason = Reason ? Reason->Reason : "no proof was found";
  Found.Place = Reason ? Reason->Place : "the entry";
  if (P.Logic.Limit.hasPassed() && !IsUnprovable)
    Found.Reason = "timeout" + (Reason ? "; " + Found.Reason : "");
  return Found;
}
