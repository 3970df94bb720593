//===- Run.cpp - Running a script, behind the gate or not -----------------===//

#include "ts/Driver/Run.h"
#include "Execute.h"
#include "ts/SMT/ArrayValue.h"
#include "ts/Support/Text.h"
#include "ts/Transforms/Twin.h"

using namespace ts;

namespace {
class Gate {
public:
  Gate(Program &P, const CheckOptions &Options, const RunRequest &Request,
       SolverContext &Solvers, WorkerChannel &Channel)
      : P(P), Options(Options), Request(Request), Channel(Channel),
        Verifier(Solvers, Options), Outcome{P.Source.getName().str()} {}
  Expected<RunOutcome> run();

private:
  bool hasState() const { return File || Request.GivenState; }
  bool hidesSecrets() const { return hasState() || Request.IsVerified; }
  bool hidesProgress() const {
    return Request.IsVerified &&
           llvm::is_contained(Options.Policies, NoninterferencePolicy);
  }
  void releaseOutputs();
  Error loadState();
  bool passesChecks();
  void runOnState();
  Error commit();

  Program &P;
  const CheckOptions &Options;
  const RunRequest &Request;
  WorkerChannel &Channel;
  Checker Verifier;
  std::unique_ptr<StateFile> File;
  State Current;
  RunOutcome Outcome;
};
} // namespace

Error Gate::loadState() {
  if (!Request.StatePath.empty()) {
    Channel.liftTimeLimit();
    if (Error E = StateFile::lock(Request.StatePath).moveInto(File))
      return E;
    if (Error E = File->read(Options.SourcePrefix).moveInto(Current))
      return E;
  } else if (Request.GivenState) {
    Current = *Request.GivenState;
  }
  for (const auto &[Name, Value] : Request.Definitions)
    Current.Variables[Name] = {
        Value, StringRef(Name).starts_with(Options.SourcePrefix)};
  for (const Slot *S : P.IR->globals())
    if (auto Found = Current.Variables.find(S->getName());
        Found != Current.Variables.end())
      Verifier.Policies.Stored.emplace(Found->first, Found->second.IsTainted);
  return Error::success();
}

/// The checks see only the public values, so their answers reveal no others.
bool Gate::passesChecks() {
  Verifier.Policies.StateIsPublic = true;
  for (Slot *S : P.IR->globals())
    if (auto Found = Current.Variables.find(S->getName());
        Found != Current.Variables.end() && !Found->second.IsTainted &&
        S->isInput() && !P.Lang->HasFunctions)
      S->Initializer = Found->second.Value;
  for (const std::string &Property :
       getProperties(P.Source.getName(), Options)) {
    Channel.limitTime(Options.Timeout + GraceSeconds);
    Outcome.Checks.push_back(Verifier.check(P, Property));
  }
  return llvm::all_of(Outcome.Checks, [](const CheckResult &R) {
    return R.getExitStatus() == ExitStatus::Holds;
  });
}

void Gate::runOnState() {
  Channel.limitTime(Options.Timeout + GraceSeconds);
  NamedValues Values;
  for (const auto &[Name, V] : Current.Variables)
    Values.emplace_back(Name, V.Value);
  std::vector<const Slot *> Taints =
      hidesSecrets() && !P.Lang->HasFunctions
          ? trackTaint(P.IR->getEntry(), Verifier.Policies)
          : std::vector<const Slot *>();
  RunRequest Adjusted{.MaxSteps = Request.MaxSteps,
                      .Outputs = hidesProgress() ? nullptr : Request.Outputs,
                      .Trace = Request.Trace};
  Execution Run(P, *P.IR, Adjusted, Outcome);
  Run.execute(bindInputs(P, *P.IR, Values),
              {.MaxSteps = Request.MaxSteps,
               .Limit = Deadline::after(Options.Timeout)});

  for (const Slot *S : P.IR->globals()) {
    const BigInt *Value = Run.getMachine().getFinalValue(*S);
    if (!Value || S->isShadow())
      continue;
    const Slot *Shadow = Taints.empty() ? nullptr : Taints[S->getIndex()];
    bool IsTainted = Shadow ? !Run.getMachine().getFinalValue(*Shadow)->isZero()
                            : Verifier.Policies.startsTainted(*S);
    Current.Variables[S->getName().str()] = {*Value, IsTainted};
    // A run that was cut short may stop between a shadow and its variable.
    if (!hidesSecrets() || (!IsTainted && !Outcome.Stop))
      Outcome.Variables.emplace_back(S->getName(),
                                     toShownValue(S->getType(), *Value));
  }
}

/// The proof knows nothing of limits, and how far a run got before it met one
/// can depend on a secret.
void Gate::releaseOutputs() {
  Outcome.Steps.reset();
  if (Outcome.Stop) {
    Outcome.Outputs.clear();
    Outcome.Stop =
        P.describe(Severity::Error, {},
                   "the run was cut short, so its outputs are withheld");
  }
  if (Request.Outputs)
    for (const BigInt &Value : std::exchange(Outcome.Outputs, {}))
      *Request.Outputs << Value << '\n';
}

Error Gate::commit() {
  // Past this point a kill would hide a change that was made.
  Channel.liftTimeLimit();
  size_t LeastSize = 0;
  for (const auto &[Name, V] : Current.Variables)
    LeastSize += V.Value.bitLength() / 4;
  std::string Text =
      LeastSize > limits::FileBytes ? "" : Current.toJSON(/*OneLine=*/false);
  if (Text.empty() || Text.size() > limits::FileBytes) {
    // It could never be read again, which would lock everyone out.
    Outcome.End = RunEnd::Maxsize;
    Outcome.Stop = P.describe(Severity::Error, {},
                              "the state would grow past the limit of " +
                                  Twine(limits::FileBytes >> 20) + " MiB");
    Outcome.Variables.clear();
    return Error::success();
  }
  Outcome.NewState = std::move(Current);
  return File ? File->replace(Text) : Error::success();
}

Expected<RunOutcome> Gate::run() {
  if (P.Lang->HasFunctions &&
      (Request.GivenState || !Request.StatePath.empty()))
    return makeError(P.Source.getName(), {}, "only Tinyscript runs on a state");
  if (Error E = loadState())
    return E;
  if (Request.IsVerified && !passesChecks())
    return std::move(Outcome);
  runOnState();
  if (Error E = hasState() && !Outcome.Stop ? commit() : Error::success())
    return E;
  if (hidesProgress())
    releaseOutputs();
  return std::move(Outcome);
}

Expected<RunOutcome> ts::runScript(Expected<SourceFile> Source,
                                   CheckOptions Options,
                                   const RunRequest &Request,
                                   SolverContext &Solvers,
                                   WorkerChannel &Channel) {
  Channel.limitTime(Options.Timeout + GraceSeconds);
  Expected<Program> P = Program::load(std::move(Source), Options);
  if (!P)
    return P.takeError();
  // At the gate, a test adds to the default policies and does not replace them.
  if (Options.Policies.empty())
    llvm::append_range(Options.Policies,
                       llvm::map_range(P->Lang->DefaultProperties,
                                       std::mem_fn(&StringRef::str)));
  if (Request.IsVerified && Options.CompleteTraces)
    return llvm::createStringError("-complete-traces overlooks runs that never "
                                   "end, so it cannot guard a run");
  return Gate(*P, Options, Request, Solvers, Channel).run();
}
