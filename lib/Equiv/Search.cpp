//===- Search.cpp - The schedule of tests, unrollings and proofs ----------===//

#include "Search.h"
#include "Proof/Identity.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/SaveAndRestore.h"

using namespace ts;
using namespace ts::equiv;

/// For a scenario that should show a difference, and for one that only might.
static constexpr uint64_t ReplayFuel = 1 << 21, HunchFuel = 1 << 14;

Search::Search(Pair &P, Replayer &Judge, Term Premise)
    : P(P), Judge(Judge), Premise(Premise) {
  if (P.Opts.Guide && !Premise)
    Log = &P.Opts.Guide->Root.add("unguided search");
}

bool Search::attempt(const Twine &Label, function_ref<bool()> Try) {
  constexpr double LeastSeconds = 0.05;
  // Without loops and recursion, little but unrolling needs the time.
  double Share = IsFinite ? 0.75 : 0.25;
  if (P.Logic.Limit.hasPassed())
    return false;
  llvm::SaveAndRestore Limit(P.Logic.Limit,
                             getSecondsLeft(P.Logic.Limit) < LeastSeconds
                                 ? P.Logic.Limit
                                 : shortenDeadline(P.Logic.Limit, Share));
  Stopwatch Clock;
  LastReason = "no verdict";
  bool Decides = Try();
  WasCutShort |= P.Logic.Limit.hasPassed();
  if (Log)
    Log->add(Label, llvm::formatv("{0} ({1:f3} s)",
                                  Decides ? getName(Found.Answer) : LastReason,
                                  Clock.seconds()));
  return Decides;
}

void Search::note(Trouble Why) {
  LastReason = Why.Reason + (Why.Place.empty() ? "" : ", at ") + Why.Place;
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

/// If no short run has ended, as with a loop over a whole table, finds out what
/// one takes.
bool Search::testToTheEnd() {
  constexpr uint64_t FuelInAll = 1 << 21, MaxRuns = 64;
  uint64_t Fuel = 1 << 9;
  while (!Judge.HasSeenValidRun && Fuel < FuelInAll / 8)
    if (test(1, Fuel *= 8))
      return true;
  return Judge.HasSeenValidRun &&
         test(std::min(FuelInAll / Fuel, MaxRuns), Fuel);
}

/// Sums and products wrap only after many iterations. Each input in turn, and
/// then all, get a power of two while the rest stay small.
bool Search::testLongRuns(unsigned FirstPower, unsigned LastPower) {
  constexpr uint64_t FuelPerIteration = 24;
  std::vector<size_t> Counts;
  for (auto [Index, Input] : llvm::enumerate(P.inputs()))
    if (Input.IsLive && Input.Variable->getSort().isIntegral())
      Counts.push_back(Index);
  for (unsigned Power = FirstPower; Power <= LastPower; Power += 2)
    for (size_t Turn = 0; Turn < Counts.size() + (Counts.size() > 1) &&
                          !P.Logic.Limit.hasPassed();
         ++Turn) {
      Scenario Given = Scenario::generate(P, 1 + (Power + Turn) % 7);
      for (auto [Position, Index] : llvm::enumerate(Counts))
        if (Position == Turn || Turn == Counts.size())
          Given.Inputs[Index] = normalize(P.inputs()[Index].Variable->getSort(),
                                          (1 << Power) + 3);
      if (tryScenario(std::move(Given), FuelPerIteration << Power, "testing"))
        return true;
    }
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

/// A caller often leaves a loop just a few inputs. \p Inputs holds of all that
/// are still in doubt.
bool Search::runEach(Term Inputs) {
  constexpr unsigned MaxRuns = 64, MaxInputs = 3;
  TermBuilder &Terms = P.Terms;
  SmallVector<Term> Live;
  for (const SharedInput &Input : P.inputs())
    if (Input.IsLive)
      Live.push_back(Input.Variable);
  if (!P.isClosed() || Live.size() > MaxInputs ||
      llvm::any_of(Live, [](Term T) { return T->getSort().isArray(); }))
    return false;

  std::vector<Scenario> Cases;
  for (Valuation Model;;) {
    Satisfiability Answer = P.Logic.check(Inputs, &Model);
    if (Answer == Satisfiability::Unsat)
      break;
    // A large number is a sign of many more.
    if (Answer == Satisfiability::Unknown || Cases.size() == MaxRuns ||
        llvm::any_of(Live, [&](Term T) { return Model(T).bitLength() > 16; }))
      return false;
    Cases.push_back(Scenario::read(P, Inputs, Model));
    SmallVector<Term> Same;
    for (Term T : Live)
      Same.push_back(Terms.eq(T, Terms.getConstant(T->getSort(), Model(T))));
    Inputs = Terms.conjoin(Inputs, Terms.negate(Terms.conjoin(Same)));
  }
  for (Scenario &Given : Cases)
    if (Replayer::Finding Outcome = Judge.replay(Given, ReplayFuel);
        Outcome != Replayer::Agree && Outcome != Replayer::Excluded)
      return Outcome == Replayer::Differ &&
             tryScenario(std::move(Given), ReplayFuel, "testing");
  return concludeEquivalent("unrolling", true);
}

bool Search::unroll() {
  constexpr uint64_t MaxInstructions = 1 << 20;
  constexpr unsigned MaxDepth = 1024, FewTerms = 400;

  TermBuilder &Terms = P.Terms;
  unsigned NumTermsBefore = Terms.getNumTerms();
  Step Runs = executeBounded(P, Depth, MaxInstructions, {}, Premise);
  if (!Runs.isComplete()) {
    note({Trouble::GaveUp, "the unrolled code is too large", "the entry"});
    Depth = P.Logic.Limit.hasPassed() ? Depth : 0;
    return false;
  }
  Term Valid = Premise ? Terms.conjoin(Premise, Runs.IsValid) : Runs.IsValid;
  Valuation Model;
  auto Explore = [&](Term Goal, Satisfiability &Answer) {
    uint64_t Fuel = Goal == Runs.Differs ? ReplayFuel : HunchFuel;
    Goal = Terms.conjoin(Valid, Goal);
    Answer = P.Logic.check(Goal, &Model);
    return Answer == Satisfiability::Sat &&
           tryScenario(Scenario::read(P, Goal, Model), Fuel, "unrolling");
  };

  IsEasy = Runs.Differs->isFalse() &&
           Terms.getNumTerms() - NumTermsBefore < FewTerms;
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
  Term Beyond =
      Terms.disjoin(Runs.Slices[Original].Beyond, Runs.Slices[Patched].Beyond);
  if (Explore(Beyond, Escapes))
    return true;

  if (Differs == Satisfiability::Unsat && IsStopped == Differs) {
    if (Escapes == Satisfiability::Unsat)
      return concludeEquivalent("unrolling", true);
    if (Depth > FirstDepth && !std::exchange(HasRunEach, true) &&
        runEach(Terms.conjoin(Valid, Beyond)))
      return true;
  }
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
    return tryScenario(std::move(Given), HunchFuel, "testing");
  }
  return false;
}

bool Search::tryStrategy(std::optional<Strategy> &How) {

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
  if (test(64, 500) || (!Judge.HasSeenValidRun && testToTheEnd()))
    return Found;

  IsFinite = llvm::none_of(P.Sides, [](const Subject &Program) {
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
      for (IsEasy = true; IsEasy && Depth && !IsStuck;) {
        unsigned Before = Depth;
        if (attempt("unrolling to " + Twine(Depth), [&] { return unroll(); }))
          return true;
        IsStuck = Depth == Before;
      }
      return false;
    };
    auto Test = [&](unsigned Count) {
      return attempt("testing", [&] { return test(Count, 2000); });
    };
    auto TestLong = [&] {
      return !IsFinite && Round < 3 &&
             attempt(
                 "testing long runs",
                 [&] {
                   return Round == 0 ? testLongRuns(8, 16)
                                     : testLongRuns(17 + Round, 17 + Round) ||
                                           test(32, 250000);
                 });
    };
    for (size_t Index = 0; Index < Strategies.size(); ++Index) {
      std::optional<Strategy> &How = Strategies[Index];
      if ((How && !IsUnprovable &&
           attempt("induction " + Twine(Index + 1),
                   [&] { return tryStrategy(How); })) ||
          (Index % 2 == 0 && Unroll()) || (Index == 2 && Test(64 << Round)) ||
          (Index == 4 && TestLong()))
        return Found;
    }
    if (Unroll() || Test(256 << Round) || Unroll())
      return Found;
  }

  Found.Reason = Reason ? Reason->Reason : "no proof was found";
  Found.Place = Reason ? Reason->Place : "the entry";
  if ((WasCutShort || P.Logic.Limit.hasPassed()) && !IsUnprovable)
    Found.Reason = "timeout" + (Reason ? "; " + Found.Reason : "");
  return Found;
}
