//===- DefUse.cpp - Definition before use ---------------------------------===//

#include "ts/IR/CFG.h"
#include "ts/IR/IRBuilder.h"
#include "ts/Support/Text.h"
#include "ts/Transforms/Instrumentation.h"
#include "llvm/ADT/SmallString.h"

using namespace ts;

void ts::assertAssignedBeforeRead(Function &F, StringRef ShadowPrefix,
                                  function_ref<bool(const Slot &)> IsGuarded,
                                  StringRef Complaint) {
  Module &M = F.getModule();
  std::vector<Slot *> Defined(M.globals().size());
  std::vector<StringRef> Messages(Defined.size());
  std::vector<Instruction *> Stores = F.collect(Opcode::Store);
  for (Instruction *Load : F.collect(Opcode::Load)) {
    const Slot &S = *Load->getSlot();
    if (!IsGuarded(S))
      continue;
    Slot *&Shadow = Defined[S.getIndex()];
    if (!Shadow) {
      Shadow = M.createShadow(Type::getBool(),
                              llvm::SmallString<32>{ShadowPrefix, S.getName()},
                              false);
      Messages[S.getIndex()] =
          M.save(llvm::SmallString<128>{quote(S.getName()), " ", Complaint});
    }
    IRBuilder B = IRBuilder::before(*Load);
    B.create(Opcode::Assert, {}, B.createLoad(Shadow))
        ->setName(Messages[S.getIndex()]);
  }

  Constant *True = F.getConstant(Type::getBool(), true);
  for (Instruction *Store : Stores)
    if (const Slot &S = *Store->getSlot();
        !S.isLocal() && Defined[S.getIndex()])
      IRBuilder::after(*Store).createStore(Defined[S.getIndex()], True);
}

Error ts::instrumentDefUse(Function &F, const PolicyOptions &Options) {
  assertAssignedBeforeRead(
      F, "defined.", [&](const Slot &S) { return !Options.startsDefined(S); },
      "is read before it is defined");
  return Error::success();
}

namespace {
/// What a run did before its first bad read.
struct History {
  const Instruction *Read = nullptr;
  /// For each block whose branch was run, the way that it last went.
  llvm::DenseMap<const BasicBlock *, bool> Outcomes;
};
} // namespace

static History runToBadRead(const Violation &V, const PolicyOptions &Options) {
  std::vector<bool> Defined;
  for (const Slot *S : V.Program.globals())
    Defined.push_back(Options.startsDefined(*S));
  History H;
  auto Observe = [&](const Instruction &I, Frame Values) {
    if (I.is(Opcode::CondBr))
      H.Outcomes[I.getParent()] = !Values[I.getOperand(0)].isZero();
    else if (I.is(Opcode::Store))
      Defined[I.getSlot()->getIndex()] = true;
    else if (I.is(Opcode::Load) && !Defined[I.getSlot()->getIndex()])
      H.Read = &I;
    return !H.Read;
  };
  Interpreter(V.Program, [&](const Instruction &I) {
    return !I.getParent()->getFunction().is(FunctionKind::Monitor) &&
           (I.is(Opcode::CondBr) || (I.getSlot() && !I.getSlot()->isLocal()));
  }).run(V.Inputs, Violation::watchWith(Observe));
  return H;
}

/// The blocks from which \p Target is reached without going round a loop.
static std::vector<bool> findBlocksBefore(const CFG &Graph,
                                          const BasicBlock *Target) {
  std::vector<bool> Leads(Graph.getFunction().blocks().size());
  for (const BasicBlock *Block :
       llvm::reverse(Graph.blocks().take_front(Graph.getPosition(Target))))
    Leads[Block->getId()] =
        llvm::any_of(Block->successors(), [&](const BasicBlock *Next) {
          return Next == Target || Leads[Next->getId()] ||
                 (Graph.dominates(Next, Block) &&
                  !Graph.dominates(Block, Target) &&
                  Graph.dominates(Next, Target));
        });
  return Leads;
}

std::vector<Note> ts::explainDefUse(const Violation &V,
                                    const PolicyOptions &Options) {
  History H = runToBadRead(V, Options);
  if (!H.Read)
    return {};
  const Slot *S = H.Read->getSlot();
  std::vector<Instruction *> Stores =
      V.Program.getEntry().collect([&](const Instruction &I) {
        return I.is(Opcode::Store) && I.getSlot() == S;
      });
  if (Stores.empty())
    return {{{},
             quote(S->getName()) + (Options.IsAtGate
                                        ? " is neither stored nor an argument"
                                        : " is never assigned; if it is an "
                                          "input, name it in -inputs")}};

  constexpr size_t MaxNotes = 5;
  CFG Graph(V.Program.getEntry());
  std::vector<bool> IsBefore = findBlocksBefore(Graph, H.Read->getParent());
  std::vector<Note> Notes;
  for (const Instruction *Store : Stores) {
    const BasicBlock *Decider = Store->getParent();
    if (!IsBefore[Decider->getId()])
      continue;
    while (Decider && !H.Outcomes.contains(Decider))
      Decider = Graph.getImmediateDominator(Decider);
    if (!Decider || (!Notes.empty() &&
                     Notes.back().Loc == Decider->getTerminator().getLoc()))
      continue;
    Notes.push_back(
        {Decider->getTerminator().getLoc(),
         std::string("this was ") + (H.Outcomes[Decider] ? "true" : "false") +
             ", so the run skipped the assignment to " + quote(S->getName()) +
             " on line " + std::to_string(Store->getLoc().Line)});
    if (Notes.size() == MaxNotes)
      break;
  }
  if (Notes.empty())
    Notes.push_back({Stores.front()->getLoc(),
                     quote(S->getName()) +
                         " is assigned here, but not on the way to the read"});
  return Notes;
}
