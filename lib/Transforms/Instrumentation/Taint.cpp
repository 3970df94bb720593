//===- Taint.cpp - Explicit flows of secrets ------------------------------===//

#include "ts/IR/CFG.h"
#include "ts/IR/IRBuilder.h"
#include "ts/Support/Text.h"
#include "ts/Transforms/Instrumentation.h"
#include "llvm/ADT/SmallString.h"

using namespace ts;

namespace {
/// Gives each slot, and each value that is stored or output, a Boolean shadow.
class TaintTracker {
public:
  TaintTracker(Function &F, const PolicyOptions &Options)
      : F(F), Options(Options), Taints(F.getNumIds()),
        Globals(F.getModule().globals().size()), Locals(F.locals().size()),
        Clean(F.getConstant(Type::getBool(), false)) {}
  void track();
  Value *taintOf(const Value *V) const {
    return Taints[V->getId()] ? Taints[V->getId()] : Clean;
  }
  std::vector<const Slot *> getGlobalShadows() const {
    return {Globals.begin(), Globals.end()};
  }

private:
  std::vector<bool> findFlowingValues() const;
  Slot *shadowOf(const Slot &S);
  Value *computeTaint(Instruction &I);

  Function &F;
  const PolicyOptions &Options;
  std::vector<Value *> Taints;
  std::vector<Slot *> Globals, Locals;
  Constant *Clean;
};
} // namespace

static bool isSink(const Instruction &I) {
  return I.is(Opcode::Output) ||
         (I.is(Opcode::Store) && !I.getSlot()->isShadow());
}

std::vector<bool> TaintTracker::findFlowingValues() const {
  std::vector<bool> Flows(F.getNumIds());
  for (std::vector<Instruction *> Worklist = F.collect(isSink);
       !Worklist.empty();) {
    const Instruction *User = Worklist.back();
    Worklist.pop_back();
    Flows[User->getId()] = true;
    for (Value *Operand : User->operands())
      if (isa<Instruction>(Operand) && !Flows[Operand->getId()])
        Worklist.push_back(cast<Instruction>(Operand));
  }
  return Flows;
}

Slot *TaintTracker::shadowOf(const Slot &S) {
  Slot *&Shadow = (S.isLocal() ? Locals : Globals)[S.getIndex()];
  if (!Shadow)
    Shadow = S.isLocal()
                 ? F.createLocal(Type::getBool(), "tainted." + S.getName())
                 : F.getModule().createShadow(
                       Type::getBool(),
                       llvm::SmallString<32>{"tainted.", S.getName()},
                       Options.startsTainted(S));
  return Shadow;
}

Value *TaintTracker::computeTaint(Instruction &I) {
  IRBuilder B = IRBuilder::before(I);
  switch (I.getOpcode()) {
  case Opcode::Load:
    return B.createLoad(shadowOf(*I.getSlot()));
  case Opcode::Input:
    return B.getBool(Options.startsTainted(*I.getSlot()));
  case Opcode::Store:
    return B.createStore(shadowOf(*I.getSlot()), taintOf(I.getOperand(0)));
  case Opcode::Phi:
    return B.createPhi(Type::getBool(),
                       SmallVector<Value *>(I.operands().size()), I.blocks());
  default:
    Value *Any = Clean;
    for (const Value *Operand : I.operands())
      if (Value *Taint = taintOf(Operand); Taint != Clean)
        Any = Any == Clean ? Taint : B.createOp(Op::Or, {Any, Taint});
    return Any;
  }
}

void TaintTracker::track() {
  std::vector<bool> Flows = findFlowingValues();
  SmallVector<Instruction *> Phis;
  for (BasicBlock *Block : getReversePostorder(F))
    for (Instruction &I : *Block) {
      if (!Flows[I.getId()])
        continue;
      Taints[I.getId()] = computeTaint(I);
      if (I.is(Opcode::Phi))
        Phis.push_back(&I);
    }
  for (Instruction *Phi : Phis)
    for (auto [Shadow, Operand] : llvm::zip_equal(
             cast<Instruction>(taintOf(Phi))->operands(), Phi->operands()))
      Shadow = taintOf(Operand);
}

std::vector<const Slot *> ts::trackTaint(Function &F,
                                         const PolicyOptions &Options) {
  TaintTracker Tracker(F, Options);
  Tracker.track();
  return Tracker.getGlobalShadows();
}

Error ts::instrumentTaint(Function &F, const PolicyOptions &Options) {
  TaintTracker Tracker(F, Options);
  Tracker.track();
  for (Instruction *Output : F.collect(Opcode::Output)) {
    IRBuilder B = IRBuilder::before(*Output);
    B.createAssert(B.createOp(Op::Not, Tracker.taintOf(Output)),
                   "this outputs a secret");
  }
  return Error::success();
}

namespace {
/// One link of a chain: the read of a secret, or a store that passed it on.
struct Link {
  const Instruction *Where;
  size_t Previous;
};
} // namespace

/// The chain behind the first tainted output, latest link first. Or, given \p
/// IsWanted, that behind the first such global that ends tainted.
static std::vector<const Instruction *>
traceLeak(const Violation &V, const PolicyOptions &Options,
          function_ref<bool(const Slot &)> IsWanted = nullptr) {
  constexpr size_t Untainted = 0, Secret = 1;
  const Function &F = V.Program.getEntry();
  std::vector<Link> Links(2);
  std::vector<size_t> OfValue(F.getNumIds()), OfLocal(F.locals().size()),
      OfGlobal;
  for (const Slot *S : V.Program.globals())
    OfGlobal.push_back(Options.startsTainted(*S) ? Secret : Untainted);
  // One link an instruction and predecessor is enough, however long it loops.
  llvm::DenseMap<std::pair<const Instruction *, const Instruction *>, size_t>
      Known;
  auto Extend = [&](const Instruction &I, size_t From) {
    auto [Entry, IsNew] =
        Known.try_emplace({&I, Links[From].Where}, Links.size());
    if (IsNew)
      Links.push_back({&I, From});
    return Entry->second;
  };

  size_t Leak = Untainted;
  auto Observe = [&](const Instruction &I, Frame) {
    size_t Taint = Untainted;
    for (const Value *Operand : I.operands())
      Taint = Taint ? Taint : OfValue[Operand->getId()];
    if (const Slot *S = I.getSlot()) {
      size_t &Held = (S->isLocal() ? OfLocal : OfGlobal)[S->getIndex()];
      if (I.is(Opcode::Store))
        Held = Taint ? Extend(I, Taint) : Untainted;
      Taint = Held == Secret ? Extend(I, Secret) : Held;
    }
    OfValue[I.getId()] = Taint;
    Leak = I.is(Opcode::Output) && !IsWanted ? Taint : Untainted;
    return Leak == Untainted;
  };
  Interpreter(V.Program, [&](const Instruction &I) {
    return &I.getParent()->getFunction() == &F && (I.isPure() || isSink(I));
  }).run(V.Inputs, Violation::watchWith(Observe));
  for (const Slot *S : V.Program.globals())
    if (IsWanted && Leak == Untainted && IsWanted(*S))
      Leak = OfGlobal[S->getIndex()];

  std::vector<const Instruction *> Chain;
  for (; Leak > Secret; Leak = Links[Leak].Previous)
    Chain.push_back(Links[Leak].Where);
  return Chain;
}

static std::vector<Note> describeChain(std::vector<const Instruction *> Chain) {
  constexpr size_t ShownAtEachEnd = 8;
  std::reverse(Chain.begin(), Chain.end());
  std::vector<Note> Notes;
  for (size_t I = 0; I < Chain.size(); ++I) {
    std::string Name = quote(Chain[I]->getSlot()->getName());
    if (I == 0)
      Notes.push_back(
          {Chain[I]->getLoc(), "the secret " + Name + " is read here"});
    else if (I < ShownAtEachEnd || I + ShownAtEachEnd >= Chain.size())
      Notes.push_back(
          {Chain[I]->getLoc(), "it flows from " +
                                   quote(Chain[I - 1]->getSlot()->getName()) +
                                   " into " + Name});
    else if (I == ShownAtEachEnd)
      Notes.push_back(
          {{},
           "it passes through " +
               countOf(Chain.size() - 2 * ShownAtEachEnd, "more assignment")});
  }
  return Notes;
}

std::vector<Note> ts::explainTaint(const Violation &V,
                                   const PolicyOptions &Options) {
  return describeChain(traceLeak(V, Options));
}

std::vector<Note>
ts::explainFinalTaint(const Violation &V, const PolicyOptions &Options,
                      function_ref<bool(const Slot &)> IsWanted) {
  return describeChain(traceLeak(V, Options, IsWanted));
}
