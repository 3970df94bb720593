//===- Printers.cpp - The analyses, for people ----------------------------===//

#include "ts/Analysis/Printers.h"
#include "ts/Analysis/RangeAnalysis.h"
#include "ts/IR/TextFormat.h"
#include "ts/Support/Text.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"

using namespace ts;

/// A long program has a deep dominator tree, which must not cost its square.
static raw_ostream &indentTo(unsigned Depth, raw_ostream &OS) {
  constexpr unsigned Deepest = 40;
  return OS.indent(2 * std::min(Depth, Deepest));
}

void ts::printDominatorTree(const Function &F, raw_ostream &OS) {
  if (F.IsDeclaration)
    return;
  OS << "Dominator tree of " << quote(printable(F.getName())) << ":\n";
  CFG Graph(F);
  std::vector<std::string> Labels = getBlockLabels(F);
  std::vector<unsigned> Depths(Labels.size());
  for (const BasicBlock *Block : Graph.getDominatorPreorder()) {
    const BasicBlock *Parent = Graph.getImmediateDominator(Block);
    unsigned Depth = Depths[Block->getId()] =
        Parent ? Depths[Parent->getId()] + 1 : 1;
    indentTo(Depth, OS) << '[' << Depth << "] " << Labels[Block->getId()]
                        << '\n';
  }
}

void ts::printLoops(const Function &F, raw_ostream &OS) {
  if (F.IsDeclaration)
    return;
  CFG Graph(F);
  LoopNest Nest(Graph);
  OS << "Loops of " << quote(printable(F.getName())) << ":\n";
  if (!Graph.isReducible())
    OS << "  A cycle has several entries, and is no loop; see make-reducible\n";
  std::vector<std::string> Labels = getBlockLabels(F);
  SmallVector<const Loop *> Worklist{&Nest.getRoot()};
  while (!Worklist.empty()) {
    const Loop *L = Worklist.pop_back_val();
    for (const BasicBlock *Block : llvm::reverse(L->Members))
      if (const Loop &Inner = Nest.getLoopFor(Block); &Inner != L)
        Worklist.push_back(&Inner);
    if (!L->Parent)
      continue;
    indentTo(L->Depth, OS) << "Loop at depth " << L->Depth;
    if (L->Loc.isValid())
      OS << " (" << L->Loc.toString() << ')';
    OS << " containing: ";
    llvm::interleaveComma(L->Members, OS, [&](const BasicBlock *Block) {
      OS << Labels[Block->getId()];
      if (&Nest.getLoopFor(Block) != L) {
        OS << "<loop>";
        return;
      }
      auto Leaves = [&](const BasicBlock *Next) {
        return !Nest.contains(*L, Next);
      };
      OS << (Block == L->Header ? "<header>" : "")
         << (llvm::is_contained(Block->successors(), L->Header) ? "<latch>"
                                                                : "")
         << (llvm::any_of(Block->successors(), Leaves) ? "<exiting>" : "");
    });
    OS << '\n';
  }
}

static void printWithRanges(const Module &M, raw_ostream &OS,
                            bool (*IsWanted)(const Instruction &),
                            std::string (*Describe)(const Instruction &,
                                                    const RangeAnalysis &)) {
  llvm::DenseMap<const Instruction *, std::string> Comments;
  for (Function *F : M.functions()) {
    CFG Graph(*F);
    LoopNest Nest(Graph);
    if (!Nest.isWalkable()) {
      Comments[&*F->getEntryBlock().begin()] =
          "not analysed: the loops are irreducible or nested too deeply";
      continue;
    }
    RangeAnalysis Ranges(Nest);
    for (const Instruction *I : F->collect(IsWanted)) {
      bool IsReached = Ranges.isReachable(I->getParent()) &&
                       (I->getType().isVoid() || !Ranges.getRange(I).isEmpty());
      Comments[I] = IsReached ? Describe(*I, Ranges) : "unreachable";
    }
  }
  printAnnotated(M, OS,
                 [&](const Instruction &I) { return Comments.lookup(&I); });
}

static std::string describeRange(const Instruction &I,
                                 const RangeAnalysis &Ranges) {
  if (I.is(Opcode::Assert))
    return Ranges.canFail(I) ? "may fail" : "holds";
  Range R = Ranges.getRange(&I);
  if (I.getType().isBool())
    return !R.isSingle() ? "" : R.getSingle() ? "true" : "false";
  Interval Bounds = R.getBounds();
  std::string Text =
      "[" + (Bounds.hasLow() ? std::to_string(Bounds.getLow()) : "-inf") +
      ", " + (Bounds.hasHigh() ? std::to_string(Bounds.getHigh()) : "+inf") +
      "]";
  if (Congruence Steps = R.getCongruence(); Steps.getModulus() > 1)
    Text += llvm::formatv(", {0} modulo {1}", Steps.getResidue(),
                          Steps.getModulus())
                .str();
  return Text;
}

void ts::printRanges(const Module &M, raw_ostream &OS) {
  auto HasRange = [](const Instruction &I) {
    return I.is(Opcode::Assert) || I.getType().isBool() ||
           I.getType().isIntegral();
  };
  printWithRanges(M, OS, HasRange, describeRange);
}

static std::string describeBits(const Instruction &I,
                                const RangeAnalysis &Ranges) {
  Range R = Ranges.getRange(&I);
  return llvm::formatv("{0} in [{1}, {2}]", toString(R.getBits(I.getType())),
                       R.getBounds().getLow(), R.getBounds().getHigh());
}

void ts::printKnownBits(const Module &M, raw_ostream &OS) {
  auto HasBits = [](const Instruction &I) { return hasKnownBits(I.getType()); };
  printWithRanges(M, OS, HasBits, describeBits);
}
