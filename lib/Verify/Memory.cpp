//===- Memory.cpp - Verifying a program that has memory -------------------===//

#include "ts/Transforms/Memory.h"
#include "Evidence/StandIns.h"
#include "ts/Verify/Memory.h"

using namespace ts;

Verification ts::verifyWithMemory(const Module &Program, SolverContext &Solvers,
                                  const VerifyOptions &Options) {
  std::unique_ptr<Module> Plain = Program.clone();
  Expected<std::unique_ptr<LoweredMemory>> Lowering =
      LoweredMemory::lower(*Plain);
  if (!Lowering)
    return {.Reason = llvm::toString(Lowering.takeError())};
  // An extra engine knows the program as it was before.
  VerifyOptions OnPlain = Options;
  OnPlain.Extra.reset();
  Verification V = verify(*Plain, Solvers, OnPlain);
  if (V.Answer != Verification::Unsafe)
    return V;

  // This replay checks the lowering, and all below it.
  RunOptions How{.Limit = Options.Limit, .IsReplay = true};
  V.Witness = (*Lowering)->raise(V.Witness, How);
  V.Replay = std::make_unique<Interpreter>(Program);
  std::string Failure = V.Failure.Last->getMessage().str();
  V.Failure = V.Replay->run(V.Witness, How);
  if (V.Failure.End == RunEnd::AssertionFailed) {
    // The lowering has inlined the stand-ins, and so hidden them.
    std::string Doubt =
        findDoubtInStandIns(Program, V.Witness, V.Failure, Options.Limit);
    if (Doubt.empty())
      return V;
    return {.Reason = Doubt, .Statistics = V.Statistics};
  }
  return {
      .Reason =
          "a run that fails without real addresses did not fail with them (" +
          Failure + ")",
      .Statistics = V.Statistics};
}
