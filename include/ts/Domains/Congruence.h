//===- Congruence.h - Sets of evenly spaced integers ------------*- C++ -*-===//
#ifndef TS_DOMAINS_CONGRUENCE_H
#define TS_DOMAINS_CONGRUENCE_H

#include "ts/Support/BigInt.h"

namespace ts {
/// The integers `Residue + k * Modulus`; with a modulus of 0, a single one.
/// Whatever does not fit in 64 bits becomes all integers.
class Congruence {
public:
  /// All integers.
  Congruence() = default;
  static Congruence of(const BigInt &Value) {
    return Value.isSmall() ? Congruence(0, Value.getSmall()) : Congruence();
  }
  static Congruence get(const BigInt &Modulus, const BigInt &Residue);

  int64_t getModulus() const { return Modulus; }
  int64_t getResidue() const { return Residue; }
  bool isEverything() const { return Modulus == 1; }
  bool contains(const BigInt &Value) const {
    return Modulus == 0 ? Value == Residue : Value.mod(Modulus) == Residue;
  }
  bool intersects(Congruence Other) const {
    return isEverything() || Other.isEverything() ||
           (*this - Other).contains(0);
  }
  friend bool operator==(Congruence, Congruence) = default;

  Congruence join(Congruence Other) const;
  Congruence operator+(Congruence Other) const;
  Congruence operator-(Congruence Other) const {
    return *this + Other * of(-1);
  }
  Congruence operator*(Congruence Other) const;
  /// What is still known once any multiple of 2^Width is added.
  Congruence wrap(unsigned Width) const;

private:
  Congruence(int64_t Modulus, int64_t Residue)
      : Modulus(Modulus), Residue(Residue) {}

  int64_t Modulus = 1, Residue = 0;
};
} // namespace ts

#endif // TS_DOMAINS_CONGRUENCE_H
