//===- LowerContracts.cpp - Turning clauses into assertions ---------------===//

#include "ts/IR/Clone.h"
#include "ts/Support/Text.h"
#include "ts/Transforms/Contracts.h"
#include "llvm/ADT/SetVector.h"

using namespace ts;

std::vector<const Instruction *> ts::getCandidates(const Module &M) {
  std::vector<const Instruction *> Candidates;
  for (const Function *F : M.functions())
    for (const Instruction *I : F->collect(Opcode::Clause))
      if (isCandidate(I->getClause()))
        Candidates.push_back(I);
  return Candidates;
}

std::vector<Slot *> ts::getModifiedGlobals(const Function &F) {
  llvm::SetVector<const Function *> Reached;
  llvm::SetVector<Slot *, std::vector<Slot *>> Modified;
  Reached.insert(&F);
  for (size_t Next = 0; Next < Reached.size(); ++Next)
    for (const BasicBlock *Block : Reached[Next]->blocks())
      for (const Instruction &I : *Block)
        if (I.is(Opcode::Call))
          Reached.insert(I.getCallee());
        else if (I.is(Opcode::Store) && !I.getSlot()->isLocal())
          Modified.insert(I.getSlot());
  return Modified.takeVector();
}

namespace {
class ContractLowering {
public:
  ContractLowering(Module &M, CallMeaning Calls,
                   const llvm::BitVector &Selected)
      : M(M), Calls(Calls), Selected(Selected) {}
  CandidateAssertions run();

private:
  /// Who answers for the clauses in a function. What it does not assert, it
  /// assumes.
  struct Role {
    Function *Shell;
    bool AssertsRequires, AssertsEnsures;
  };

  Function *copyShell(const Function &F, StringRef Suffix, bool AssertsEnsures);
  void replaceByChoices(Instruction &Call, const Function &Callee,
                        SourceLoc Loc);
  Function *getCalledCopy(const Function &F);
  void letClausesRunCallees();
  void lowerCall(Instruction &Call);
  void lowerClause(Instruction &I, const Role &R);

  Module &M;
  CallMeaning Calls;
  const llvm::BitVector &Selected;
  std::vector<Role> Roles;
  llvm::DenseMap<const Instruction *, unsigned> Numbers;
  /// These three are by the original function.
  llvm::DenseMap<const Function *, Function *> Bodies, CalledCopies;
  llvm::DenseMap<const Function *, std::vector<Slot *>> Modified;
  llvm::DenseMap<const Function *, std::vector<Value *>> Replacements;
  CandidateAssertions Result;
};
} // namespace

Function *ContractLowering::copyShell(const Function &F, StringRef Suffix,
                                      bool AssertsEnsures) {
  Function *Copy = cloneFunction(
      F, F.getName() + Suffix, isProcedure(F) ? FunctionKind::Helper : F.Kind);
  for (auto [Old, New] : llvm::zip_equal(F.collect(Opcode::Clause),
                                         Copy->collect(Opcode::Clause))) {
    unsigned Number = Numbers.lookup(Old);
    Numbers[New] = Number;
  }
  Roles.push_back({Copy, true, AssertsEnsures});
  return Copy;
}

void ContractLowering::replaceByChoices(Instruction &Call,
                                        const Function &Callee, SourceLoc Loc) {
  IRBuilder B = IRBuilder::before(Call).at(Loc);
  auto Choose = [&](Type Ty, const Twine &Name) {
    Instruction *Choice = B.createHavoc(Ty);
    Choice->setName(M.save(Name));
    return Choice;
  };
  for (Slot *Global : Modified.lookup(&Callee))
    B.createStore(Global,
                  Choose(Global->getType(), Global->getName() + " after " +
                                                Callee.getLabel() + "()"));
  std::vector<Value *> &OfCaller = Replacements[&B.getFunction()];
  OfCaller.resize(B.getFunction().getNumIds());
  for (auto [Old, R] : llvm::zip_equal(Call.getResults(), Callee.results()))
    OfCaller[Old->getId()] =
        Choose(R.Ty, (R.Name.empty() ? "" : R.Name.str() + " of ") +
                         Callee.getLabel() + "()");
  Call.erase();
}

/// A copy of \p F that asserts all of its contract, and is no procedure.
Function *ContractLowering::getCalledCopy(const Function &F) {
  Function *&Copy = CalledCopies[&F];
  if (!Copy)
    Copy = copyShell(F, ".called", /*AssertsEnsures=*/true);
  return Copy;
}

/// A function that a clause calls is part of what the clause says, so it runs,
/// and so does all that it calls.
void ContractLowering::letClausesRunCallees() {
  size_t NumOriginals = Roles.size();
  for (size_t Next = 0; Next < Roles.size(); ++Next) {
    const Function &F = *Roles[Next].Shell;
    bool IsCopy = Next >= NumOriginals;
    for (Instruction *Call : F.collect(Opcode::Call))
      if (const Function &Callee = *Call->getCallee();
          isProcedure(Callee) ? IsCopy || Call->getCallKind() == CallKind::Exact
                              : IsCopy && Callee.is(FunctionKind::Body))
        Call->setCallee(getCalledCopy(Callee));
  }
}

void ContractLowering::lowerCall(Instruction &Call) {
  const Function &Callee = *Call.getCallee();
  const Function *Body = Bodies.lookup(&Callee);
  if (Calls == CallMeaning::RunsBody) {
    if (Body && &Callee == &M.getEntry())
      Call.setCallee(getCalledCopy(Callee));
    return;
  }
  if (!Body)
    return replaceByChoices(Call, Callee, Call.getLoc());
  // Each call has a summary of its own, so that its choices are placed at it.
  Function *Summary = copyShell(Callee, ".summary", /*AssertsEnsures=*/false);
  Call.setCallee(Summary);
  for (Instruction *Inner : Summary->collect(Opcode::Call))
    if (Inner->getCallee() == Body)
      replaceByChoices(*Inner, Callee, Call.getLoc());
}

void ContractLowering::lowerClause(Instruction &I, const Role &R) {
  Clause Kind = I.getClause();
  Value *Holds = I.getOperand(0);
  IRBuilder B = IRBuilder::before(I);
  unsigned Number = Numbers.lookup(&I);
  bool IsInvariant = Kind == Clause::CandidateInvariant;
  if (isCandidate(Kind) && (Number >= Selected.size() || !Selected[Number])) {
    if (IsInvariant)
      B.createHint(Holds);
  } else if (IsInvariant ||
             (isPrecondition(Kind) ? R.AssertsRequires : R.AssertsEnsures)) {
    auto [Noun, Guarded] =
        IsInvariant ? std::pair("invariant", AssertKind::Invariant)
        : isPrecondition(Kind)
            ? std::pair("precondition", AssertKind::Precondition)
            : std::pair("postcondition", AssertKind::Postcondition);
    Instruction *Assert = B.createAssert(
        Holds, Noun + (" of " + quote(R.Shell->getLabel())) + " fails",
        Guarded);
    if (isCandidate(Kind))
      Result[Assert->getIdentity()] = Number;
  } else {
    B.createAssume(Holds);
  }
  I.erase();
}

CandidateAssertions ContractLowering::run() {
  for (auto [Number, Candidate] : llvm::enumerate(getCandidates(M)))
    Numbers[Candidate] = Number;
  bool IsModular = Calls == CallMeaning::UsesContract;
  for (Function *F : M.functions()) {
    Roles.push_back({F, !IsModular && F != &M.getEntry(), true});
    const Instruction *BodyCall = findBodyCall(*F);
    if (BodyCall)
      Bodies[F] = BodyCall->getCallee();
    if (IsModular && isProcedure(*F))
      Modified[F] = getModifiedGlobals(BodyCall ? *Bodies[F] : *F);
  }
  for (Slot *Global : M.globals())
    if (IsModular && !Global->isShadow())
      Global->Initializer.reset();

  if (IsModular)
    letClausesRunCallees();
  // NOLINTNEXTLINE(modernize-loop-convert): lowering adds to the list.
  for (size_t Next = 0; Next < Roles.size(); ++Next)
    for (Instruction *Call : Roles[Next].Shell->collect(Opcode::Call))
      if (isProcedure(*Call->getCallee()))
        lowerCall(*Call);
  for (const Role &R : Roles) {
    R.Shell->replaceUses(Replacements[R.Shell]);
    for (Instruction *I : R.Shell->collect(Opcode::Clause))
      lowerClause(*I, R);
  }
  return std::move(Result);
}

CandidateAssertions ts::lowerContracts(Module &M, CallMeaning Calls,
                                       const llvm::BitVector &Selected) {
  return ContractLowering(M, Calls, Selected).run();
}
