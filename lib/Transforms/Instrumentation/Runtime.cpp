//===- Runtime.cpp - The bound on steps -----------------------------------===//

#include "ts/Analysis/Loops.h"
#include "ts/IR/IRBuilder.h"
#include "ts/Support/Text.h"
#include "ts/Transforms/Instrumentation.h"
#include "llvm/ADT/SmallPtrSet.h"

using namespace ts;

static bool hasStep(const BasicBlock &Block) {
  return llvm::any_of(Block,
                      [](const Instruction &I) { return I.is(Opcode::Step); });
}

static bool canIterateWithoutStep(const LoopNest &Nest, const Loop &L) {
  // This spares each loop of a nest the walk through all those inside it.
  if (llvm::all_of(Nest.getCFG().predecessors(L.Header),
                   [&](const BasicBlock *From) {
                     return !Nest.contains(L, From) || hasStep(*From);
                   }))
    return false;
  llvm::SmallPtrSet<const BasicBlock *, 16> Seen;
  for (SmallVector<const BasicBlock *> Worklist{L.Header}; !Worklist.empty();) {
    const BasicBlock *Block = Worklist.pop_back_val();
    if (hasStep(*Block) || !Nest.contains(L, Block) ||
        !Seen.insert(Block).second)
      continue;
    if (llvm::is_contained(Block->successors(), L.Header))
      return true;
    llvm::append_range(Worklist, Block->successors());
  }
  return false;
}

/// An iteration with no step changes nothing, so it repeats for ever.
static void assertProgress(const LoopNest &Nest, const Loop &L, Slot *Steps) {
  Value *AtHeader = IRBuilder::atStart(*L.Header).at(L.Loc).createLoad(Steps);
  for (BasicBlock *Latch : Nest.getCFG().predecessors(L.Header)) {
    if (!Nest.contains(L, Latch))
      continue;
    Instruction &Back = Latch->getTerminator();
    IRBuilder B = IRBuilder::before(Back);
    Value *IsFine = B.createOp(Op::Lt, {AtHeader, B.createLoad(Steps)});
    if (Back.blocks().front() != Back.blocks().back())
      IsFine = B.createOp(
          Op::Or,
          {IsFine,
           B.createOp(Op::Eq, {Back.getOperand(0),
                               B.getBool(Back.blocks()[0] != L.Header)})});
    B.createAssert(IsFine,
                   "this loop never ends, since an iteration takes no step");
  }
}

Error ts::instrumentRuntime(Function &F, const PolicyOptions &Options) {
  std::optional<CFG> Graph;
  if (hasBackwardBranch(F) && !Graph.emplace(F).isReducible())
    return llvm::createStringError(
        "the 'runtime' policy needs each loop to have one entry");
  Slot *Steps = F.getModule().createShadow(Type::getInt(), "#steps", 0);
  Constant *One = F.getConstant(Type::getInt(), 1),
           *Bound = F.getConstant(Type::getInt(),
                                  BigInt::fromUnsigned(Options.StepBound));
  StringRef Message =
      F.getModule().save("this is step " + (Bound->getValue() + 1).toString() +
                         ", past the bound of " + Bound->getValue().toString());
  for (Instruction *Step : F.collect(Opcode::Step)) {
    IRBuilder B = IRBuilder::before(*Step);
    Value *Count = B.createOp(Op::Add, {B.createLoad(Steps), One});
    B.createStore(Steps, Count);
    B.create(Opcode::Assert, {}, B.createOp(Op::Le, {Count, Bound}))
        ->setName(Message);
  }

  if (!Graph)
    return Error::success();
  LoopNest Nest(*Graph);
  for (const Loop &L : Nest.loops())
    if (canIterateWithoutStep(Nest, L))
      assertProgress(Nest, L, Steps);
  return Error::success();
}

std::vector<Note> ts::explainRuntime(const Violation &V,
                                     const PolicyOptions &Options) {
  const Function &F = V.Program.getEntry();
  CFG Graph(F);
  LoopNest Nest(Graph);
  std::vector<uint64_t> Steps(Nest.loops().size()), Iterations(Steps.size());
  auto Count = [&](const Instruction &I, Frame) {
    if (const Loop &L = Nest.getLoopFor(I.getParent()); L.Parent)
      ++(I.is(Opcode::Step) ? Steps : Iterations)[L.Index];
    return true;
  };
  // A limit on steps rules out leaps, so the counts are exact.
  RunOptions Counting = Violation::watchWith(Count);
  Counting.MaxSteps = Options.StepBound;
  RunResult Run = Interpreter(V.Program, [&](const Instruction &I) {
                    return (I.is(Opcode::Step) || I.is(Opcode::Iterate)) &&
                           &I.getParent()->getFunction() == &F;
                  }).run(V.Inputs, Counting);
  if (Run.End == RunEnd::OutOfFuel)
    return {};
  for (const Loop &L : llvm::reverse(Nest.loops()))
    if (L.Parent->Parent)
      Steps[L.Parent->Index] += Steps[L.Index];

  constexpr size_t MaxNotes = 5;
  std::vector<Note> Notes;
  for (const Loop &L : Nest.loops())
    if (uint64_t Taken = Steps[L.Index];
        Taken > Options.StepBound / 10 && Notes.size() < MaxNotes)
      Notes.push_back({L.Loc, "this loop took " + countOf(Taken, "step") +
                                  " and began " +
                                  countOf(Iterations[L.Index], "iteration")});
  return Notes;
}
