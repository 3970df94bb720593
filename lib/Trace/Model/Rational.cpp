//===- Rational.cpp - Exact fractions -------------------------------------===//

#include "ts/Trace/Rational.h"
#include "ts/Support/Limits.h"
#include "llvm/ADT/StringExtras.h"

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

std::optional<Rational> Rational::parse(StringRef Text) {
  if (int64_t Whole; !Text.getAsInteger(10, Whole))
    return Whole;
  bool IsNegative = Text.consume_front("-");
  StringRef Digits = Text.take_front(Text.find_first_of("eE"));
  auto [Whole, Fraction] = Digits.split('.');
  if (Whole.empty() || !llvm::all_of(Whole, llvm::isDigit) ||
      !llvm::all_of(Fraction, llvm::isDigit) ||
      Whole.size() + Fraction.size() > limits::LiteralDigits)
    return std::nullopt;
  Rational Value = fromDecimal(Digits);
  if (Digits.size() < Text.size()) {
    StringRef Power = Text.drop_front(Digits.size() + 1);
    bool Divides = !Power.consume_front("+") && Power.consume_front("-");
    size_t Exponent;
    if (Power.getAsInteger(10, Exponent) || Exponent > limits::LiteralDigits)
      return std::nullopt;
    Value =
        Divides ? Value / powerOfTen(Exponent) : Value * powerOfTen(Exponent);
  }
  return IsNegative ? -Value : Value;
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
