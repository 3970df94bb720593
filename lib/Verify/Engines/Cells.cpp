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

/// The tests whose outcome is known at \p Assert, nearest first, each with that
/// outcome. Those that end loops say nothing about elements.
static SmallVector<std::pair<Value *, bool>>
findGuards(const LoopNest &Nest, const Instruction &Assert) {
  constexpr size_t MaxGuards = 4, MaxBlocks = 32;
  const CFG &Graph = Nest.getCFG();
  SmallVector<std::pair<Value *, bool>> Guards;
  const BasicBlock *Block = Assert.getParent();
  for (size_t Count = 0;
       Block && Count < MaxBlocks && Guards.size() < MaxGuards;
       ++Count, Block = Graph.getImmediateDominator(Block)) {
    if (Graph.predecessors(Block).size() != 1)
      continue;
    const BasicBlock *Above = Graph.predecessors(Block).front();
    const Instruction &Branch = Above->getTerminator();
    if (Branch.is(Opcode::CondBr) && Branch.blocks()[0] != Branch.blocks()[1] &&
        (Guards.empty() || !Nest.isHeader(Above)))
      Guards.emplace_back(Branch.getOperand(0), Branch.blocks()[0] == Block);
  }
  return Guards;
}

/// What the index of a `read` that decides \p Condition is counted by.
static Value *findDecidingCounter(Value *Condition) {
  constexpr size_t MaxValues = 64;
  llvm::SmallSetVector<Value *, 16> Seen;
  Seen.insert(Condition);
  Value *Index = nullptr;
  for (size_t Next = 0; !Index && Next < std::min(Seen.size(), MaxValues);
       ++Next)
    if (const auto *I = dyn_cast<Instruction>(Seen[Next]);
        I && I->is(Op::Read) && !isa<Constant>(I->getOperand(1)))
      Index = I->getOperand(1);
    else if (I && I->is(Opcode::Apply))
      Seen.insert(I->operands().begin(), I->operands().end());
  // In memory an index counts bytes.
  while (const auto *I = llvm::dyn_cast_or_null<Instruction>(Index)) {
    bool Scales = (I->is(Op::Mul) || I->is(Op::Shl) || I->is(Op::Add) ||
                   I->is(Op::Sub)) &&
                  isa<Constant>(I->getOperand(1));
    if (!Scales && !(I->is(Opcode::Apply) && isConversion(I->getOp()) &&
                     I->getOperand(0)->getType().isIntegral()))
      break;
    Index = I->getOperand(0);
  }
  return Index;
}

/// \returns false if no assertion is about an element.
bool CellsEngine::addCell() {
  M = P.getModule().clone();
  Function &F = M->getEntry();
  CFG Graph(F);
  LoopNest Nest(Graph);
  Value *Cell = nullptr;
  for (Instruction *Assert : F.collect(Opcode::Assert)) {
    SmallVector<std::pair<Value *, bool>> Guards = findGuards(Nest, *Assert);
    Value *Holds = Assert->getOperand(0);
    bool IsByBranch = isa<Constant>(Holds) && !Guards.empty();
    Value *Index =
        findDecidingCounter(IsByBranch ? Guards.front().first : Holds);
    if (Index && !Cell)
      Cell = F.addArgument(Index->getType(), CellName);
    if (!Index || Index->getType() != Cell->getType())
      continue;
    // Each of these is false here, but belongs to what is claimed elsewhere.
    IRBuilder Here = IRBuilder::before(*Assert);
    for (auto [Test, Outcome] : Guards)
      if (!isa<Instruction>(Test) ||
          !Nest.isHeader(cast<Instruction>(Test)->getParent()))
        Holds = Here.createOp(
            Op::Or, {Holds, Outcome ? Here.createOp(Op::Not, Test) : Test});
    Assert->operands()[0] =
        Here.createOp(Op::Or, {Here.createOp(Op::Ne, {Index, Cell}), Holds});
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
