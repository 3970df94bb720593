//===- Summaries.cpp - Induction on the depth of calls --------------------===//

#include "Engines/Guesses.h"
#include "Engines/Subproblem.h"
#include "ts/IR/IRBuilder.h"

#include "llvm/ADT/DenseSet.h"

using namespace ts;

namespace {
/// Proves recursive functions by their contracts, and by Houdini over guessed
/// ones.
class SummariesEngine final : public Engine {
public:
  explicit SummariesEngine(Problem &P) : P(P) {}
  Finding attempt(Budget B) override;

private:
  std::unique_ptr<Module> prove(bool Guesses, Budget B);
  Problem &P;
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

/// \returns the program without recursion that was proved safe, or null.
std::unique_ptr<Module> SummariesEngine::prove(bool Guesses, Budget B) {
  std::unique_ptr<Module> M = P.getModule().clone();
  std::vector<Shell> Shells = createShells(*M);
  if (Shells.empty())
    return nullptr;
  if (Guesses)
    addGuesses(P, Shells, B);
  SmallVector<StringRef> Names;
  for (const Shell &S : Shells)
    Names.push_back(S.F->getName());

  for (uint64_t Tries = B.scale(30); Tries > 0; --Tries) {
    std::unique_ptr<Module> Cut = M->clone();
    cutRecursion(*Cut, Names);
    Verification V = verifyPart(P, *Cut, B.Round + 1);
    if (V.Answer != Verification::Unsafe)
      return V.Answer == Verification::Safe ? std::move(Cut) : nullptr;
    llvm::DenseSet<unsigned> Broken =
        findBrokenGuesses(*Cut, V.Witness, 2 * V.Failure.FuelUsed + 1000);
    if (Broken.empty())
      break;
    for (Instruction *Guess : collectGuesses(*M))
      if (Broken.contains(Guess->getIdentity()))
        Guess->erase();
  }
  return nullptr;
}

Finding SummariesEngine::attempt(Budget B) {
  for (bool Guesses : {false, true})
    if (std::unique_ptr<Module> Safe = prove(Guesses, B))
      return Reduction{std::move(Safe)};
  return {};
}

std::unique_ptr<Engine> ts::createSummariesEngine(Problem &P) {
  return P.getObstacle().empty() ? nullptr
                                 : std::make_unique<SummariesEngine>(P);
}
