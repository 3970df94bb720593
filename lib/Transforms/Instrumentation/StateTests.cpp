//===- StateTests.cpp - The user's own tests ------------------------------===//

#include "ts/IR/IRBuilder.h"
#include "ts/Support/Text.h"
#include "ts/Transforms/Instrumentation.h"

using namespace ts;

static Expected<SmallVector<Function *>> findTests(const Module &M, Rule Kind) {
  if (SmallVector<Function *> Tests = findRules(M, Kind); !Tests.empty())
    return Tests;
  StringRef Flag = getName(Kind);
  return llvm::createStringError("the " + quote(Flag) + " policy needs -" +
                                 Flag + "=TEST");
}

/// A test that came in a .tsir file has no text.
static std::string nameTest(StringRef Noun, ArrayRef<StringRef> Texts,
                            size_t Index) {
  return Noun.str() +
         (Index < Texts.size() ? " " + quoteRule(Texts[Index]) : "");
}

/// Which globals hold nothing that was hidden, where the run fails. A made-up
/// value of a stored secret could be taken for the real one.
static std::vector<bool> findPublicGlobals(const Violation &V,
                                           const PolicyOptions &Options) {
  ArrayRef<Slot *> Globals = V.Instrumented.globals();
  std::vector<bool> IsPublic(Globals.size(), true);
  if (!Options.IsAtGate)
    return IsPublic;
  PolicyOptions AsSecrets = Options;
  for (const Slot *S : Globals)
    if (Options.startsHidden(S->getName()))
      AsSecrets.Stored[S->getName().str()] = true;
  std::unique_ptr<Module> Copy = V.Instrumented.clone();
  std::vector<const Slot *> Taints = trackTaint(Copy->getEntry(), AsSecrets);
  Interpreter Machine(*Copy);
  Machine.run(V.Inputs, {.IsReplay = true});
  for (const Slot *S : Globals) {
    const Slot *Old = findVariableOfOld(V.Instrumented, *S);
    const Slot *Taint = Taints[S->getIndex()];
    IsPublic[S->getIndex()] = Taint ? Machine.getFinalValue(*Taint)->isZero()
                                    : !AsSecrets.startsTainted(Old ? *Old : *S);
  }
  return IsPublic;
}

std::string ts::describeFailedRule(const Violation &V,
                                   const PolicyOptions &Options) {
  const auto *Call = dyn_cast<Instruction>(V.Failed.getOperand(0));
  if (!Call || !Call->is(Opcode::Call) ||
      !Call->getCallee()->is(FunctionKind::Monitor))
    return {};
  std::vector<bool> IsPublic = findPublicGlobals(V, Options);
  return describeValues(*Call->getCallee(), [&](const Slot &S) {
    return IsPublic[S.getIndex()] ? V.Replay.getFinalValue(S) : nullptr;
  });
}

static std::vector<Note> showValues(const Violation &V,
                                    const PolicyOptions &Options) {
  std::string Text = describeFailedRule(V, Options);
  if (Text.empty())
    return {};
  return {{{}, "at this point " + Text}};
}

Error ts::instrumentInvariant(Function &F, const PolicyOptions &Options) {
  Expected<SmallVector<Function *>> Tests =
      findTests(F.getModule(), Rule::Invariant);
  if (!Tests)
    return Tests.takeError();
  std::vector<Instruction *> Stores = F.collect(Opcode::Store);
  // The precondition comes first.
  IRBuilder AtStart = IRBuilder::before(findFirstOwnInstruction(F));
  std::vector<IRBuilder> AfterStores;
  for (Instruction *Store : Stores)
    AfterStores.push_back(IRBuilder::after(*Store));

  for (auto [Index, Test] : llvm::enumerate(*Tests)) {
    std::string Name = nameTest("the invariant", Options.Invariants, Index);
    AtStart.createAssert(AtStart.createCall(Test),
                         Name + " is false before the first step");
    // Only a store to one of its variables can change the test's value.
    auto Mentioned = findGlobalsRead(*Test);
    for (auto [Store, B] : llvm::zip_equal(Stores, AfterStores))
      if (Mentioned.contains(Store->getSlot()))
        B.createAssert(B.createCall(Test), Name + " is false after this step");
  }
  rememberOldValues(F);
  return Error::success();
}

std::vector<Note> ts::explainInvariant(const Violation &V,
                                       const PolicyOptions &Options) {
  return showValues(V, Options);
}

Error ts::instrumentPost(Function &F, const PolicyOptions &Options) {
  Expected<SmallVector<Function *>> Tests =
      findTests(F.getModule(), Rule::Post);
  if (!Tests)
    return Tests.takeError();
  std::vector<Instruction *> Exits =
      F.collect(std::mem_fn(&Instruction::isExit));
  for (auto [Index, Test] : llvm::enumerate(*Tests)) {
    std::string Name =
        nameTest("the postcondition", Options.Postconditions, Index);
    for (Instruction *Exit : Exits) {
      IRBuilder B = IRBuilder::before(*Exit);
      B.createAssert(B.createCall(Test),
                     "the run ends here with " + Name + " false");
    }
  }
  rememberOldValues(F);
  return Error::success();
}

std::vector<Note> ts::explainPost(const Violation &V,
                                  const PolicyOptions &Options) {
  return showValues(V, Options);
}
