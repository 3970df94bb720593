//===- Sort.h - The types of terms and of IR values -------------*- C++ -*-===//
#ifndef TS_SMT_SORT_H
#define TS_SMT_SORT_H

#include <cstdint>
#include <string>

namespace ts {
class Sort {
public:
  enum Kind : uint8_t { Void, Bool, Int, Bits, Real };
  static constexpr unsigned MaxWidth = 256;

  constexpr Sort() = default;
  static constexpr Sort getBool() { return {Bool, 0}; }
  /// Unbounded integers.
  static constexpr Sort getInt() { return {Int, 0}; }
  /// Integers that wrap at \p Width bits.
  static constexpr Sort getBits(unsigned Width) { return {Bits, Width}; }
  /// Only terms can be real; the IR has no such type.
  static constexpr Sort getReal() { return {Real, 0}; }

  Kind getKind() const { return TheKind; }
  bool isVoid() const { return TheKind == Void; }
  bool isBool() const { return TheKind == Bool; }
  bool isInt() const { return TheKind == Int; }
  bool isBits() const { return TheKind == Bits; }
  bool isReal() const { return TheKind == Real; }
  /// Whether this is `int` or an `iN`.
  bool isIntegral() const { return isInt() || isBits(); }
  unsigned getWidth() const { return Width; }

  /// A number that differs between sorts.
  uint32_t getKey() const { return TheKind | uint32_t(Width) << 8; }
  /// The name in the IR's syntax.
  std::string getName() const;
  friend bool operator==(Sort, Sort) = default;

private:
  constexpr Sort(Kind K, unsigned Width) : TheKind(K), Width(Width) {}

  Kind TheKind = Void;
  uint16_t Width = 0;
};
} // namespace ts

#endif // TS_SMT_SORT_H
