//===- Constraints.cpp - What assumptions ask of each choice --------------===//

#include "ts/Infer/Constraints.h"
#include "ts/Domains/Range.h"

using namespace ts;

static constexpr unsigned MaxOperandDepth = 5, MaxConjunctDepth = 32;
static constexpr size_t MaxLimits = 8;

static bool isInputValue(const Value *V) {
  return isa<Argument>(V) || V->is(Opcode::Input);
}

Constraints::Constraints(const CFG &Graph) {
  const Function &F = Graph.getFunction();
  if (F.collect(Opcode::Assume).empty())
    return;
  Moments.resize(F.getNumIds());
  unsigned Clock = 0;
  for (const Argument *A : F.arguments())
    Moments[A->getId()] = {++Clock, &F.getEntryBlock()};
  for (const BasicBlock *Block : Graph.blocks()) {
    ArrayRef<BasicBlock *> From = Graph.predecessors(Block);
    const BasicBlock *Stretch =
        From.size() == 1 && From[0]->successors().size() == 1
            ? Moments[From[0]->getTerminator().getId()].Stretch
            : Block;
    for (const Instruction &I : *Block) {
      Moments[I.getId()] = {++Clock, Stretch};
      if (I.is(Opcode::Assume))
        addCondition(I.getOperand(0), true, Stretch, MaxConjunctDepth);
    }
  }
}

bool Constraints::isKnownBefore(const Value *Other, const Value *V,
                                unsigned Depth) const {
  if (Other->getType().isArray())
    return false;
  if (Other->is(Opcode::Apply))
    return Depth > 0 &&
           llvm::all_of(cast<Instruction>(Other)->operands(),
                        [&](const Value *Operand) {
                          return isKnownBefore(Operand, V, Depth - 1);
                        });
  if (isa<Constant>(Other) || isInputValue(Other) != isInputValue(V))
    return isa<Constant>(Other) || isInputValue(Other);
  return Moments[Other->getId()].Order < Moments[V->getId()].Order;
}

void Constraints::addCondition(const Value *Condition, bool Holds,
                               const BasicBlock *Stretch, unsigned Depth) {
  const auto *I = dyn_cast<Instruction>(Condition);
  if (!I || !I->is(Opcode::Apply) || Depth == 0)
    return;
  // Few conjunctions lean to the right, and shared operands could blow up.
  if (I->is(Op::Not) || I->is(Holds ? Op::And : Op::Or))
    for (auto [Index, Operand] : llvm::enumerate(I->operands()))
      addCondition(Operand, Holds != I->is(Op::Not), Stretch,
                   Index ? Depth / 8 : Depth - 1);
  if (!isComparison(I->getOp()) || !I->getOperand(0)->getType().isIntegral())
    return;

  bool IsUnsigned = I->is(Op::ULt) || I->is(Op::ULe);
  Op Relation = !IsUnsigned ? I->getOp() : I->is(Op::ULt) ? Op::Lt : Op::Le;
  if (!Holds)
    Relation = negateComparison(Relation);
  const Value *V = I->getOperand(0), *Other = I->getOperand(1);
  for (int Side = 0; Side < 2;
       ++Side, std::swap(V, Other), Relation = mirrorComparison(Relation))
    if ((isInputValue(V) || V->is(Opcode::Havoc)) &&
        Moments[V->getId()].Stretch == Stretch &&
        isKnownBefore(Other, V, MaxOperandDepth) &&
        Limits[V].size() < MaxLimits)
      Limits[V].push_back({Relation, Other, IsUnsigned});
}

static BigInt compute(const Value *V, Constraints::Lookup Known) {
  if (const auto *C = dyn_cast<Constant>(V))
    return C->getValue();
  if (!V->is(Opcode::Apply))
    return Known(V);
  const auto *I = cast<Instruction>(V);
  BigInt First = compute(I->getOperand(0), Known);
  if (I->is(Op::Ite))
    return compute(I->getOperand(First.isZero() ? 2 : 1), Known);
  return evaluate(I->getOp(), I->getType(), I->getOperand(0)->getType(), First,
                  I->operands().size() > 1 ? compute(I->getOperand(1), Known)
                                           : First);
}

auto Constraints::getAllowed(const Value *V, Lookup Known) const -> Allowed {
  Allowed Result;
  auto Found = Limits.find(V);
  if (Found == Limits.end())
    return Result;
  auto Raise = [&](const BigInt &Low) {
    Result.Low = std::max(Result.Low.value_or(Low), Low);
  };
  for (auto [Relation, Other, IsUnsigned] : Found->second) {
    BigInt Bound = compute(Other, Known);
    // Unsigned order agrees with the signed one only within a sign.
    if (IsUnsigned && Bound.isNegative())
      continue;
    if (Relation == Op::Ne) {
      Result.Excluded = Bound;
      continue;
    }
    if (Relation != Op::Gt && Relation != Op::Ge) {
      BigInt High = Bound - (Relation == Op::Lt);
      Result.High = std::min(Result.High.value_or(High), High);
    }
    if (Relation != Op::Lt && Relation != Op::Le)
      Raise(Bound + (Relation == Op::Gt));
    else if (IsUnsigned)
      Raise(0);
  }
  return Result;
}
