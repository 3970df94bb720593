//===- Mem2Reg.cpp - Slots to SSA values ----------------------------------===//

#include "ts/IR/CFG.h"
#include "ts/IR/IRBuilder.h"
#include "ts/Transforms/Scalar.h"

using namespace ts;

namespace {
/// Many short lists of numbers in one allocation.
class ListTable {
public:
  explicit ListTable(size_t NumLists) : Heads(NumLists) {
    Cells.reserve(2 * NumLists + 1);
  }
  /// \returns false if \p Item is what was added last.
  bool add(unsigned List, unsigned Item) {
    if (Heads[List] && Cells[Heads[List]].Item == Item)
      return false;
    Cells.push_back({Item, std::exchange(Heads[List], Cells.size())});
    return true;
  }
  void forEach(unsigned List, auto Visit) const {
    for (unsigned Cell = Heads[List]; Cell; Cell = Cells[Cell].Next)
      Visit(Cells[Cell].Item);
  }

private:
  struct Cell {
    unsigned Item, Next;
  };
  std::vector<unsigned> Heads;
  std::vector<Cell> Cells{1};
};

/// The method of Cytron and others: phis at iterated dominance frontiers, then
/// renaming along the dominator tree.
class Promoter {
public:
  explicit Promoter(Function &F);
  void run();

private:
  /// Where a slot is accessed.
  struct Scope {
    /// The block of the first access.
    const BasicBlock *Top = nullptr;
    /// Whether that access is a store which dominates all others. The slot is
    /// then dead wherever the store does not dominate.
    bool StartsAfresh = false;
    bool IsRead = false;
  };

  unsigned numberOf(const Slot &S) const {
    return S.getIndex() + (S.isLocal() ? 0 : F.locals().size());
  }
  bool isPromoted(const Instruction &I) const {
    return (I.is(Opcode::Load) || I.is(Opcode::Store)) &&
           numberOf(*I.getSlot()) < Slots.size();
  }
  void noteAccess(const Instruction &I, Scope &S) const;
  void placePhis();
  Value *currentValue(unsigned Number);
  void rename(BasicBlock &Block);
  void finishPhis();

  Function &F;
  CFG Graph;
  std::vector<Slot *> Slots;
  std::vector<Value *> Current, Initial, Replacements;
  SmallVector<std::pair<unsigned, Value *>, 64> Undo;
};
} // namespace

Promoter::Promoter(Function &F) : F(F), Graph(F), Slots(F.locals().vec()) {
  if (isWholeProgram(F))
    llvm::append_range(Slots, F.getModule().globals());
  Current.resize(Slots.size());
  Initial.resize(Slots.size());
}

/// The accesses must come in reverse postorder.
void Promoter::noteAccess(const Instruction &I, Scope &S) const {
  S.IsRead |= I.is(Opcode::Load);
  if (!S.Top) {
    S.Top = I.getParent();
    S.StartsAfresh = I.is(Opcode::Store);
  }
  S.StartsAfresh = S.StartsAfresh && Graph.dominates(S.Top, I.getParent());
}

void Promoter::placePhis() {
  ListTable Frontiers(F.blocks().size()), Writers(Slots.size());
  std::vector<Scope> Scopes(Slots.size());
  for (BasicBlock *Block : Graph.blocks()) {
    for (BasicBlock *Runner : Graph.predecessors(Block))
      while (Runner != Graph.getImmediateDominator(Block) &&
             Frontiers.add(Runner->getId(), Block->getId()))
        Runner = Graph.getImmediateDominator(Runner);
    for (const Instruction &I : *Block) {
      if (!isPromoted(I))
        continue;
      noteAccess(I, Scopes[numberOf(*I.getSlot())]);
      if (I.is(Opcode::Store))
        Writers.add(numberOf(*I.getSlot()), Block->getId());
    }
  }

  std::vector<const Slot *> HasPhiFor(F.blocks().size());
  SmallVector<unsigned> Worklist;
  SmallVector<Value *> Blanks;
  for (Slot *S : llvm::reverse(Slots)) {
    const Scope &Own = Scopes[numberOf(*S)];
    if (Own.IsRead)
      Writers.forEach(numberOf(*S),
                      [&](unsigned Id) { Worklist.push_back(Id); });
    while (!Worklist.empty())
      Frontiers.forEach(Worklist.pop_back_val(), [&](unsigned Id) {
        if (std::exchange(HasPhiFor[Id], S) == S)
          return;
        // Or each counter of a nest would get a phi at every outer loop.
        if (Own.StartsAfresh && (F.blocks()[Id] == Own.Top ||
                                 !Graph.dominates(Own.Top, F.blocks()[Id])))
          return;
        ArrayRef<BasicBlock *> From = Graph.predecessors(F.blocks()[Id]);
        Blanks.resize(From.size());
        // The slot marks the phi as ours until its operands are filled in.
        Instruction *Phi = IRBuilder::before(*F.blocks()[Id]->begin())
                               .at({})
                               .createPhi(S->getType(), Blanks, From);
        Phi->setSlot(S);
        Phi->setName(S->getName());
        Worklist.push_back(Id);
      });
  }
}

Value *Promoter::currentValue(unsigned Number) {
  if (Current[Number])
    return Current[Number];
  Slot &S = *Slots[Number];
  if (!Initial[Number] && S.isInput()) {
    Initial[Number] = IRBuilder::atStart(F.getEntryBlock()).createInput(&S);
    Initial[Number]->setName(S.getName());
  } else if (!Initial[Number]) {
    Initial[Number] = F.getConstant(S.getType(), S.Initializer.value_or(0));
  }
  return Initial[Number];
}

void Promoter::rename(BasicBlock &Block) {
  auto Resolve = [&](Value *V) {
    return V->getId() < Replacements.size() && Replacements[V->getId()]
               ? Replacements[V->getId()]
               : V;
  };
  auto Define = [&](const Slot &S, Value *V) {
    Undo.push_back({numberOf(S), std::exchange(Current[numberOf(S)], V)});
  };

  for (Instruction &I : llvm::make_early_inc_range(Block)) {
    if (I.is(Opcode::Phi)) {
      if (!I.getSlot())
        continue;
      // All the operands are known by now, unless this is a loop's header.
      bool IsTrivial = llvm::all_of(I.operands(), [&](Value *V) {
        return V && isSameValue(V, I.getOperand(0));
      });
      Define(*I.getSlot(), IsTrivial ? I.getOperand(0) : &I);
      if (IsTrivial)
        I.erase();
      continue;
    }
    for (Value *&Operand : I.operands())
      Operand = Resolve(Operand);
    if (!isPromoted(I))
      continue;
    const Slot &S = *I.getSlot();
    if (I.is(Opcode::Load))
      Replacements[I.getId()] = currentValue(numberOf(S));
    else if (Define(S, I.getOperand(0)); isa<Instruction>(I.getOperand(0)) &&
                                         I.getOperand(0)->getName().empty())
      I.getOperand(0)->setName(S.getName());
    if (I.is(Opcode::Load) || S.getKind() != Slot::Global)
      I.erase();
  }

  for (BasicBlock *Successor : Block.successors())
    for (Instruction &Phi : Successor->phis()) {
      Value *&Operand = Phi.operands()[Phi.getIncomingIndex(&Block)];
      Operand = Phi.getSlot() ? currentValue(numberOf(*Phi.getSlot()))
                              : Resolve(Operand);
    }
}

/// Also removes those that only carry a constant round a loop, as a policy's
/// flags mostly do.
void Promoter::finishPhis() {
  Replacements.assign(F.getNumIds(), nullptr);
  bool HasReplacement = false;
  for (BasicBlock *Block : F.blocks())
    for (Instruction &Phi : llvm::make_early_inc_range(Block->phis())) {
      Phi.setSlot(nullptr);
      auto Others = llvm::make_filter_range(
          Phi.operands(), [&](const Value *V) { return V != &Phi; });
      if (Others.empty() || !llvm::all_of(Others, [&](const Value *V) {
            return isa<Constant>(V) && isSameValue(V, *Others.begin());
          }))
        continue;
      Replacements[Phi.getId()] = *Others.begin();
      HasReplacement = true;
      Phi.erase();
    }
  if (HasReplacement)
    F.replaceUses(Replacements);
}

void Promoter::run() {
  Replacements.resize(F.getNumIds());
  placePhis();
  SmallVector<std::pair<const BasicBlock *, size_t>, 32> Ancestors;
  for (BasicBlock *Block : Graph.getDominatorPreorder()) {
    while (!Ancestors.empty() &&
           Ancestors.back().first != Graph.getImmediateDominator(Block))
      for (size_t Size = Ancestors.pop_back_val().second; Undo.size() > Size;
           Undo.pop_back())
        Current[Undo.back().first] = Undo.back().second;
    Ancestors.push_back({Block, Undo.size()});
    rename(*Block);
  }
  finishPhis();
  F.dropLocals();
}

void ts::promoteSlots(Function &F) {
  F.getModule().IsOptimized = true;
  removeUnreachableBlocks(F);
  Promoter(F).run();
}
