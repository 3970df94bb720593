//===- CrossCheck.cpp - Engines against each other, and runs --------------===//

#include "ts/Stress/CrossCheck.h"
#include "ts/Analysis/SlotIntervals.h"
#include "ts/Driver/Check/Program.h"

using namespace ts;
using namespace ts::stress;

static bool violatesOnSmallInputs(const Script &S, StringRef Policy) {
  uint64_t MaxSteps =
      S.Ranges.empty() ? 200 : std::max<uint64_t>(2000, S.StepBound + 1);
  return llvm::any_of(S.sampleInputs(), [&](const Inputs &Given) {
    return S.violates(Policy, Given, MaxSteps);
  });
}

/// The second semantics cannot leap, so it takes a longer run on trust.
static constexpr uint64_t MaxConfirmedSteps = 1 << 20;

static bool isConfirmed(const Script &S, StringRef Policy, const Module &M,
                        const Verification &V) {
  Inputs Given;
  for (const Slot *Global : M.globals())
    if (const BigInt *Value = V.Witness.find(*Global))
      Given[Global->getName().str()] = *Value;
  return V.Failure.Steps > MaxConfirmedSteps ||
         S.violates(Policy, Given, V.Failure.Steps + 1);
}

/// Compares runs that leap from their first iteration with the script's own.
static bool leapsRightly(const Script &S, StringRef Policy, const Module &M) {
  constexpr size_t NumRuns = 4;
  constexpr uint64_t MaxSteps = 1 << 13;
  std::vector<Inputs> Samples = S.sampleInputs();
  Interpreter Machine(M);
  for (const Inputs &Given : S.Ranges.empty()
                                 ? ArrayRef(Samples).take_back(NumRuns)
                                 : ArrayRef(Samples).take_front(NumRuns)) {
    RunInputs Run;
    for (const auto &[Name, Value] : Given)
      if (const Slot *Global = M.findGlobal(Name))
        Run.set(*Global, Value);
    RunResult R = Machine.run(
        Run, {.Fuel = 4 * MaxSteps, .IsReplay = true, .PlainIterations = 0});
    if (!R.HasLeapt || R.Steps >= MaxSteps)
      continue;
    bool Ends = R.End == RunEnd::Terminated || R.End == RunEnd::Aborted;
    if ((Ends && S.countSteps(Given, MaxSteps) != R.Steps) ||
        ((Ends || R.End == RunEnd::AssertionFailed) &&
         S.violates(Policy, Given, MaxSteps) == Ends))
      return false;
  }
  return true;
}

static CheckOptions getOptions(const Script &S) {
  CheckOptions Options{.StepBound = S.StepBound,
                       .Inputs = {std::begin(Script::DefinedInputs),
                                  std::end(Script::DefinedInputs)}};
  if (!S.Ranges.empty())
    Options.Pre = {S.printPrecondition()};
  if (S.Post)
    Options.Post = {S.printPostcondition()};
  return Options;
}

CrossCheckResult stress::crossCheck(const Script &S, StringRef Policy,
                                    SolverContext &Solvers, unsigned Rounds,
                                    Deadline Limit,
                                    ArrayRef<EngineInfo> Engines,
                                    SkipRule Skips) {
  CheckConfig Config = llvm::cantFail(CheckConfig::parse(getOptions(S)));
  Expected<Program> P =
      Program::load("generated.tinyscript", S.print(), Config);
  if (!P)
    return {.Disagreement =
                "the front end refuses it: " + llvm::toString(P.takeError())};
  std::unique_ptr<Module> M =
      llvm::cantFail(P->instrumentFor(*findPolicy(Policy), Config.Policies));

  CrossCheckResult Result;
  if (!leapsRightly(S, Policy, *M))
    Result.Disagreement = "a run that leaps differs from the script's own";
  StringRef Prover = isSafeBySlotIntervals(*M) ? "triage" : "",
            Refuter =
                violatesOnSmallInputs(S, Policy) ? "a run on small inputs" : "";
  for (const EngineInfo &E : Engines) {
    Result.IsProved = !Prover.empty();
    Result.IsRefuted = !Refuter.empty();
    if (Skips && Skips(E, Result)) {
      Result.Answers.emplace_back();
      continue;
    }
    // Spacer sits out the first round.
    Verification V = verify(*M, Solvers,
                            {.Limit = Limit,
                             .Engines = E,
                             .MaxRounds = Rounds + (E.Name == "spacer")});
    Result.Answers.push_back(V.Answer);
    if (V.Answer == Verification::Safe)
      Prover = E.Name;
    if (V.Answer == Verification::Unsafe && !isConfirmed(S, Policy, *M, V))
      Result.Disagreement =
          "the witness of " + E.Name.str() + " does not replay";
    else if (V.Answer == Verification::Unsafe)
      Refuter = E.Name;
  }
  Result.IsProved = !Prover.empty();
  Result.IsRefuted = !Refuter.empty();
  if (Result.IsProved && Result.IsRefuted)
    Result.Disagreement =
        (Prover + " proves it, but " + Refuter + " refutes it").str();
  return Result;
}
