//===- Triage.cpp - Verdicts that need no preparation ---------------------===//

#include "ts/Verify/Triage.h"
#include "ts/Analysis/SlotIntervals.h"

using namespace ts;

/// Runs \p Program with every input at zero, and then at each of a few more.
static std::optional<Verification> tryPlainInputs(const Module &Program) {
  uint64_t Fuel = 400 + Program.getEntry().blocks().size();
  constexpr size_t MaxBits = 1024;
  Verification V{.Answer = Verification::Unsafe,
                 .Replay = std::make_unique<Interpreter>(Program)};
  for (int64_t Number : {0, 1, -1}) {
    for (const Slot *S : llvm::reverse(Program.globals()))
      if (Number != 0 && S->isInput() && S->getType().isInt())
        V.Witness.set(*S, Number);
    V.Failure = V.Replay->run(
        V.Witness, {.Fuel = Fuel, .MaxBits = MaxBits, .IsReplay = true});
    if (V.Failure.End == RunEnd::AssertionFailed &&
        !V.Failure.Last->is(AssertKind::Unsupported))
      return V;
  }
  return std::nullopt;
}

std::optional<Verification> ts::triage(const Module &Program,
                                       const VerifyOptions &Options) {
  const Function &F = Program.getEntry();
  if (!F.collect(Opcode::Call).empty() || !F.arguments().empty() ||
      !F.collect(Opcode::Havoc).empty())
    return std::nullopt;

  for (const EngineInfo &E : Options.Engines) {
    Stopwatch Clock;
    std::optional<Verification> Found;
    if (E.Create == createConcreteEngine)
      Found = tryPlainInputs(Program);
    else if (E.Create != createAbstractEngine)
      break;
    else if (!Options.WantsInvariants && !Options.WantsCertificate &&
             isSafeBySlotIntervals(Program))
      Found = Verification{.Answer = Verification::Safe};
    if (Found) {
      Found->Engine = E.Name;
      Found->Statistics.push_back(
          {.Name = E.Name, .Attempts = 1, .Seconds = Clock.seconds()});
      return Found;
    }
  }
  return std::nullopt;
}
