//===- Checker.cpp - One program, one property, one verdict ---------------===//

#include "ts/Driver/Check/Checker.h"
#include "RunNotes.h"
#include "TestWriter.h"
#include "ts/Driver/Check/CertificateFile.h"
#include "ts/Driver/Check/Properties.h"
#include "ts/Driver/Check/Rules.h"
#include "ts/Equiv/Lockstep.h"
#include "ts/IR/Contracts.h"
#include "ts/SMT/ArrayValue.h"
#include "ts/Support/Text.h"
#include "ts/Transforms/Loops.h"
#include "ts/Transforms/Scalar.h"
#include "ts/Transforms/Twin.h"
#include "ts/Verify/Modular.h"
#include "llvm/ADT/StringExtras.h"

using namespace ts;

static constexpr StringRef NothingAsserted = "nothing is asserted";

class Checker::Check : public ProcedureVerdict {
public:
  Check(Checker &Owner, const Program &P, const Policy &Property,
        Deadline Limit, bool Certifies)
      : Owner(Owner), Config(Owner.Config), Options(Config.getOptions()), P(P),
        Property(Property), Limit(Limit), Certifies(Certifies),
        Result{P.Source.getName().str(), Property.Name.str()} {}
  Expected<CheckResult> run();

private:
  Error decide();
  Expected<CheckResult> finish();
  Expected<std::shared_ptr<ProcedureVerdict>>
  checkProcedure(std::unique_ptr<Module> M, unsigned Rounds) const;
  Expected<CheckResult> checkProcedures() const;
  Verification solve(const Module &M, std::optional<NamedEngine> Extra = {});
  Expected<std::unique_ptr<Module>> cutAtDepth(const Module &M,
                                               CutAction Action) const;
  Verification solveUnbounded();
  Error decideLenient();
  Error decideStrict();
  void record(Verification V);
  void recordViolation(Verification V);
  void addWarnings();
  Error saveCertificate();

  Checker &Owner;
  const CheckConfig &Config;
  const CheckOptions &Options;
  const Program &P;
  const Policy &Property;
  Deadline Limit;
  bool Certifies;
  CheckResult Result;
  std::unique_ptr<Module> Instrumented;
  std::string Certificate;
  unsigned MaxRounds = ~0U;
  /// Whether Instrumented starts at one of several procedures.
  bool IsModular = false;
};

Verification Checker::Check::solve(const Module &M,
                                   std::optional<NamedEngine> Extra) {
  VerifyOptions How{Limit,     Config.Engines, Options.Explain,
                    Certifies, MaxRounds,      std::move(Extra)};
  Verification V = verify(M, Owner.Solvers, How);
  for (const EngineStatistics &S : V.Statistics)
    if (Options.Statistics && S.Attempts)
      Result.Statistics.push_back({S.Name, S.Attempts, S.Queries, S.Seconds});
  return V;
}

Verification Checker::Check::solveUnbounded() {
  if (!Property.IsRelational || !Options.Engines.empty())
    return solve(*Instrumented);
  return solve(*Instrumented,
               equiv::getLockstepEngine(
                   *Instrumented, [&] { return P.cloneForPolicy(); },
                   Owner.Policies, Certifies));
}

static std::string describeMethod(const LoopExplanation &L) {
  if (!L.Plan.Induction)
    return L.Plan.Unroll == 0 ? "never reached"
                              : "unrolled; no run tests it more than " +
                                    countOf(L.Plan.Unroll, "time");
  if (*L.Plan.Induction > 0)
    return "by " + std::to_string(*L.Plan.Induction + 1) + "-induction";
  return L.Invariants.empty() ? "needs no invariant" : "by its invariant";
}

void Checker::Check::record(Verification V) {
  Result.Engine = V.Engine;
  Result.Reason = std::move(V.Reason);
  Result.Open.reset();
  if (V.Open)
    Result.Open = {P.describe(Severity::Note, V.Open->Loc,
                              "still open: whether " + V.Open->Message),
                   V.Open->Loop, V.Open->Depth};
  if (V.Answer == Verification::Unsafe)
    return recordViolation(std::move(V));
  Result.Answer =
      V.Answer == Verification::Safe ? Verdict::Satisfies : Verdict::Unknown;
  Certificate = std::move(V.Certificate);
  Result.Loops.clear();
  for (const LoopExplanation &L : V.Loops)
    Result.Loops.push_back(
        {L.Loc, L.Invariants,
         V.Answer == Verification::Safe ? describeMethod(L) : "proved so far",
         L.IsJoin});
}

void Checker::Check::recordViolation(Verification V) {
  Result.Answer = Verdict::Violates;
  FailingRun = V.Witness;
  Witness &W = Result.Run;
  for (const Slot *S : Instrumented->globals()) {
    // Made-up values of stored secrets could be taken for the real ones.
    if (!S->isInput() || !V.Replay->wasInputRead(*S) ||
        Owner.Policies.startsHidden(S->getName().rtrim(TwinSuffix)))
      continue;
    BigInt Value = toShownValue(
        S->getType(), V.Witness.find(*S) ? *V.Witness.find(*S) : BigInt());
    if (!Property.StartsUndefined || Owner.Policies.startsDefined(*S))
      W.Inputs.emplace_back(S->getName(), Value);
    else if (!Value.isZero())
      W.Undefined.emplace_back(S->getName(), Value);
  }
  const Function &Entry = Instrumented->getEntry();
  for (const Argument *A : Entry.arguments())
    W.Inputs.emplace_back(P.getInputName(*A),
                          toShownValue(A->getType(), getInput(V.Witness, A)));
  W.Choices = V.Witness.Choices;
  W.Entry = IsModular ? Entry.getName() : P.EntryName;
  if (Owner.WitnessOptions.empty())
    Owner.WitnessOptions = Options.toWitnessJSON();
  W.Options = Owner.WitnessOptions;
  if (IsModular || !P.OnlyProperty.empty()) {
    CheckOptions Narrowed = Options;
    Narrowed.Entry = IsModular ? W.Entry : Options.Entry;
    Narrowed.Modular = IsModular;
    Narrowed.Property = P.OnlyProperty;
    W.Options = Narrowed.toWitnessJSON();
  }
  if (&Property == &AssertionsProperty)
    Result.Notes = describeRun(P, *Instrumented, V.Witness, Limit, W.Choices);
  if (Owner.WritesTests)
    Result.Test = writeTest(*Instrumented, V.Witness, Limit);

  if (Options.CompleteTraces) {
    // The flag was tested at the end; the report wants the place that set it.
    V.Replay = std::make_unique<Interpreter>(*Instrumented);
    V.Failure = V.Replay->run(V.Witness, {.IsReplay = true});
  }
  // A model of the library has no place but where it was called.
  SourceLoc Place = V.Failure.Last->getLoc();
  for (const Instruction *Call : V.Failure.Calls)
    if (!Place.isValid())
      Place = Call->getLoc();
  Result.Failure =
      P.describe(Severity::Error, Place, V.Failure.Last->getMessage());
  FailedAssertion = V.Failure.Last->getIdentity();
  if (Property.Explain) {
    std::unique_ptr<Module> Inlined =
        P.Lang->HasFunctions ? P.cloneForPolicy() : nullptr;
    for (const Note &N :
         Property.Explain({Inlined ? *Inlined : *P.IR, *Instrumented, V.Witness,
                           *V.Replay, *V.Failure.Last},
                          Owner.Policies))
      Result.Notes.push_back(P.describe(Severity::Note, N.Loc, N.Message));
  }
}

Expected<std::unique_ptr<Module>>
Checker::Check::cutAtDepth(const Module &M, CutAction Action) const {
  std::unique_ptr<Module> Copy = M.clone();
  inlineCalls(Copy->getEntry(), KeepMonitors);
  if (Options.CompleteTraces && Action == CutAction::Discard)
    deferAssertions(Copy->getEntry());
  if (Error E = Options.MaxDepth
                    ? boundLoops(Copy->getEntry(), *Options.MaxDepth, Action)
                    : Error::success())
    return E;
  return Copy;
}

Error Checker::Check::decideLenient() {
  Expected<std::unique_ptr<Module>> Within =
      cutAtDepth(*Instrumented, CutAction::Discard);
  if (!Within)
    return Within.takeError();
  record(solve(**Within));
  if (Result.Answer != Verdict::Satisfies)
    return Error::success();

  std::unique_ptr<Module> Uncut =
      llvm::cantFail(cutAtDepth(*Instrumented, CutAction::Fail));
  Verification V = solve(*Uncut);
  Result.IsBounded = V.Answer != Verification::Safe;
  if (Result.IsBounded)
    Result.Reason = (Options.MaxDepth ? "runs past depth " +
                                            std::to_string(*Options.MaxDepth)
                                      : "runs that never end") +
                    " were not checked";
  else
    record(std::move(V));
  return Error::success();
}

Error Checker::Check::decideStrict() {
  Expected<std::unique_ptr<Module>> Uncut =
      cutAtDepth(*Instrumented, CutAction::Fail);
  if (!Uncut)
    return Uncut.takeError();
  if (Verification V = solve(**Uncut); V.Answer != Verification::Unsafe) {
    record(std::move(V));
    return Error::success();
  }
  // A run fails or is cut. Either way, only a real violation decides.
  if (Verification V = solve(*Instrumented); V.Answer == Verification::Unsafe)
    record(std::move(V));
  else
    Result.Reason = "a run can exceed depth " +
                    std::to_string(*Options.MaxDepth) +
                    ", and no violation was found";
  return Error::success();
}

void Checker::Check::addWarnings() {
  auto HasAssertion = [](const Function *F) {
    return !F->collect(Opcode::Assert).empty();
  };
  if (&Property == &AssertionsProperty && !IsModular &&
      llvm::none_of(Instrumented->functions(), HasAssertion))
    Result.Problems.push_back(
        P.describe(Severity::Warning, {}, NothingAsserted));
  if (Instrumented->Memory && !P.OnlyProperty.empty())
    Result.Problems.push_back(
        P.describe(Severity::Warning, {},
                   "a check that is judged alone is not judged on runs that "
                   "have misused memory"));
  // The competition's tasks are no one's to mend, and have no time to spare.
  if (Instrumented->Memory && !Config.Compilation.Competition.empty())
    return;
  if (std::optional<SourceLoc> Loc = findContradiction(
          IsModular ? *Instrumented : *P.IR, Owner.Solvers, Limit))
    Result.Problems.push_back(P.describe(
        Severity::Warning, *Loc,
        !Config.Preconditions.empty() && !Loc->isValid()
            ? "-pre is contradictory, so every property holds vacuously"
            : "no run passes this assumption, so what follows it holds "
              "vacuously"));
}

Error Checker::Check::saveCertificate() {
  SmallVector<StringRef> Parts{getStem(Result.File)};
  if (IsModular)
    Parts.push_back(Instrumented->getEntry().getName());
  Parts.push_back(Result.Subject ? Result.Subject->Message : Result.Property);
  if (Result.Answer != Verdict::Satisfies)
    Certificate.clear();
  else if (Certificate.empty())
    Result.Problems.push_back(P.describe(Severity::Warning, {},
                                         "the proof of " +
                                             quote(Result.Property) +
                                             " is too long for a certificate"));
  std::string Claim = Result.File + " satisfies " + Parts.back().str() +
                      " under " + Options.toWitnessJSON() +
                      (Result.IsBounded ? ", but only up to that depth." : ".");
  return updateCertificateFile(Options.CertificateDirectory, Parts, Result.File,
                               Claim, Certificate)
      .moveInto(Result.CertificatePath);
}

Expected<std::shared_ptr<ProcedureVerdict>>
Checker::Check::checkProcedure(std::unique_ptr<Module> M,
                               unsigned Rounds) const {
  // What -pre says of the entry's parameters, it does not say of another's.
  std::string Name = M->getEntry().getName().str();
  ArrayRef<Argument *> Parameters = P.Modular->getEntry().arguments();
  std::vector<StringRef> Conjuncts = Config.Preconditions;
  if (Name != P.EntryName) {
    std::erase_if(Conjuncts, [&](StringRef Test) {
      return namesParameter(Test, Parameters);
    });
    Parameters = {};
  }
  if (Error E = assumePrecondition(*M, Conjuncts, Parameters))
    return E;

  auto Part = std::make_shared<Check>(Owner, P, Property, Limit, Certifies);
  Part->Instrumented = std::move(M);
  Part->MaxRounds = Rounds;
  Part->IsModular = true;
  if (Error E = Part->decide())
    return E;
  Part->IsBounded = Part->Result.IsBounded;
  if (Part->Result.Answer == Verdict::Unknown)
    Part->Result.Reason += " in " + quote(Name);
  else
    Part->Answer = Part->Result.Answer == Verdict::Satisfies
                       ? Verification::Safe
                       : Verification::Unsafe;
  return Part;
}

Expected<CheckResult> Checker::Check::checkProcedures() const {
  Expected<ModularVerification> Found = verifyProcedures(
      *P.Modular, Owner.Solvers,
      {Limit, Config.Compilation.Entry.empty(), Options.Explain},
      [this](std::unique_ptr<Module> M, unsigned Rounds) {
        return checkProcedure(std::move(M), Rounds);
      });
  if (!Found)
    return Found.takeError();
  std::optional<CheckResult> All;
  for (const std::shared_ptr<ProcedureVerdict> &Part : Found->Verdicts) {
    Expected<CheckResult> R = static_cast<Check &>(*Part).finish();
    if (!R)
      return R;
    // The report names an engine that had work to do, if any had.
    if (All && All->Engine == getEngines().front().Name)
      All->Engine = R->Engine;
    if (All)
      All->addProof(*R);
    else
      All = std::move(*R);
  }
  if (!Found->HasAssertions)
    All->Problems.push_back(P.describe(Severity::Warning, {}, NothingAsserted));
  for (auto [Candidate, Fate] : Found->Fates)
    All->Candidates.push_back(
        {Candidate->getLoc(), getName(Candidate->getClause()), Fate});
  std::ranges::stable_sort(All->Candidates, {}, &CandidateFate::Loc);
  return std::move(*All);
}

Expected<CheckResult> Checker::Check::run() {
  if (P.Modular && &Property == &AssertionsProperty)
    return checkProcedures();
  if (Error E =
          P.instrumentFor(Property, Owner.Policies).moveInto(Instrumented))
    return E;
  // It is the only one left, and so has lost its number.
  if (!P.OnlyProperty.empty() && &Property == &AssertionsProperty)
    Result.Subject =
        P.describe(Severity::Note, listProperties(*Instrumented).front().Loc,
                   P.OnlyProperty);
  if (Error E = decide())
    return E;
  return finish();
}

Error Checker::Check::decide() {
  bool IsStrict = Config.IsStrict.value_or(Property.BoundsSteps);
  if (Options.MaxDepth || (!IsStrict && Options.CompleteTraces))
    return IsStrict ? decideStrict() : decideLenient();
  record(solveUnbounded());
  return Error::success();
}

Expected<CheckResult> Checker::Check::finish() {
  for (const Function *F : Instrumented->functions())
    if (F->is(FunctionKind::External))
      Result.Externals.push_back(F->getLabel().str());
  // The gate tests -pre on the real state, which says more than a warning.
  if (Result.Answer == Verdict::Satisfies &&
      (P.Lang->HasFunctions ||
       (!Config.Preconditions.empty() && !Owner.Policies.IsAtGate) ||
       &Property == &AssertionsProperty))
    addWarnings();
  if (Error E = Certifies ? saveCertificate() : Error::success())
    return E;
  return std::move(Result);
}

CheckResult Checker::checkWithin(double Seconds, const Program &P,
                                 const Policy &Property, bool MayCertify) {
  Stopwatch Clock;
  bool Certifies =
      MayCertify && !Config.getOptions().CertificateDirectory.empty();
  Expected<CheckResult> Result =
      Check(*this, P, Property, Deadline::after(Seconds), Certifies).run();
  if (!Result)
    return makeErrorResult(
        P.Source.getName(), Property.Name,
        takeDiagnostics(Result.takeError(), P.Source.getName()));
  llvm::append_range(Result->Problems, P.IR->Warnings);
  Result->Seconds = Clock.seconds();
  return std::move(*Result);
}

CheckResult Checker::check(const Program &P, const Policy &Property) {
  return Config.Infers == Inference::None
             ? checkWithin(Config.getOptions().Timeout, P, Property)
             : checkAndInfer(P, Property);
}

CheckResult Checker::checkAsStage(Job &Current, const Program &P,
                                  const Policy &Property) {
  double Timeout = Config.getOptions().Timeout;
  if (std::optional<JobEnd> Loss =
          Current.begin(Property.Name + P.OnlyProperty, Timeout))
    return makeLostResult(P.Source.getName(), Property, *Loss, Timeout);
  CheckResult Result = check(P, Property);
  if (Result.Answer == Verdict::Unknown && Result.Seconds >= Timeout)
    Current.markStageAsSlow();
  return Result;
}

CheckResult ts::makeLostResult(StringRef File, const Policy &Property,
                               JobEnd End, double Timeout) {
  return {.File = File.str(),
          .Property = Property.Name.str(),
          .Seconds = End == JobEnd::TimedOut ? Timeout + GraceSeconds : 0,
          .Reason = describe(End).str()};
}
