//===- Advice.cpp - A check, with what -infer asks for --------------------===//

#include "Advice.h"

using namespace ts;

/// Unbounded steps are a violation, whose witness passes the greatest bound
/// that was tried.
static void judgeSteps(const Program &P, CheckOptions Options, CheckResult &R) {
  if (R.Steps->isExact()) {
    R.Answer = Verdict::Satisfies;
  } else if (!R.Steps->IsUnbounded) {
    R.Reason = "the bounds on the steps do not meet";
  } else {
    R.Answer = Verdict::Violates;
    R.Failure = P.describe(Severity::Error, {}, "the steps are unbounded");
    Options.StepBound = std::max<uint64_t>(R.Steps->Least, 1) - 1;
    R.Run = {.Inputs = R.Steps->Inputs,
             .Options = Options.toWitnessJSON(),
             .Property = findPolicyThat(&Policy::BoundsSteps).Name};
  }
}

CheckResult Checker::checkAndInfer(const Program &P, const Policy &Property) {
  StringRef File = P.Source.getName();
  if (P.Lang->HasFunctions)
    return makeErrorResult(
        File, Property.Name,
        {P.describe(Severity::Error, {}, "-infer is for Tinyscript")});
  Stopwatch Clock;
  const CheckOptions &Options = Config.getOptions();
  Inquiry Q{P, Policies, Solvers, Config.Engines,
            Deadline::after(Options.Timeout)};
  bool InfersSteps = Config.Infers == Inference::Steps;
  CheckResult Result{File.str(), Property.Name.str()};
  if (&Property != &StepsProperty)
    Result = checkWithin(Options.Timeout / (InfersSteps ? 1 : 3), P, Property);

  if (&Property == &StepsProperty) {
    Result.Steps = inferSteps(Q);
    judgeSteps(P, Options, Result);
    if (Result.Steps->Most == 0 && findContradiction(*P.IR, Solvers, Q.Limit))
      Result.Problems.push_back(P.describe(
          Severity::Warning, {}, "-pre is contradictory, so there is no run"));
  } else if (InfersSteps) {
    if (Policies.IsAtGate && Property.BoundsSteps)
      Result.Steps = inferSteps(Q);
  } else if (Result.Answer == Verdict::Satisfies) {
    Result.Precondition = {"true", /*IsExact=*/true};
  } else if (Result.Answer != Verdict::Error) {
    // The search leaves time for the ordinary check of what it finds.
    Q.Limit = Deadline::after((Options.Timeout - Clock.seconds()) * 0.8);
    Result.Precondition =
        inferPrecondition(Q, Property, [&](const Program &Restricted) {
          // A proof under a condition must leave no certificate of the whole.
          return checkWithin(Options.Timeout - Clock.seconds(), Restricted,
                             Property, /*MayCertify=*/false)
                     .Answer == Verdict::Satisfies;
        });
  }
  Result.Seconds = Clock.seconds();
  return Result;
}
