//===- Polynomial.h - Terms as sums of monomials ----------------*- C++ -*-===//
#ifndef TS_SMT_POLYNOMIAL_H
#define TS_SMT_POLYNOMIAL_H

#include "ts/SMT/Term.h"
#include <map>

namespace ts {
/// A polynomial whose unknowns are terms of one sort. Expanding products is
/// valid on `int` and, modulo 2^N, on `iN`.
class Polynomial {
public:
  /// Factors in the order of terms; none for the constant part.
  using Monomial = SmallVector<Term, 2>;
  struct MonomialOrder {
    bool operator()(const Monomial &A, const Monomial &B) const;
  };
  using CoefficientMap = std::map<Monomial, BigInt, MonomialOrder>;

  static Monomial multiply(const Monomial &A, const Monomial &B);

  /// Expands the sums and products at the top of \p T.
  /// \returns nothing if the expansion grows large.
  static std::optional<Polynomial> expand(Term T);

  void add(Monomial Factors, const BigInt &Coefficient);
  /// Adds \p Other times \p Factor.
  void addMultiple(const Polynomial &Other, const BigInt &Factor);
  Polynomial operator*(const Polynomial &Other) const;
  /// Divides by the greatest common divisor of the coefficients, and returns
  /// it.
  BigInt makePrimitive();
  BigInt evaluate(function_ref<BigInt(Term)> ValueOf) const;
  BigInt getCoefficient(const Monomial &Factors) const;
  /// No coefficient is zero.
  const CoefficientMap &getCoefficients() const { return Coefficients; }
  Term toTerm(TermBuilder &Terms, Sort S) const;
  /// `this O 0`, with the negative monomials moved to the right.
  Term compareWithZero(TermBuilder &Terms, Op O, Sort S) const;

private:
  CoefficientMap Coefficients;
};

/// Whether \p T adds, subtracts, negates or multiplies.
bool isRingOperation(Term T);
/// Applies such an operation. A negation takes \p B.
Polynomial combine(Op O, const Polynomial &A, const Polynomial &B);

/// Rewrites the non-linear comparisons in \p Formula over sums of monomials,
/// splitting on the choices inside them. Linear reasoning then proves what is
/// only an identity of polynomials.
Term expandProducts(TermBuilder &Terms, Term Formula);
} // namespace ts

#endif // TS_SMT_POLYNOMIAL_H
