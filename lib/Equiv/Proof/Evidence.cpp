//===- Evidence.cpp - Re-proving that the sides agree ---------------------===//

// The check sees only claims, and none of the samples, shortcuts and widenings
// that led to them. It executes a step from each claim, and has the solver
// refute each way in which that could go wrong. A certificate lists the same
// faults.

#include "Proof/Evidence.h"
#include "ts/SMT/Simplify.h"
#include "ts/Verify/Certificate.h"
#include "llvm/ADT/MapVector.h"
#include "llvm/Support/SaveAndRestore.h"

using namespace ts;
using namespace ts::equiv;

namespace {
/// It happens if one of its cases is possible in its context.
struct Fault {
  std::string Description;
  Term Context;
  std::vector<Term> Cases;
};

/// Claims of one site between which a side goes round alone, and a quantity
/// that falls as it does.
struct Descent {
  SmallVector<unsigned> Cycle;
  Term Measure;
};

class ProofChecker {
public:
  explicit ProofChecker(const PairProof &Claimed);

  std::optional<Trouble> findFlaw(Replayer &Judge);
  /// Why one side might run for ever without the other. Unless \p TriesHard,
  /// every cycle must advance both sides.
  std::optional<Trouble> checkTermination(bool TriesHard);
  /// Empty if there is no time for it.
  std::string writeCertificate();

private:
  bool isWellFormed(const Claim &C) const;
  bool isWellPlanned() const;
  const Site *findUnclaimedEntry() const;
  Term covers(unsigned Index, ArrayRef<Term> State);
  Term coversAny(ArrayRef<unsigned> Indices, ArrayRef<Term> State);
  Term getContext(const Departure &D);
  std::vector<Fault> findFaults(const Claim &C, const Departure &D);
  Fault findRise(const Descent &Way);
  Satisfiability decide(const Fault &F);
  llvm::SetVector<unsigned> reachWithout(unsigned From, Side Idle) const;
  bool findMeasure(SmallVector<unsigned> Cycle);
  void writeAssumptions();

  const PairProof &Claimed;
  ArrayRef<Claim> Claims = Claimed.Claims;
  Product &Code = Claimed.Code;
  Pair &P = Code.P;
  TermBuilder &Terms = P.Terms;
  llvm::DenseMap<const Site *, SmallVector<unsigned, 1>> ClaimsAt;
  const Site *FirstCaller = nullptr;
  std::vector<Descent> Descents;
  /// While it is set, invariants are used by their names in it.
  std::optional<CertificateWriter> Writer;
};
} // namespace

PairProof PairProof::byUnrolling(Product &Code,
                                 std::vector<Scenario> LongRuns) {
  Site &Entry = Code.Sites.front();
  return {Code,
          {{&Entry, {Entry.Words.Variables, /*IsEmpty=*/false}}},
          std::move(LongRuns)};
}

Term PairProof::isShortRun() const {
  SmallVector<Term> Listed;
  for (const Scenario &Run : LongRuns)
    Listed.push_back(Run.fixesInputs(Code.P));
  return Code.Terms.negate(Code.Terms.disjoin(Listed));
}

static bool needsStep(const Claim &C) {
  return !C.Holds.IsEmpty && !C.Where->hasEnded();
}

static std::string nameInvariant(unsigned Index) {
  return "invariant" + std::to_string(Index + 1);
}

ProofChecker::ProofChecker(const PairProof &Claimed) : Claimed(Claimed) {
  for (auto [Index, C] : llvm::enumerate(Claims))
    ClaimsAt[C.Where].push_back(Index);
}

/// Whether \p C speaks only of its site, and a step from there gets the sides
/// anywhere: some side moves, and so does one that has events to match.
bool ProofChecker::isWellFormed(const Claim &C) const {
  const Site &Where = *C.Where;
  llvm::DenseSet<Term> Own(Where.Words.Variables.begin(),
                           Where.Words.Variables.end());
  std::vector<Term> Parts = C.Holds.Constraints;
  for (auto [Variable, Definition] : C.Holds.Definitions)
    llvm::append_values(Parts, Variable, Definition);
  Side Behind = other(Where.Waiting.Ahead);
  return C.Holds.Variables == Where.Words.Variables &&
         llvm::all_of(collectVariables(Parts),
                      [&](Term V) { return Own.contains(V); }) &&
         llvm::all_of(C.Successors,
                      [&](unsigned Next) {
                        return Next < Claims.size() &&
                               &Claims[Next].Where->In == &Where.In;
                      }) &&
         (Where.hasEnded() || Where.Moves[Original] || Where.Moves[Patched]) &&
         (Where.Waiting.Kinds.empty() || !Where.At[Behind] ||
          Where.Moves[Behind]);
}

/// Whether each slice makes progress, and takes no more for granted than the
/// premise.
bool ProofChecker::isWellPlanned() const {
  Term Premise = Code.How.Premise ? Code.How.Premise : Terms.getBool(true);
  std::vector<Term> Granted = getConjuncts(Terms, Premise);
  auto IsInput = [&](Term V) {
    return llvm::is_contained(Code.Sites.front().Words.Variables, V);
  };
  const SlicePlan &First = Code.How.Pace.Plans[Original];
  auto IsSound = [&](const SlicePlan &Plan) {
    return Plan.Usual.Unroll > 0 &&
           llvm::all_of(Plan.OfHeader,
                        [](auto Own) { return Own.second.Unroll > 0; }) &&
           llvm::all_of(
               Plan.Known,
               [&](Term T) { return llvm::is_contained(Granted, T); }) &&
           Plan.IsBounded == First.IsBounded &&
           Plan.CallsAreEvents == First.CallsAreEvents &&
           Plan.SharesCallees == First.SharesCallees;
  };
  return llvm::all_of(collectVariables(Premise), IsInput) &&
         llvm::all_of(Code.How.Pace.Plans, IsSound) &&
         (Claimed.LongRuns.empty() || (First.IsBounded && P.isClosed()));
}

/// A scope starts in any state, so a claim at its entry must say nothing.
const Site *ProofChecker::findUnclaimedEntry() const {
  for (const Site &Where : Code.Sites)
    if (Where.IsEntry &&
        llvm::none_of(ClaimsAt.lookup(&Where), [&](unsigned I) {
          const Conjunction &Holds = Claims[I].Holds;
          return !Holds.IsEmpty && Holds.Definitions.empty() &&
                 Holds.Constraints.empty();
        }))
      return &Where;
  return nullptr;
}

Term ProofChecker::covers(unsigned Index, ArrayRef<Term> State) {
  if (!Writer || Claims[Index].Where->IsEntry)
    return Claims[Index].Holds.covers(Terms, State);
  Term Holds = Terms.createVariable(Sort::getBool(), "holds");
  Writer->defineInstance(Holds, nameInvariant(Index), State);
  return Holds;
}

Term ProofChecker::coversAny(ArrayRef<unsigned> Indices, ArrayRef<Term> State) {
  SmallVector<Term> Ways;
  for (unsigned Index : Indices)
    Ways.push_back(covers(Index, State));
  return Terms.disjoin(Ways);
}

Term ProofChecker::getContext(const Departure &D) {
  return Code.getContext(D, [&](const Site &End, ArrayRef<Term> State) {
    return coversAny(ClaimsAt.lookup(&End), State);
  });
}

std::vector<Fault> ProofChecker::findFaults(const Claim &C,
                                            const Departure &D) {
  const Step &Taken = *D.Taken;
  llvm::MapVector<const Site *, SmallVector<unsigned>> Next;
  for (unsigned Index : C.Successors)
    Next[Claims[Index].Where].push_back(Index);
  auto Targets = llvm::to_vector(llvm::make_first_range(Next));
  Term Context = getContext(D);
  std::vector<Term> Gaps =
      Code.getGaps(D, Targets, [&](const Site &To, ArrayRef<Term> State) {
        llvm::sort(Next[&To]);
        return coversAny(Next[&To], State);
      });
  for (Term &Gap : Gaps)
    Gap = Terms.conjoin(Gap, Claimed.isShortRun());
  std::vector<Fault> Faults{
      {"the sides differ", Context, {Taken.Differs}},
      {"a run meets what is not modelled", Context, {Taken.meetsObstacle()}},
      {"a run goes where no invariant covers it", Context, Gaps}};
  for (const Slice &Part : Taken.Slices)
    for (Term Lemma : Part.Lemmas)
      Faults.push_back({"a slice takes for granted what does not hold",
                        Terms.getBool(true),
                        {Lemma}});

  // The facts that a report does not list as conditions must be established.
  for (const Site *To : Targets)
    for (const Fact &F : To->Facts)
      if (F.Reach > 0 || F.TheKind == Fact::Assertion) {
        std::vector<Term> State = D.getOrigins();
        Term Leads = Code.leadsTo(Taken, *To, State);
        Faults.push_back({"a run breaks a fact",
                          Context,
                          {Terms.conjoin(Leads, Terms.negate(Code.instantiate(
                                                    F.Holds, *To, State)))}});
      }
  for (const Fact &F : D.From.Facts)
    if (D.From.IsEntry && F.TheKind == Fact::Assertion)
      Faults.push_back(
          {"an assertion is false at the start",
           Terms.conjoin(Code.getGivens(D.From, /*WithAssertions=*/false),
                         Taken.IsValid),
           {Terms.negate(F.Holds)}});
  return Faults;
}

Satisfiability ProofChecker::decide(const Fault &F) {
  auto Decide = [&](ArrayRef<Term> Cases) {
    for (Term Case : Cases)
      if (Satisfiability Answer = P.Logic.check(Terms.conjoin(F.Context, Case));
          Answer != Satisfiability::Unsat)
        return Answer;
    return Satisfiability::Unsat;
  };
  if (llvm::all_of(F.Cases, [&](Term Case) {
        return P.Logic.wasRefuted(Terms.conjoin(F.Context, Case));
      }))
    return Satisfiability::Unsat;
  // Cases can be beyond the solver together, yet easy one by one.
  Satisfiability Answer = Decide(Code.batch(F.Cases));
  return Answer == Satisfiability::Unknown && F.Cases.size() > 1
             ? Decide(F.Cases)
             : Answer;
}

std::optional<Trouble> ProofChecker::findFlaw(Replayer &Judge) {
  constexpr uint64_t Fuel = 1 << 21;
  auto Reject = [&](const Site &Where, const std::string &Why) {
    return Trouble{Trouble::Differs, "a proof did not pass its check: " + Why,
                   Code.describe(Where)};
  };
  auto GiveUp = [&](const Site &Where) {
    return Trouble{Trouble::GaveUp,
                   "a proof was found, but its check did not finish",
                   Code.describe(Where)};
  };
  if (!isWellPlanned())
    return Reject(Code.Sites.front(), "its plan is unsound");
  for (const Claim &C : Claims)
    if (!isWellFormed(C))
      return Reject(*C.Where, "a claim is ill-formed");

  for (const Claim &C : llvm::make_filter_range(Claims, needsStep)) {
    Departure D = Code.depart(*C.Where, C.Holds);
    if (!D.Taken->isComplete())
      return GiveUp(*C.Where);
    if (D.Taken->makesCalls() && !FirstCaller)
      FirstCaller = C.Where;
    for (const Fault &F : findFaults(C, D))
      if (Satisfiability Answer = decide(F); Answer != Satisfiability::Unsat)
        return Answer == Satisfiability::Sat ? Reject(*C.Where, F.Description)
                                             : GiveUp(*C.Where);
  }
  // Those steps have opened the scope of each call that they make.
  if (const Site *Entry = findUnclaimedEntry())
    return Reject(*Entry, "no claim covers the start");
  for (Scenario Run : Claimed.LongRuns)
    if (Replayer::Finding Outcome = Judge.replay(Run, Fuel);
        Outcome != Replayer::Agree && Outcome != Replayer::Excluded)
      return Reject(Code.Sites.front(), "the sides do not agree on a run");
  return std::nullopt;
}

/// The claims that \p From reaches in one step or more, while \p Idle waits.
llvm::SetVector<unsigned> ProofChecker::reachWithout(unsigned From,
                                                     Side Idle) const {
  llvm::SetVector<unsigned> Reached;
  for (size_t Done = 0; Done <= Reached.size(); ++Done)
    for (unsigned Next : Claims[Done ? Reached[Done - 1] : From].Successors)
      if (!Claims[Next].Where->Moves[Idle] && needsStep(Claims[Next]))
        Reached.insert(Next);
  return Reached;
}

Fault ProofChecker::findRise(const Descent &Way) {
  Site &Where = *Claims[Way.Cycle.front()].Where;
  Departure D =
      Code.departInGeneral(Where, coversAny(Way.Cycle, Where.Words.Variables));
  std::vector<Term> State = D.getOrigins();
  Term Repeats = Code.leadsTo(*D.Taken, Where, State), Rises = Repeats;
  if (!Repeats->isFalse()) {
    Term Before = Way.Measure, After = Code.instantiate(Before, Where, State);
    Term Falls = Before->getSort().isBits()
                     ? Terms.apply(Op::ULt, {After, Before})
                     : Terms.conjoin(Terms.lt(After, Before),
                                     Terms.le(Terms.getInt(-1), Before));
    Rises = Terms.conjoin(Repeats, Terms.negate(Falls));
  }
  return {"one side goes round alone, and gets no nearer to an end",
          getContext(D),
          {Rises}};
}

/// Tries the gap between the sides of each of the site's tests.
bool ProofChecker::findMeasure(SmallVector<unsigned> Cycle) {
  Site &Where = *Claims[Cycle.front()].Where;
  if (!Code.getGeneralStep(Where).isComplete())
    return false;
  for (Term Test : Where.Words.Tests) {
    if (!Test->isApplication() || !Test->getOperand(0)->getSort().isIntegral())
      continue;
    Term Gap = Terms.sub(Test->getOperand(0), Test->getOperand(1));
    for (Term Measure : {Gap, Terms.mul(Gap, BigInt(-1))})
      if (decide(findRise({Cycle, Measure})) == Satisfiability::Unsat) {
        Descents.push_back({Cycle, Measure});
        return true;
      }
  }
  return false;
}

std::optional<Trouble> ProofChecker::checkTermination(bool TriesHard) {
  if (FirstCaller && !Code.How.Pace.Plans[Original].CallsAreEvents)
    return Trouble{Trouble::Termination, "the recursion may not be in step",
                   Code.describe(*FirstCaller)};
  for (Side Idle : BothSides)
    for (auto [Index, C] : llvm::enumerate(Claims)) {
      if (C.Where->Moves[Idle])
        continue;
      SmallVector<unsigned> Cycle;
      for (unsigned Other : reachWithout(Index, Idle))
        if (reachWithout(Other, Idle).contains(Index))
          Cycle.push_back(Other);
      auto IsElsewhere = [&, Here = C.Where](unsigned I) {
        return Claims[I].Where != Here;
      };
      if (!Cycle.empty() && (!TriesHard || llvm::any_of(Cycle, IsElsewhere) ||
                             !findMeasure(Cycle)))
        return Trouble{Trouble::Termination,
                       "the " + getName(other(Idle)).str() +
                           " side may run for ever alone",
                       Code.describe(*C.Where)};
    }
  return std::nullopt;
}

void ProofChecker::writeAssumptions() {
  if (Code.How.Premise)
    Writer->comment("Only for the inputs with " + P.format(Code.How.Premise) +
                    ".");
  for (const Site &Where : Code.Sites)
    for (const Fact &F : Where.Facts)
      if (F.TheKind != Fact::Assertion && (F.Reach == 0 || Where.IsEntry))
        Writer->comment("Only for the runs with " +
                        P.format(F.Holds, Where.IsEntry) + ", at " +
                        Code.describe(Where) + ".");
  for (const Scenario &Run : Claimed.LongRuns)
    Writer->comment("Left out, as the interpreter ran both sides on it: " +
                    P.format(Run.fixesInputs(P)) + ".");
}

std::string ProofChecker::writeCertificate() {
  Writer.emplace(Terms);
  writeAssumptions();
  for (auto [Index, C] : llvm::enumerate(Claims))
    if (!C.Where->IsEntry) {
      Writer->comment("What holds at " + Code.describe(*C.Where) + ".");
      Writer->defineInvariant(nameInvariant(Index), C.Holds.Variables,
                              C.Holds.IsEmpty
                                  ? Terms.getBool(false)
                                  : Terms.conjoin(C.Holds.getFacts(Terms)));
    }
  auto Write = [&](const Site &From, const Fault &F) {
    if (Term Happens = Terms.conjoin(F.Context, Terms.disjoin(F.Cases));
        !Happens->isFalse())
      Writer->addFault(
          "From " + Code.describe(From) + ": " + F.Description + ".", Happens);
  };

  // The patched side gets variables of its own, defined as the original's, so
  // that it is left to the checker to see that the sides compute the same.
  Substitution Rename(Terms, [&](Term Variable) {
    Term Own = Terms.createVariable(Variable->getSort(),
                                    Variable->getName() + ".patched");
    Writer->defineVariable(Own, Variable);
    return Own;
  });
  bool Renames = Code.How.Pace.Plans[Patched].Known.empty();
  for (auto [Index, C] : llvm::enumerate(Claims)) {
    if (!needsStep(C))
      continue;
    Writer->comment("The step from " + Code.describe(*C.Where) + ".");
    Departure D = Code.depart(*C.Where, C.Holds, Renames ? &Rename : nullptr);
    if (!D.Taken->isComplete())
      return "";
    if (ArrayRef<Term> Free = C.Holds.Variables; !Free.equals(D.State))
      Write(*C.Where,
            {"the invariant does not give the equations that the step uses",
             covers(Index, Free),
             {Terms.negate(equate(Terms, Free, D.State))}});
    D.Known = covers(Index, D.State);
    for (const Fault &F : findFaults(C, D))
      Write(*C.Where, F);
  }
  for (const Descent &Way : Descents)
    Write(*Claims[Way.Cycle.front()].Where, findRise(Way));
  if (!Writer->hasFaults())
    Writer->comment("Once constants are folded, no fault is left.");
  return findUnclaimedEntry() ? ""
                              : Writer->finish(P.Logic.Solvers, P.Logic.Limit);
}

Result equiv::checkProof(const PairProof &Claimed, Replayer &Judge,
                         std::optional<Trouble> &Flaw) {
  Pair &P = Claimed.Code.P;
  ProofChecker Checker(Claimed);
  {
    // A query that the search never put may be harder than those it did.
    llvm::SaveAndRestore Budget(P.Logic.Budget, 4 * P.Logic.Budget);
    Flaw = Checker.findFlaw(Judge);
  }
  std::optional<Trouble> Diverges =
      Flaw ? Flaw : Checker.checkTermination(P.Opts.ChecksTermination);
  if (P.Opts.ChecksTermination)
    Flaw = Diverges;
  if (Flaw)
    return {.Reason = Flaw->Reason, .Place = Flaw->Place};
  bool Unrolls = Claimed.Code.How.Pace.Plans[Original].IsBounded;
  return {.Answer = Verdict::Equivalent,
          .Method = Unrolls ? "unrolling" : "induction",
          .TerminatesMutually = !Diverges,
          .Certificate =
              P.Opts.WantsCertificate ? Checker.writeCertificate() : ""};
}
