//===- LoopView.cpp - The program as seen from one header -----------------===//

#include "Invariants/LoopView.h"
#include "Invariants/CellCandidates.h"
#include "ts/Analysis/Liveness.h"
#include "ts/Transforms/Contracts.h"

using namespace ts;

static constexpr unsigned MaxDepth = 12;
static constexpr size_t MaxPhis = 48, MaxFixed = 10, MaxComparisons = 24,
                        MaxBlocks = 400, MaxHints = 200;

namespace {
/// Writes values in terms of what is visible at one header.
class Expresser {
public:
  Expresser(Problem &P, const Loop &L) : P(P), L(L) {}
  /// \returns null if there is no such term. For a later phi it guesses one of
  /// the operands, which is good enough for a candidate.
  Term express(const Value *V, unsigned Depth = MaxDepth);
  void set(const Value *V, Term T) { Known[V] = T; }

private:
  Term expressAnew(const Instruction &I, unsigned Depth);

  Problem &P;
  const Loop &L;
  llvm::DenseMap<const Value *, Term> Known;
};
} // namespace

Term Expresser::expressAnew(const Instruction &I, unsigned Depth) {
  const BasicBlock *Home = I.getParent();
  bool IsVisible = Home == L.Header
                       ? I.is(Opcode::Phi)
                       : P.getNest().getCFG().dominates(Home, L.Header);
  if (I.is(Opcode::Apply) && Depth > 0) {
    SmallVector<Term, 3> Operands;
    for (const Value *Operand : I.operands())
      Operands.push_back(express(Operand, Depth - 1));
    if (!llvm::is_contained(Operands, nullptr))
      return P.getTerms().apply(I.getOp(), Operands, I.getType());
  }
  if (IsVisible)
    return P.getVariable(&I);
  return I.is(Opcode::Phi) && Depth > 0 ? express(I.getOperand(0), Depth - 1)
                                        : nullptr;
}

Term Expresser::express(const Value *V, unsigned Depth) {
  if (const auto *C = dyn_cast<Constant>(V))
    return P.getTerms().getConstant(V->getType(), C->getValue());
  if (isa<Argument>(V))
    return P.getVariable(V);
  if (Range R = P.getRanges().getRange(V); R.isSingle())
    return P.getTerms().getConstant(V->getType(), R.getSingle());
  if (auto Found = Known.find(V); Found != Known.end())
    return Found->second;
  Term Result = expressAnew(*cast<Instruction>(V), Depth);
  return Known[V] = Result;
}

static void viewCell(Problem &P, const Argument &Cell, LoopView &View) {
  constexpr size_t MaxFacts = 12;
  TermBuilder &Terms = P.getTerms();
  const Loop &L = *View.Where;
  View.Cell = P.getVariable(&Cell);
  for (const Instruction *Assert : P.getFunction().collect(Opcode::Assert)) {
    const auto *Either = dyn_cast<Instruction>(Assert->getOperand(0));
    const auto *Elsewhere = Either && Either->is(Op::Or)
                                ? dyn_cast<Instruction>(Either->getOperand(0))
                                : nullptr;
    if (!Elsewhere || !Elsewhere->is(Op::Ne) ||
        Elsewhere->getOperand(1) != &Cell)
      continue;
    Expresser AtCell(P, L);
    AtCell.set(Elsewhere->getOperand(0), View.Cell);
    if (Term Claim = AtCell.express(Either->getOperand(1));
        Claim && View.CellClaims.size() < MaxFacts)
      View.CellClaims.push_back(Claim);
  }

  // The element that an iteration reads is still what it was on entry.
  Expresser Names(P, L), Unwritten(P, L);
  for (auto [Now, AtEntry] : View.Phis)
    if (AtEntry && Now->getSort().isArray())
      Unwritten.set(P.getValue(Now), AtEntry);
  for (const BasicBlock *Block : L.Members)
    for (const Instruction &I : *Block) {
      Term Array = I.is(Op::Write) ? Names.express(I.getOperand(0)) : nullptr;
      Term Index = Array ? Names.express(I.getOperand(1)) : nullptr;
      Term Written = Index ? Unwritten.express(I.getOperand(2)) : nullptr;
      while (Written && Array->is(Op::Write))
        Array = Array->getOperand(0);
      if (Written && View.Writes.size() < MaxFacts)
        View.Writes.push_back(
            Terms.eq(Terms.apply(Op::Read, {Array, Index}), Written));
    }
}

static LoopView viewLoop(Problem &P, const Loop &L,
                         ArrayRef<const Value *> State) {
  LoopView View{&L};
  Expresser Names(P, L);
  const CFG &Graph = P.getNest().getCFG();
  auto AddNew = [](std::vector<Term> &List, Term T, size_t Limit) {
    if (T && !T->isConstant() && List.size() < Limit &&
        !llvm::is_contained(List, T))
      List.push_back(T);
  };

  for (const Instruction &Phi : L.Header->phis()) {
    if (Names.express(&Phi)->isConstant() || View.Phis.size() == MaxPhis)
      continue;
    bool HasOneEntry =
        Phi.blocks().size() > 1 && !P.getNest().contains(L, Phi.blocks()[0]) &&
        llvm::all_of(Phi.blocks().drop_front(), [&](const BasicBlock *From) {
          return P.getNest().contains(L, From);
        });
    View.Phis.push_back(
        {P.getVariable(&Phi),
         HasOneEntry ? Names.express(Phi.getOperand(0)) : nullptr});
    AddNew(View.Fixed, View.Phis.back().AtEntry, MaxFixed / 2);
  }
  for (const Value *V : State.drop_front(llvm::range_size(L.Header->phis())))
    AddNew(View.Fixed, Names.express(V), MaxFixed);

  // Those of an outer loop come before the header, but matter as well.
  const Loop *Outermost = &L;
  while (Outermost->Parent->Parent)
    Outermost = Outermost->Parent;
  unsigned Here = Graph.getPosition(L.Header),
           Outer = Graph.getPosition(Outermost->Header);
  for (ArrayRef<BasicBlock *> Blocks :
       {Graph.blocks().drop_front(Here),
        Graph.blocks().slice(Outer, Here - Outer)})
    for (const BasicBlock *Block : Blocks.take_front(MaxBlocks))
      for (const Instruction &I : *Block)
        if (Term T = I.is(Opcode::Apply) && isComparison(I.getOp())
                         ? Names.express(&I)
                         : nullptr) {
          T = T->is(Op::Not) ? T->getOperand(0) : T;
          AddNew(View.Comparisons,
                 T->isApplication() && isComparison(T->getOp()) ? T : nullptr,
                 MaxComparisons);
        }

  for (const Instruction &I : *L.Header)
    if (const Value *Hint = I.is(Opcode::Assert) ? I.getOperand(0) : getHint(I))
      AddNew(View.Hints, Names.express(Hint, 8 * MaxDepth), MaxHints);

  std::vector<Term> All = View.Hints;
  for (auto [Now, AtEntry] : View.Phis)
    llvm::append_values(All, Now, AtEntry ? AtEntry : Now);
  llvm::append_range(All, llvm::concat<Term>(View.Fixed, View.Comparisons));
  View.Variables = collectVariables(All);
  if (ArrayRef<Argument *> Arguments = P.getFunction().arguments();
      !Arguments.empty() && Arguments.back()->getName() == CellName)
    viewCell(P, *Arguments.back(), View);
  return View;
}

std::vector<LoopView> ts::viewLoops(Problem &P) {
  std::vector<LoopView> Views;
  LoopVocabularies States = findLoopStates(P.getNest());
  for (const Loop &L : P.loops())
    if (P.getRanges().isReachable(L.Header) && P.leadsToOpenAssertion(L))
      Views.push_back(viewLoop(P, L, States[L.Index]));
  return Views;
}
