//===- LoopView.cpp - The program as seen from one header -----------------===//

#include "ts/Infer/LoopView.h"
#include "Claims.h"
#include "Expresser.h"
#include "ts/Analysis/Liveness.h"
#include "ts/Infer/CellCandidates.h"
#include "ts/Infer/Joins.h"
#include "ts/Infer/Obligations.h"
#include "ts/SMT/Polynomial.h"

using namespace ts;

static constexpr size_t MaxPhis = 48, MaxFixed = 10, MaxComparisons = 24,
                        MaxBlocks = 400, MaxHints = 200, MaxTests = 8;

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
    Expresser AtCell(P, L, Expresser::Guess::SameVariable);
    AtCell.set(Elsewhere->getOperand(0), View.Cell);
    // With all the cases that it allows, and with fewer and fewer.
    for (const Value *Cases = Either->getOperand(1);
         Cases && View.CellClaims.size() < MaxFacts;
         Cases =
             Cases->is(Opcode::Apply) && cast<Instruction>(Cases)->is(Op::Or)
                 ? cast<Instruction>(Cases)->getOperand(0)
                 : nullptr)
      if (Term Claim = AtCell.express(Cases);
          Claim && !Claim->isConstant() &&
          !llvm::is_contained(View.CellClaims, Claim))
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

/// By how much \p Stays, a comparison or its negation, holds: at least one if
/// it does. For an equality, only zero means anything.
static Term getDistance(TermBuilder &Terms, Term Stays) {
  bool IsNegated = Stays->is(Op::Not);
  Term Test = IsNegated ? Stays->getOperand(0) : Stays;
  if (!Test->isApplication() || !isComparison(Test->getOp()) ||
      !Test->getOperand(0)->getSort().isIntegral())
    return nullptr;
  Term Excess = Terms.sub(Test->getOperand(0), Test->getOperand(1));
  return IsNegated ? Excess : Terms.add(Terms.apply(Op::Neg, Excess), 1);
}

static void viewIteration(Problem &P, LoopView &View) {
  constexpr unsigned Depth = 8 * Expresser::UsualDepth;
  TermBuilder &Terms = P.getTerms();
  const Loop &L = *View.Where;
  Expresser First(P, L), Last(P, L, Expresser::Guess::LastWay);
  for (auto [Values, Way] :
       llvm::zip_equal(View.Next, std::array{&First, &Last}))
    for (LoopView::Changing Phi : View.Phis) {
      Term Next = Way->express(
          cast<Instruction>(P.getValue(Phi.Now))->operands().back(), Depth);
      Values.push_back(Next ? Next : Phi.Now);
    }

  for (const BasicBlock *Block : ArrayRef(L.Members).take_front(MaxBlocks)) {
    const Instruction &Branch = Block->getTerminator();
    Term Test =
        Branch.is(Opcode::CondBr) && &P.getNest().getLoopFor(Block) == &L
            ? Last.express(Branch.getOperand(0))
            : nullptr;
    if (!Test)
      continue;
    bool StaysIfTrue = P.getNest().contains(L, Branch.blocks()[0]);
    bool Leaves = !StaysIfTrue || !P.getNest().contains(L, Branch.blocks()[1]);
    std::vector<Term> &List = Leaves ? View.Distances : View.Tests;
    if (Term Distance =
            getDistance(Terms, StaysIfTrue ? Test : Terms.negate(Test));
        Distance && View.changes(Distance) && List.size() < MaxTests &&
        !llvm::is_contained(List, Distance))
      List.push_back(Distance);
  }
}

/// What the numbers that are merged at a cut were computed from, back to the
/// start of its chain.
static std::vector<Term> findSources(Problem &P, const Loop &Cut) {
  constexpr size_t MaxValues = 2000, MaxSources = 24;
  llvm::SetVector<const Value *> Seen;
  for (const Instruction &Phi : Cut.Header->phis())
    Seen.insert(&Phi);
  std::vector<Term> Sources;
  Expresser Names(P, Cut);
  for (size_t Next = 0; Next < std::min(Seen.size(), MaxValues); ++Next) {
    const auto *I = dyn_cast<Instruction>(Seen[Next]);
    bool IsMerged = I && I->is(Opcode::Phi) &&
                    (!P.getNest().isHeader(I->getParent()) ||
                     isCutAtJoin(P.getNest().getLoopFor(I->getParent())));
    if (IsMerged || (I && I->is(Opcode::Apply)))
      Seen.insert(I->operands().begin(), I->operands().end());
    else if (Term T = Names.express(Seen[Next]); T && T->isVariable())
      Sources.push_back(T);
  }
  // The oldest are the likeliest to be starting values.
  return ArrayRef(Sources).take_back(MaxSources).vec();
}

bool LoopView::changes(Term T) const {
  return llvm::any_of(collectVariables(T), [&](Term Variable) {
    return llvm::any_of(Phis, [&](Changing C) { return C.Now == Variable; });
  });
}

SmallVector<Term, 2> LoopView::getStrides(TermBuilder &Terms, Term T) const {
  SmallVector<Term, 2> Strides;
  for (ArrayRef<Term> Values : Next) {
    Substitution Step(Terms);
    for (auto [Phi, Value] : llvm::zip(Phis, Values))
      Step.set(Phi.Now, Value);
    if (std::optional<Polynomial> Sum =
            Polynomial::expand(Terms.sub(Step(T), T)))
      if (Term Stride = Sum->toTerm(Terms, T->getSort());
          !Sum->getCoefficients().empty() &&
          !llvm::is_contained(Strides, Stride))
        Strides.push_back(Stride);
  }
  return Strides;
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
  unsigned Here = Graph.getPosition(L.Header),
           Outer = Graph.getPosition(getOutermost(L).Header);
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
    if (I.is(Opcode::Assert) || I.is(Opcode::Hint))
      AddNew(View.Hints,
             Names.express(I.getOperand(0), 8 * Expresser::UsualDepth),
             MaxHints);

  std::vector<Term> All = View.Hints;
  for (auto [Now, AtEntry] : View.Phis)
    llvm::append_values(All, Now, AtEntry ? AtEntry : Now);
  llvm::append_range(All, llvm::concat<Term>(View.Fixed, View.Comparisons));
  View.Variables = collectVariables(All);
  View.State.assign(State.begin(), State.end());
  viewIteration(P, View);
  findClaims(P, View);
  llvm::append_range(All, llvm::concat<Term>(View.Claims, View.Conditions));
  for (ArrayRef<Term> Values : View.Next)
    llvm::append_range(All, Values);
  llvm::append_range(All, llvm::concat<Term>(View.Distances, View.Tests));
  if (isCutAtJoin(L))
    llvm::append_range(All, findSources(P, L));
  View.Observed = collectVariables(All);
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
