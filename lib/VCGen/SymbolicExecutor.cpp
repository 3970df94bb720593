//===- SymbolicExecutor.cpp - IR to terms, all paths at once --------------===//

#include "ts/VCGen/SymbolicExecutor.h"
#include "llvm/Support/SaveAndRestore.h"

using namespace ts;

SymbolicExecutor::SymbolicExecutor(const LoopNest &Nest, TermBuilder &Terms,
                                   EncodingLimits Limits, Encoding &Result)
    : Nest(Nest), Terms(Terms), Shared(new Tally{PathTree(Terms)}),
      Result(Result), Limits(Limits) {}

SymbolicExecutor::SymbolicExecutor(const LoopNest &Nest,
                                   const SymbolicExecutor &Caller,
                                   Encoding &Result)
    : Nest(Nest), Terms(Caller.Terms), Shared(Caller.Shared), Result(Result),
      Limits(Caller.Limits) {}

void SymbolicExecutor::noteUse(const Value *V, const BasicBlock *User) {
  if (const auto *Definition = dyn_cast<Instruction>(V))
    for (const Loop *L = &Nest.getLoopFor(Definition->getParent());
         !Nest.contains(*L, User); L = L->Parent)
      Escaping[L->Index].insert(V);
}

void SymbolicExecutor::bindInput(const Value *V, StringRef Name) {
  // Two `input`s of one slot, or one in a loop, all give the same value.
  const void *Key = isa<Argument>(V) ? static_cast<const void *>(V)
                                     : cast<Instruction>(V)->getSlot();
  Term &Variable =
      (Limits.SharedInputs ? *Limits.SharedInputs : OwnInputs)[Key];
  if (!Variable)
    Variable = Terms.createVariable(V->getType(), Name);
  Result.Inputs.emplace_back(V, Variable);
  bind(V, Variable);
}

Term SymbolicExecutor::createVariableFor(const Value *V) {
  return Terms.createVariable(V->getType(),
                              V->getName().empty() ? "v" : V->getName());
}

Term SymbolicExecutor::termOf(const Value *V) {
  Term &T = Values[V->getId()];
  if (!T && isa<Constant>(V))
    T = Terms.getConstant(V->getType(), cast<Constant>(V)->getValue());
  return T;
}

SymbolicExecutor::Arrival
SymbolicExecutor::merge(MutableArrayRef<Arrival> Arrivals) {
  if (Arrivals.empty())
    return {};
  // Last to first: later paths branch off earlier ones, so each join is near.
  Arrival Merged = std::move(Arrivals.back());
  for (const Arrival &Earlier : llvm::reverse(Arrivals.drop_back())) {
    auto [Either, TookEarlier] = Paths.join(Earlier.Way, Merged.Way);
    // Only a path that was infeasible all along can vanish here.
    Merged.Way = Either ? Either : Merged.Way;
    auto Choose = [&, Took = TookEarlier](MutableArrayRef<Term> Own,
                                          ArrayRef<Term> Others) {
      for (auto [Value, Other] : llvm::zip_equal(Own, Others))
        if (Other && Other != Value)
          Value = Value ? Terms.ite(Took, Other, Value) : Other;
    };
    Choose(Merged.Phis, Earlier.Phis);
    Choose(Merged.Slots, Earlier.Slots);
    // Most slots are dead, or the same on both paths.
    Shared->NumExecuted += Merged.Phis.size() + Merged.Slots.size() / 16;
  }
  return Merged;
}

SymbolicExecutor::Arrival
SymbolicExecutor::takeArrivals(const BasicBlock &Block) {
  Arrival Merged = merge(Pending[Block.getId()]);
  Pending[Block.getId()].clear();
  return Merged;
}

void SymbolicExecutor::addArrival(const BasicBlock &Block, Arrival Runs) {
  for (auto [Position, Held] : llvm::enumerate(Runs.Slots))
    if (!LiveSlots[Block.getId()][Position])
      Held = nullptr;
  Pending[Block.getId()].push_back(std::move(Runs));
}

void SymbolicExecutor::follow(const BasicBlock &From, const BasicBlock &To,
                              Path Way, std::vector<Term> Slots) {
  if (!Way || (AssumedLoop && !Nest.contains(*AssumedLoop, &To)))
    return;
  for (const Loop *L = &Nest.getLoopFor(&From); !Nest.contains(*L, &To);
       L = L->Parent)
    for (Arrival &Exit = Exits[L->Index].emplace_back(Arrival{Way});
         const Value *V : Escaping[L->Index])
      Exit.Phis.push_back(termOf(V));
  Arrival Next{Way, {}, std::move(Slots)};
  for (const Instruction &Phi : To.phis())
    Next.Phis.push_back(termOf(Phi.getIncoming(&From)));
  addArrival(To, std::move(Next));
}

void SymbolicExecutor::execute(const Instruction &I, Arrival &Now) {
  SmallVector<Term, 3> Operands;
  for (const Value *Operand : I.operands())
    Operands.push_back(termOf(Operand));
  Path &Way = Now.Way;
  const Module &M = Nest.getFunction().getModule();

  switch (I.getOpcode()) {
  case Opcode::Apply:
    return bind(&I, Limits.SplitsCases
                        ? Cases.apply(I.getOp(), Operands, I.getType())
                        : Terms.apply(I.getOp(), Operands, I.getType()));
  case Opcode::Load:
    assert(!Now.Slots.empty() && "the slots were to be promoted");
    return bind(&I, Now.Slots[locateSlot(*I.getSlot(), M)]);
  case Opcode::Store:
    if (!Now.Slots.empty())
      Now.Slots[locateSlot(*I.getSlot(), M)] = Operands[0];
    return;
  case Opcode::Input:
    return bindInput(&I, I.getSlot()->getName());
  case Opcode::Havoc:
    bind(&I, createVariableFor(&I));
    return Result.Choices.push_back({Way->Whole, termOf(&I)});
  case Opcode::Assume: {
    Path Met = std::exchange(Way, Paths.extend(Way, Operands[0]));
    return noteAssumption(I, Met, Way);
  }
  case Opcode::Assert:
    if (Path Failed = isAssuming()
                          ? nullptr
                          : Paths.extend(Way, Terms.negate(Operands[0])))
      Result.Failures.push_back({&I, Failed->Whole});
    if (AssumesPassedAssertions || isAssuming() || Operands[0]->isFalse())
      Way = Paths.extend(Way, Operands[0]);
    return;
  case Opcode::CondBr:
    if (I.blocks()[0] != I.blocks()[1]) {
      noteBranch(I, Way);
      follow(*I.getParent(), *I.blocks()[0], Paths.extend(Way, Operands[0]),
             Now.Slots);
      Way = Paths.extend(Way, Terms.negate(Operands[0]));
    }
    [[fallthrough]];
  case Opcode::Br:
    return follow(*I.getParent(), *I.blocks().back(), Way,
                  std::move(Now.Slots));
  case Opcode::Call:
    llvm_unreachable("calls must be inlined, or left to a subclass");
  default:
    return;
  }
}

void SymbolicExecutor::executeBlock(const BasicBlock &Block, Arrival Start) {
  if (Shared->NumExecuted > Limits.Size ||
      (++Shared->NumBlocksExecuted % 256 == 0 && Limits.Time.hasPassed()))
    Result.IsComplete = false;
  if (!Result.IsComplete)
    return;
  const Term *Phi = Start.Phis.begin();
  for (auto I = Block.begin(); Start.Way && I != Block.end(); ++I) {
    ++Shared->NumExecuted;
    if (I->is(Opcode::Phi))
      bind(&*I, *Phi++);
    else
      execute(*I, Start);
  }
}

void SymbolicExecutor::executeNested(const Loop &L, Arrival Entry) {
  Exits[L.Index].clear();
  executeLoop(L, std::move(Entry));
  if (Escaping[L.Index].empty())
    return;
  Arrival Left = merge(Exits[L.Index]);
  for (auto [V, T] : llvm::zip(Escaping[L.Index], Left.Phis))
    bind(V, T);
}

void SymbolicExecutor::executeMembers(const Loop &L) {
  for (const BasicBlock *Block : llvm::drop_begin(L.Members)) {
    if (Pending[Block->getId()].empty())
      continue;
    if (Nest.isHeader(Block))
      executeNested(Nest.getLoopFor(Block), takeArrivals(*Block));
    else
      executeBlock(*Block, takeArrivals(*Block));
  }
}

SymbolicExecutor::Arrival SymbolicExecutor::iterate(const Loop &L,
                                                    Arrival Start, Mode How) {
  if (!Start.Way)
    return {};
  llvm::SaveAndRestore Assuming(AssumedLoop,
                                How == Mode::Assumed ? &L : AssumedLoop);
  executeBlock(*L.Header, std::move(Start));
  executeMembers(L);
  return takeArrivals(*L.Header);
}

SymbolicExecutor::Arrival SymbolicExecutor::havoc(const Loop &L, Path Way) {
  Arrival Any{Way};
  for (const Instruction &Phi : L.Header->phis())
    Any.Phis.push_back(createVariableFor(&Phi));
  return Any;
}

void SymbolicExecutor::executeFunction() {
  for (const BasicBlock *Block :
       Nest.loops().empty() ? ArrayRef<BasicBlock *>() : Nest.getCFG().blocks())
    for (const Instruction &I : *Block)
      for (auto [Index, Operand] : llvm::enumerate(I.operands()))
        noteUse(Operand, I.is(Opcode::Phi) ? I.blocks()[Index] : Block);
  for (const Argument *A : Nest.getFunction().arguments())
    bindInput(A, A->getName());
  iterate(Nest.getRoot(), {Paths.getRoot()});
}
