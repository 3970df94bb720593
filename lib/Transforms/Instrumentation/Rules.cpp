//===- Rules.cpp - The operator's tests, in a module ----------------------===//

#include "ts/Transforms/Rules.h"
#include "ts/IR/IRBuilder.h"
#include "ts/SMT/ArrayValue.h"
#include "ts/Support/Text.h"
#include "llvm/ADT/StringExtras.h"

using namespace ts;

Function &ts::createRule(Module &M, Rule Kind) {
  std::string Name = "test." + getName(Kind).str();
  if (size_t Count = findRules(M, Kind).size())
    Name += "." + std::to_string(Count);
  Function &F =
      *M.createFunction(Name, getResultType(Kind), FunctionKind::Monitor);
  F.Role = Kind;
  return F;
}

SmallVector<Function *> ts::findRules(const Module &M, Rule Kind) {
  return SmallVector<Function *>(llvm::make_filter_range(
      M.functions(), [&](const Function *F) { return F->Role == Kind; }));
}

llvm::SmallSetVector<const Slot *, 8>
ts::findGlobalsRead(const Function &Test) {
  llvm::SmallSetVector<const Slot *, 8> Slots;
  for (const Instruction *Load : Test.collect(Opcode::Load))
    if (!Load->getSlot()->isLocal())
      Slots.insert(Load->getSlot());
  return Slots;
}

/// Visits each variable that is remembered, with the shadow for its old value.
static void
forEachOldValue(const Module &M,
                function_ref<void(Slot &Variable, Slot &Shadow)> Visit) {
  for (const Function *Copies : findRules(M, Rule::Remember))
    for (const Instruction *Store : Copies->collect(Opcode::Store))
      if (const Value *Old = Store->getOperand(0); Old->is(Opcode::Load))
        Visit(*cast<Instruction>(Old)->getSlot(), *Store->getSlot());
}

Slot *ts::getOldValue(Module &M, Slot &Variable) {
  Slot *Known = nullptr;
  forEachOldValue(M, [&](Slot &Remembered, Slot &Shadow) {
    Known = &Remembered == &Variable ? &Shadow : Known;
  });
  if (Known)
    return Known;
  if (findRules(M, Rule::Remember).empty())
    IRBuilder::atEnd(*createRule(M, Rule::Remember).createBlock("entry"))
        .createRet();
  Slot *Shadow =
      M.createShadow(Variable.getType(), "old." + Variable.getName(), 0);
  IRBuilder B = IRBuilder::before(
      findRules(M, Rule::Remember).front()->getEntryBlock().getTerminator());
  B.createStore(Shadow, B.createLoad(&Variable));
  return Shadow;
}

const Slot *ts::findVariableOfOld(const Module &M, const Slot &Shadow) {
  const Slot *Found = nullptr;
  if (Shadow.isShadow())
    forEachOldValue(M, [&](Slot &Variable, Slot &Old) {
      Found = &Old == &Shadow ? &Variable : Found;
    });
  return Found;
}

void ts::rememberOldValues(Function &F) {
  for (Function *Copies : findRules(F.getModule(), Rule::Remember))
    IRBuilder::atStart(F.getEntryBlock()).createCall(Copies);
}

void ts::assumeAtStart(ArrayRef<Function *> Tests,
                       function_ref<Value *(const Argument &)> Bind) {
  if (Tests.empty())
    return;
  Function &Entry = Tests.front()->getModule().getEntry();
  IRBuilder B = IRBuilder::atStart(Entry.getEntryBlock());
  Value *Last = nullptr;
  for (Function *Test : Tests) {
    SmallVector<Value *> Arguments;
    for (const Argument *A : Test->arguments())
      Arguments.push_back(Bind(*A));
    Last = B.createCall(Test, Arguments);
    // Ending the failing paths at once lets an analysis keep what the others
    // have learnt, which it would lose where they all meet.
    for (Instruction *Ret : Test->collect(Opcode::Ret))
      if (cast<Constant>(Ret->getOperand(0))->getValue().isZero())
        IRBuilder::before(*Ret).createAssume(Ret->getOperand(0));
  }
  // A run that gets here has passed them all, which shows that they are
  // consistent.
  B.createAssume(Last);
}

static bool callsMonitor(const Value &V) {
  return V.is(Opcode::Call) &&
         cast<Instruction>(V).getCallee()->is(FunctionKind::Monitor);
}

Instruction &ts::findFirstOwnInstruction(Function &F) {
  return *llvm::find_if(F.getEntryBlock(), [](const Instruction &I) {
    return !I.is(Opcode::Assume) && !I.is(Opcode::Hint) && !callsMonitor(I);
  });
}

void ts::dropMonitorCalls(Function &F) {
  for (Instruction *Added : F.collect([](const Instruction &I) {
         return callsMonitor(I) ||
                (I.is(Opcode::Assume) && callsMonitor(*I.getOperand(0)));
       }))
    Added->erase();
}

std::string ts::quoteRule(StringRef Text) {
  constexpr size_t Longest = 400;
  SmallVector<StringRef> Words;
  llvm::SplitString(Text.take_front(Longest), Words);
  return "'" + printable(llvm::join(Words, " ")) +
         (Text.size() > Longest ? "...'" : "'");
}

std::string
ts::describeValues(const Function &Test,
                   function_ref<const BigInt *(const Slot &)> Lookup) {
  constexpr size_t MaxShownBits = 512;
  std::string Text;
  llvm::ListSeparator Comma;
  for (const Slot *S : findGlobalsRead(Test)) {
    const BigInt *Value = Lookup(*S);
    if (!Value)
      continue;
    Text += Comma;
    if (const Slot *Variable = findVariableOfOld(Test.getModule(), *S))
      Text += ("old(" + Variable->getName() + ")").str();
    else
      Text += S->getName();
    Text += Value->bitLength() > MaxShownBits
                ? " is huge"
                : " = " + describeValue(S->getType(), *Value);
  }
  return Text;
}
