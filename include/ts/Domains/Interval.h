//===- Interval.h - Sets of consecutive integers ----------------*- C++ -*-===//
#ifndef TS_DOMAINS_INTERVAL_H
#define TS_DOMAINS_INTERVAL_H

#include "ts/Support/BigInt.h"

namespace ts {
/// The integers between two 64-bit bounds, of which the extreme ones stand for
/// infinity. A bound that does not fit is rounded outwards.
class Interval {
public:
  static constexpr int64_t MinusInfinity = INT64_MIN, Infinity = INT64_MAX;

  /// All integers.
  Interval() = default;
  Interval(int64_t Low, int64_t High)
      : Low(std::min(Low, Infinity - 1)),
        High(std::max(High, MinusInfinity + 1)) {}
  static Interval getEmpty() { return {1, 0}; }
  static Interval of(const BigInt &Value) {
    int64_t Bound = Value.isSmall()      ? Value.getSmall()
                    : Value.isNegative() ? MinusInfinity
                                         : Infinity;
    return {Bound, Bound};
  }

  int64_t getLow() const { return Low; }
  int64_t getHigh() const { return High; }
  bool hasLow() const { return Low != MinusInfinity; }
  bool hasHigh() const { return High != Infinity; }
  bool isEmpty() const { return Low > High; }
  bool isSingle() const { return Low == High; }
  bool contains(const BigInt &Value) const {
    return !isEmpty() && (!hasLow() || Low <= Value) &&
           (!hasHigh() || Value <= High);
  }
  bool includes(Interval Other) const {
    return Other.isEmpty() || (Low <= Other.Low && Other.High <= High);
  }
  friend bool operator==(Interval, Interval) = default;

  Interval meet(Interval Other) const {
    return {std::max(Low, Other.Low), std::min(High, Other.High)};
  }
  // From here on, no operand may be empty.
  Interval join(Interval Other) const {
    return {std::min(Low, Other.Low), std::max(High, Other.High)};
  }
  /// Drops each bound that \p Next exceeds.
  Interval widen(Interval Next) const {
    return {Next.Low < Low ? MinusInfinity : Low,
            Next.High > High ? Infinity : High};
  }
  Interval operator-() const;
  Interval operator+(Interval Other) const;
  Interval operator-(Interval Other) const { return *this + -Other; }
  Interval operator*(Interval Other) const;

private:
  int64_t Low = MinusInfinity, High = Infinity;
};
} // namespace ts

#endif // TS_DOMAINS_INTERVAL_H
