//===- Twin.cpp - A script, run on other secrets --------------------------===//

#include "ts/Transforms/Twin.h"
#include "ts/IR/IRBuilder.h"
#include "ts/Support/Diagnostics.h"
#include "ts/Support/Text.h"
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

static Slot *createObserved(Module &M, const Twine &Name) {
  Slot *Observed = M.createGlobal(Type::getInt(), Name);
  Observed->Initializer = 0;
  return Observed;
}

/// The caller is told whether the run aborted.
static void exposeStatus(Function &F, std::vector<Leftover> &Leftovers) {
  std::vector<Instruction *> Aborts = F.collect(Opcode::Abort);
  if (Aborts.empty())
    return;
  Slot *Aborted = createObserved(F.getModule(), "run.aborted");
  for (Instruction *Abort : Aborts) {
    IRBuilder B = IRBuilder::before(*Abort);
    B.createStore(Aborted, B.getInt(1));
  }
  Leftovers.push_back({"whether the run aborts", Aborted});
}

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

/// Whether the caller may not read a stored value that is no secret to others.
/// It must differ between the runs too, or a rule such as `sec_a + b == 800`
/// would give them the same secret.
static bool isMerelyUnreadable(const Slot &S, const PolicyOptions &Options) {
  return Options.startsHidden(S.getName()) && !Options.startsTainted(S);
}

/// A later script can tell whether a variable exists, whether it is tainted,
/// and if not its value: here -1, 1 and twice the value. An unreadable one that
/// is left alone counts as absent, since the runs disagree on what it held.
static void exposeVariables(Function &F, Instruction &End,
                            ArrayRef<Instruction *> Stores,
                            const PolicyOptions &Options,
                            std::vector<Leftover> &Leftovers) {
  Module &M = F.getModule();
  std::vector<const Slot *> Taints = trackTaint(F, Options);
  llvm::MapVector<Slot *, Slot *> Exists;
  for (Instruction *Store : Stores) {
    Slot *S = Store->getSlot();
    if (S->getKind() != Slot::Global || !Options.isKept(S->getName()))
      continue;
    if (!Exists[S])
      Exists[S] = M.createShadow(Type::getBool(), "exists." + S->getName(),
                                 Options.Stored.contains(S->getName()) &&
                                     !isMerelyUnreadable(*S, Options));
    IRBuilder B = IRBuilder::after(*Store);
    B.createStore(Exists[S], B.getBool(true));
  }

  IRBuilder B = IRBuilder::before(End);
  for (auto [S, Flag] : Exists) {
    Value *Seen = B.getInt(1);
    if (!Options.hasSecretName(S->getName())) {
      Value *Tainted =
          B.createLoad(M.globals()[Taints[S->getIndex()]->getIndex()]);
      Value *Twice = B.createOp(Op::Mul, {B.getInt(2), B.createLoad(S)});
      Seen = B.createOp(Op::Ite, {Tainted, Seen, Twice});
    } else if (Options.Stored.contains(S->getName())) {
      continue;
    }
    Slot *Left = createObserved(M, "left." + S->getName());
    B.createStore(
        Left, B.createOp(Op::Ite, {B.createLoad(Flag), Seen, B.getInt(-1)}));
    Leftovers.push_back(
        {"what the script leaves in " + quote(S->getName()), Left});
  }
}

static SmallVector<Value *> computeReleases(IRBuilder &B) {
  SmallVector<Value *> Values;
  for (Function *Release :
       findRules(B.getFunction().getModule(), Rule::Declassify))
    Values.push_back(B.createCall(Release));
  return Values;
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
  std::vector<Instruction *> OwnStores = F.collect(Opcode::Store);
  if (Options.IsAtGate)
    exposeStatus(F, Result.Leftovers);
  Instruction &End = mergeExits(F);
  if (Options.IsAtGate)
    exposeVariables(F, End, OwnStores, Options, Result.Leftovers);

  llvm::SmallMapVector<unsigned, unsigned, 8> Others;
  for (const Slot *S : llvm::to_vector(M.globals()))
    if (S->isInput() &&
        (Options.startsTainted(*S) || isMerelyUnreadable(*S, Options)))
      Others[S->getIndex()] =
          M.createGlobal(S->getType(), S->getName() + TwinSuffix)->getIndex();

  Result.Program = M.clone();
  ArrayRef<Slot *> Globals = Result.Program->globals();
  Function &Second = Result.Program->getEntry();
  for (Instruction *Input : Second.collect(Opcode::Input))
    if (unsigned Other = Others.lookup(Input->getSlot()->getIndex()))
      Input->setSlot(Globals[Other]);
  IRBuilder B = IRBuilder::atStart(Second.getEntryBlock());
  // Delimited release (Sabelfeld and Myers) speaks of the initial states, so a
  // script gains nothing by changing what an expression names.
  SmallVector<Value *> Released = computeReleases(B);
  for (auto [Secret, Other] : Others)
    B.createStore(Globals[Secret], B.createInput(Globals[Other]));
  for (auto [First, Again] : llvm::zip_equal(Released, computeReleases(B)))
    B.createAssume(B.createOp(Op::Eq, {First, Again}));
  inlineCalls(Second);
  return Result;
}
