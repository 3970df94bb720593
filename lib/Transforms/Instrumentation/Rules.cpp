//===- Rules.cpp - The operator's tests, in a module ----------------------===//

#include "ts/Transforms/Rules.h"
#include "ts/IR/IRBuilder.h"
#include "ts/SMT/ArrayValue.h"
#include "ts/Support/Text.h"
#include "llvm/ADT/StringExtras.h"

using namespace ts;

/// The monitor that copies each variable to the shadow for its old value.
static constexpr StringRef Remember = "test.remember";
static constexpr StringRef OldPrefix = "old.";

std::string ts::getRuleName(StringRef Kind, size_t Index) {
  return Index ? (Kind + "." + Twine(Index)).str() : Kind.str();
}

SmallVector<Function *> ts::findRules(const Module &M, StringRef Kind) {
  Type Result = Kind == Declassification ? Type::getInt() : Type::getBool();
  SmallVector<Function *> Rules;
  while (Function *F = M.findFunction(getRuleName(Kind, Rules.size()))) {
    // A .tsir file may give any function such a name.
    if (!F->is(FunctionKind::Monitor) || F->getReturnType() != Result ||
        !F->arguments().empty())
      break;
    Rules.push_back(F);
  }
  return Rules;
}

llvm::SmallSetVector<const Slot *, 8>
ts::findGlobalsRead(const Function &Rule) {
  llvm::SmallSetVector<const Slot *, 8> Slots;
  for (const Instruction *Load : Rule.collect(Opcode::Load))
    if (!Load->getSlot()->isLocal())
      Slots.insert(Load->getSlot());
  return Slots;
}

Slot *ts::getOldValue(Module &M, Slot &Variable) {
  std::string Name = (OldPrefix + Variable.getName()).str();
  Function *Copies = M.findFunction(Remember);
  if (Slot *Known = M.findGlobal(Name); Known && Copies)
    return Known;
  if (!Copies) {
    Copies = M.createFunction(Remember);
    Copies->Kind = FunctionKind::Monitor;
    IRBuilder::atEnd(*Copies->createBlock("entry")).createRet();
  }
  Slot *Shadow = M.createShadow(Variable.getType(), Name, 0);
  IRBuilder B = IRBuilder::before(Copies->getEntryBlock().getTerminator());
  B.createStore(Shadow, B.createLoad(&Variable));
  return Shadow;
}

const Slot *ts::findVariableOfOld(const Module &M, const Slot &Shadow) {
  StringRef Name = Shadow.getName();
  return Shadow.isShadow() && Name.consume_front(OldPrefix) ? M.findGlobal(Name)
                                                            : nullptr;
}

void ts::rememberOldValues(Function &F) {
  Function *Copies = F.getModule().findFunction(Remember);
  if (Copies && Copies->arguments().empty())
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
ts::describeValues(const Function &Rule,
                   function_ref<const BigInt *(const Slot &)> Lookup) {
  constexpr size_t MaxShownBits = 512;
  std::string Text;
  llvm::ListSeparator Comma;
  for (const Slot *S : findGlobalsRead(Rule)) {
    const BigInt *Value = Lookup(*S);
    if (!Value)
      continue;
    Text += Comma;
    if (const Slot *Variable = findVariableOfOld(Rule.getModule(), *S))
      Text += ("old(" + Variable->getName() + ")").str();
    else
      Text += S->getName();
    Text += Value->bitLength() > MaxShownBits
                ? " is huge"
                : " = " + toShownValue(S->getType(), *Value).toString();
  }
  return Text;
}
