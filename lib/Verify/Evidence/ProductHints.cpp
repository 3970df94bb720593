//===- ProductHints.cpp - Steps that a checker would miss -----------------===//

#include "Evidence/ProductHints.h"
#include "ts/SMT/Budget.h"
#include "ts/SMT/Polynomial.h"
#include "ts/Verify/Engine.h"

using namespace ts;

/// Our solver multiplies each side of a choice by itself. These say that the
/// product of the whole choice is then the same.
static void addChoiceLemmas(TermBuilder &Terms, ArrayRef<Term> Formulas,
                            std::vector<ProductLemma> &Lemmas) {
  constexpr size_t MaxProducts = 4000;
  llvm::SetVector<Term> Products;
  for (Term T : collectSubterms(Formulas))
    if (T->is(Op::Mul) && T->getSort().isInt() && isNonlinear(T))
      Products.insert(T);
  for (size_t Next = 0; Next < std::min(Products.size(), MaxProducts); ++Next) {
    Polynomial Sum = Polynomial::expand(Products[Next]).value_or(Polynomial());
    for (const auto &[Factors, Coefficient] : Sum.getCoefficients()) {
      const Term *Choice =
          llvm::find_if(Factors, [](Term T) { return T->is(Op::Ite); });
      if (Choice == Factors.end() || Factors.size() == 1)
        continue;
      Term Rest = Terms.getInt(1);
      for (const Term &Factor : Factors)
        Rest = &Factor == Choice ? Rest : Terms.mul(Rest, Factor);
      for (Term Side : (*Choice)->operands().drop_front()) {
        Products.insert(Terms.mul(Side, Rest));
        Lemmas.push_back({Terms.sub(*Choice, Side), Rest, /*IsEquation=*/true});
      }
    }
  }
}

std::vector<ProductLemma> ts::findProductHints(SolverContext &Solvers,
                                               Deadline Limit,
                                               TermBuilder &Terms,
                                               ArrayRef<Term> Faults) {
  std::vector<ProductLemma> Lemmas;
  Term Whole = Terms.disjoin(Faults);
  if (!isNonlinear(Whole) || llvm::any_of(collectSubterms(Whole), [](Term T) {
        return T->getSort().isBits() || T->isCall();
      }))
    return Lemmas;
  Solver Prover(Solvers, Limit);
  Prover.keepLinear();

  for (Term Fault : Faults)
    if (Prover.check(Budget{3}.forSolver(), Fault) == Satisfiability::Unsat)
      llvm::append_range(Lemmas, Prover.getProductLemmas(Terms));
  addChoiceLemmas(Terms, Whole, Lemmas);

  llvm::DenseSet<std::tuple<Term, Term, unsigned>> Seen;
  std::erase_if(Lemmas, [&](const ProductLemma &L) {
    return !Seen.insert({L.Left, L.Right, L.IsEquation}).second;
  });
  return Lemmas;
}
