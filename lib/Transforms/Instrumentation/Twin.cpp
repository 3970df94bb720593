//===- Twin.cpp - A script, run on other secrets --------------------------===//

#include "ts/Transforms/Twin.h"
#include "ts/IR/IRBuilder.h"
#include "ts/Support/Diagnostics.h"
#include "ts/Transforms/Scalar.h"
#include "llvm/ADT/MapVector.h"

using namespace ts;

static bool isScript(const Function &F) {
  auto IsForeign = [](const Instruction &I) {
    return I.is(Opcode::Havoc) || I.is(Opcode::Call) ||
           (I.is(Opcode::Output) &&
            I.getOperand(0)->getType() != Type::getInt());
  };
  return F.arguments().empty() && F.getReturnType().isVoid() &&
         F.collect(IsForeign).empty();
}

/// How a run ends is not observed.
static Instruction &mergeExits(Function &F) {
  std::vector<Instruction *> Exits =
      F.collect(std::mem_fn(&Instruction::isExit));
  BasicBlock *End = F.createBlock("end");
  for (Instruction *Exit : Exits) {
    IRBuilder::before(*Exit).createBr(End);
    Exit->erase();
  }
  return *IRBuilder::atEnd(*End).createRet();
}

/// A later script can tell whether a variable exists, whether it is tainted,
/// and if not its value: here -1, 1 and twice the value.
static std::vector<std::pair<const Slot *, Slot *>>
exposeLeftovers(Function &F, Instruction &End, const PolicyOptions &Options) {
  Module &M = F.getModule();
  std::vector<const Slot *> Taints = trackTaint(F, Options);
  llvm::MapVector<Slot *, Slot *> Exists;
  for (Instruction *Store : F.collect(Opcode::Store)) {
    Slot *S = Store->getSlot();
    if (S->getKind() != Slot::Global)
      continue;
    if (!Exists[S])
      Exists[S] = M.createShadow(Type::getBool(), "exists." + S->getName(),
                                 Options.Stored.contains(S->getName()));
    IRBuilder B = IRBuilder::after(*Store);
    B.createStore(Exists[S], B.getBool(true));
  }

  std::vector<std::pair<const Slot *, Slot *>> Leftovers;
  IRBuilder B = IRBuilder::before(End);
  for (auto [S, Flag] : Exists) {
    Slot *Left = M.createGlobal(Type::getInt(), "left." + S->getName());
    Left->Initializer = 0;
    Value *Tainted =
        B.createLoad(M.globals()[Taints[S->getIndex()]->getIndex()]);
    Value *Twice = B.createOp(Op::Mul, {B.getInt(2), B.createLoad(S)});
    Value *Seen = B.createOp(Op::Ite, {Tainted, B.getInt(1), Twice});
    B.createStore(
        Left, B.createOp(Op::Ite, {B.createLoad(Flag), Seen, B.getInt(-1)}));
    Leftovers.emplace_back(S, Left);
  }
  return Leftovers;
}

Expected<Twin> ts::createTwin(Module &M, const PolicyOptions &Options) {
  Function &F = M.getEntry();
  inlineCalls(F);
  if (!isScript(F))
    return makeError(M.getSourceName(), {},
                     "'noninterference' is for scripts, which have no "
                     "arguments, result or arbitrary choices");
  if (!F.collect(Opcode::Assert).empty())
    return makeError(M.getSourceName(), {},
                     "'noninterference' cannot share a module with other "
                     "assertions; instrument for it alone");
  M.IsOptimized = true;
  removeUnreachableBlocks(F);
  Twin Result;
  Instruction &End = mergeExits(F);
  if (Options.StateIsPublic)
    Result.Leftovers = exposeLeftovers(F, End, Options);

  llvm::SmallMapVector<unsigned, unsigned, 8> Others;
  for (const Slot *S : llvm::to_vector(M.globals()))
    if (S->isInput() && Options.startsTainted(*S))
      Others[S->getIndex()] =
          M.createGlobal(S->getType(), S->getName() + TwinSuffix)->getIndex();

  Result.Program = M.clone();
  ArrayRef<Slot *> Globals = Result.Program->globals();
  Function &Second = Result.Program->getEntry();
  for (Instruction *Input : Second.collect(Opcode::Input))
    if (unsigned Other = Others.lookup(Input->getSlot()->getIndex()))
      Input->setSlot(Globals[Other]);
  IRBuilder B = IRBuilder::atStart(Second.getEntryBlock());
  for (auto [Secret, Other] : Others)
    B.createStore(Globals[Secret], B.createInput(Globals[Other]));
  return Result;
}
