//===- ArrayValue.h - Concrete arrays, held as numbers ----------*- C++ -*-===//
#ifndef TS_SMT_ARRAYVALUE_H
#define TS_SMT_ARRAYVALUE_H

// An array's value is packed into one BigInt, so that constants, registers and
// witnesses need no second kind of value. A small number is the array that
// holds it everywhere, and equal arrays are equal numbers.

#include "ts/SMT/Sort.h"
#include "ts/Support/BigInt.h"
#include <vector>

namespace ts {
struct ArrayValue {
  /// Whether \p Value is an array whose elements differ.
  static bool isPacked(const BigInt &Value);
  /// Any other number is read as its low 64 bits, everywhere.
  static ArrayValue unpack(const BigInt &Value);
  /// Of two elements with one index, the later counts.
  BigInt pack(Sort S) const;

  int64_t Default = 0;
  /// Indices and their values.
  std::vector<std::pair<int64_t, int64_t>> Elements;
};

BigInt readElement(const BigInt &Array, const BigInt &Index);
/// \returns nothing if an `int` index or element needs more than 64 bits.
std::optional<BigInt> writeElement(const BigInt &Array, const BigInt &Index,
                                   const BigInt &Element);

/// \p Value as a report shows it, which normalize() undoes. Elements of 64 bits
/// keep their sign.
BigInt toShownValue(Sort S, const BigInt &Value);
/// A number in decimal, or an array as in "[0: 5, 3: -1, else: 0]"; and back.
std::string formatValue(const BigInt &Value);
std::optional<BigInt> parseValue(StringRef Text);
} // namespace ts

#endif // TS_SMT_ARRAYVALUE_H
