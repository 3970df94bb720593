//===- Search.cpp - Turns for tests, unrollings and proofs ----------------===//

#include "Search.h"
#include "Proof/Identity.h"
#include "ts/SMT/Simplify.h"
#include "llvm/Support/FormatVariadic.h"

using namespace ts;
using namespace ts::equiv;

/// For a scenario that should show a difference, and for one that only might.
static constexpr uint64_t ReplayFuel = 1 << 21, HunchFuel = 1 << 14;

Search::Search(Pair &P, Replayer &Judge, Term Premise,
               std::vector<Term> Suspects)
    : P(P), Judge(Judge), Premise(Premise), Suspects(std::move(Suspects)) {
  if (P.Opts.Guide && !Premise)
    Log = &P.Opts.Guide->Root.add("unguided search");
  bool Repeats = llvm::any_of(P.Sides, [](const Subject &Program) {
    return Program.getEntry().hasCutPoints() ||
           llvm::any_of(Program.routines(), std::mem_fn(&Routine::IsCalled));
  });
  // Most differences show at a glance, so what is left is likelier to need a
  // proof than more tests.
  addMethod(&Search::glance, 1);
  if (Repeats || !this->Suspects.empty())
    addMethod(&Search::induct, 1);
  if (P.Opts.Scope == SearchScope::SameBranches)
    return;
  bool Tests = P.Opts.Scope == SearchScope::Everything;
  if (P.Opts.AdaptInput) {
    if (Tests)
      addMethod(&Search::fuzz, 2);
    // Where pointers may alias, even the first unrolling can take seconds.
    constexpr Work PerValue = 64;
    for (const Subject &Program : P.Sides)
      if (Repeats)
        LastUnrollingCost += PerValue * Program.getEntry().F.getNumIds();
  }
  // Half as deep again costs far more than half as much again.
  unsigned WeightWithLoops = Tests ? 3 : 12;
  addMethod(&Search::unroll, Repeats ? WeightWithLoops : 1,
            [this](Budget) { return 2 * LastUnrollingCost; });
  if (!Tests)
    return;
  addMethod(&Search::testShortRuns, 16, [](Budget B) { return B.scale(6000); });
  if (Repeats)
    addMethod(&Search::testLongRuns, 4,
              [](Budget B) { return B.scale(30000); });
}

void Search::addMethod(TurnEnd (Search::*Method)(Budget), unsigned Weight,
                       std::function<Work(Budget)> Estimate) {
  auto TakeTurn = [this, Method](Budget B) {
    P.Logic.Budget = B.scale(300000);
    TurnEnd End = (this->*Method)(B);
    P.Logic.Solvers.chargeFor(P.Terms);
    return End;
  };
  Turns.add({TakeTurn, std::move(Estimate), Weight});
}

bool Search::log(const Twine &Label, bool Decides) {
  StringRef Outcome = Decides              ? getName(Found.Answer)
                      : LastReason.empty() ? "no verdict"
                                           : StringRef(LastReason);
  if (Log)
    Log->add(Label, llvm::formatv("{0} ({1:f3} s)", Outcome,
                                  std::exchange(SinceLog, {}).seconds()));
  LastReason.clear();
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
bool Search::testPowers(unsigned FirstPower, unsigned LastPower) {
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

TurnEnd Search::testShortRuns(Budget B) {
  return log("testing", test(B.scale(256), 2000)) ? TurnEnd::Decided
                                                  : TurnEnd::RoundOver;
}

TurnEnd Search::testLongRuns(Budget B) {
  constexpr unsigned LastRound = 2;
  bool Differs =
      B.Round == 0 ? testPowers(8, 16)
                   : testPowers(17 + B.Round, 17 + B.Round) || test(32, 250000);
  if (log("testing long runs", Differs))
    return TurnEnd::Decided;
  return B.Round == LastRound ? TurnEnd::Exhausted : TurnEnd::RoundOver;
}

TurnEnd Search::fuzz(Budget B) {
  constexpr uint64_t StepsPerTurn = 256;
  if (!Breeder)
    Breeder.emplace(P);
  bool Differs = false;
  for (uint64_t Left = StepsPerTurn;
       Left > 0 && !Differs && !P.Logic.Limit.hasPassed(); --Left)
    if (std::optional<Scenario> Given = Breeder->step())
      Differs = tryScenario(std::move(*Given), Breeder->Fuel, "testing");
  if (!Differs && Breeder->getNumIdleSteps() < B.scale(StepsPerTurn))
    return TurnEnd::Paused;
  return log("fuzzing", Differs) ? TurnEnd::Decided : TurnEnd::RoundOver;
}

/// The only way to the verdict Equivalent.
bool Search::accept(const PairProof &Claimed, std::optional<Trouble> &Flaw) {
  constexpr unsigned VacuityDepth = 2;
  Result Checked = checkProof(Claimed, Judge, Flaw);
  if (Flaw)
    return false;
  Found = std::move(Checked);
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

bool Search::proveIdentity() {
  PairGraph Lockstep(P, planLockstep(P));
  std::optional<Trouble> Flaw;
  while (!Flaw && !Lockstep.Work.empty())
    Flaw = Lockstep.visitNext();
  // A run that passes the assumptions spares the solver the same question.
  test(P.HasAssumptions ? 8 : 0, 1000);
  if (Flaw || !accept({Lockstep, Lockstep.getClaims()}, Flaw))
    return false;
  if (Found.Answer == Verdict::Equivalent)
    Found.Method = "identity";
  return true;
}

static Scenario followHint(const Pair &P, const Example &Hint) {
  Scenario Given = Scenario::generate(P, 0);
  for (auto [Input, Number] : llvm::zip_equal(P.inputs(), Given.Inputs))
    for (const NamedValue &Hinted : Hint.Inputs)
      if (Hinted.Name == Input.Variable->getName() &&
          Hinted.Ty == Input.Variable->getSort())
        Number = Hinted.Value;
  return Given;
}

TurnEnd Search::glance(Budget) {
  bool Decides =
      (!Premise && isSameCode(P) && proveIdentity()) || test(64, 500) ||
      (P.Opts.Hint &&
       tryScenario(followHint(P, *P.Opts.Hint), ReplayFuel / 8, "testing")) ||
      (!Judge.HasSeenValidRun && testToTheEnd());
  return Decides ? TurnEnd::Decided : TurnEnd::Exhausted;
}

/// A caller often leaves a loop just a few inputs.
bool Search::runEach(Product &Unrolled, Term Valid) {
  constexpr unsigned MaxRuns = 64, MaxInputs = 3;
  SmallVector<Term> Live;
  for (const SharedInput &Input : P.inputs())
    if (Input.IsLive)
      Live.push_back(Input.Variable);
  if (!P.isClosed() || Live.size() > MaxInputs ||
      llvm::any_of(Live, [](Term T) { return T->getSort().isArray(); }))
    return false;

  PairProof Claimed = PairProof::byUnrolling(Unrolled);
  Term Beyond = Unrolled.getGeneralStep(Unrolled.Sites.front()).goesBeyond();
  for (Valuation Model;;) {
    Term Open =
        P.Terms.conjoin(Valid, P.Terms.conjoin(Beyond, Claimed.isShortRun()));
    Satisfiability Answer = P.Logic.check(Open, &Model);
    if (Answer == Satisfiability::Unsat)
      break;
    // A large number is a sign of many more.
    if (Answer == Satisfiability::Unknown ||
        Claimed.LongRuns.size() == MaxRuns ||
        llvm::any_of(Live, [&](Term T) { return Model(T).bitLength() > 16; }))
      return false;
    Claimed.LongRuns.push_back(Scenario::read(P, Open, Model));
  }
  std::optional<Trouble> Flaw;
  if (accept(Claimed, Flaw))
    return true;
  for (Scenario &Given : Claimed.LongRuns)
    if (Replayer::Finding Outcome = Judge.replay(Given, ReplayFuel);
        Outcome != Replayer::Agree && Outcome != Replayer::Excluded)
      return tryScenario(std::move(Given), ReplayFuel, "testing");
  return false;
}

bool Search::unrollOnce(Budget B) {
  constexpr unsigned MaxDepth = 1024, FewTerms = 400;
  TermBuilder &Terms = P.Terms;
  unsigned NumTermsBefore = Terms.getNumTerms();
  SlicePlan Plan = SlicePlan::bounded(Depth, SlicePlan().MaxInstructions);
  if (Premise)
    Plan.Known = getConjuncts(Terms, Premise);
  Product Unrolled(P, Strategy::unrolling(Plan, Premise));
  const Step &Runs = Unrolled.getGeneralStep(Unrolled.Sites.front());
  if (!Runs.isComplete()) {
    note({Trouble::GaveUp, "the unrolled code is too large", "the entry"});
    Depth = 0;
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
  if (Explore(Runs.goesBeyond(), Escapes))
    return true;
  HasSeenAllRuns |= Differs == Satisfiability::Unsat && Escapes == Differs;
  if (Differs == Satisfiability::Unsat && IsStopped == Differs) {
    if (Escapes == Satisfiability::Unsat) {
      std::optional<Trouble> Flaw;
      if (accept(PairProof::byUnrolling(Unrolled), Flaw))
        return true;
      note(std::move(*Flaw));
      return false;
    }
    // Runs leave a checker nothing to check, and a proof may soon turn up.
    bool Waits = P.Opts.WantsCertificate && B.Round == 0;
    if (Depth > FirstDepth && !Waits && !std::exchange(HasRunEach, true) &&
        runEach(Unrolled, Valid))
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

/// A round ends after some depths, or once the solver gives up on one.
TurnEnd Search::unroll(Budget B) {
  constexpr unsigned DepthsPerRound = 8;
  do {
    unsigned Before = Depth;
    Work Spent = P.Logic.getWork();
    if (log("unrolling to " + Twine(Before), unrollOnce(B)))
      return TurnEnd::Decided;
    LastUnrollingCost = P.Logic.getWork() - Spent;
    if (Depth == 0 || Depth == Before)
      return Depth ? TurnEnd::RoundOver : TurnEnd::Exhausted;
  } while (IsEasy);
  return ++NumUnrollings % DepthsPerRound ? TurnEnd::Paused
                                          : TurnEnd::RoundOver;
}

/// A state that broke a proof often has the inputs that lead to it.
bool Search::tryHint(const PairGraph &Failed) {
  for (const Node &N : Failed.Nodes) {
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

/// A round tries each strategy that is left, and a turn some of its visits.
TurnEnd Search::induct(Budget B) {
  constexpr Work PerTurn = 50000, PerStrategy = 2000000;
  if (Strategies.empty())
    for (Strategy &How : planStrategies(P, Premise)) {
      How.Suspects = Suspects;
      Strategies.emplace_back(std::move(How));
    }
  if (IsUnprovable ||
      llvm::count(Strategies, std::nullopt) == std::ssize(Strategies))
    return TurnEnd::Exhausted;
  while (Current < Strategies.size() && !Strategies[Current])
    ++Current;
  if (Current == Strategies.size()) {
    Current = 0;
    return TurnEnd::RoundOver;
  }

  Work Before = P.Logic.getWork();
  std::optional<Trouble> Failure;
  if (!Graph) {
    GraphCost = 0;
    if (!Graph.emplace(P, *Strategies[Current]).seed())
      Failure = {Trouble::Differs, "the sides differ on a run"};
  }
  while (!Failure && !Graph->Work.empty() &&
         P.Logic.getWork() - Before < PerTurn)
    Failure = Graph->visitNext();
  GraphCost += P.Logic.getWork() - Before;
  if (!Failure && !Graph->Work.empty()) {
    if (GraphCost < B.scale(PerStrategy))
      return TurnEnd::Paused;
    Failure = {Trouble::GaveUp, "the domains did not settle", "the entry"};
  }

  bool Decides = !Failure && accept({*Graph, Graph->getClaims()}, Failure);
  if (Decides) {
    Winner = Strategies[Current];
  } else {
    // Only a larger budget can change the outcome.
    if (Failure->TheKind != Trouble::GaveUp)
      Strategies[Current].reset();
    note(std::move(*Failure));
    Decides = tryHint(*Graph);
  }
  Graph.reset();
  return log("induction " + Twine(++Current), Decides) ? TurnEnd::Decided
                                                       : TurnEnd::Paused;
}

Result Search::run(unsigned MaxRounds) {
  while (takeTurn(MaxRounds))
    ;
  if (Found.Answer != Verdict::Unknown || Found.Method == Vacuity)
    return Found;
  Found.Reason = Reason ? Reason->Reason : "no proof was found";
  Found.Place = Reason ? Reason->Place : "the entry";
  if (P.Logic.Limit.hasPassed() && !IsUnprovable)
    Found.Reason = "timeout" + (Reason ? "; " + Found.Reason : "");
  return Found;
}
