//===- TailCalls.cpp - Recursion as a loop --------------------------------===//

#include "Pair/TailCalls.h"
#include "ts/IR/IRBuilder.h"
#include "ts/Transforms/Scalar.h"
#include "llvm/ADT/DenseSet.h"

using namespace ts;
using namespace ts::equiv;

namespace {
/// What follows a call, up to the return.
struct Tail {
  Instruction *Call;
  /// What does not depend on the result, in order; a phi has its one value.
  std::vector<std::pair<Instruction *, Value *>> Work;
  /// What the result is combined with.
  std::vector<Value *> Factors;
};
} // namespace

static bool accumulates(const Instruction &I) {
  return I.getType().isIntegral() &&
         (I.is(Op::Add) || I.is(Op::Mul) || I.is(Op::Xor) || I.is(Op::Or));
}

/// \p Combine is the one operation allowed, once it is set.
static std::optional<Tail> findTail(Instruction &Call,
                                    std::optional<Op> &Combine) {
  Tail Found{&Call};
  // The values that hold the result as it now is, and all that depend on it.
  llvm::DenseSet<const Value *> Latest{&Call}, Tainted{&Call};
  llvm::DenseSet<const BasicBlock *> Seen{Call.getParent()};
  const BasicBlock *From = nullptr;
  for (auto Next = std::next(Call.getIterator());;) {
    Instruction &I = *Next++;
    auto IsTainted = [&](const Value *V) { return Tainted.contains(V); };
    if (I.is(Opcode::Ret))
      return I.operands().empty() || Latest.contains(I.getOperand(0))
                 ? std::optional(Found)
                 : std::nullopt;
    if (I.is(Opcode::Br) && Seen.insert(I.blocks()[0]).second) {
      From = I.getParent();
      Next = I.blocks()[0]->begin();
    } else if (I.is(Opcode::Phi)) {
      Value *V = I.getIncoming(From);
      if (isa<Instruction>(V) &&
          cast<Instruction>(V)->getParent() == I.getParent())
        return std::nullopt;
      if (Latest.contains(V))
        Latest.insert(&I);
      IsTainted(V) ? void(Tainted.insert(&I)) : Found.Work.push_back({&I, V});
    } else if (I.is(Opcode::Apply) && llvm::none_of(I.operands(), IsTainted)) {
      Found.Work.emplace_back(&I, nullptr);
    } else if (accumulates(I) && Combine.value_or(I.getOp()) == I.getOp()) {
      bool IsFirst = Latest.contains(I.getOperand(0));
      if (!Latest.contains(I.getOperand(!IsFirst)) ||
          IsTainted(I.getOperand(IsFirst)))
        return std::nullopt;
      Combine = I.getOp();
      Found.Factors.push_back(I.getOperand(IsFirst));
      Latest = {&I};
      Tainted.insert(&I);
    } else if (!I.is(Opcode::Step)) {
      return std::nullopt;
    }
  }
}

static void replaceByJump(const Tail &T, ArrayRef<Slot *> Homes, Slot *Total,
                          std::optional<Op> Combine, BasicBlock *Header) {
  IRBuilder B = IRBuilder::before(*T.Call);
  llvm::DenseMap<Value *, Value *> Copies;
  auto CopyOf = [&](Value *V) { return Copies.contains(V) ? Copies[V] : V; };
  for (auto [I, Incoming] : T.Work) {
    Value *Copy =
        Incoming ? CopyOf(Incoming)
                 : B.createOp(
                       I->getOp(),
                       llvm::to_vector(llvm::map_range(I->operands(), CopyOf)),
                       I->getType());
    Copies[I] = Copy;
  }
  for (Value *Factor : T.Factors)
    B.createStore(Total,
                  B.createOp(*Combine, {B.createLoad(Total), CopyOf(Factor)}));
  for (auto [Home, Passed] : llvm::zip_equal(Homes, T.Call->operands()))
    B.createStore(Home, Passed);
  BasicBlock &Block = *T.Call->getParent();
  B.getFunction().createBlock("dead")->takeTail(*T.Call);
  IRBuilder::atEnd(Block).at(T.Call->getLoc()).createBr(Header);
}

void equiv::eliminateTailCalls(Function &F) {
  auto Recurses = [&](const Instruction &I) { return I.getCallee() == &F; };
  if (F.collect(Recurses).empty() || !F.collect(Opcode::Input).empty())
    return;
  promoteSlots(F);
  removeDeadCode(F);
  auto FindTails = [&](std::optional<Op> &Combine) {
    std::vector<Tail> Tails;
    for (Instruction *Call : F.collect(Recurses))
      if (std::optional<Op> Tried = Combine;
          auto Found = findTail(*Call, Tried))
        Combine = Tried, Tails.push_back(*Found);
    return Tails;
  };
  std::optional<Op> Combine;
  // A call that stays would leave both a loop and recursion to deal with.
  if (FindTails(Combine).size() != F.collect(Recurses).size())
    return;

  BasicBlock &Entry = F.getEntryBlock(), *Header = F.createBlock("again");
  SourceLoc Loc = Entry.begin()->getLoc();
  Header->takeTail(*Entry.begin());
  std::vector<Slot *> Homes;
  std::vector<Value *> Current(F.getNumIds());
  for (const Argument *A : F.arguments())
    Current[A->getId()] = IRBuilder::atStart(*Header).at(Loc).createLoad(
        Homes.emplace_back(F.createLocal(A->getType(), A->getName())));
  Current.resize(F.getNumIds());
  IRBuilder B = IRBuilder::before(*IRBuilder::atEnd(Entry).createBr(Header));
  F.replaceUses(Current);
  for (auto [Home, Given] : llvm::zip_equal(Homes, F.arguments()))
    B.createStore(Home, Given);
  Slot *Total = Combine ? F.createLocal(F.getReturnType(), "total") : nullptr;
  if (Total)
    B.createStore(Total, B.getConstant(Total->getType(), *Combine == Op::Mul));

  for (const Tail &T : FindTails(Combine))
    replaceByJump(T, Homes, Total, Combine, Header);
  removeUnreachableBlocks(F);
  for (Instruction *Ret : F.collect(Opcode::Ret))
    if (IRBuilder Last = IRBuilder::before(*Ret); Total)
      Ret->operands()[0] =
          Last.createOp(*Combine, {Last.createLoad(Total), Ret->getOperand(0)});
}
