//===- LoopSlice.cpp - What decides whether a loop ends -------------------===//

// A weak slice (Danicic et al., 2011): an inner loop that touches nothing of it
// is left out, as it is all one whether a run stays in that or goes on.

#include "Testing/LoopSlice.h"
#include "llvm/ADT/SetVector.h"

using namespace ts;
using namespace ts::equiv;

namespace {
class LoopSlicer {
public:
  LoopSlicer(const Routine &R, const BasicBlock &Header);
  llvm::BitVector run();

private:
  bool counts(const Instruction &I) const;
  void followData();
  size_t countNextKept(ArrayRef<BasicBlock *> From) const;

  const Routine &R;
  /// All the cycles through the header, which need not be natural loops.
  llvm::SetVector<const BasicBlock *> Body;
  llvm::BitVector Deciding, Feeds;
  llvm::SmallPtrSet<const BasicBlock *, 16> Kept, Branching;
};
} // namespace

LoopSlicer::LoopSlicer(const Routine &R, const BasicBlock &Header)
    : R(R), Deciding(R.getNumLocations()), Feeds(R.F.getNumIds()),
      Kept{&Header} {
  llvm::SetVector<const BasicBlock *> After;
  After.insert(&Header);
  for (size_t Next = 0; Next < After.size(); ++Next)
    for (const BasicBlock *To : After[Next]->getTerminator().blocks())
      After.insert(To);
  Body.insert(&Header);
  for (size_t Next = 0; Next < Body.size(); ++Next)
    for (const BasicBlock *From : R.Graph->predecessors(Body[Next]))
      if (After.contains(From))
        Body.insert(From);
}

bool LoopSlicer::counts(const Instruction &I) const {
  if (I.is(Opcode::Store))
    return Deciding[R.locate(*I.getSlot())];
  if (!I.blocks().empty())
    return Branching.contains(I.getParent());
  std::optional<Effect> E = getEffect(I);
  bool OnlyComputes =
      I.is(Opcode::Load) || I.isPure() || (E && asksEnvironment(*E));
  return !OnlyComputes || Feeds[I.getId()];
}

void LoopSlicer::followData() {
  auto Measure = [&] { return Deciding.count() + Feeds.count(); };
  for (size_t Before = SIZE_MAX; std::exchange(Before, Measure()) != Measure();)
    for (const BasicBlock *Block : Body)
      for (const Instruction &I : llvm::reverse(*Block)) {
        if (!counts(I))
          continue;
        Kept.insert(Block);
        if (I.is(Opcode::Load))
          Deciding.set(R.locate(*I.getSlot()));
        // A callee may decide by any global.
        if (I.is(Opcode::Call) && !getEffect(I))
          Deciding.set(0, R.getNumGlobals());
        for (const Value *Operand : I.operands())
          if (isa<Instruction>(Operand))
            Feeds.set(Operand->getId());
      }
}

/// How many of the kept blocks and the exits a run may come to first.
size_t LoopSlicer::countNextKept(ArrayRef<BasicBlock *> From) const {
  size_t Count = 0;
  llvm::SmallPtrSet<const BasicBlock *, 16> Seen;
  for (SmallVector<BasicBlock *> Work(From); !Work.empty();) {
    const BasicBlock *Block = Work.pop_back_val();
    if (!Seen.insert(Block).second)
      continue;
    if (Kept.contains(Block) || !Body.contains(Block))
      ++Count;
    else
      llvm::append_range(Work, Block->getTerminator().blocks());
  }
  return Count;
}

llvm::BitVector LoopSlicer::run() {
  auto Decides = [&](const BasicBlock *Block) {
    ArrayRef<BasicBlock *> Targets = Block->getTerminator().blocks();
    return Targets.size() > 1 && !Branching.contains(Block) &&
           countNextKept(Targets) > 1 &&
           llvm::any_of(Targets,
                        [&](BasicBlock *To) { return countNextKept(To) == 1; });
  };
  for (size_t Before = SIZE_MAX;
       std::exchange(Before, Branching.size()) != Branching.size();) {
    followData();
    for (const BasicBlock *Block : Body)
      if (Decides(Block)) {
        Branching.insert(Block);
        Kept.insert(Block);
      }
  }
  return Deciding;
}

llvm::BitVector equiv::findDeciding(const Routine &R,
                                    const BasicBlock &Header) {
  llvm::BitVector Deciding = LoopSlicer(R, Header).run();
  return Deciding &= R.Live[Header.getId()];
}
