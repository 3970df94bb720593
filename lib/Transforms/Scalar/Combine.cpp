//===- Combine.cpp - Local rewrites and value numbering -------------------===//

#include "ts/Transforms/Combine.h"
#include "ts/IR/CFG.h"
#include "ts/Transforms/Scalar.h"
#include "llvm/ADT/SetVector.h"
#include <unordered_map>

using namespace ts;

namespace {
/// One sweep over the blocks, each after its dominators.
class Combiner {
public:
  explicit Combiner(Function &F) : F(F), Graph(F) {}
  /// \returns whether anything changed.
  bool run();

private:
  Value *resolve(Value *V) const {
    while (V->getId() < Replacements.size() && Replacements[V->getId()])
      V = Replacements[V->getId()];
    return V;
  }
  Value *findSoleSource(Instruction &Phi) const;
  Value *findEarlier(Instruction &I);
  Value *simplify(Instruction &I);

  Function &F;
  CFG Graph;
  std::vector<Value *> Replacements;
  std::unordered_multimap<size_t, Instruction *> Seen;
};
} // namespace

static bool computeAlike(const Instruction &A, const Instruction &B) {
  return A.getOpcode() == B.getOpcode() && A.getOp() == B.getOp() &&
         A.getType() == B.getType() && A.blocks() == B.blocks() &&
         std::ranges::equal(
             A.operands(), B.operands(), [](const Value *X, const Value *Y) {
               return X->getType() == Y->getType() && isSameValue(X, Y);
             });
}

/// The one value that enters the web of phis behind \p Phi; or null.
Value *Combiner::findSoleSource(Instruction &Phi) const {
  constexpr size_t MaxWeb = 64;
  llvm::SmallSetVector<Instruction *, 8> Web;
  Web.insert(&Phi);
  Value *Source = nullptr;
  for (size_t Next = 0; Next < Web.size(); ++Next)
    for (Value *Operand : Web[Next]->operands()) {
      Value *V = resolve(Operand);
      auto *Inner = dyn_cast<Instruction>(V);
      // A phi that dominates this one is a value like any other.
      bool IsInWeb = Inner && Inner->is(Opcode::Phi) &&
                     Graph.dominates(Phi.getParent(), Inner->getParent()) &&
                     (Inner == &Phi || Inner->getParent() != Phi.getParent());
      if (IsInWeb)
        Web.insert(Inner);
      else if (Source && !isSameValue(Source, V))
        return nullptr;
      else
        Source = V;
      if (Web.size() > MaxWeb)
        return nullptr;
    }
  return Source;
}

Value *Combiner::findEarlier(Instruction &I) {
  llvm::hash_code Hash = llvm::hash_combine(I.getOpcode(), I.getOp());
  for (const Value *V : I.operands())
    Hash = llvm::hash_combine(Hash, isa<Constant>(V)
                                        ? cast<Constant>(V)->getValue().hash()
                                        : V->getId());
  for (auto [Key, Other] : llvm::make_range(Seen.equal_range(Hash)))
    if (computeAlike(I, *Other) &&
        (I.is(Opcode::Phi)
             ? Other->getParent() == I.getParent()
             : Graph.dominates(Other->getParent(), I.getParent())))
      return Other;
  Seen.emplace(Hash, &I);
  return nullptr;
}

Value *Combiner::simplify(Instruction &I) {
  if (I.is(Opcode::Phi)) {
    Value *Source = findSoleSource(I);
    return Source ? Source : findEarlier(I);
  }
  if (!I.is(Opcode::Apply))
    return nullptr;
  IRBuilder B = IRBuilder::before(I);
  unsigned FirstNew = F.getNumIds();
  Value *Simpler = createSimplified(B, I.getOp(), I.operands(), I.getType());
  auto *New = dyn_cast<Instruction>(Simpler);
  if (!New || New->getId() < FirstNew)
    return Simpler;
  New->setName(I.getName());
  if (!computeAlike(I, *New))
    return New;
  New->erase();
  return findEarlier(I);
}

bool Combiner::run() {
  bool Changed = false;
  Replacements.resize(F.getNumIds());
  for (BasicBlock *Block : Graph.blocks())
    for (Instruction &I : llvm::make_early_inc_range(*Block)) {
      for (Value *&Operand : I.operands())
        Operand = resolve(Operand);
      if (Value *Simpler = simplify(I)) {
        Replacements[I.getId()] = Simpler;
        I.erase();
        Changed = true;
      }
    }
  F.replaceUses(Replacements);
  for (BasicBlock *Block : Graph.blocks()) {
    Instruction &Branch = Block->getTerminator();
    if (!Branch.is(Opcode::CondBr))
      continue;
    if (const auto *Known = dyn_cast<Constant>(Branch.getOperand(0))) {
      foldBranch(*Block, Branch.blocks()[Known->getValue().isZero()]);
      Changed = true;
    }
  }
  return Changed;
}

void ts::combineInstructions(Function &F) {
  do
    removeDeadCode(F);
  while (Combiner(F).run());
}
