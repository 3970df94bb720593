//===- CellCandidates.cpp - Invariants about one element ------------------===//

#include "ts/Infer/CellCandidates.h"

#include "llvm/ADT/SetVector.h"

using namespace ts;

/// The indices in \p Formulas that depend on \p Counter.
static llvm::SmallSetVector<Term, 4> findIndices(ArrayRef<Term> Formulas,
                                                 Term Counter, Sort S) {
  llvm::SmallSetVector<Term, 4> Indices;
  for (Term T : collectSubterms(Formulas))
    if (T->is(Op::Read) && T->getOperand(1)->getSort() == S &&
        mentions(T->getOperand(1), Counter))
      Indices.insert(T->getOperand(1));
  return Indices;
}

std::vector<Term> ts::guessAboutCell(TermBuilder &Terms, const LoopView &View) {
  constexpr size_t MaxIndices = 3;
  Term Cell = View.Cell;
  llvm::SmallSetVector<Term, 32> Candidates;
  Substitution AtEntry(Terms);
  std::vector<Term> Steps = View.Writes, Untouched;
  for (auto [Now, Initial] : View.Phis)
    if (Initial) {
      AtEntry.set(Now, Initial);
      if (Now->getSort().isArray() &&
          Now->getSort().getIndex() == Cell->getSort())
        Untouched.push_back(Terms.eq(Terms.apply(Op::Read, {Now, Cell}),
                                     Terms.apply(Op::Read, {Initial, Cell})));
    }
  for (Term Comparison : View.Comparisons)
    llvm::append_values(Steps, Comparison, Terms.negate(Comparison));

  for (auto [Counter, Initial] : View.Phis) {
    if (!Initial || !Counter->getSort().isIntegral())
      continue;
    llvm::SmallSetVector<Term, 4> Indices =
        findIndices(Steps, Counter, Cell->getSort());
    for (Term Index : Indices.getArrayRef().take_front(MaxIndices)) {
      // What the iteration did that was at the cell. Its counter is known if it
      // moves in step with the index.
      Substitution Then(Terms);
      Sort S = Counter->getSort();
      Term Base = Index->is(Op::Trunc) ? Index->getOperand(0) : Index,
           Wide = Index->is(Op::Trunc)
                      ? Terms.apply(Op::SExt, Cell, Base->getSort())
                      : Cell;
      if (Base->getSort() == S && Terms.sub(Base, Counter)->isConstant())
        Then.set(Counter, Terms.sub(Wide, Terms.sub(Base, Counter)));
      Then.set(Index, Cell);
      std::vector<Term> Facts = View.CellClaims;
      for (Term Step : Steps)
        if (!findIndices(Step, Counter, Cell->getSort()).empty())
          Facts.push_back(Then(Step));

      Term First = AtEntry(Index), Next = Index;
      for (Term Passed :
           {Terms.conjoin(Terms.le(First, Cell), Terms.lt(Cell, Next)),
            Terms.conjoin(Terms.lt(Next, Cell), Terms.le(Cell, First)),
            Terms.conjoin(Terms.le(Terms.getConstant(Cell->getSort(), 0), Cell),
                          Terms.lt(Cell, Next))}) {
        for (Term Fact : Facts)
          Candidates.insert(Terms.implies(Passed, Fact));
        for (Term Fact : Untouched)
          Candidates.insert(Terms.disjoin(Passed, Fact));
      }
    }
  }
  return {Candidates.begin(), Candidates.end()};
}
