//===- Lowering.cpp - From explored code to a module ----------------------===//

#include "Lowering.h"
#include "ts/IR/Effects.h"
#include "ts/Transforms/Combine.h"
#include "ts/Transforms/Scalar.h"
#include "llvm/ADT/StringExtras.h"

using namespace ts;
using namespace ts::binary;

namespace {
/// What the routines of one module share.
struct LoweredProgram {
  Module &M;
  ObjectSet &Objects;
  Probes *Inserted;
  std::map<const Routine *, Function *> Functions;
  /// By variable, the global that carries it across a recursive call; or null.
  std::vector<Slot *> Carriers;
};

class RoutineLowering {
public:
  RoutineLowering(const Routine &R, LoweredProgram &Target)
      : R(R), P(R.Owner), Target(Target), F(*Target.Functions[&R]),
        B(IRBuilder::atEnd(*F.createBlock("entry"))) {}
  void run();

private:
  void createVariables();
  void sendVariables();
  void receiveVariables();
  BasicBlock *getBlock(const BasicBlock *Old);
  void lowerInstruction(const Instruction &I);
  void lowerBranch(const Instruction &I, ArrayRef<Value *> Operands);
  Value *lowerSite(const Instruction &I, Site &S, ArrayRef<Value *> Operands);
  void lowerSwitch(const Site &S, Expr Key);

  const Routine &R;
  const Program &P;
  LoweredProgram &Target;
  Function &F;
  IRBuilder B;
  /// By the index of their global in the draft.
  std::vector<Slot *> Variables;
  std::optional<AccessEmitter> Memory;
  llvm::DenseMap<const Value *, Value *> Values;
  llvm::DenseMap<const BasicBlock *, BasicBlock *> Blocks;
  std::vector<const BasicBlock *> Worklist;
};
} // namespace

void RoutineLowering::createVariables() {
  for (const Slot *Old : P.Draft.globals()) {
    Slot *New = F.createLocal(Old->getType(), Old->getName());
    Variables.push_back(New);
    if (Old->Initializer)
      B.createStore(New, B.getConstant(Old->getType(), *Old->Initializer));
    else if (!R.IsRecursive)
      B.createStore(
          New,
          Target.Objects.Inputs.get(B, Old->getName().str(), Old->getType()).V);
  }
  if (R.IsRecursive)
    receiveVariables();
  else
    Target.Objects.start(B);
}

void RoutineLowering::sendVariables() {
  for (auto [Local, Carrier] : llvm::zip(Variables, Target.Carriers))
    if (Carrier)
      B.createStore(Carrier, B.createLoad(Local));
}

void RoutineLowering::receiveVariables() {
  for (auto [Local, Carrier] : llvm::zip(Variables, Target.Carriers))
    if (Carrier)
      B.createStore(Local, B.createLoad(Carrier));
}

BasicBlock *RoutineLowering::getBlock(const BasicBlock *Old) {
  BasicBlock *&New = Blocks[Old];
  if (!New) {
    const Routine::Node &Node = R.Nodes[Old->getId()];
    New = F.createBlock(Target.M.save(
        "at." +
        llvm::utohexstr(Node.Address ? Node.Address : Node.In->Callee.Address,
                        /*LowerCase=*/true)));
    Worklist.push_back(Old);
  }
  return New;
}

void RoutineLowering::lowerSwitch(const Site &S, Expr Key) {
  if (S.isVariable())
    for (uint64_t Known : S.Tested) {
      BasicBlock *Rest = F.createBlock("case");
      B.createCondBr(eq(Key, Known).V, getBlock(S.Cases.at(Known)), Rest);
      B.moveToEnd(*Rest);
    }
  B.createBr(getBlock(S.Cases.at(P.getWord(*S.Operand))));
}

Value *RoutineLowering::lowerSite(const Instruction &I, Site &S,
                                  ArrayRef<Value *> Operands) {
  if (Target.Inserted && S.isVariable() && S.TheKind != Site::Requirement)
    (*Target.Inserted)[B.createOutput(Operands[0])] = &S;
  switch (S.TheKind) {
  case Site::Load:
    return Memory->load(S, {&B, Operands[0]}).V;
  case Site::Store:
    Memory->store(S, {&B, Operands[0]}, {&B, Operands[1]});
    break;
  case Site::Event:
    if (S.Outside)
      Memory->callOutside(S, Operands);
    else
      createEvent(B, S.Name, Operands);
    break;
  case Site::Answer:
    return createAnswer(B, S.Name, I.getType(), Operands);
  case Site::Opaque:
    return createOpaque(B, S.Name, I.getType(), Operands);
  case Site::Choice: {
    Value *Chosen = B.createHavoc(I.getType());
    Chosen->setName(Target.M.save(S.Name));
    return Chosen;
  }
  case Site::Call:
    sendVariables();
    B.createCall(Target.Functions[S.Callee]);
    receiveVariables();
    break;
  case Site::Check:
    B.createAssert(Operands[0], S.Name, AssertKind::Pointer);
    break;
  case Site::Requirement:
    if (!S.Operand->Number)
      Memory->when(~Expr{&B, Operands[0]},
                   [&] { createUnsupported(B, S.Name); });
    break;
  case Site::Assumption:
    B.createAssume(Operands[0]);
    break;
  case Site::Switch:
    lowerSwitch(S, {&B, Operands[0]});
    break;
  case Site::Return:
    if (R.IsRecursive)
      sendVariables();
    else
      Memory->observeEnd(/*IsReturn=*/true);
    B.createRet(Operands);
    break;
  case Site::Exit:
    Memory->observeEnd(/*IsReturn=*/false);
    createExit(B, Operands[0]);
    break;
  case Site::Trap:
    B.createAssert(B.getBool(false), S.Name);
    B.createAbort();
    break;
  case Site::Unsupported:
    createUnsupported(B, S.Name);
    break;
  }
  return nullptr;
}

void RoutineLowering::lowerBranch(const Instruction &I,
                                  ArrayRef<Value *> Operands) {
  SmallVector<BasicBlock *, 2> Targets;
  for (const BasicBlock *Old : I.blocks())
    if (R.Edges.contains({I.getParent(), Old}))
      Targets.push_back(getBlock(Old));
  if (Targets.size() == 2)
    B.createCondBr(Operands[0], Targets[0], Targets[1]);
  else
    B.createBr(Targets[0]);
}

void RoutineLowering::lowerInstruction(const Instruction &I) {
  B.at(I.getLoc());
  if (auto Found = R.Obstacles.find(&I); Found != R.Obstacles.end()) {
    createUnsupported(B, Found->second);
    return;
  }
  SmallVector<Value *, 3> Operands;
  for (const Value *V : I.operands())
    Operands.push_back(
        isa<Constant>(V)
            ? B.getConstant(V->getType(), cast<Constant>(V)->getValue())
            : Values.lookup(V));
  if (Site *S = R.findSite(I))
    Values[&I] = lowerSite(I, *S, Operands);
  else if (I.is(Opcode::Apply))
    Values[&I] = B.createOp(I.getOp(), Operands, I.getType());
  else if (I.is(Opcode::ToPointer))
    Values[&I] = Operands[0];
  else if (I.is(Opcode::Load))
    Values[&I] = B.createLoad(Variables[I.getSlot()->getIndex()]);
  else if (I.is(Opcode::Store))
    B.createStore(Variables[I.getSlot()->getIndex()], Operands[0]);
  else if (I.is(Opcode::Step))
    B.createStep();
  else
    lowerBranch(I, Operands);
}

void RoutineLowering::run() {
  B.at(SourceLoc::atAddress(R.Entry.Address));
  createVariables();
  Memory.emplace(R, Target.Objects, B, Variables);
  Instruction *Start = B.createBr(Target.Objects.canHoldImage()
                                      ? getBlock(&R.Code.getEntryBlock())
                                      : F.createBlock("refused"));
  if (!R.IsRecursive)
    Target.Objects.Plan.Start = Start;
  if (Worklist.empty()) {
    B.moveToEnd(*Start->blocks()[0]);
    createUnsupported(B, "there is too much data to start from the files' own");
  }
  while (!Worklist.empty()) {
    const BasicBlock *Old = Worklist.back();
    Worklist.pop_back();
    B.moveToEnd(*Blocks[Old]);
    Values.clear();
    for (const Instruction &I : *Old)
      if (B.getBlock().empty() || !B.getBlock().getTerminator().isTerminator())
        lowerInstruction(I);
  }
}

static bool hasNoEffect(const Instruction &I) {
  std::optional<ts::Effect> Kind =
      I.is(Opcode::Call) ? getEffect(*I.getCallee()) : std::nullopt;
  return I.isPure() || (Kind && !I.getType().isVoid());
}

static void simplifyLowered(Function &F, bool IsFinal) {
  promoteSlots(F);
  combineInstructions(F);
  if (!IsFinal)
    return;
  propagateConstants(F);
  removeUnused(F, hasNoEffect);
  combineInstructions(F);
}

std::unique_ptr<Module> binary::lower(const Program &P, const Footprint &Joint,
                                      Probes *Inserted) {
  auto M = std::make_unique<Module>(P.File.Name);
  std::map<const Routine *, Function *> Functions;
  for (const Routine &R : P.Routines)
    Functions[&R] = M->createFunction(R.Code.getName(), R.Code, R.Code.Kind);
  InputTable Inputs(P.Memory.Plan);
  ObjectSet Objects(*M, P, Joint, Inputs);
  LoweredProgram Target{*M, Objects, Inserted, std::move(Functions)};
  if (P.Routines.size() > 1)
    for (const Slot *S : P.Draft.globals())
      Target.Carriers.push_back(
          P.isHandedOver(S->getIndex())
              ? M->createShadow(S->getType(), S->getName() + "+now", 0)
              : nullptr);
  for (const Routine &R : P.Routines)
    RoutineLowering(R, Target).run();
  if (Inserted || P.Opts.LastStage == Stage::Lowered) {
    lowerMemory(*M, Objects.Plan);
    for (Function *F : llvm::make_second_range(Target.Functions))
      simplifyLowered(*F, /*IsFinal=*/!Inserted);
  }
  Inputs.declareUsed(*M);
  return M;
}
