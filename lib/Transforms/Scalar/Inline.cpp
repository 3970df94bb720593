//===- Inline.cpp - Replacing calls by bodies -----------------------------===//

#include "ts/IR/Clone.h"
#include "ts/IR/IRBuilder.h"
#include "ts/Transforms/Scalar.h"
#include "llvm/ADT/DenseSet.h"
#include "llvm/ADT/SCCIterator.h"
#include <map>

using namespace ts;

static constexpr unsigned MaxInlinedValues = 1 << 22;

namespace {
struct CallNode {
  const Function *Caller = nullptr;
  std::vector<CallNode *> Callees;
};
} // namespace

template <> struct llvm::GraphTraits<CallNode *> {
  using NodeRef = CallNode *;
  using ChildIteratorType = std::vector<CallNode *>::iterator;
  static NodeRef getEntryNode(NodeRef N) { return N; }
  // NOLINTBEGIN(readability-identifier-naming)
  static ChildIteratorType child_begin(NodeRef N) { return N->Callees.begin(); }
  static ChildIteratorType child_end(NodeRef N) { return N->Callees.end(); }
  // NOLINTEND(readability-identifier-naming)
};

/// Of \p Root and the functions that it reaches, those that reach themselves.
static llvm::DenseSet<const Function *> findRecursive(const Function &Root) {
  std::map<const Function *, CallNode> Nodes{{&Root, {&Root}}};
  for (SmallVector<CallNode *> Worklist{&Nodes[&Root]}; !Worklist.empty();)
    for (CallNode &From = *Worklist.pop_back_val();
         const Instruction *Call : From.Caller->collect(Opcode::Call)) {
      const Function *Callee = Call->getCallee();
      auto [To, IsNew] = Nodes.try_emplace(Callee, CallNode{Callee});
      From.Callees.push_back(&To->second);
      if (IsNew)
        Worklist.push_back(&To->second);
    }
  llvm::DenseSet<const Function *> Recursive;
  for (auto Group = llvm::scc_begin(&Nodes[&Root]); !Group.isAtEnd(); ++Group)
    if (Group.hasCycle())
      for (const CallNode *Member : *Group)
        Recursive.insert(Member->Caller);
  return Recursive;
}

static void inlineCall(Instruction &Call, std::vector<Instruction *> &NewCalls,
                       std::vector<Value *> &Replacements) {
  BasicBlock &Head = *Call.getParent();
  Function &F = Head.getFunction();
  size_t FirstLocal = F.locals().size();
  std::vector<BasicBlock *> Body =
      cloneBody(*Call.getCallee(), F, Call.operands());
  BasicBlock &Tail = *F.createBlock("return");
  Tail.takeTail(Call);

  IRBuilder B = IRBuilder::atEnd(Head).at(Call.getLoc());
  for (Slot *Local : F.locals().drop_front(FirstLocal))
    B.createStore(Local, B.getConstant(Local->getType(), 0));
  B.createBr(Body.front());

  SmallVector<Instruction *, 1> Results = Call.getResults();
  SmallVector<SmallVector<Value *>, 1> Returned(Results.size());
  SmallVector<BasicBlock *> Returning;
  for (BasicBlock *Block : Body) {
    for (Instruction &I : *Block)
      if (I.is(Opcode::Call))
        NewCalls.push_back(&I);
    if (Instruction &Ret = Block->getTerminator(); Ret.is(Opcode::Ret)) {
      for (auto [Values, V] : llvm::zip_equal(Returned, Ret.operands()))
        Values.push_back(V);
      Returning.push_back(Block);
      IRBuilder::before(Ret).createBr(&Tail);
      Ret.erase();
    }
  }
  for (auto [Result, Values] : llvm::zip_equal(Results, Returned))
    Replacements[Result->getId()] =
        Returning.empty()
            ? static_cast<Value *>(B.getConstant(Result->getType(), 0))
            : IRBuilder::before(Call).createPhi(Result->getType(), Values,
                                                Returning);
  Call.erase();
}

const Instruction *ts::inlineCalls(Function &F, InlineScope Scope) {
  return inlineCalls(F, [&](const Function &Callee) {
    return Scope == KeepMonitors && Callee.is(FunctionKind::Monitor);
  });
}

const Instruction *
ts::inlineCalls(Function &F, function_ref<bool(const Function &)> IsKept) {
  std::vector<Instruction *> Worklist = F.collect(Opcode::Call);
  std::vector<Value *> Replacements;
  llvm::DenseSet<const Function *> Recursive = findRecursive(F);
  const Instruction *Left = nullptr;
  bool Changed = false;
  // Last first, so that splitting a long block moves each instruction once.
  while (!Worklist.empty()) {
    Instruction &Call = *Worklist.back();
    Worklist.pop_back();
    const Function &Callee = *Call.getCallee();
    if (IsKept(Callee))
      continue;
    if (Recursive.contains(&Callee) ||
        F.getNumIds() + Callee.getNumIds() > MaxInlinedValues) {
      Left = &Call;
      continue;
    }
    Replacements.resize(F.getNumIds());
    inlineCall(Call, Worklist, Replacements);
    Changed = true;
  }
  if (!Changed)
    return Left;
  F.replaceUses(Replacements);
  removeUnreachableBlocks(F);
  return Left;
}

void ts::wrapRecursiveEntry(Module &M) {
  Function &Entry = M.getEntry();
  if (!findRecursive(Entry).contains(&Entry) && !M.findObject(Entry.getName()))
    return;
  Function &Outer = *M.createFunction(Entry.getName() + ".start", Entry,
                                      FunctionKind::Helper);
  IRBuilder B = IRBuilder::atEnd(*Outer.createBlock("entry"));
  Instruction *Call =
      B.createCall(&Entry, SmallVector<Value *>(Outer.arguments()));
  B.createRet(llvm::to_vector_of<Value *>(Call->getResults()));
  M.setEntry(Outer);
}

bool ts::isWholeProgram(const Function &F) {
  return &F == &F.getModule().getEntry() && F.collect(Opcode::Call).empty() &&
         F.collect(Opcode::CallPointer).empty();
}
