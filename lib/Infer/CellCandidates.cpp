//===- CellCandidates.cpp - Invariants about one element ------------------===//

#include "ts/Infer/CellCandidates.h"

#include "llvm/ADT/SetVector.h"

using namespace ts;

/// The indices in \p Formulas that depend on \p Counter.
static llvm::SmallSetVector<Term, 4> findIndices(ArrayRef<Term> Formulas,
                                                 Term Counter) {
  llvm::SmallSetVector<Term, 4> Indices;
  for (Term T : collectSubterms(Formulas))
    if (T->is(Op::Read) && mentions(T->getOperand(1), Counter))
      Indices.insert(T->getOperand(1));
  return Indices;
}

namespace {
/// Guesses that what an iteration did still holds of the cells that the loop
/// has passed, and that the others are as they were.
class CellGuesser {
public:
  CellGuesser(TermBuilder &Terms, const LoopView &View);
  std::vector<Term> guess();

private:
  void followCounter(Term Counter);
  /// \p Place moves with \p Counter, and is \p At in the iteration that
  /// deals with the cell.
  void addSweep(Term Counter, Term Place, Term At);

  TermBuilder &Terms;
  const LoopView &View;
  Substitution AtEntry;
  /// The elements that the claims are about.
  llvm::SmallSetVector<Term, 4> Claimed;
  std::vector<Term> Steps, Untouched;
  llvm::SmallSetVector<Term, 32> Candidates;
};
} // namespace

static constexpr size_t MaxIndices = 3;

CellGuesser::CellGuesser(TermBuilder &Terms, const LoopView &View)
    : Terms(Terms), View(View), AtEntry(Terms),
      Claimed(findIndices(View.CellClaims, View.Cell)), Steps(View.Writes) {
  for (Term Comparison : View.Comparisons)
    llvm::append_values(Steps, Comparison, Terms.negate(Comparison));
  // Where the claims cannot be stated, the loop's own indices have to do.
  for (auto [Counter, Initial] : View.Phis)
    if (Counter->getSort() == View.Cell->getSort())
      for (Term Index : findIndices(Steps, Counter))
        if (Claimed.size() < MaxIndices)
          Claimed.insert(Substitution(Terms, Counter, View.Cell)(Index));
  if (Claimed.empty())
    Claimed.insert(View.Cell);

  for (auto [Now, Initial] : View.Phis) {
    if (!Initial)
      continue;
    AtEntry.set(Now, Initial);
    for (Term Index : Claimed.getArrayRef().take_front(MaxIndices)) {
      if (!Now->getSort().isArray() ||
          Now->getSort().getIndex() != Index->getSort())
        continue;
      Term Same = Terms.eq(Terms.apply(Op::Read, {Now, Index}),
                           Terms.apply(Op::Read, {Initial, Index}));
      // A cell that is far enough out would wrap onto another.
      if (Sort S = View.Cell->getSort(); Index != View.Cell && S.getWidth() > 8)
        Same = Terms.implies(
            Terms.apply(Op::ULt,
                        {View.Cell, Terms.getConstant(
                                        S, BigInt(1) << (S.getWidth() - 3))}),
            Same);
      Untouched.push_back(Same);
    }
  }
}

void CellGuesser::addSweep(Term Counter, Term Place, Term At) {
  Substitution Then(Terms, Place, At);
  std::vector<Term> Facts = View.CellClaims;
  for (Term Step : Steps)
    if (!findIndices(Step, Counter).empty())
      Facts.push_back(Then(Step));

  Sort S = At->getSort();
  Term First = AtEntry(Place), Zero = Terms.getConstant(S, 0),
       IsVisited = Terms.getBool(true);
  if (SmallVector<Term, 2> Strides = View.getStrides(Terms, Place);
      Strides.size() == 1 && Strides[0]->isConstant() &&
      Strides[0]->getValue().abs() > 1)
    IsVisited = Terms.eq(Terms.apply(S.isInt() ? Op::EMod : Op::Rem,
                                     {Terms.sub(At, First), Strides[0]}),
                         Zero);
  for (Term Between :
       {Terms.conjoin(Terms.le(First, At), Terms.lt(At, Place)),
        Terms.conjoin(Terms.lt(Place, At), Terms.le(At, First)),
        Terms.conjoin(Terms.le(Zero, At), Terms.lt(At, Place))}) {
    Term Passed = Terms.conjoin(Between, IsVisited);
    for (Term Fact : Facts)
      Candidates.insert(Terms.implies(Passed, Fact));
    for (Term Fact : Untouched)
      Candidates.insert(Terms.disjoin(Passed, Fact));
  }
}

void CellGuesser::followCounter(Term Counter) {
  llvm::SmallSetVector<Term, 4> Indices = findIndices(Steps, Counter);
  for (Term Index : Indices.getArrayRef().take_front(MaxIndices))
    for (Term Wanted : Claimed.getArrayRef().take_front(MaxIndices)) {
      bool IsSolved = false;
      for (int Lead : {0, 1, -1})
        if (Term At = Terms.add(View.Cell, Lead);
            Counter->getSort() == At->getSort() &&
            Substitution(Terms, Counter, At)(Index) == Wanted) {
          addSweep(Counter, Counter, At);
          IsSolved = true;
        }
      if (!IsSolved && Index->getSort() == Wanted->getSort())
        addSweep(Counter, Index, Wanted);
    }
}

std::vector<Term> CellGuesser::guess() {
  for (auto [Counter, Initial] : View.Phis)
    if (Initial && Counter->getSort().isIntegral())
      followCounter(Counter);
  return {Candidates.begin(), Candidates.end()};
}

std::vector<Term> ts::guessAboutCell(TermBuilder &Terms, const LoopView &View) {
  return CellGuesser(Terms, View).guess();
}
