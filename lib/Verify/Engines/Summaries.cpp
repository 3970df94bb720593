//===- Summaries.cpp - Induction on the depth of calls --------------------===//

#include "Engines/Guesses.h"
#include "ts/IR/IRBuilder.h"
#include "ts/Verify/Verify.h"

#include "llvm/ADT/DenseSet.h"

using namespace ts;

namespace {
/// Proves recursive functions by their contracts, and by Houdini over guessed
/// ones.
class SummariesEngine final : public Engine {
public:
  explicit SummariesEngine(Problem &P) : P(P) {}
  Finding attempt(Budget B) override;
  Finding learn(Verification &Outcome, Module &Checked, Budget B) override;

private:
  Problem &P;
  /// The program with its shells; null between searches. Each round has one
  /// with the stated contracts alone, and then one that guesses.
  std::unique_ptr<Module> Candidate;
  bool Guesses = false;
  uint64_t NumTries = 0;
};
} // namespace

static std::vector<Instruction *> collectGuesses(const Module &M) {
  std::vector<Instruction *> Guesses;
  for (const Function *F : M.functions())
    llvm::append_range(Guesses, F->collect([](const Instruction &I) {
      return I.is(AssertKind::Guess);
    }));
  return Guesses;
}

/// The guesses that \p Run breaks, were it to go on past each. Spoils \p M.
static llvm::DenseSet<unsigned>
findBrokenGuesses(Module &M, const RunInputs &Run, uint64_t Fuel) {
  llvm::DenseMap<const Instruction *, unsigned> Probes;
  for (Instruction *Guess : collectGuesses(M)) {
    Probes[IRBuilder::before(*Guess).createOutput(Guess->getOperand(0))] =
        Guess->getIdentity();
    Guess->erase();
  }
  llvm::DenseSet<unsigned> Broken;
  auto Observe = [&](const Instruction &I, Frame Values) {
    if (Values[I.getOperand(0)].isZero())
      Broken.insert(Probes.lookup(&I));
    return true;
  };
  Interpreter(M, [&](const Instruction &I) {
    return Probes.contains(&I);
  }).run(Run, {.Fuel = Fuel, .IsReplay = true, .Observe = Observe});
  return Broken;
}

Finding SummariesEngine::attempt(Budget B) {
  if (!Candidate) {
    Candidate = P.getModule().clone();
    std::vector<Shell> Shells = createShells(*Candidate);
    if (Shells.empty())
      return Exhausted();
    if (Guesses)
      addGuesses(P, Shells, B);
    NumTries = 0;
  }
  return Strengthening{Candidate->clone()};
}

Finding SummariesEngine::learn(Verification &Outcome, Module &Checked,
                               Budget B) {
  llvm::DenseSet<unsigned> Broken;
  if (Outcome.Answer == Verification::Unsafe && ++NumTries < B.scale(30))
    Broken = findBrokenGuesses(Checked, Outcome.Witness,
                               2 * Outcome.Failure.FuelUsed + 1000);
  for (Instruction *Guess : collectGuesses(*Candidate))
    if (Broken.contains(Guess->getIdentity()))
      Guess->erase();
  if (!Broken.empty())
    return Paused();
  Candidate.reset();
  Guesses = !Guesses;
  return Guesses ? Paused() : Finding();
}

std::unique_ptr<Engine> ts::createSummariesEngine(Problem &P) {
  return P.getObstacle().empty() ? nullptr
                                 : std::make_unique<SummariesEngine>(P);
}
