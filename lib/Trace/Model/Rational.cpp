//===- Rational.cpp - Exact fractions -------------------------------------===//

#include "ts/Trace/Rational.h"

using namespace ts;
using namespace ts::trace;

static BigInt powerOfTen(size_t Exponent) {
  return *BigInt::parse("1" + std::string(Exponent, '0'));
}

Rational::Rational(const BigInt &Top, const BigInt &Bottom) : Numerator(Top) {
  if (Bottom == 1)
    return;
  BigInt Common = BigInt::gcd(Top, Bottom) * Bottom.sign();
  Numerator = Top / Common;
  Denominator = Bottom / Common;
}

Rational Rational::fromDecimal(StringRef Text) {
  auto [Whole, Fraction] = Text.split('.');
  return {*BigInt::parse((Whole + Fraction).str()),
          powerOfTen(Fraction.size())};
}

std::optional<std::string> Rational::toDecimal() const {
  // A denominator made of twos and fives has fewer of each than it has bits.
  size_t Places = Denominator.bitLength();
  BigInt Scale = powerOfTen(Places);
  if (!(Scale % Denominator).isZero())
    return std::nullopt;
  std::string Digits = (Numerator.abs() * (Scale / Denominator)).toString();
  if (Digits.size() <= Places)
    Digits.insert(0, Places + 1 - Digits.size(), '0');
  StringRef Fraction = StringRef(Digits).take_back(Places).rtrim('0');
  return ((isNegative() ? "-" : "") + StringRef(Digits).drop_back(Places) +
          "." + (Fraction.empty() ? "0" : Fraction))
      .str();
}

std::string Rational::toString() const {
  if (isInteger())
    return Numerator.toString();
  return toDecimal().value_or(Numerator.toString() + "/" +
                              Denominator.toString());
}
