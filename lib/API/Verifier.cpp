//===- Verifier.cpp - Tinyscript checks inside your own process -----------===//

#include "ts/API/Verifier.h"
#include "ts/Driver/Checker.h"
#include "ts/Report/Report.h"
#include "ts/Support/JSON.h"

using namespace ts;

struct api::Verifier::State {
  SolverContext Solvers;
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
  api::Result Public{R.Property, Verdicts[static_cast<int>(R.Answer)],
                     R.Answer == Verdict::Unknown ? R.Reason : Main.Message,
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

std::vector<api::Result> api::Verifier::verify(std::string_view Source,
                                               const Options &With) {
  CheckOptions Full{.Language = "tinyscript",
                    .Policies = With.Policies,
                    .StepBound = With.StepBound,
                    .Inputs = With.Inputs,
                    .SourcePrefix = With.SourcePrefix,
                    .Pre = With.Pre,
                    .Invariant = With.Invariant,
                    .Post = With.Post,
                    .Timeout = With.TimeoutSeconds};
  Error Invalid = Full.validate();
  Expected<Program> P =
      Invalid
          ? Expected<Program>(std::move(Invalid))
          : Program::load(
                SourceFile::create(With.FileName, std::string(Source)), Full);
  std::vector<Diagnostic> Problems =
      takeDiagnostics(P.takeError(), With.FileName);
  std::vector<Result> Results;
  for (const std::string &Property : getProperties(With.FileName, Full))
    Results.push_back(publish(
        Problems.empty() ? Checker(Self->Solvers, Full).check(*P, Property)
                         : makeErrorResult(With.FileName, Property, Problems)));
  return Results;
}

bool api::isSafe(const std::vector<Result> &Results) {
  return !Results.empty() && llvm::all_of(Results, [](const Result &R) {
    return R.Answer == Verdict::Satisfies;
  });
}
