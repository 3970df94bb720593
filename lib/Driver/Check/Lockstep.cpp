//===- Lockstep.cpp - Noninterference, loop by loop -----------------------===//

#include "Lockstep.h"
#include "ts/Equiv/Equiv.h"
#include "ts/Transforms/Twin.h"

using namespace ts;

static void replayDifference(const equiv::Example &Difference,
                             const Module &Composed, Deadline Limit,
                             Verification &V) {
  V.Replay = std::make_unique<Interpreter>(Composed);
  // Only the second run is asked for an output that the other lacks.
  for (bool Swaps : {false, true}) {
    V.Witness = {};
    for (const equiv::NamedValue &Input : Difference.Inputs) {
      StringRef Name = Input.Name, Plain = Name.rtrim(TwinSuffix);
      const Slot *Other = Composed.findGlobal(
          Name == Plain ? (Name + TwinSuffix).str() : Plain.str());
      if (const Slot *S = Swaps && Other ? Other : Composed.findGlobal(Name))
        V.Witness.set(*S, Input.Value);
    }
    V.Witness.set(*Composed.findGlobal(ComparedOutput),
                  BigInt::fromUnsigned(Difference.NumSkipped +
                                       Difference.Mismatch.value_or(0)));
    V.Failure = V.Replay->run(V.Witness, {.Limit = Limit, .IsReplay = true});
    if (V.Failure.End == RunEnd::AssertionFailed) {
      V.Answer = Verification::Unsafe;
      return;
    }
  }
}

Verification ts::compareInLockstep(const Program &P, const Module &Composed,
                                   const PolicyOptions &Options,
                                   SolverContext &Solvers, Deadline Limit) {
  std::unique_ptr<Module> First = P.cloneForPolicy();
  Twin Second = llvm::cantFail(createTwin(*First, Options));
  equiv::Options Question{.Limit = Limit};
  Question.Results.emplace();
  for (const Leftover &Left : Second.Leftovers) {
    std::string Name = Left.Observed->getName().str();
    Question.Results->push_back({Name, Name});
  }
  equiv::Result R = llvm::cantFail(
      equiv::compare(*First, *Second.Program, Solvers, Question));

  Verification V{.Engine = "lockstep"};
  if (R.Answer == equiv::Verdict::Equivalent)
    V.Answer = Verification::Safe;
  else if (R.Difference)
    replayDifference(*R.Difference, Composed, Limit, V);
  return V;
}
