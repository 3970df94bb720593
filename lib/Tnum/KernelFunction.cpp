//===- KernelFunction.cpp - A C function on struct tnum, as terms ---------===//

#include "KernelFunction.h"
#include "ts/IR/Contracts.h"
#include "ts/Support/Diagnostics.h"
#include "ts/Support/Text.h"
#include "ts/Transforms/Contracts.h"
#include "ts/Transforms/Scalar.h"

using namespace ts;
using namespace ts::tnum;

static bool isWord(Type Ty) {
  return Ty.isBool() || (Ty.isBits() && Ty.getWidth() <= KernelWidth);
}

/// The position of \p Field among the results of \p F, if it is a word.
static std::optional<size_t> findReturned(const Function &F, StringRef Field) {
  for (auto [Index, R] : llvm::enumerate(F.results()))
    if (R.Name == Field && R.Ty == Type::getBits(64))
      return Index;
  return std::nullopt;
}

Function *KernelFunction::findOutermostOperator(const Module &M) {
  llvm::SmallSetVector<Function *, 4> Found;
  for (Function *F : M.functions())
    if (isProcedure(*F) && findReturned(*F, "mask"))
      Found.insert(F);
  for (const Function *F : M.functions())
    for (const Instruction *Call : F->collect(Opcode::Call))
      Found.remove(Call->getCallee());
  return Found.size() == 1 ? Found.front() : nullptr;
}

Expected<std::unique_ptr<KernelFunction>>
KernelFunction::create(std::unique_ptr<Module> IR) {
  auto Result = std::make_unique<KernelFunction>();
  Result->IR = std::move(IR);
  if (Error E = Result->prepare())
    return E;
  return Result;
}

/// Joins the values named `x.value` and `x.mask`.
static std::vector<KernelFunction::Operand>
pairFields(ArrayRef<const Value *> Values) {
  auto FindSibling = [&](const Value *V, StringRef From, StringRef To) {
    const auto *Found = llvm::find_if(Values, [&](const Value *Other) {
      StringRef Ours = V->getName(), Theirs = Other->getName();
      return Ours.consume_back(From) && Theirs.consume_back(To) &&
             Ours == Theirs && V->getType() == Type::getBits(64) &&
             Other->getType() == V->getType();
    });
    return Found == Values.end() ? nullptr : *Found;
  };
  std::vector<KernelFunction::Operand> Operands;
  for (const Value *V : Values)
    if (!FindSibling(V, ".mask", ".value"))
      Operands.push_back({V, FindSibling(V, ".value", ".mask")});
  return Operands;
}

/// Has each return assume that the slots in Returned hold what it returns.
void KernelFunction::captureResults() {
  Function &F = IR->getEntry();
  Type Word = Type::getBits(KernelWidth);
  std::array Fields{findReturned(F, "value"), findReturned(F, "mask")};
  bool GivesTnum = Fields[0] && Fields[1];
  bool GivesNumber = F.results().size() == 1 && F.results()[0].Name.empty() &&
                     isWord(F.getReturnType());
  Signature += GivesTnum ? ">t" : GivesNumber ? ">i" : ">";

  Returned = {IR->createGlobal(Word, "result.value"),
              IR->createGlobal(Word, "result.mask")};
  for (Instruction *Return : F.collect(Opcode::Ret)) {
    IRBuilder B = IRBuilder::before(*Return);
    std::array<Value *, 2> Given{B.getConstant(Word, 0),
                                 B.getConstant(Word, 0)};
    if (GivesTnum)
      Given = {Return->getOperand(*Fields[0]), Return->getOperand(*Fields[1])};
    else if (GivesNumber)
      Given[0] = F.getReturnType() == Word
                     ? Return->getOperand(0)
                     : B.createOp(getShownExtension(F.getReturnType()),
                                  Return->getOperand(0), Word);
    for (auto [V, S] : llvm::zip(Given, Returned))
      B.createAssume(B.createOp(Op::Eq, {V, B.createLoad(S)}));
    B.createAssert(B.getBool(false), "the function returns", AssertKind::Goal);
  }
}

Error KernelFunction::prepare() {
  Function &F = IR->getEntry();
  auto Refuse = [&](SourceLoc Loc, const Twine &Why) {
    return makeError(IR->getFileName(Loc), Loc, Why);
  };
  for (const Function *Caller : IR->functions())
    for (const Instruction *Call : Caller->collect(Opcode::Call))
      if (Call->getCallee()->is(FunctionKind::External))
        return Refuse(Call->getLoc(),
                      quote(Call->getCallee()->getName()) + " has no body");
  if (IR->Memory)
    return Refuse({}, quote(F.getName()) +
                          " uses pointers; pass and return tnums by value");
  lowerContracts(*IR, CallMeaning::RunsBody);
  if (const Instruction *Call = inlineCalls(F))
    return Refuse(Call->getLoc(), "this call is recursive, or too large");

  // An assumption would hide the operands that fail it from every lemma.
  for (Instruction *Assume : F.collect(Opcode::Assume)) {
    Assumptions.insert(IRBuilder::before(*Assume).createAssert(
        Assume->getOperand(0), "an assumption fails"));
    Assume->erase();
  }
  Parameters = pairFields(llvm::to_vector_of<const Value *>(F.arguments()));
  for (const Operand &P : Parameters)
    Signature += P.Mask ? 't' : isWord(P.Bits->getType()) ? 'i' : '?';
  captureResults();
  // Otherwise each `do ... while (0)` of a macro would count as a loop.
  for (Instruction *Branch : F.collect(Opcode::CondBr))
    if (const auto *Known = dyn_cast<Constant>(Branch->getOperand(0)))
      foldBranch(*Branch->getParent(),
                 Branch->blocks()[Known->getValue().isZero()]);
  removeUnreachableBlocks(F);
  for (Instruction *Abort : F.collect(Opcode::Abort))
    IRBuilder::before(*Abort).createAssert(F.getConstant(Type::getBool(), 0),
                                           "the function aborts");
  promoteSlots(F);
  for (Instruction *Store : F.collect(Opcode::Store))
    Store->erase();
  removeDeadCode(F);
  if (!Nest.emplace(Graph.emplace(F)).isWalkable())
    return Refuse({}, "a loop has several entries, or is nested too deeply");
  return Error::success();
}

/// Adds to \p C the return that happens under \p Condition, which equates the
/// \p Unknowns with what is returned. Solving for them makes the result a
/// function of the arguments, which can be evaluated.
static void addReturn(KernelFunction::Call &C, Term Condition,
                      ArrayRef<Term> Unknowns) {
  TermBuilder &Terms = *C.Returns.Terms;
  Substitution Solve(Terms);
  std::array<Term, 2> Given{};
  for (Term T : collectSubterms(Condition))
    for (auto [Unknown, Solution] : llvm::zip_equal(Unknowns, Given))
      if (T->is(Op::Eq) && llvm::is_contained(T->operands(), Unknown)) {
        Solution = T->getOperand(T->getOperand(0) == Unknown);
        Solve.set(T, Terms.getBool(true));
      }
  if (!Given[0] || !Given[1])
    llvm::report_fatal_error("a return has lost its assumptions");
  SymbolicBool Happens{&Terms, Solve(Condition)};
  SymbolicTnum Result{{&Terms, Given[0]}, {&Terms, Given[1]}};
  C.Result = C.Returns.T->isFalse()
                 ? Result
                 : SymbolicTnum::select(Happens, Result, C.Result);
  C.Returns = C.Returns || Happens;
}

KernelFunction::Call
KernelFunction::call(ArrayRef<SymbolicTnum> Arguments,
                     ArrayRef<const Loop *> Inductive) const {
  constexpr uint64_t MaxInstructions = 200'000;
  TermBuilder &Terms = *Arguments.front().Value.Terms;
  InputVariables Inputs;
  for (auto [P, Given] : llvm::zip_equal(Parameters, Arguments)) {
    Type Ty = P.Bits->getType();
    Inputs[P.Bits] = Ty.isBool() ? (!Given.Value.isZero()).T
                                 : Given.Value.zextOrTrunc(Ty.getWidth()).T;
    if (P.Mask)
      Inputs[P.Mask] = Given.Mask.T;
  }
  std::array<Term, 2> Unknowns;
  for (auto [Unknown, S] : llvm::zip_equal(Unknowns, Returned))
    Inputs[S] = Unknown = Terms.createVariable(S->getType(), S->getName());
  std::vector Plans(loops().size(), LoopPlan{KernelWidth + 2});
  LoopVocabularies Vocabularies(loops().size());
  for (const Loop *L : Inductive) {
    Plans[L->Index] = {0, 0};
    llvm::append_range(Vocabularies[L->Index],
                       llvm::make_pointer_range(L->Header->phis()));
  }

  SymbolicBool Never{&Terms, Terms.getBool(false)};
  Call C{encodeFunction(*Nest, Terms, Plans, Vocabularies,
                        {MaxInstructions, {}, &Inputs}),
         Never,
         Never,
         Never,
         Arguments.front().getZero(),
         Never};
  C.IsCut.T = C.VC.getAnyCut(Terms);
  for (const Encoding::Failure &F : C.VC.Failures) {
    if (F.Assert->is(AssertKind::Goal)) {
      addReturn(C, F.Condition, Unknowns);
      continue;
    }
    C.Fails = C.Fails || SymbolicBool{&Terms, F.Condition};
    if (Assumptions.contains(F.Assert))
      C.IsRuledOut = C.IsRuledOut || SymbolicBool{&Terms, F.Condition};
  }
  return C;
}
