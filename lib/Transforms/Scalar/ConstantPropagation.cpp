//===- ConstantPropagation.cpp - Folding what is known --------------------===//

#include "ts/Analysis/RangeAnalysis.h"
#include "ts/Support/Limits.h"
#include "ts/Transforms/Scalar.h"

using namespace ts;

/// What \p I equals, going by its operands alone; or null. Unlike ranges, this
/// is exact on numbers of any size.
static Value *foldLocally(Instruction &I) {
  if (I.is(Opcode::Phi)) {
    auto Others = llvm::make_filter_range(I.operands(),
                                          [&](Value *V) { return V != &I; });
    return llvm::all_of(
               Others,
               [&](Value *V) { return isSameValue(V, *Others.begin()); })
               ? *Others.begin()
               : nullptr;
  }
  const auto *A =
      I.is(Opcode::Apply) ? dyn_cast<Constant>(I.operands().front()) : nullptr;
  if (A && I.is(Op::Ite))
    return I.getOperand(A->getValue().isZero() ? 2 : 1);
  const auto *B = A ? dyn_cast<Constant>(I.operands().back()) : nullptr;
  if (!B || I.is(Op::Write) ||
      (I.is(Op::Mul) && A->getValue().bitLength() + B->getValue().bitLength() >
                            limits::NumberBits))
    return nullptr;
  return I.getParent()->getFunction().getConstant(
      I.getType(), evaluate(I.getOp(), I.getType(), A->getType(), A->getValue(),
                            B->getValue()));
}

static void foldInstructions(Function &F) {
  std::vector<Value *> Replacements(F.getNumIds());
  for (BasicBlock *Block : F.blocks())
    for (Instruction &I : llvm::make_early_inc_range(*Block)) {
      for (Value *&Operand : I.operands())
        while (Operand->getId() < Replacements.size() &&
               Replacements[Operand->getId()])
          Operand = Replacements[Operand->getId()];
      if ((Replacements[I.getId()] = foldLocally(I)))
        I.erase();
    }
  F.replaceUses(Replacements);
}

/// The operand of an `and` or `or` that the other cannot change; or null.
static Value *dropIdleMask(const Instruction &I, const RangeAnalysis &Ranges) {
  if (!(I.is(Op::And) || I.is(Op::Or)) || !hasKnownBits(I.getType()))
    return nullptr;
  for (unsigned Kept : {0, 1}) {
    Tnum Lesser = Ranges.getRange(I.getOperand(Kept)).getBits(I.getType()),
         Greater = Ranges.getRange(I.getOperand(1 - Kept)).getBits(I.getType());
    if (I.is(Op::Or))
      std::swap(Lesser, Greater);
    if ((Lesser.getHigh() & ~Greater.getLow()).isZero())
      return I.getOperand(Kept);
  }
  return nullptr;
}

static void applyRanges(Function &F, const RangeAnalysis &Ranges) {
  std::vector<Value *> Replacements(F.getNumIds());
  std::vector<std::pair<BasicBlock *, BasicBlock *>> Decided;
  for (BasicBlock *Block : F.blocks()) {
    if (!Ranges.isReachable(Block))
      continue;
    ArrayRef<BasicBlock *> Targets = Block->successors();
    if (Targets.size() == 2 && !(Ranges.canTakeEdge(Block, Targets[0]) &&
                                 Ranges.canTakeEdge(Block, Targets[1])))
      Decided.emplace_back(Block,
                           Targets[!Ranges.canTakeEdge(Block, Targets[0])]);
    for (Instruction &I : llvm::make_early_inc_range(*Block)) {
      if (I.isPure() && Ranges.getRange(&I).isSingle())
        Replacements[I.getId()] =
            F.getConstant(I.getType(), Ranges.getRange(&I).getSingle());
      else
        Replacements[I.getId()] = dropIdleMask(I, Ranges);
      if (Replacements[I.getId()] ||
          (I.is(Opcode::Assert) && !Ranges.canFail(I)))
        I.erase();
    }
  }
  F.replaceUses(Replacements);
  for (auto [Block, Target] : Decided)
    foldBranch(*Block, Target);
  // A loop may be gone, and its marker would then count for the one around it.
  if (!Decided.empty())
    for (Instruction *Marker : F.collect(Opcode::Iterate))
      Marker->erase();
}

void ts::propagateConstants(Function &F) {
  F.getModule().IsOptimized = true;
  removeUnreachableBlocks(F);
  foldInstructions(F);
  CFG Graph(F);
  if (LoopNest Nest(Graph); Nest.isWalkable())
    applyRanges(F, RangeAnalysis(Nest));
  removeUnreachableBlocks(F);
  foldInstructions(F);
}
