//===- Rational.h - Exact fractions -----------------------------*- C++ -*-===//
#ifndef TS_TRACE_RATIONAL_H
#define TS_TRACE_RATIONAL_H

#include "ts/Support/BigInt.h"

namespace ts::trace {
/// A fraction in lowest terms, with a positive denominator.
class Rational {
public:
  Rational() = default;
  Rational(int64_t Value) : Numerator(Value) {}
  Rational(BigInt Value) : Numerator(std::move(Value)) {}
  /// \p Bottom must not be zero.
  Rational(const BigInt &Top, const BigInt &Bottom);

  /// Reads digits with an optional dot, which is all that \p Text may hold.
  static Rational fromDecimal(StringRef Text);
  /// Reads a number with an optional sign, fraction and exponent, unless it is
  /// past the limit on digits.
  static std::optional<Rational> parse(StringRef Text);
  /// "2.0" or "0.25"; nothing if the digits would never end.
  std::optional<std::string> toDecimal() const;
  /// "2", "0.25" or "1/3".
  std::string toString() const;

  const BigInt &getNumerator() const { return Numerator; }
  const BigInt &getDenominator() const { return Denominator; }
  bool isInteger() const { return Denominator == 1; }
  bool isZero() const { return Numerator.isZero(); }
  bool isNegative() const { return Numerator.isNegative(); }
  BigInt floor() const {
    return (Numerator - Numerator.mod(Denominator)) / Denominator;
  }

  Rational operator-() const { return {-Numerator, Denominator}; }
  friend Rational operator+(const Rational &A, const Rational &B) {
    return {A.Numerator * B.Denominator + B.Numerator * A.Denominator,
            A.Denominator * B.Denominator};
  }
  friend Rational operator-(const Rational &A, const Rational &B) {
    return A + -B;
  }
  friend Rational operator*(const Rational &A, const Rational &B) {
    return {A.Numerator * B.Numerator, A.Denominator * B.Denominator};
  }
  friend Rational operator/(const Rational &A, const Rational &B) {
    return {A.Numerator * B.Denominator, A.Denominator * B.Numerator};
  }
  friend bool operator==(const Rational &, const Rational &) = default;
  friend std::strong_ordering operator<=>(const Rational &A,
                                          const Rational &B) {
    return A.Numerator * B.Denominator <=> B.Numerator * A.Denominator;
  }

private:
  BigInt Numerator;
  BigInt Denominator = 1;
};
} // namespace ts::trace

#endif // TS_TRACE_RATIONAL_H
