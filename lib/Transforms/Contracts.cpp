//===- Contracts.cpp - Turning clauses into assertions --------------------===//

#include "ts/Transforms/Contracts.h"
#include "ts/IR/Clone.h"
#include "ts/Support/Text.h"
#include "llvm/ADT/SetVector.h"

using namespace ts;

static std::vector<Instruction *> getClauses(const Function &F) {
  return F.collect(
      [](const Instruction &I) { return getClause(I).has_value(); });
}

std::vector<const Instruction *> ts::getCandidates(const Module &M) {
  std::vector<const Instruction *> Candidates;
  for (const Function *F : M.functions())
    for (const Instruction *I : getClauses(*F))
      if (isCandidate(*getClause(*I)))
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

const Value *ts::getHint(const Instruction &I) {
  const auto *Either =
      I.is(Opcode::Assume) ? dyn_cast<Instruction>(I.getOperand(0)) : nullptr;
  const auto *Negated = Either && Either->is(Op::Or)
                            ? dyn_cast<Instruction>(Either->getOperand(1))
                            : nullptr;
  return Negated && Negated->is(Op::Not) &&
                 Negated->getOperand(0) == Either->getOperand(0)
             ? Either->getOperand(0)
             : nullptr;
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
    StringRef Name;
    bool AssertsRequires, AssertsEnsures;
  };

  Function *getBody(const Function &F) const {
    return M.findFunction((F.getName() + BodySuffix).str());
  }
  Function *copyShell(const Function &F, const Twine &Name,
                      bool AssertsEnsures);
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
  llvm::DenseMap<const Function *, std::vector<Slot *>> Modified;
  llvm::DenseMap<const Function *, std::vector<Value *>> Replacements;
  CandidateAssertions Result;
};
} // namespace

Function *ContractLowering::copyShell(const Function &F, const Twine &Name,
                                      bool AssertsEnsures) {
  Function *Copy = M.createFunction(Name.str(), F.getReturnType());
  SmallVector<Value *> Arguments;
  for (const Argument *A : F.arguments())
    Arguments.push_back(Copy->addArgument(A->getType(), A->getName()));
  cloneBody(F, *Copy, Arguments);
  for (auto [Old, New] : llvm::zip_equal(getClauses(F), getClauses(*Copy))) {
    unsigned Number = Numbers.lookup(Old);
    Numbers[New] = Number;
  }
  Roles.push_back({Copy, F.getName(), true, AssertsEnsures});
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
                                                Callee.getName() + "()"));
  if (!Call.getType().isVoid()) {
    std::vector<Value *> &OfCaller = Replacements[&B.getFunction()];
    OfCaller.resize(B.getFunction().getNumIds());
    OfCaller[Call.getId()] = Choose(Call.getType(), Callee.getName() + "()");
  }
  Call.erase();
}

/// A copy of \p F that asserts all of its contract, and is no procedure.
Function *ContractLowering::getCalledCopy(const Function &F) {
  StringRef Stem = F.getName(),
            Suffix = Stem.consume_back(BodySuffix) ? BodySuffix : "";
  std::string Name = (Stem + ".called" + Suffix).str();
  Function *Known = M.findFunction(Name);
  return Known ? Known : copyShell(F, Name, true);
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
          isProcedure(Callee)
              ? IsCopy || getBody(F) || F.getName().ends_with(ClauseSuffix)
              : IsCopy && Callee.getName().ends_with(BodySuffix))
        Call->setCallee(getCalledCopy(Callee));
  }
}

void ContractLowering::lowerCall(Instruction &Call) {
  const Function &Callee = *Call.getCallee();
  const Function *Body = getBody(Callee);
  if (Calls == CallMeaning::RunsBody) {
    if (Body && &Callee == &M.getEntry())
      Call.setCallee(getCalledCopy(Callee));
    return;
  }
  if (!Body)
    return replaceByChoices(Call, Callee, Call.getLoc());
  // Each call has a summary of its own, so that its choices are placed at it.
  Function *Summary = copyShell(
      Callee, Callee.getName() + ".summary." + Twine(M.functions().size()),
      false);
  Call.setCallee(Summary);
  for (Instruction *Inner : Summary->collect(Opcode::Call))
    if (Inner->getCallee() == Body)
      replaceByChoices(*Inner, Callee, Call.getLoc());
}

void ContractLowering::lowerClause(Instruction &I, const Role &R) {
  Clause Kind = *getClause(I);
  Value *Holds = I.getOperand(0);
  IRBuilder B = IRBuilder::before(I);
  unsigned Number = Numbers.lookup(&I);
  bool IsInvariant = Kind == Clause::CandidateInvariant;
  if (isCandidate(Kind) && (Number >= Selected.size() || !Selected[Number])) {
    if (IsInvariant)
      B.createAssume(B.createOp(Op::Or, {Holds, B.createOp(Op::Not, Holds)}));
  } else if (IsInvariant ||
             (isPrecondition(Kind) ? R.AssertsRequires : R.AssertsEnsures)) {
    Instruction *Assert =
        B.createAssert(Holds, (IsInvariant            ? "invariant"
                               : isPrecondition(Kind) ? "precondition"
                                                      : "postcondition") +
                                  (" of " + quote(R.Name)) + " fails");
    if (isCandidate(Kind))
      Result[Assert] = Number;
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
    Roles.push_back({F, F->getName(), !IsModular && F != &M.getEntry(), true});
    if (IsModular && isProcedure(*F))
      Modified[F] = getModifiedGlobals(getBody(*F) ? *getBody(*F) : *F);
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
    for (Instruction *I : getClauses(*R.Shell))
      lowerClause(*I, R);
  }
  return std::move(Result);
}

CandidateAssertions ts::lowerContracts(Module &M, CallMeaning Calls,
                                       const llvm::BitVector &Selected) {
  return ContractLowering(M, Calls, Selected).run();
}
