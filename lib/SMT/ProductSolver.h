//===- ProductSolver.h - Products, by linear reasoning ----------*- C++ -*-===//
#ifndef TS_LIB_SMT_PRODUCTSOLVER_H
#define TS_LIB_SMT_PRODUCTSOLVER_H

#include "ProductExpander.h"
#include "Z3Solver.h"
#include "ts/SMT/Polyhedron.h"

namespace ts {
/// Decides some formulas that multiply integers, with a bounded number of
/// linear queries.
class ProductSolver {
public:
  ProductSolver(std::shared_ptr<Z3Context> Context, Deadline Limit)
      : Owner(Context->Owner), Backend(std::move(Context), Limit) {}

  /// Whether \p Formulas have such products, and nothing that rules this out.
  static bool suits(ArrayRef<Term> Formulas);
  Satisfiability check(ArrayRef<Term> Formulas, uint64_t Budget);

  /// After Unknown, this may still hold: some products are then wrong.
  bool hasModel() const { return Model.has_value(); }
  BigInt getValue(Term T);

  /// The products that the last check used, in the variables of its formulas.
  std::vector<ProductLemma> getLemmas(TermBuilder &Target);

private:
  Term hideProducts(Term Root);
  BigInt evaluate(Term Expanded);
  BigInt evaluate(const Polynomial &Sum);
  Satisfiability solve(uint64_t Budget);
  bool isRealModel(Term Formula);
  bool solveWithFixedFactors(Term Formula, uint64_t Budget);
  std::vector<Polyhedron::Product> findBrokenProducts(Term Formula);
  void findBrokenTangents(const Polyhedron::MonomialSet &Monomials,
                          std::vector<Polyhedron::Product> &Broken);
  void learn(Polyhedron::Product Lemma);
  Satisfiability refine(Term Formula, uint64_t Budget);

  SolverContext &Owner;
  TermBuilder Terms;
  ProductExpander Expander{Terms};
  /// Replaces each monomial by a variable.
  Substitution Hide{Terms};
  llvm::DenseSet<Term> Hidden;
  Z3Solver Backend;

  /// Of the current check: the last model, and the lemmas.
  llvm::DenseMap<Term, BigInt> Values;
  std::optional<Substitution> Model;
  std::vector<Polyhedron::Product> Lemmas;
};
} // namespace ts

#endif // TS_LIB_SMT_PRODUCTSOLVER_H
