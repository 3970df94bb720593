//===- Attempt.cpp - One script on one snapshot ---------------------------===//

#include "Attempt.h"
#include "StateRules.h"
#include "ts/Driver/Gate/Execute.h"
#include "ts/Frontend/Tinyscript/Tinyscript.h"
#include "ts/SMT/ArrayValue.h"
#include "ts/Support/Text.h"

using namespace ts;
using tinyscript::OutputVariable;

Attempt::Attempt(Program &P, const CheckConfig &Config,
                 const GateRequest &Request, Journal &Notes)
    : Outcome{P.Source.getName().str()}, P(P), Config(Config),
      Options(Config.getOptions()), Request(Request), Notes(Notes),
      Verifier(Notes.Solvers, Config), Policies(Verifier.Policies) {
  if (Request.IsVerified)
    Properties = Config.getGateProperties(P.Lang);
  ProtectsSecrets =
      llvm::any_of(Properties, std::mem_fn(&Policy::IsRelational));
  Policies.IsAtGate = Request.IsVerified || Request.hasState();
  // Only what exists is defined, or a secret could decide on an Error.
  if (ProtectsSecrets)
    Policies.Inputs = {};
  for (const Instruction *Store : P.IR->getEntry().collect(Opcode::Store))
    Assigned.insert(Store->getSlot());
}

static bool isEverRead(const Module &M, const Slot &S) {
  return llvm::any_of(M.functions(), [&](const Function *F) {
    return findGlobalsRead(*F).contains(&S);
  });
}

std::vector<std::string> Attempt::getNames() const {
  std::vector<std::string> Names;
  // Or else any two scripts that print would be in conflict.
  for (const Slot *S : P.IR->globals())
    if (!S->isShadow() &&
        (S->getName() != OutputVariable || isEverRead(*P.IR, *S)))
      Names.push_back(S->getName().str());
  for (const std::string &Name : llvm::make_first_range(Options.Arguments))
    if (!P.IR->findGlobal(Name))
      Names.push_back(Name);
  return Names;
}

SmallVector<StringRef> Attempt::getAssigned() const {
  SmallVector<StringRef> Names;
  for (const Slot *S : Assigned)
    if (S->getName() != OutputVariable)
      Names.push_back(S->getName());
  return Names;
}

bool Attempt::mayWrite() const {
  return !Request.Definitions.empty() ||
         llvm::any_of(Assigned, [&](const Slot *S) {
           return Policies.isKept(S->getName());
         });
}

Error Attempt::takeState(const State &Seen) {
  for (const auto &[Name, Value] : Request.Definitions)
    Written.Variables[Name] = {Value, Policies.hasSecretName(Name)};
  Initial = Seen;
  Initial.update(Written);

  NamedValues Values = Options.Arguments;
  for (const auto &[Name, V] : Initial.Variables) {
    if (Policies.Arguments.contains(Name))
      return llvm::createStringError("the argument " + quote(Name) +
                                     " names a stored variable");
    Policies.Stored.emplace(Name, V.IsTainted);
    Values.emplace_back(Name, V.Value);
  }
  Real = bindInputs(P, *P.IR, Values);
  return Error::success();
}

/// Naming policies replaces the defaults, which may not be what was meant.
void Attempt::auditPolicies() {
  auto Checks = [&](auto Trait) { return llvm::any_of(Properties, Trait); };
  bool MeetsSecret = llvm::any_of(P.IR->globals(), [&](const Slot *S) {
    return Policies.startsHidden(S->getName()) && Policies.startsTainted(*S);
  });
  if (MeetsSecret && !Checks([](const Policy *Property) {
        return Property->ConcernsSecrets && !Property->KeepsPublic;
      }))
    Outcome.Warnings.emplace_back(
        "the policies leave out 'taint', so a script can output a secret");
  if (MeetsSecret && ProtectsSecrets &&
      !Checks(std::mem_fn(&Policy::BoundsSteps)))
    Outcome.Warnings.emplace_back("the policies leave out 'runtime', so a "
                                  "script can tell a secret by never ending");
  // A flag has had its warning, but not a rules file.
  if (!ProtectsSecrets && !Options.Declassify.empty() &&
      !Options.wasGiven("declassify"))
    Outcome.Warnings.emplace_back("the policies leave out 'noninterference', "
                                  "so -declassify limits no release");
}

/// The checks see only the public values, so their answers reveal no others.
Error Attempt::check(StateRules &Rules, CheckMemo &Memo) {
  State PublicView = Initial;
  std::vector<StringRef> Assumed;
  const Policy &Public = findPolicyThat(&Policy::KeepsPublic);
  bool RulesNeedPublic = false;
  if (!P.Lang->HasFunctions) {
    for (auto &[Name, V] : PublicView.Variables) {
      if (Policies.startsHidden(Name))
        V.Value = 0;
      else if (Slot *S = P.IR->findGlobal(Name))
        S->Initializer = V.Value;
    }
    auditPolicies();
    Rules.auditNames(Request.hasState(), Outcome.Warnings);
    if (Error E = ProtectsSecrets ? Rules.auditTests(Outcome.Warnings)
                                  : Error::success())
      return E;
    RulesNeedPublic =
        ProtectsSecrets && Rules.keepTestedVariablesPublic(Notes.Solvers);
    if (RulesNeedPublic)
      Properties.insert(&Public);
    Assumed = Rules.assumeWhatHolds(ProtectsSecrets);
  }

  // When only hidden values have changed, the proofs still stand.
  if (Memo.Checks.empty() || Memo.PublicView != PublicView ||
      Memo.Assumed != Assumed) {
    Memo = {std::move(PublicView), std::move(Assumed)};
    for (const Policy *Property : Properties)
      Memo.Checks.push_back(Verifier.checkAsStage(Notes.Work, P, *Property));
  }
  Outcome.Checks = Memo.Checks;
  for (CheckResult &R : Outcome.Checks)
    if (RulesNeedPublic && R.Property == Public.Name &&
        R.Answer == Verdict::Violates)
      R.Notes.push_back(P.describe(
          Severity::Note, {},
          "under noninterference, what a rule tests must stay public unless "
          "the rule is preserved"));
  return Error::success();
}

/// Whether the script may run. If so, it is made ready to.
Expected<bool> Attempt::admit() {
  Verdict Overall = combineVerdicts(Outcome.Checks);
  // A monitor's own verdict would tell of the secrets.
  Outcome.IsMonitored =
      Overall == Verdict::Unknown && Options.Monitor && !ProtectsSecrets;
  if (Overall != Verdict::Satisfies && !Outcome.IsMonitored)
    return false;
  // The rules are tested apart from the run, and a hint is no part of it.
  if (!P.Lang->HasFunctions)
    dropMonitorCalls(P.IR->getEntry());
  for (const CheckResult &R : Outcome.Checks)
    if (const Policy *Open = findPolicy(R.Property);
        Open && R.getExitStatus() != ExitStatus::Holds)
      if (Error E = instrument(*P.IR, *Open, Policies))
        return E;
  return true;
}

bool Attempt::isShown(StringRef Name, bool IsTainted) const {
  if (!Policies.IsAtGate)
    return true;
  if (IsTainted ||
      (Policies.Stored.contains(Name) && !Policies.isReadable(Name)))
    return false;
  // Noninterference says nothing of what is dropped.
  return !ProtectsSecrets || Policies.isKept(Name);
}

void Attempt::execute() {
  std::vector<const Slot *> Taints;
  if (Policies.IsAtGate && !P.Lang->HasFunctions)
    Taints = trackTaint(P.IR->getEntry(), Policies);
  RunRequest Limits = Request.Run;
  if (Request.hasState() || ProtectsSecrets || Outcome.IsMonitored)
    Limits.Outputs = nullptr;
  Execution Run(P, *P.IR, Limits, Outcome);
  RunResult Result =
      Run.execute(Real, {.MaxSteps = Limits.MaxSteps,
                         .Limit = Deadline::after(Options.Timeout)});
  for (raw_ostream *Stream : {Limits.Outputs, Limits.Trace})
    if (Stream)
      Stream->flush();

  const Interpreter &Machine = Run.getMachine();
  auto IsTainted = [&](const Slot &S) {
    const Slot *Shadow = Taints.empty() ? nullptr : Taints[S.getIndex()];
    return Policies.hasSecretName(S.getName()) ||
           (Shadow ? !Machine.getFinalValue(*Shadow)->isZero()
                   : Policies.startsTainted(S));
  };
  if (Result.End == RunEnd::AssertionFailed)
    if (std::string Values = describeFailedRule(
            {*P.IR, *P.IR, Real, Machine, *Result.Last}, Policies);
        !Values.empty())
      Outcome.Stop->Message += ", where " + Values;
  // A run that was cut short may stop between a shadow and its variable.
  if (Outcome.Stop && Policies.IsAtGate)
    return;

  for (const Slot *S : P.IR->globals()) {
    const BigInt *Value = Machine.getFinalValue(*S);
    if (!Value || S->isShadow())
      continue;
    StringRef Name = S->getName();
    State::Variable Now{*Value, IsTainted(*S)};
    if (isShown(Name, Now.IsTainted))
      Outcome.Variables.emplace_back(Name, toShownValue(S->getType(), *Value));
    const State::Variable *Before = Initial.find(Name);
    // An assignment that no run may make must not mark a secret name tainted.
    bool MayBeAssigned =
        Assigned.contains(S) &&
        (Name == OutputVariable || Policies.Writable.allows(Name));
    if (MayBeAssigned && Policies.isKept(Name) && (!Before || *Before != Now))
      Written.Variables[Name.str()] = std::move(Now);
  }
}

/// The proof knows nothing of limits, and how far a run got before it met one
/// can depend on a secret.
void Attempt::withholdProgress() {
  if (Outcome.Stop)
    Outcome.Stop =
        P.describe(Severity::Error, {},
                   "the run was cut short, so its outputs are withheld");
}

void Attempt::keepRulesCheckable(const StateRules &Rules) {
  for (const auto &[Name, Now] : Written.Variables) {
    // What -D defines is in Initial too, and no rule binds it.
    const State::Variable *Before = Initial.find(Name);
    if (Now.IsTainted || Now.Value.isSmall() || (Before && *Before == Now))
      continue;
    if (StringRef Rule = Rules.findOutgrownRule(Name, Now.Value); !Rule.empty())
      return undoRun(Outcome, RunEnd::Maxsize,
                     "the run leaves " + quote(Name) +
                         " too large for the rule " + quoteRule(Rule) +
                         " to be checked again");
  }
}

void ts::undoRun(RunOutcome &Outcome, RunEnd End, const Twine &Why) {
  Outcome.End = End;
  Outcome.Stop = Diagnostic{.File = Outcome.File, .Message = Why.str()};
  Outcome.Outputs.clear();
  Outcome.Variables.clear();
  if (Outcome.IsCommitted.has_value())
    Outcome.IsCommitted = false;
}

void ts::recordLostRun(RunOutcome &Outcome, JobEnd End) {
  undoRun(Outcome,
          End == JobEnd::OutOfMemory ? RunEnd::Maxsize
          : End == JobEnd::TimedOut  ? RunEnd::Timeout
                                     : RunEnd::Stopped,
          describe(End));
}

Error Attempt::run(const State &Seen, CheckMemo &Memo) {
  if (Error E = takeState(Seen))
    return E;
  StateRules Rules(P, Config, Request.Standing, Policies, Real);
  if (Error E = Request.IsVerified ? check(Rules, Memo) : Error::success())
    return E;
  Expected<bool> MayRun = admit();
  if (!MayRun || !*MayRun)
    return MayRun.takeError();

  if (std::optional<JobEnd> Loss = Notes.Work.begin("run", Options.Timeout)) {
    recordLostRun(Outcome, *Loss);
  } else if (Rules.testPrecondition(Outcome)) {
    execute();
    if (ProtectsSecrets)
      withholdProgress();
    if (Request.IsVerified && Request.hasState() && !Outcome.Stop)
      keepRulesCheckable(Rules);
  }
  if (ProtectsSecrets)
    Outcome.Steps.reset();
  if (Outcome.Stop && (ProtectsSecrets || Outcome.IsMonitored))
    Outcome.Outputs.clear();
  return Error::success();
}
