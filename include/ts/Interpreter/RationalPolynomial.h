//===- RationalPolynomial.h - Closed forms of loops -------------*- C++ -*-===//
#ifndef TS_INTERPRETER_RATIONALPOLYNOMIAL_H
#define TS_INTERPRETER_RATIONALPOLYNOMIAL_H

#include "ts/Support/BigInt.h"
#include <vector>

namespace ts {
/// A polynomial with rational coefficients, such as n(n-1)/2, over numbered
/// variables. One that grows too large is lost, as is whatever is computed from
/// it, so a long computation needs only one test at its end.
class RationalPolynomial {
public:
  using Variable = uint32_t;
  struct Summand {
    /// In ascending order; none for the constant part.
    SmallVector<Variable, 4> Factors;
    BigInt Coefficient;

    friend bool operator==(const Summand &, const Summand &) = default;
  };

  RationalPolynomial(const BigInt &Constant = {});
  RationalPolynomial(int64_t Constant) : RationalPolynomial(BigInt(Constant)) {}
  static RationalPolynomial of(Variable V);

  bool isLost() const { return Denominator.isZero(); }
  /// The polynomial is the sum of these, divided by a positive denominator.
  ArrayRef<Summand> summands() const { return Summands; }
  const BigInt &getDenominator() const { return Denominator; }
  bool isConstant() const {
    return !isLost() && (Summands.empty() || Summands.back().Factors.empty());
  }
  unsigned getDegreeIn(Variable V) const;

  friend RationalPolynomial operator+(const RationalPolynomial &A,
                                      const RationalPolynomial &B);
  friend RationalPolynomial operator*(const RationalPolynomial &A,
                                      const RationalPolynomial &B);
  RationalPolynomial operator-() const;
  friend RationalPolynomial operator-(const RationalPolynomial &A,
                                      const RationalPolynomial &B) {
    return A + -B;
  }
  /// \p Divisor must be positive.
  RationalPolynomial operator/(const BigInt &Divisor) const;
  /// One that is lost equals nothing.
  friend bool operator==(const RationalPolynomial &A,
                         const RationalPolynomial &B) {
    return !A.isLost() && A.Denominator == B.Denominator &&
           A.Summands == B.Summands;
  }

  /// Replaces at once each variable for which \p Lookup does not give null.
  RationalPolynomial
  substitute(function_ref<const RationalPolynomial *(Variable)> Lookup) const;
  RationalPolynomial substitute(Variable V, const RationalPolynomial &By) const;

  /// The value times the denominator, where each variable V is \p Values[V].
  BigInt evaluateNumerator(const auto &Values) const {
    BigInt Sum;
    for (const Summand &S : Summands) {
      BigInt Product = S.Coefficient;
      for (Variable V : S.Factors)
        Product *= Values[V];
      Sum += Product;
    }
    return Sum;
  }

private:
  static RationalPolynomial getLost();
  void normalize();

  /// Ordered by their factors, so the constant part is the first.
  std::vector<Summand> Summands;
  /// In lowest terms; zero if the polynomial is lost.
  BigInt Denominator = 1;
};
} // namespace ts

#endif // TS_INTERPRETER_RATIONALPOLYNOMIAL_H
