//===- Paths.cpp - Path conditions that merge cheaply ---------------------===//

#include "ts/VCGen/Paths.h"

using namespace ts;

static bool areOpposite(Term A, Term B) {
  return (A->is(Op::Not) && A->getOperand(0) == B) ||
         (B->is(Op::Not) && B->getOperand(0) == A);
}

Path PathTree::extend(Path P, Term Condition) {
  if (!P || Condition->isConstant())
    return Condition->isTrue() ? P : nullptr;
  // A test is often repeated soon after, as by a loop that does not change it.
  constexpr unsigned Memory = 24;
  for (Path Earlier = P; Earlier && P->Depth - Earlier->Depth < Memory;
       Earlier = Earlier->Parent)
    if (Earlier->Last == Condition || areOpposite(Earlier->Last, Condition))
      return Earlier->Last == Condition ? P : nullptr;
  Term Whole = Terms.conjoin(P->Whole, Condition);
  return Whole->isFalse() ? nullptr
                          : new (Arena)
                                PathNode{P, Condition, Whole, P->Depth + 1};
}

PathTree::Junction PathTree::join(Path A, Path B) {
  SmallVector<Term> OnlyA, OnlyB;
  while (A != B) {
    bool StepA = A->Depth >= B->Depth;
    Path &Deeper = StepA ? A : B;
    (StepA ? OnlyA : OnlyB).push_back(Deeper->Last);
    Deeper = Deeper->Parent;
  }
  std::reverse(OnlyA.begin(), OnlyA.end());
  std::reverse(OnlyB.begin(), OnlyB.end());
  Term First = Terms.conjoin(OnlyA), Second = Terms.conjoin(OnlyB);
  if (OnlyA.empty() || OnlyB.empty() || !areOpposite(OnlyA[0], OnlyB[0]))
    return {extend(A, Terms.disjoin(First, Second)), First};
  if (OnlyA.size() == 1 && OnlyB.size() == 1)
    return {A, First};
  return {
      extend(A, Terms.ite(OnlyA[0], Terms.conjoin(ArrayRef(OnlyA).drop_front()),
                          Terms.conjoin(ArrayRef(OnlyB).drop_front()))),
      OnlyA[0]};
}
