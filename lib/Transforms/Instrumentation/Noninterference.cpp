//===- Noninterference.cpp - Secrets and outputs --------------------------===//

// The script runs twice, one run after the other, and each stops at the output
// that an input picks. So a first run that never ends hides no difference.

#include "ts/Analysis/Dependence.h"
#include "ts/IR/Clone.h"
#include "ts/IR/IRBuilder.h"
#include "ts/Support/Text.h"
#include "ts/Transforms/Scalar.h"
#include "ts/Transforms/Twin.h"

using namespace ts;

namespace {
class SelfComposition {
public:
  SelfComposition(Function &F, const Twin &Other)
      : F(F), M(F.getModule()), Other(Other), NumOwnGlobals(M.globals().size()),
        Index(M.createGlobal(Type::getInt(), ComparedOutput)),
        ToGo(M.createShadow(Type::getInt(), "outputs.to.go", 0)),
        Seen(M.createShadow(Type::getInt(), "first.output", 0)),
        Stopped(M.createShadow(Type::getBool(), "first.stopped", false)) {}
  void build();

private:
  IRBuilder onCompared(Instruction &Output);
  void restart(IRBuilder &B);

  Function &F;
  Module &M;
  const Twin &Other;
  size_t NumOwnGlobals;
  Slot *Index, *ToGo, *Seen, *Stopped;
};
} // namespace

/// \returns an empty block that follows \p Output when it is the one compared.
IRBuilder SelfComposition::onCompared(Instruction &Output) {
  BasicBlock &Head = *Output.getParent(), *Rest = F.createBlock("other.output"),
             *Compared = F.createBlock("compared.output");
  Rest->takeTail(*std::next(Output.getIterator()));
  IRBuilder B = IRBuilder::atEnd(Head).at(Output.getLoc());
  Value *Left = B.createLoad(ToGo);
  B.createStore(ToGo, B.createOp(Op::Sub, {Left, B.getInt(1)}));
  B.createCondBr(B.createOp(Op::Eq, {Left, B.getInt(0)}), Compared, Rest);
  B.moveToEnd(*Compared);
  return B;
}

void SelfComposition::restart(IRBuilder &B) {
  for (Slot *S : M.globals().take_front(NumOwnGlobals))
    B.createStore(S, S->Initializer ? static_cast<Value *>(B.getConstant(
                                          S->getType(), *S->Initializer))
                                    : B.createInput(S));
  B.createStore(ToGo, B.createInput(Index));
}

void SelfComposition::build() {
  std::vector<Instruction *> FirstOutputs = F.collect(Opcode::Output);
  size_t NumFirstBlocks = F.blocks().size();
  BasicBlock *Second = cloneBody(Other.Program->getEntry(), F, {}).front();
  std::vector<Instruction *> Outputs = F.collect(Opcode::Output),
                             Ends = F.collect(Opcode::Ret);
  BasicBlock *Between = F.createBlock("second.run");
  IRBuilder Start = IRBuilder::atStart(F.getEntryBlock());
  Start.createStore(ToGo, Start.createInput(Index));

  IRBuilder B = IRBuilder::atEnd(*Between);
  SmallVector<Value *> FirstLeftovers;
  for (const Leftover &Left : Other.Leftovers)
    FirstLeftovers.push_back(B.createLoad(Left.Observed));
  restart(B);
  B.createBr(Second);

  for (Instruction *End : Ends) {
    B = IRBuilder::before(*End);
    if (End->getParent()->getId() < NumFirstBlocks) {
      B.createBr(Between);
      End->erase();
      continue;
    }
    // If only the first run has that output, the mirrored pair shows it.
    for (auto [Left, First] : llvm::zip(Other.Leftovers, FirstLeftovers))
      B.createAssert(
          B.createOp(
              Op::Or,
              {B.createLoad(Stopped),
               B.createOp(Op::Eq, {First, B.createLoad(Left.Observed)})}),
          Left.Description + " depends on a secret");
  }

  for (Instruction *Input : F.collect(Opcode::Input)) {
    Input->erase();
    F.getEntryBlock().insert(F.getEntryBlock().begin(), *Input);
  }
  // Last first, so that splitting a long block moves each instruction once.
  for (size_t I = Outputs.size(); I--;) {
    Value *V = Outputs[I]->getOperand(0);
    B = onCompared(*Outputs[I]);
    if (I < FirstOutputs.size()) {
      B.createStore(Seen, V);
      B.createStore(Stopped, B.getBool(true));
      B.createBr(Between);
      continue;
    }
    B.createAssert(
        B.createOp(Op::And, {B.createLoad(Stopped),
                             B.createOp(Op::Eq, {V, B.createLoad(Seen)})}),
        "this output depends on a secret");
    B.createRet();
  }
}

/// In SSA form, only the inputs that matter are read.
static void promoteAndPrune(Function &F,
                            function_ref<bool(const Instruction &)> IsKept) {
  removeUnreachableBlocks(F);
  promoteSlots(F);
  removeUnused(F, [&](const Instruction &I) {
    return I.isPure() || (I.is(Opcode::Store) && !IsKept(I));
  });
}

static bool mayLeak(const Twin &Other) {
  std::unique_ptr<Module> Copy = Other.Program->clone();
  std::vector<bool> IsLeftover(Copy->globals().size());
  for (const Leftover &Left : Other.Leftovers)
    IsLeftover[Left.Observed->getIndex()] = true;
  auto IsObserved = [&](const Instruction &I) {
    return I.is(Opcode::Output) ||
           (I.is(Opcode::Store) && IsLeftover[I.getSlot()->getIndex()]);
  };
  promoteAndPrune(Copy->getEntry(), IsObserved);
  return mayInfluence(
      Copy->getEntry(),
      [](const Instruction &I) {
        return I.is(Opcode::Input) &&
               I.getSlot()->getName().ends_with(TwinSuffix);
      },
      IsObserved);
}

Error ts::instrumentNoninterference(Function &F, const PolicyOptions &Options) {
  Expected<Twin> Other = createTwin(F.getModule(), Options);
  if (!Other)
    return Other.takeError();
  if (mayLeak(*Other)) {
    SelfComposition(F, *Other).build();
    promoteAndPrune(F, [](const Instruction &) { return false; });
  }
  return Error::success();
}

static std::string describeNthOutput(const Module &M, const RunInputs &Inputs,
                                     const BigInt &Index) {
  BigInt Count;
  std::string Text = "the script ends before output " + (Index + 1).toString();
  auto Observe = [&](const Instruction &I, Frame Values) {
    const BigInt &V = Values[I.getOperand(0)];
    if (Count == Index)
      Text = "output " + (Index + 1).toString() + " is " +
             (V.bitLength() > 512 ? "huge" : V.toString());
    Count = Count + 1;
    return Count <= Index;
  };
  RunOptions Counting = Violation::watchWith(Observe);
  Counting.LeapsUnseen = false;
  RunResult Run = Interpreter(M, [](const Instruction &I) {
                    return I.is(Opcode::Output);
                  }).run(Inputs, Counting);
  if (Run.End == RunEnd::OutOfFuel)
    return "output " + (Index + 1).toString() + " comes too late to be shown";
  return Text;
}

std::vector<Note> ts::explainNoninterference(const Violation &V,
                                             const PolicyOptions &Options) {
  // Made-up values of stored secrets could be taken for the real ones.
  if (Options.IsAtGate)
    return {};
  auto ValueOf = [&](const Twine &Name) {
    const BigInt *Found = V.Inputs.find(*V.Instrumented.findGlobal(Name.str()));
    return Found ? *Found : BigInt();
  };
  std::vector<Note> Notes;
  for (StringRef Suffix : {StringRef(), TwinSuffix}) {
    RunInputs Inputs = V.Inputs;
    Inputs.Globals.resize(V.Program.globals().size());
    std::string Secrets;
    for (const Slot *S : V.Program.globals()) {
      if (!S->isInput() || !Options.startsTainted(*S))
        continue;
      Inputs.set(*S, ValueOf(S->getName() + Suffix));
      if (ValueOf(S->getName()) != ValueOf(S->getName() + TwinSuffix))
        Secrets +=
            S->getName().str() + " = " + Inputs.find(*S)->toString() + ", ";
    }
    Notes.push_back(
        {{},
         "with " + Secrets +
             describeNthOutput(V.Program, Inputs, ValueOf(ComparedOutput))});
  }
  return Notes;
}
