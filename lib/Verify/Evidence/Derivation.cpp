//===- Derivation.cpp - Checking a derived program ------------------------===//

// Translation validation: whatever an engine did, a simulation is sought
// between what came out and what went in. It pairs the entries, and then the
// callees of each two calls that stand in the same place.

#include "Evidence/Derivation.h"
#include "ts/IR/Contracts.h"
#include "ts/Transforms/Scalar.h"
#include "ts/Verify/SameBody.h"
#include "llvm/ADT/SetVector.h"

using namespace ts;

/// A copy without what no run depends on, nor the guesses if it \p
/// DropsGuesses.
static std::unique_ptr<Module> strip(const Module &M, bool DropsGuesses) {
  std::unique_ptr<Module> Bare = M.clone();
  for (Function *F : Bare->functions())
    removeUnused(*F, [&](const Instruction &I) {
      return I.isPure() || I.is(Opcode::Step) ||
             (DropsGuesses && I.is(AssertKind::Guess));
    });
  return Bare;
}

static bool failsAtOnce(const Function &F) {
  const Instruction &First = *F.getEntryBlock().begin();
  const auto *Test = First.is(Opcode::Assert)
                         ? dyn_cast<Constant>(First.getOperand(0))
                         : nullptr;
  return Test && Test->getValue().isZero();
}

/// The function to which \p F only passes its arguments, returning the result;
/// or else \p F.
static const Function &lookThrough(const Function &F) {
  const Instruction &Call = *F.getEntryBlock().begin();
  if (!Call.is(Opcode::Call) || !llvm::equal(Call.operands(), F.arguments()))
    return F;
  const Instruction &Next = *std::next(Call.getIterator());
  bool ReturnsIt =
      Next.is(Opcode::Ret) &&
      llvm::all_of(Next.operands(), [&](const Value *V) { return V == &Call; });
  return ReturnsIt ? *Call.getCallee() : F;
}

bool ts::isStrengthening(const Module &Derived, const Module &Original) {
  std::unique_ptr<Module> New = strip(Derived, /*DropsGuesses=*/true),
                          Old = strip(Original, /*DropsGuesses=*/false);
  llvm::SetVector<std::pair<const Function *, const Function *>> Paired;
  auto MatchGlobals = [](const Slot &A, const Slot &B) {
    return A.getIndex() == B.getIndex();
  };
  auto MatchCallees = [&](const Function &A, const Function &B) {
    Paired.insert({&A, &B});
    return true;
  };
  MatchCallees(New->getEntry(), Old->getEntry());
  for (size_t Next = 0; Next < Paired.size(); ++Next) {
    auto [Copy, Source] = Paired[Next];
    if (findBodyCall(*Copy) && !findBodyCall(*Source))
      Copy = &lookThrough(*Copy);
    if (!failsAtOnce(*Copy) &&
        !haveSameBody(*Copy, *Source, MatchGlobals, MatchCallees))
      return false;
  }
  return true;
}
