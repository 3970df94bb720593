//===- StateTests.cpp - The user's own tests ------------------------------===//

#include "ts/IR/IRBuilder.h"
#include "ts/SMT/ArrayValue.h"
#include "ts/Support/Text.h"
#include "ts/Transforms/Instrumentation.h"
#include "llvm/ADT/SetVector.h"

using namespace ts;

static Expected<Function *> findTest(const Module &M, StringRef Name) {
  Function *Test = M.findFunction(Name);
  if (Test && Test->IsMonitor && Test->getReturnType().isBool() &&
      Test->arguments().empty())
    return Test;
  StringRef Flag = Name.rsplit('.').second;
  return llvm::createStringError("the " + quote(Flag) + " policy needs -" +
                                 Flag + "=TEST");
}

static llvm::SmallSetVector<const Slot *, 8> slotsReadBy(const Function &Test) {
  llvm::SmallSetVector<const Slot *, 8> Slots;
  for (const Instruction *Load : Test.collect(Opcode::Load))
    if (!Load->getSlot()->isLocal())
      Slots.insert(Load->getSlot());
  return Slots;
}

static std::vector<Note> showValues(const Violation &V, StringRef Test,
                                    const PolicyOptions &Options) {
  // Made-up values of stored secrets could be taken for the real ones.
  if (llvm::is_contained(llvm::make_second_range(Options.Stored), true))
    return {};
  std::string Text;
  for (const Slot *S : slotsReadBy(*V.Program.findFunction(Test))) {
    const BigInt *Value = V.Replay.getFinalValue(*S);
    if (Value)
      Text += (Text.empty() ? "at this point " : ", ") + S->getName().str() +
              (Value->bitLength() > 512
                   ? " is huge"
                   : " = " + toShownValue(S->getType(), *Value).toString());
  }
  return Text.empty() ? std::vector<Note>() : std::vector<Note>{{{}, Text}};
}

void ts::assumePrecondition(Module &M) {
  if (Function *Test = M.findFunction(PreTest)) {
    IRBuilder B = IRBuilder::atStart(M.getEntry().getEntryBlock());
    B.createAssume(B.createCall(Test));
    // Ending the failing paths at once lets an analysis keep what the others
    // have learnt, which it would lose where they all meet.
    for (Instruction *Ret : Test->collect(Opcode::Ret))
      if (const auto *Result = dyn_cast<Constant>(Ret->getOperand(0));
          Result && Result->getValue().isZero())
        IRBuilder::before(*Ret).createAssume(Ret->getOperand(0));
  }
}

Error ts::instrumentInvariant(Function &F, const PolicyOptions &) {
  Expected<Function *> Test = findTest(F.getModule(), InvariantTest);
  if (!Test)
    return Test.takeError();
  // Only a store to one of its variables can change the test's value.
  auto Mentioned = slotsReadBy(**Test);
  for (Instruction *Store : F.collect(Opcode::Store))
    if (Mentioned.contains(Store->getSlot())) {
      IRBuilder B = IRBuilder::after(*Store);
      B.createAssert(B.createCall(*Test),
                     "the invariant is false after this step");
    }

  // The precondition comes first.
  IRBuilder B = IRBuilder::before(
      *llvm::find_if(F.getEntryBlock(), [](const Instruction &I) {
        return !I.is(Opcode::Assume) &&
               !(I.is(Opcode::Call) && I.getCallee()->getName() == PreTest);
      }));
  B.createAssert(B.createCall(*Test),
                 "the invariant is false before the first step");
  return Error::success();
}

std::vector<Note> ts::explainInvariant(const Violation &V,
                                       const PolicyOptions &Options) {
  return showValues(V, InvariantTest, Options);
}

Error ts::instrumentPost(Function &F, const PolicyOptions &) {
  Expected<Function *> Test = findTest(F.getModule(), PostTest);
  if (!Test)
    return Test.takeError();
  for (Instruction *Exit : F.collect(std::mem_fn(&Instruction::isExit))) {
    IRBuilder B = IRBuilder::before(*Exit);
    B.createAssert(B.createCall(*Test),
                   "the run ends here with the postcondition false");
  }
  return Error::success();
}

std::vector<Note> ts::explainPost(const Violation &V,
                                  const PolicyOptions &Options) {
  return showValues(V, PostTest, Options);
}
