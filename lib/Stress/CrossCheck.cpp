//===- CrossCheck.cpp - Engines against each other, and runs --------------===//

#include "ts/Stress/CrossCheck.h"
#include "ts/Driver/Program.h"

using namespace ts;
using namespace ts::stress;

/// Only a and b can steer a run much; the secret and the locals start as one of
/// a few values.
static bool violatesOnSmallInputs(const Script &S, StringRef Policy) {
  constexpr int Lowest = -2, Highest = 5, MaxSteps = 200;
  for (int A = Lowest; A <= Highest; ++A)
    for (int B = Lowest; B <= Highest; ++B)
      if (S.violates(Policy, {{"a", A}, {"b", B}, {"sec_1", (A + B) % 3}},
                     MaxSteps))
        return true;
  return false;
}

static bool isConfirmed(const Script &S, StringRef Policy, const Module &M,
                        const Verification &V) {
  Inputs Given;
  for (const Slot *Global : M.globals())
    if (const BigInt *Value = V.Witness.find(*Global))
      Given[Global->getName().str()] = *Value;
  return S.violates(Policy, Given, V.Failure.Steps + 1);
}

CrossCheckResult stress::crossCheck(const Script &S, StringRef Policy,
                                    SolverContext &Solvers, unsigned Rounds,
                                    Deadline Limit,
                                    ArrayRef<EngineInfo> Engines) {
  CheckOptions Options{.Inputs = {std::begin(Script::DefinedInputs),
                                  std::end(Script::DefinedInputs)}};
  Expected<Program> P = Program::load(
      SourceFile::create("generated.tinyscript", S.print()), Options);
  if (!P)
    return {.Disagreement =
                "the front end refuses it: " + llvm::toString(P.takeError())};
  std::unique_ptr<Module> M = llvm::cantFail(
      P->instrumentFor(Policy, llvm::cantFail(makePolicyOptions(Options))));

  CrossCheckResult Result;
  StringRef Prover,
      Refuter = violatesOnSmallInputs(S, Policy) ? "a run on small inputs" : "";
  for (const EngineInfo &E : Engines) {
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
