//===- Congruence.cpp - Sets of evenly spaced integers --------------------===//

#include "ts/Domains/Congruence.h"

using namespace ts;

Congruence Congruence::get(const BigInt &Modulus, const BigInt &Residue) {
  BigInt Step = Modulus.abs(),
         Least = Modulus.isZero() ? Residue : Residue.mod(Modulus);
  Congruence Result;
  if (Step.isSmall() && Least.isSmall()) {
    Result.Modulus = Step.getSmall();
    Result.Residue = Least.getSmall();
  }
  return Result;
}

Congruence Congruence::join(Congruence Other) const {
  if (isEverything() || *this == Other)
    return *this;
  return get(BigInt::gcd(BigInt::gcd(Modulus, Other.Modulus),
                         BigInt(Residue) - Other.Residue),
             Residue);
}

Congruence Congruence::operator+(Congruence Other) const {
  if (isEverything() || Other.isEverything())
    return {};
  return get(BigInt::gcd(Modulus, Other.Modulus),
             BigInt(Residue) + Other.Residue);
}

Congruence Congruence::operator*(Congruence Other) const {
  BigInt M = Modulus, R = Residue;
  return get(BigInt::gcd(M * Other.Modulus,
                         BigInt::gcd(M * Other.Residue, R * Other.Modulus)),
             R * Other.Residue);
}

Congruence Congruence::wrap(unsigned Width) const {
  return get(BigInt::gcd(Modulus, BigInt(1) << Width), Residue);
}
