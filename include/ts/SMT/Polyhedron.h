//===- Polyhedron.h - Conjunctions of inequalities --------------*- C++ -*-===//
#ifndef TS_SMT_POLYHEDRON_H
#define TS_SMT_POLYHEDRON_H

#include "ts/SMT/Polynomial.h"
#include <set>

namespace ts {
/// A conjunction of comparisons of integer polynomials with zero. It is a
/// polyhedron in that each monomial is seen as an unknown of its own.
class Polyhedron {
public:
  using Monomial = Polynomial::Monomial;
  using MonomialSet = std::set<Monomial, Polynomial::MonomialOrder>;
  /// `Sum >= 0`, or `Sum == 0`.
  struct Fact {
    Polynomial Sum;
    bool IsEquation = false;
  };
  /// `Left.Sum * Right.Sum` is zero if Left is an equation, whatever Right.Sum
  /// is. Otherwise both are inequalities, and it is not negative.
  struct Product {
    Fact Left, Right;
    Polynomial Sum;
    /// How many of its monomials were not known before.
    unsigned NumNew = 0;
  };

  /// \p Formula as a fact, if it is a comparison that can be one. Arithmetic on
  /// `iN` is taken not to wrap.
  static std::optional<Fact> read(Term Formula);

  /// Of parallel facts, only the strongest is kept.
  /// \returns false if one at least as strong was there.
  bool add(Fact F);
  std::vector<Fact> getFacts() const;
  /// Those of degree two or more.
  MonomialSet getProductMonomials() const;

  /// Eliminates monomials other than \p Kept and their factors, as far as that
  /// does not add to the number of facts.
  void project(const MonomialSet &Kept);

  /// Products of two facts that mention one of the monomials \p Known, and at
  /// most \p MaxNew others of degree two or more.
  std::vector<Product> findProducts(const MonomialSet &Known,
                                    unsigned MaxNew) const;

private:
  struct Bounds {
    std::optional<BigInt> Low, High;
  };
  struct FormOrder {
    bool operator()(const Polynomial &A, const Polynomial &B) const;
  };

  bool eliminate(const Monomial &Unknown);
  static void appendFacts(const Polynomial &Form, const Bounds &Of,
                          std::vector<Fact> &Facts);

  /// Each form has no constant part, coprime coefficients, and a first one
  /// that is positive.
  std::map<Polynomial, Bounds, FormOrder> Forms;
};
} // namespace ts

#endif // TS_SMT_POLYHEDRON_H
