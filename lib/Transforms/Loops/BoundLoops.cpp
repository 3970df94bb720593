//===- BoundLoops.cpp - Counting iterations -------------------------------===//

#include "ts/Analysis/Loops.h"
#include "ts/IR/IRBuilder.h"
#include "ts/Transforms/Loops.h"

using namespace ts;

static void cutUnless(IRBuilder &B, Value *MayGoOn, CutAction Action) {
  if (Action == CutAction::Discard)
    B.createAssume(MayGoOn);
  else
    B.createAssert(MayGoOn, "this loop can run past the depth bound",
                   AssertKind::Depth);
}

Error ts::boundLoops(Function &F, uint64_t MaxDepth, CutAction Action) {
  makeReducible(F);
  CFG Graph(F);
  LoopNest Nest(Graph);
  if (!Nest.isWalkable())
    return llvm::createStringError(
        "cannot bound a loop that has several entries or is nested too deeply");

  std::vector<SmallVector<Instruction *, 1>> Markers(Nest.loops().size());
  for (Instruction *Marker : F.collect(Opcode::Iterate)) {
    if (const Loop &L = Nest.getLoopFor(Marker->getParent()); L.Parent) {
      Markers[L.Index].push_back(Marker);
    } else if (MaxDepth == 0) {
      // A loop whose body always aborts has no back edge.
      IRBuilder B = IRBuilder::before(*Marker);
      cutUnless(B, B.getBool(false), Action);
    }
  }

  for (const Loop &L : Nest.loops()) {
    Slot *Counter = F.createLocal(Type::getInt(), "loop.depth");
    auto Count = [&](IRBuilder B, const BigInt &Bound) {
      Value *Begun =
          B.at(L.Loc).createOp(Op::Add, {B.createLoad(Counter), B.getInt(1)});
      B.createStore(Counter, Begun);
      cutUnless(B, B.createOp(Op::Le, {Begun, B.getInt(Bound)}), Action);
    };
    for (Instruction *Marker : Markers[L.Index])
      Count(IRBuilder::before(*Marker), BigInt::fromUnsigned(MaxDepth));
    if (Markers[L.Index].empty())
      Count(IRBuilder::atStart(*L.Header), BigInt::fromUnsigned(MaxDepth) + 1);
    for (BasicBlock *From : Graph.predecessors(L.Header))
      if (!Nest.contains(L, From))
        IRBuilder::before(From->getTerminator())
            .createStore(Counter, F.getConstant(Type::getInt(), 0));
  }
  return Error::success();
}
