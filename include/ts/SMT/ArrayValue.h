//===- ArrayValue.h - Arrays at run time ------------------------*- C++ -*-===//
#ifndef TS_SMT_ARRAYVALUE_H
#define TS_SMT_ARRAYVALUE_H

// An array at run time is a default and a persistent map of the elements that
// differ from it, so a write shares all but one path with the array before. It
// travels as the box of a BigInt. An array with one value everywhere is just
// that number, and so equal arrays are always equal values.

#include "ts/SMT/Sort.h"
#include "ts/Support/BigInt.h"
#include <vector>

namespace ts {
/// The elements of an array as a list, to build one or to go through it.
struct ArrayValue {
  /// A number is read as its low 64 bits, everywhere.
  static ArrayValue unpack(const BigInt &Value);
  /// Of two elements with one index, the later counts.
  BigInt pack(Sort S) const;

  int64_t Default = 0;
  /// Indices and their values.
  std::vector<std::pair<int64_t, int64_t>> Elements;
};

/// Wraps the indices and elements of \p Array to those of the sort \p S.
BigInt normalizeArray(Sort S, const BigInt &Array);
/// How many elements differ from the default.
size_t countElements(const BigInt &Array);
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
/// For people only: it heeds the hints of \p S, so a float has a decimal point.
std::string describeValue(Sort S, const BigInt &Value);
} // namespace ts

#endif // TS_SMT_ARRAYVALUE_H
