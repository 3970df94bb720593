//===- Subject.cpp - One side, made ready for comparing -------------------===//

#include "Pair/Subject.h"
#include "Pair/TailCalls.h"
#include "ts/Transforms/Scalar.h"

using namespace ts;
using namespace ts::equiv;

/// Printing a module numbers the names that repeat, as in "x.1".
static StringRef getStreamName(const Instruction &Havoc) {
  StringRef Name = Havoc.getName(), Stem = Name.rtrim("0123456789");
  return Stem.empty() || (Stem != Name && Stem.consume_back(".")) ? Stem : Name;
}

/// Turns each `havoc` into a question that says how many went before it.
static void askForChoices(Function &F) {
  Module &M = F.getModule();
  std::vector<Value *> Replacements(F.getNumIds());
  for (Instruction *Havoc : F.collect(Opcode::Havoc)) {
    Type Ty = Havoc->getType();
    std::string Name = getStreamName(*Havoc).str(),
                Counter = "#" + Name + ":" + Ty.getName();
    Slot *Count = M.findGlobal(Counter);
    if (!Count)
      Count = M.createShadow(Ty.isInt() ? Ty : Type::getBits(64), Counter, 0);
    IRBuilder B = IRBuilder::before(*Havoc);
    Value *Before = B.createLoad(Count);
    B.createStore(
        Count,
        B.createOp(Op::Add, {Before, B.getConstant(Count->getType(), 1)}));
    Replacements[Havoc->getId()] = createAnswer(B, Name + "#", Ty, Before);
    Havoc->erase();
  }
  F.replaceUses(Replacements);
}

/// Gives each intrinsic a body in which the interpreter can be stopped, with
/// the arguments at hand, before it makes its one choice.
static void resetIntrinsic(Function &F) {
  F.setBlocks({});
  IRBuilder B = IRBuilder::atEnd(*F.createBlock("entry"));
  B.createAssume(B.getBool(true));
  if (F.getReturnType().isVoid())
    B.createRet();
  else
    B.createRet(B.createHavoc(F.getReturnType()));
}

static void keepValuesInSlots(Function &F) {
  demoteValues(F);
  std::vector<Slot *> Homes(F.arguments().size());
  for (BasicBlock *Block : F.blocks().drop_front())
    for (Instruction &I : *Block)
      for (Value *&Operand : I.operands())
        if (auto *A = dyn_cast<Argument>(Operand)) {
          Slot *&Home = Homes[A->getIndex()];
          if (!Home)
            IRBuilder::atStart(F.getEntryBlock())
                .createStore(Home = F.createLocal(A->getType(), A->getName()),
                             A);
          Operand = IRBuilder::before(I).createLoad(Home);
        }
}

Subject::Subject(const Module &Given, ArrayRef<const Slot *> Observed,
                 const InliningPlan &Plan, Side Own)
    : Plain(Given.clone()) {
  for (Function *F : Plain->functions().vec())
    if (!ts::getEffect(*F))
      askForChoices(*F);
  for (Function *F : Plain->functions())
    if (ts::getEffect(*F))
      resetIntrinsic(*F);

  Flat = Plain->clone();
  if (Plan.PrefersLoops[Own])
    for (Function *F : Flat->functions())
      eliminateTailCalls(*F);
  Written.resize(Flat->globals().size());
  for (const Slot *S : Observed)
    Results.push_back(Flat->globals()[S->getIndex()]);
  Routines.push_back(std::make_unique<Routine>(Flat->getEntry()));
  for (size_t Next = 0; Next < Routines.size(); ++Next) {
    Function &F = Routines[Next]->F;
    inlineCalls(F, [&](const Function &Callee) {
      return ts::getEffect(Callee) || Plan.Kept.contains(Callee.getName());
    });
    for (const Instruction *Store : F.collect(Opcode::Store))
      if (!Store->getSlot()->isLocal())
        Written.set(Store->getSlot()->getIndex());
    for (const Instruction *Call : F.collect(Opcode::Call)) {
      if (getEffect(*Call))
        continue;
      if (!find(*Call->getCallee()))
        Routines.push_back(std::make_unique<Routine>(*Call->getCallee()));
      find(*Call->getCallee())->IsCalled = true;
    }
  }
  analyse();
}

Routine *Subject::find(const Function &F) const {
  auto Found = llvm::find_if(Routines, [&](auto &R) { return &R->F == &F; });
  return Found == Routines.end() ? nullptr : Found->get();
}

const BasicBlock *Subject::cutBefore(Instruction &I) {
  BasicBlock *Block = I.getParent();
  Routine &R = *Routines.front();
  if (&*Block->begin() != &I || Block == &R.F.getEntryBlock()) {
    BasicBlock &Head = *std::exchange(Block, R.F.createBlock("sync"));
    Block->takeTail(I);
    IRBuilder::atEnd(Head).createBr(Block);
  }
  R.SyncPoints.insert(Block);
  analyse();
  return Block;
}

static void findComparedLocations(Routine &R) {
  llvm::BitVector Feeds(R.F.getNumIds());
  R.Compared = llvm::BitVector(R.getNumLocations());
  for (const BasicBlock *Block : llvm::reverse(R.Graph->blocks()))
    for (const Instruction &I : llvm::reverse(*Block)) {
      if (I.is(Opcode::Load) && Feeds[I.getId()])
        R.Compared.set(R.locate(*I.getSlot()));
      else if (I.is(Opcode::Store)
                   ? R.Compared[R.locate(*I.getSlot())]
                   : I.is(Opcode::Apply) &&
                         (isComparison(I.getOp()) || Feeds[I.getId()]))
        for (const Value *Operand : I.operands())
          Feeds.set(Operand->getId());
    }
}

void Subject::analyse() {
  for (Routine &R : routines()) {
    keepValuesInSlots(R.F);
    R.Graph = std::make_unique<CFG>(R.F);
    R.Nest = std::make_unique<LoopNest>(*R.Graph);
    R.IsReducible = R.Graph->isReducible();
    R.Live.assign(R.F.blocks().size(), llvm::BitVector(R.getNumLocations()));
    R.LiveAtExit = llvm::BitVector(R.getNumGlobals());
    R.Needed = llvm::BitVector(R.F.getNumIds());
    findComparedLocations(R);
  }
  for (const Slot *S : Results)
    if (!isConstant(*S))
      Routines.front()->LiveAtExit.set(S->getIndex());
  for (bool Changed = true; std::exchange(Changed, false);)
    for (Routine &R : routines())
      for (const BasicBlock *Block : llvm::reverse(R.Graph->blocks()))
        Changed |= updateLiveness(R, *Block);
  for (Routine &R : routines())
    if (R.IsCalled)
      findInterface(R);
}

/// A value that only feeds dead ones is dead too.
bool Subject::updateLiveness(Routine &R, const BasicBlock &Block) {
  auto GlobalsOf = [&](llvm::BitVector Locations) {
    Locations.resize(R.getNumGlobals());
    return Locations;
  };
  bool Changed = false;
  llvm::BitVector Live(R.getNumLocations());
  for (const BasicBlock *Successor : Block.successors())
    Live |= R.Live[Successor->getId()];
  if (Block.getTerminator().is(Opcode::Ret))
    Live |= R.LiveAtExit;

  for (const Instruction &I : llvm::reverse(Block)) {
    std::optional<Effect> E = getEffect(I);
    if (I.is(Opcode::Store)) {
      if (!Live[R.locate(*I.getSlot())])
        continue;
      Live.reset(R.locate(*I.getSlot()));
    } else if (I.isPure() || (E && asksEnvironment(*E))) {
      if (!R.Needed[I.getId()])
        continue;
      if (I.is(Opcode::Load) && !isConstant(*I.getSlot()))
        Live.set(R.locate(*I.getSlot()));
    } else if (I.is(Opcode::Call) && !E) {
      Routine &Callee = *find(*I.getCallee());
      Changed |= GlobalsOf(Live).test(Callee.LiveAtExit);
      Callee.LiveAtExit |= GlobalsOf(Live);
      Live |= GlobalsOf(Callee.Live.front());
    }
    R.Needed.set(I.getId());
    for (const Value *Operand : I.operands())
      R.Needed.set(Operand->getId());
  }
  Changed |= Live != R.Live[Block.getId()];
  R.Live[Block.getId()] = std::move(Live);
  return Changed;
}

void Subject::findInterface(Routine &R) {
  llvm::BitVector Touched(R.getNumGlobals()), Stored(Touched);
  llvm::SetVector<const Function *> Reached;
  Reached.insert(&R.F);
  for (size_t Next = 0; Next < Reached.size(); ++Next)
    for (const BasicBlock *Block : Reached[Next]->blocks())
      for (const Instruction &I : *Block) {
        std::optional<Effect> E = getEffect(I);
        R.IsNoisy |= I.is(Opcode::Output) || (E && !asksEnvironment(*E));
        if (I.is(Opcode::Call) && !E)
          Reached.insert(I.getCallee());
        if (!I.getSlot() || I.getSlot()->isLocal())
          continue;
        Touched.set(I.getSlot()->getIndex());
        if (I.is(Opcode::Store))
          Stored.set(I.getSlot()->getIndex());
      }
  R.Inputs.clear();
  R.Outputs.clear();
  for (unsigned Index : Touched.set_bits()) {
    if (R.Live.front()[Index])
      R.Inputs.push_back(&R.getSlot(Index));
    if (Stored[Index] && R.LiveAtExit[Index])
      R.Outputs.push_back(&R.getSlot(Index));
  }
}
