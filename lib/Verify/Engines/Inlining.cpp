//===- Inlining.cpp - Recursion, up to a depth ----------------------------===//

#include "Engines/Subproblem.h"
#include "ts/IR/Clone.h"
#include "ts/IR/IRBuilder.h"

using namespace ts;

namespace {
/// What `bmc` is to loops: it gives each level of calls its own copy of the
/// functions, which leaves no recursion for the other engines.
class InliningEngine final : public Engine {
public:
  explicit InliningEngine(Problem &P)
      : P(P), Callees(findCallees(P.getFunction())) {}
  Finding attempt(Budget B) override;
  Finding learn(Verification &Outcome, Module &, Budget) override;

private:
  double estimateSize() const;
  std::unique_ptr<Module> unfold(bool FailsAtCut) const;

  Problem &P;
  std::vector<Function *> Callees;
  unsigned Depth = 2;
};
} // namespace

double InliningEngine::estimateSize() const {
  llvm::DenseMap<const Function *, double> Below;
  auto SizeOf = [&](const Function &F) {
    double Size = F.getNumIds();
    for (const Instruction *Call : F.collect(Opcode::Call))
      Size += Below.lookup(Call->getCallee());
    return Size;
  };
  for (unsigned Level = 0; Level < Depth; ++Level) {
    llvm::DenseMap<const Function *, double> Sizes;
    for (const Function *F : Callees)
      Sizes[F] = SizeOf(*F);
    Below = std::move(Sizes);
  }
  return SizeOf(P.getFunction());
}

std::unique_ptr<Module> InliningEngine::unfold(bool FailsAtCut) const {
  std::unique_ptr<Module> M = P.getModule().clone();
  llvm::DenseMap<const Function *, Function *> Below;
  auto Descend = [&](Function *F) {
    for (Instruction *Call : F->collect(Opcode::Call))
      Call->setCallee(Below.at(Call->getCallee()));
    return F;
  };
  for (unsigned Level = 0; Level <= Depth; ++Level) {
    llvm::DenseMap<const Function *, Function *> Copies;
    for (const Function *Callee : Callees) {
      const Function *F = M->findFunction(Callee->getName());
      if (Level > 0) {
        Copies[F] = Descend(
            cloneFunction(*F, F->getName() + ".level", FunctionKind::Helper));
        continue;
      }
      Copies[F] =
          M->createFunction(F->getName() + ".cut", *F, FunctionKind::Helper);
      IRBuilder B = IRBuilder::atEnd(*Copies[F]->createBlock("entry"));
      if (FailsAtCut)
        B.createAssert(B.getBool(false), "the calls can nest more deeply",
                       AssertKind::Depth);
      B.createAbort();
    }
    Below = std::move(Copies);
  }
  Descend(&M->getEntry());
  return M;
}

Finding InliningEngine::attempt(Budget B) {
  constexpr double MaxSize = 1 << 21;
  if (estimateSize() >
      std::min<double>(B.scale(2000) + P.getFunction().getNumIds(), MaxSize))
    return {};
  return Strengthening{unfold(/*FailsAtCut=*/true)};
}

Finding InliningEngine::learn(Verification &Outcome, Module &, Budget) {
  if (Outcome.Answer == Verification::Unknown)
    return {};
  if (!Outcome.Failure.Last->is(AssertKind::Depth))
    return std::move(Outcome.Witness);
  std::unique_ptr<Module> Shallow = unfold(/*FailsAtCut=*/false);
  Verification Within = verifyPart(P, *Shallow, 1);
  Depth += (Depth + 1) / 2;
  return Within.Answer == Verification::Unsafe
             ? Finding(std::move(Within.Witness))
             : Paused();
}

std::unique_ptr<Engine> ts::createInliningEngine(Problem &P) {
  return P.getObstacle().empty() || findCallees(P.getFunction()).empty()
             ? nullptr
             : std::make_unique<InliningEngine>(P);
}
