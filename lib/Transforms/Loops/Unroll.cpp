//===- Unroll.cpp - Copying loop bodies -----------------------------------===//

#include "ts/Analysis/Loops.h"
#include "ts/IR/IRBuilder.h"
#include "ts/Transforms/Loops.h"
#include "ts/Transforms/Scalar.h"

using namespace ts;

static constexpr unsigned MaxValues = 1 << 22;

namespace {
/// Copies a block each time that the walk over the loop nest comes to it.
class Unroller {
public:
  Unroller(Function &F, const LoopNest &Nest, uint64_t MaxDepth)
      : F(F), Nest(Nest), MaxDepth(MaxDepth), Awaited(F.blocks().size()),
        Copies(F.getNumIds()), Iterations(Nest.loops().size()) {
    await(&F.getEntryBlock());
  }
  void visitBlock(BasicBlock &Block);
  void enterLoop(const Loop &L) { Iterations[L.Index] = 0; }
  bool repeatLoop(const Loop &L);

  bool isTooLarge() const { return F.getNumIds() > MaxValues; }
  std::vector<BasicBlock *> Result;

private:
  BasicBlock *await(const BasicBlock *Block);
  void cut(BasicBlock &Copy, SourceLoc Loc);

  Function &F;
  const LoopNest &Nest;
  uint64_t MaxDepth;
  /// For each block, the empty copy that edges already lead to.
  std::vector<BasicBlock *> Awaited;
  std::vector<Value *> Copies;
  std::vector<uint64_t> Iterations;
};
} // namespace

BasicBlock *Unroller::await(const BasicBlock *Block) {
  BasicBlock *&Copy = Awaited[Block->getId()];
  return Copy ? Copy : Copy = F.createBlock(Block->getName());
}

void Unroller::cut(BasicBlock &Copy, SourceLoc Loc) {
  IRBuilder B = IRBuilder::atEnd(Copy).at(Loc);
  B.createAssume(B.getBool(false));
  B.createAbort();
}

void Unroller::visitBlock(BasicBlock &Block) {
  BasicBlock *Copy = std::exchange(Awaited[Block.getId()], nullptr);
  if (!Copy)
    return;
  Result.push_back(Copy);
  const Loop &L = Nest.getLoopFor(&Block);
  for (const Instruction &I : Block) {
    if (I.is(Opcode::Iterate) &&
        (L.Parent ? Iterations[L.Index] : 0) == MaxDepth)
      return cut(*Copy, I.getLoc());
    if (I.is(Opcode::Iterate))
      continue;
    Instruction *New = IRBuilder::atEnd(*Copy).createCopy(I);
    Copies[I.getId()] = New;
    for (Value *&Operand : New->operands())
      if (isa<Instruction>(Operand))
        Operand = Copies[Operand->getId()];
    for (BasicBlock *&Target : New->blocks())
      Target = await(Target);
  }
}

bool Unroller::repeatLoop(const Loop &L) {
  BasicBlock *&Again = Awaited[L.Header->getId()];
  if (Again && (Iterations[L.Index]++ == MaxDepth || isTooLarge()))
    cut(*Result.emplace_back(std::exchange(Again, nullptr)), L.Loc);
  return Again != nullptr;
}

Error ts::unrollLoops(Function &F, uint64_t MaxDepth) {
  F.getModule().IsOptimized = true;
  makeReducible(F);
  demoteValues(F);
  CFG Graph(F);
  LoopNest Nest(Graph);
  if (!Nest.isWalkable())
    return llvm::createStringError("cannot unroll a loop that has several "
                                   "entries or is nested too deeply");
  Unroller Copier(F, Nest, MaxDepth);
  solveFixpoint(Nest, Nest.getRoot(), Copier);
  F.setBlocks(Copier.Result);
  if (Copier.isTooLarge())
    return llvm::createStringError("unrolling passes the limit of " +
                                   Twine(MaxValues) +
                                   " instructions; lower -max-depth");
  return Error::success();
}
