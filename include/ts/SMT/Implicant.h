//===- Implicant.h - The case that a model is in ----------------*- C++ -*-===//
#ifndef TS_SMT_IMPLICANT_H
#define TS_SMT_IMPLICANT_H

#include "ts/SMT/Polyhedron.h"

namespace ts {
/// Generalises a model to a polyhedron, in which every disjunction and choice
/// goes the same way.
///
/// Arithmetic on `iN` is read as that of integers wherever it does not wrap in
/// the model, so with `iN` the polyhedron is only a guess.
class Implicant {
public:
  /// \p Evaluate gives the value of a term in the model.
  explicit Implicant(std::function<BigInt(Term)> Evaluate)
      : Evaluate(std::move(Evaluate)) {}

  /// Adds facts that give \p Formula the value that it has in the model.
  void explain(Term Formula);
  /// \p T as a polynomial. Adds facts under which the two are equal.
  Polynomial read(Term T);
  /// Whether some formula's value rests on the Boolean \p Variable.
  bool dependsOn(Term Variable) const { return Explained.contains(Variable); }

  Polyhedron Facts;

private:
  bool holds(Term Formula) { return !Evaluate(Formula).isZero(); }
  void explainPending();
  void explainComparison(Term Comparison);
  SmallVector<Term, 2> getParts(Term T);
  bool wraps(Term T);
  Polynomial assemble(Term T, ArrayRef<Term> Parts);
  Polynomial expand(Term Root);

  std::function<BigInt(Term)> Evaluate;
  SmallVector<Term> Pending;
  llvm::DenseSet<Term> Explained;
  llvm::DenseMap<Term, Polynomial> Expanded;
};
} // namespace ts

#endif // TS_SMT_IMPLICANT_H
