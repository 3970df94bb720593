//===- RationalPolynomial.cpp - Closed forms of loops ---------------------===//

#include "ts/Interpreter/RationalPolynomial.h"
#include "llvm/ADT/STLExtras.h"

using namespace ts;

static constexpr size_t MaxSummands = 96, MaxDegree = 8,
                        MaxCoefficientBits = 512;

RationalPolynomial::RationalPolynomial(const BigInt &Constant) {
  if (Constant.bitLength() > MaxCoefficientBits)
    Denominator = 0;
  else if (!Constant.isZero())
    Summands.push_back({{}, Constant});
}

RationalPolynomial RationalPolynomial::of(Variable V) {
  RationalPolynomial Result;
  Result.Summands.push_back({{V}, 1});
  return Result;
}

RationalPolynomial RationalPolynomial::getLost() {
  RationalPolynomial Result;
  Result.Denominator = 0;
  return Result;
}

unsigned RationalPolynomial::getDegreeIn(Variable V) const {
  unsigned Degree = 0;
  for (const Summand &S : Summands)
    Degree = std::max<unsigned>(Degree, llvm::count(S.Factors, V));
  return Degree;
}

void RationalPolynomial::normalize() {
  llvm::sort(Summands, [](const Summand &A, const Summand &B) {
    return A.Factors < B.Factors;
  });
  for (size_t I = 1; I < Summands.size(); ++I)
    if (Summands[I - 1].Factors == Summands[I].Factors)
      Summands[I].Coefficient += std::exchange(Summands[I - 1].Coefficient, 0);
  std::erase_if(Summands,
                [](const Summand &S) { return S.Coefficient.isZero(); });

  BigInt Common = Denominator;
  for (const Summand &S : Summands)
    if (Common != 1)
      Common = BigInt::gcd(Common, S.Coefficient);
  bool IsLarge = Summands.size() > MaxSummands;
  for (Summand &S : Summands) {
    S.Coefficient = S.Coefficient / Common;
    IsLarge |= S.Factors.size() > MaxDegree ||
               S.Coefficient.bitLength() > MaxCoefficientBits;
  }
  Denominator = Denominator / Common;
  if (IsLarge || Denominator.bitLength() > MaxCoefficientBits)
    *this = getLost();
}

namespace ts {
RationalPolynomial operator+(const RationalPolynomial &A,
                             const RationalPolynomial &B) {
  if (A.isLost() || B.isLost())
    return RationalPolynomial::getLost();
  RationalPolynomial Sum;
  Sum.Summands.reserve(A.Summands.size() + B.Summands.size());
  for (const auto &[Factors, Coefficient] : A.Summands)
    Sum.Summands.push_back({Factors, Coefficient * B.Denominator});
  for (const auto &[Factors, Coefficient] : B.Summands)
    Sum.Summands.push_back({Factors, Coefficient * A.Denominator});
  Sum.Denominator = A.Denominator * B.Denominator;
  Sum.normalize();
  return Sum;
}

RationalPolynomial operator*(const RationalPolynomial &A,
                             const RationalPolynomial &B) {
  if (A.isLost() || B.isLost() ||
      A.Summands.size() * B.Summands.size() > 4 * MaxSummands)
    return RationalPolynomial::getLost();
  RationalPolynomial Product;
  Product.Summands.reserve(A.Summands.size() * B.Summands.size());
  for (const RationalPolynomial::Summand &X : A.Summands)
    for (const RationalPolynomial::Summand &Y : B.Summands) {
      Product.Summands.push_back({{}, X.Coefficient * Y.Coefficient});
      std::ranges::merge(X.Factors, Y.Factors,
                         std::back_inserter(Product.Summands.back().Factors));
    }
  Product.Denominator = A.Denominator * B.Denominator;
  Product.normalize();
  return Product;
}
} // namespace ts

RationalPolynomial RationalPolynomial::operator-() const {
  RationalPolynomial Negated = *this;
  for (Summand &S : Negated.Summands)
    S.Coefficient = -S.Coefficient;
  return Negated;
}

RationalPolynomial RationalPolynomial::operator/(const BigInt &Divisor) const {
  assert(Divisor > 0 && "the denominator must stay positive");
  RationalPolynomial Quotient = *this;
  Quotient.Denominator *= Divisor;
  if (!isLost())
    Quotient.normalize();
  return Quotient;
}

RationalPolynomial RationalPolynomial::substitute(
    function_ref<const RationalPolynomial *(Variable)> Lookup) const {
  if (isLost())
    return *this;
  // Most summands stay as they are.
  RationalPolynomial Kept, Changed;
  for (const Summand &S : Summands) {
    if (llvm::none_of(S.Factors, Lookup)) {
      Kept.Summands.push_back(S);
      continue;
    }
    RationalPolynomial Product = S.Coefficient;
    for (Variable V : S.Factors) {
      const RationalPolynomial *Replacement = Lookup(V);
      Product = Replacement ? Product * *Replacement : Product * of(V);
    }
    Changed = Changed + Product;
  }
  if (Kept.Summands.size() == Summands.size())
    return *this;
  return (Kept + Changed) / Denominator;
}

RationalPolynomial
RationalPolynomial::substitute(Variable V, const RationalPolynomial &By) const {
  return substitute([&](Variable Other) { return Other == V ? &By : nullptr; });
}
