//===- Range.h - Intervals and congruences together -------------*- C++ -*-===//
#ifndef TS_DOMAINS_RANGE_H
#define TS_DOMAINS_RANGE_H

#include "ts/Domains/Congruence.h"
#include "ts/Domains/Interval.h"
#include "ts/SMT/Operation.h"

namespace ts {
/// What is known of one normalised value of any sort: the reduced product of an
/// interval and a congruence.
class Range {
public:
  /// No value at all.
  Range() : Bounds(Interval::getEmpty()) {}
  /// Tightens each part by the other.
  Range(Interval Bounds, Congruence Steps = {});
  static Range of(const BigInt &Value) { return Interval::of(Value); }
  static Range getFull(Sort S);

  Interval getBounds() const { return Bounds; }
  Congruence getCongruence() const { return Steps; }
  bool isEmpty() const { return Bounds.isEmpty(); }
  bool isSingle() const { return Bounds.isSingle(); }
  int64_t getSingle() const { return Bounds.getLow(); }
  bool contains(const BigInt &Value) const {
    return Bounds.contains(Value) && Steps.contains(Value);
  }
  bool includes(const Range &Other) const { return join(Other) == *this; }
  friend bool operator==(const Range &, const Range &) = default;

  Range join(const Range &Other) const;
  /// Covers the values in both.
  Range meet(const Range &Other) const;
  /// Covers both, in a way that cannot grow for ever within sort \p S.
  Range widen(const Range &Next, Sort S) const;

  /// Covers evaluate(O, Result, Operand, a, b) for all a in \p A and b in \p B.
  static Range apply(Op O, Sort Result, Sort Operand, const Range &A,
                     const Range &B);
  /// Covers each of our values that stands in relation \p O to one of \p Other.
  Range restrict(Op O, const Range &Other) const;

private:
  Interval Bounds;
  Congruence Steps;
};

/// The comparison that holds exactly when \p O, which is not unsigned, fails.
Op negateComparison(Op O);
/// The comparison that holds with the operands of \p O swapped.
Op mirrorComparison(Op O);
} // namespace ts

#endif // TS_DOMAINS_RANGE_H
