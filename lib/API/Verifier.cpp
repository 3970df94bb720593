//===- Verifier.cpp - Tinyscript checks inside your own process -----------===//

#include "ts/API/Verifier.h"
#include "ts/Driver/Check/Checker.h"
#include "ts/Driver/Check/OptionLayers.h"
#include "ts/Report/Report.h"
#include "ts/Support/JSON.h"
#include "llvm/Support/BuryPointer.h"
#include <unistd.h>

using namespace ts;

struct api::Verifier::State {
  ~State() { leaveParent(); }

  SolverContext &getSolvers() {
    leaveParent();
    if (!Solvers)
      Solvers = std::make_unique<SolverContext>();
    return *Solvers;
  }

private:
  /// The thread that enforces the timeout does not survive a fork, so a child
  /// can neither use its parent's solver nor destroy it.
  void leaveParent() {
    if (Owner != getpid())
      llvm::BuryPointer(std::move(Solvers));
    Owner = getpid();
  }

  pid_t Owner = getpid();
  std::unique_ptr<SolverContext> Solvers;
};

api::Verifier::Verifier() : Self(std::make_unique<State>()) {}
api::Verifier::~Verifier() = default;
api::Verifier::Verifier(Verifier &&) noexcept = default;
api::Verifier &api::Verifier::operator=(Verifier &&) noexcept = default;

static api::Result publish(const CheckResult &R) {
  static constexpr api::Verdict Verdicts[] = {
      api::Verdict::Satisfies, api::Verdict::Violates, api::Verdict::Unknown,
      api::Verdict::Error};
  const Diagnostic &Main =
      R.Answer == Verdict::Error ? R.Problems.front() : R.Failure;
  // A rules file can set a depth, and a bounded result is no proof.
  Verdict Answer = combineVerdicts(R);
  api::Result Public{R.Property, Verdicts[static_cast<int>(Answer)],
                     Answer == Verdict::Unknown ? R.Reason : Main.Message,
                     Main.Loc.Line, Main.Loc.Column};
  for (const auto &[Name, Value] : R.Run.Inputs)
    Public.Inputs[Name] = Value.toString();
  llvm::raw_string_ostream Text(Public.Text), JSON(Public.JSON);
  for (const Diagnostic &D : R.Problems)
    D.print(Text);
  printText(R, Text);
  json::OStream J(JSON);
  writeJSON(R, J);
  return Public;
}

static std::vector<std::string> join(const std::optional<std::string> &First,
                                     std::vector<std::string> Others) {
  if (First)
    Others.insert(Others.begin(), *First);
  return Others;
}

static GlobLists toLists(const std::optional<std::vector<std::string>> &Globs) {
  return Globs ? GlobLists{*Globs} : GlobLists();
}

/// After an error, \p Full still tells which properties were asked for.
static Expected<CheckConfig> translate(const api::Options &With,
                                       CheckOptions &Full) {
  Full = {.Language = "tinyscript",
          .Policies = With.Policies,
          .StepBound = With.StepBound,
          .Inputs = With.Inputs,
          .SourcePrefixes = {With.SourcePrefix},
          .Pre = join(With.Pre, With.Preconditions),
          .Invariant = join(With.Invariant, With.Invariants),
          .Post = join(With.Post, With.Postconditions),
          .Preserve = With.Preserve,
          .Declassify = With.Declassify,
          .Writable = toLists(With.Writable),
          .Readable = toLists(With.Readable),
          .Shared = toLists(With.Shared),
          .Public = With.Public,
          .ArgumentNames = With.ArgumentNames,
          .Timeout = With.TimeoutSeconds};
  for (const auto &[Name, Value] : With.Arguments)
    if (Error E =
            parseAssignment("an argument", Name + "=" + Value, Full.Arguments))
      return E;
  if (!With.RulesFile.empty()) {
    OptionLayers Layers(Full);
    if (Error E = Layers.addRulesFile(With.RulesFile))
      return E;
    if (Error E = Layers.resolve().moveInto(Full))
      return E;
  }
  return CheckConfig::parse(Full);
}

std::vector<api::Result> api::Verifier::verify(std::string_view Source,
                                               const Options &With) {
  CheckOptions Full;
  Expected<CheckConfig> Config = translate(With, Full);
  std::vector<Result> Results;
  if (!Config) {
    std::vector<Diagnostic> Problems =
        takeDiagnostics(Config.takeError(), With.FileName);
    std::vector<std::string> Names = Full.getChosenPolicies();
    if (Names.empty())
      for (const Policy *Default : CheckConfig().getProperties(nullptr))
        Names.push_back(Default->Name.str());
    for (const std::string &Name : Names)
      Results.push_back(
          publish(makeErrorResult(With.FileName, Name, Problems)));
    return Results;
  }
  Expected<Program> P = Program::load(With.FileName, Source, *Config);
  std::vector<Diagnostic> Problems =
      takeDiagnostics(P.takeError(), With.FileName);
  Checker Checks(Self->getSolvers(), *Config);
  for (const Policy *Property : Config->getProperties(Config->Lang))
    Results.push_back(publish(
        Problems.empty()
            ? Checks.check(*P, *Property)
            : makeErrorResult(With.FileName, Property->Name, Problems)));
  return Results;
}

bool api::isSafe(const std::vector<Result> &Results) {
  return !Results.empty() && llvm::all_of(Results, [](const Result &R) {
    return R.Answer == Verdict::Satisfies;
  });
}
