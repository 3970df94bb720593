//===- Guesses.cpp - Likely contracts of recursive functions --------------===//

#include "Engines/Guesses.h"
#include "ts/Analysis/CallGraph.h"
#include "ts/IR/IRBuilder.h"
#include "ts/Infer/Candidates.h"
#include "ts/Transforms/Contracts.h"
#include "ts/Transforms/Scalar.h"

#include "ts/IR/Clone.h"

using namespace ts;

namespace {
/// The place just before or after the call of a shell, seen as a loop's header.
struct Station {
  Instruction *Marker;
  LoopView View;
  /// One for each variable of the view.
  std::vector<Value *> Values;

  Term watch(TermBuilder &Terms, Value *V) {
    Values.push_back(V);
    return View.Variables.emplace_back(
        Terms.createVariable(V->getType(), V->getName()));
  }
};
} // namespace

/// The comparisons of \p Body that depend only on \p Arguments.
static std::vector<Term> findComparisons(TermBuilder &Terms,
                                         const Function &Given,
                                         ArrayRef<Term> Arguments) {
  Function &Body = *cloneFunction(Given, Given.getName() + ".promoted",
                                  FunctionKind::Helper);
  promoteSlots(Body);
  std::vector<Term> Known(Body.getNumIds()), Comparisons;
  for (auto [A, T] : llvm::zip_equal(Body.arguments(), Arguments))
    Known[A->getId()] = T;
  for (const Instruction *I : Body.collect(Opcode::Apply)) {
    SmallVector<Term, 3> Operands;
    for (const Value *V : I->operands())
      Operands.push_back(
          isa<Constant>(V)
              ? Terms.getConstant(V->getType(), cast<Constant>(V)->getValue())
              : Known[V->getId()]);
    if (llvm::is_contained(Operands, nullptr))
      continue;
    Term T = Known[I->getId()] =
        Terms.apply(I->getOp(), Operands, I->getType());
    T = T->is(Op::Not) ? T->getOperand(0) : T;
    if (T->isApplication() && isComparison(T->getOp()))
      Comparisons.push_back(T);
  }
  return Comparisons;
}

static void addStations(TermBuilder &Terms, const Shell &S,
                        std::vector<Station> &Stations) {
  constexpr size_t MaxGlobals = 6;
  std::vector<Slot *> Modified = getModifiedGlobals(*S.F);
  llvm::SmallSetVector<Slot *, 8> Globals;
  for (const Function *F : findCallees(*S.F))
    for (const Instruction *Access : F->collect(
             [](const Instruction &I) { return I.getSlot() != nullptr; }))
      if (Slot *Global = Access->getSlot(); !Global->isLocal() &&
                                            !Global->getType().isArray() &&
                                            Globals.size() < MaxGlobals)
        Globals.insert(Global);

  IRBuilder Early = IRBuilder::before(*S.Call),
            Late = IRBuilder::after(*S.Call);
  Station Before{};
  for (Value *Passed : S.Call->operands())
    Before.watch(Terms, Passed);
  Before.View.Comparisons =
      findComparisons(Terms, *S.Call->getCallee(), Before.View.Variables);
  for (Slot *Global : Globals)
    Before.watch(Terms, Early.createLoad(Global));

  Station After = Before;
  for (Term Variable : Before.View.Variables) {
    Before.View.Phis.push_back({Variable, nullptr});
    if (Variable->getSort().isIntegral())
      After.View.Fixed.push_back(Variable);
  }
  if (!S.Call->getType().isVoid())
    After.View.Phis.push_back({After.watch(Terms, S.Call), nullptr});
  for (auto [Global, Old] : llvm::zip_equal(
           Globals, ArrayRef(Before.View.Variables).take_back(Globals.size())))
    if (llvm::is_contained(Modified, Global))
      After.View.Phis.push_back(
          {After.watch(Terms, Late.createLoad(Global)), Old});
  Before.Marker = Early.createStep();
  After.Marker = Late.createStep();
  llvm::append_values(Stations, std::move(Before), std::move(After));
}

static Value *emitTerm(IRBuilder &B, Term Root,
                       llvm::DenseMap<Term, Value *> &Emitted) {
  visitBottomUp(
      Root, [&](Term T) { return Emitted.contains(T); },
      [&](Term T) {
        SmallVector<Value *> Operands;
        for (Term Operand : T->operands())
          Operands.push_back(Emitted.lookup(Operand));
        while (Operands.size() > getArity(T->getOp())) {
          Value *Last = Operands.pop_back_val();
          Operands.back() = B.createOp(T->getOp(), {Operands.back(), Last});
        }
        Emitted[T] = T->isConstant()
                         ? static_cast<Value *>(
                               B.getConstant(T->getSort(), T->getValue()))
                         : B.createOp(T->getOp(), Operands, T->getSort());
      });
  return Emitted.lookup(Root);
}

void ts::addGuesses(Problem &P, ArrayRef<Shell> Shells, Budget B) {
  using enum CandidateKind;
  TermBuilder Terms;
  std::vector<Station> Stations;
  for (const Shell &S : Shells)
    addStations(Terms, S, Stations);
  InputGenerator Generator(P, /*Seed=*/3);
  std::vector<Probe> Probes;
  for (const Station &S : Stations)
    Probes.push_back(
        {S.Marker, S.View.Variables, {S.Values.begin(), S.Values.end()}});
  std::vector<Samples> Tables = sampleStates(
      P, Shells.front().F->getModule(), Probes, Generator, B, Sampling::Usual);

  for (auto [S, Table] : llvm::zip_equal(Stations, Tables)) {
    llvm::DenseMap<Term, Value *> Emitted;
    for (auto [Variable, V] : llvm::zip_equal(S.View.Variables, S.Values))
      Emitted[Variable] = V;
    IRBuilder Here = IRBuilder::before(*S.Marker);
    for (CandidateKind Kind :
         ArrayRef({Linear, Guarded, Nonlinear}).take_front(B.Round + 1).vec())
      for (Term Guess : guessInvariants(Terms, S.View, Table,
                                        Generator.getConstants(), Kind))
        Here.createAssert(emitTerm(Here, Guess, Emitted),
                          "a guessed contract fails", AssertKind::Guess);
  }
}
