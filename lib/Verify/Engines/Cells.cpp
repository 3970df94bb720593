//===- Cells.cpp - Proofs about every element of an array -----------------===//

#include "ts/IR/IRBuilder.h"
#include "ts/Infer/CellCandidates.h"
#include "ts/Verify/Portfolio.h"

#include "llvm/ADT/SetVector.h"

using namespace ts;

namespace {
/// Adds an arbitrary index as an input, and checks an assertion about an
/// element only if that is its index. A run that fails still does for some
/// value of the input, and invariants about that one cell need no quantifier.
class CellsEngine final : public Engine {
public:
  explicit CellsEngine(Problem &P) : P(P) {}
  Finding attempt(Budget B) override;

private:
  bool addCell();

  Problem &P;
  std::unique_ptr<Module> M;
  std::optional<Portfolio> Turns;
};
} // namespace

/// The index of a `read` that decides \p Assert, through its condition or the
/// branch before it.
static Value *findDecidingIndex(const CFG &Graph, const Instruction &Assert) {
  constexpr size_t MaxValues = 64;
  llvm::SmallSetVector<const Value *, 16> Seen;
  Seen.insert(Assert.getOperand(0));
  if (const BasicBlock *Above = Graph.getImmediateDominator(Assert.getParent());
      Above && isa<Constant>(Assert.getOperand(0)))
    Seen.insert(Above->getTerminator().operands().begin(),
                Above->getTerminator().operands().end());
  for (size_t Next = 0; Next < std::min(Seen.size(), MaxValues); ++Next)
    if (const auto *I = dyn_cast<Instruction>(Seen[Next]); I && I->is(Op::Read))
      return I->getOperand(1);
    else if (I && I->is(Opcode::Apply))
      Seen.insert(I->operands().begin(), I->operands().end());
  return nullptr;
}

/// \returns false if no assertion is about an element.
bool CellsEngine::addCell() {
  M = P.getModule().clone();
  Function &F = M->getEntry();
  CFG Graph(F);
  Value *Cell = nullptr;
  for (Instruction *Assert : F.collect(Opcode::Assert)) {
    Value *Index = findDecidingIndex(Graph, *Assert);
    if (Index && !Cell)
      Cell = F.addArgument(Index->getType(), CellName);
    if (!Index || Index->getType() != Cell->getType())
      continue;
    IRBuilder Here = IRBuilder::before(*Assert);
    Assert->operands()[0] = Here.createOp(
        Op::Or, {Here.createOp(Op::Ne, {Index, Cell}), Assert->getOperand(0)});
  }
  return Cell != nullptr;
}

Finding CellsEngine::attempt(Budget B) {
  static constexpr EngineInfo Prover{"induction", createInductionEngine};
  if (!Turns) {
    if (!addCell())
      return Exhausted();
    Turns.emplace(*M, P.Solvers,
                  VerifyOptions{.Limit = P.Limit, .Engines = Prover});
  }
  if (Turns->takeTurn(B.Round + 1))
    return Paused();
  return Turns->takeResult().Answer == Verification::Safe
             ? Reduction{std::move(M)}
             : Finding();
}

std::unique_ptr<Engine> ts::createCellsEngine(Problem &P) {
  bool Applies =
      P.getObstacle().empty() && !P.loops().empty() &&
      !P.getFunction()
           .collect([](const Instruction &I) { return I.is(Op::Read); })
           .empty();
  return Applies ? std::make_unique<CellsEngine>(P) : nullptr;
}
