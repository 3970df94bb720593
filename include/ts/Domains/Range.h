//===- Range.h - Intervals, congruences and known bits ----------*- C++ -*-===//
#ifndef TS_DOMAINS_RANGE_H
#define TS_DOMAINS_RANGE_H

#include "ts/Domains/Congruence.h"
#include "ts/Domains/Interval.h"
#include "ts/Domains/TnumTransfer.h"

namespace ts {
/// What is known of one normalised value of any sort: the reduced product of an
/// interval, a congruence and, for an `iN` of up to 64 bits, a tnum.
class Range {
public:
  /// No value at all.
  Range() : Bounds(Interval::getEmpty()) {}
  /// Tightens each part by the other.
  Range(Interval Bounds, Congruence Steps = {});
  static Range of(const BigInt &Value) {
    // The extreme 64-bit values are infinite as bounds, but exact as residues.
    Interval Point = Interval::of(Value);
    return {Point, Point.isSingle() ? Congruence() : Congruence::of(Value)};
  }
  static Range getFull(Sort S);

  Interval getBounds() const { return Bounds; }
  Congruence getCongruence() const { return Steps; }
  /// What all three parts tell of the bits. \p S must have known bits.
  Tnum getBits(Sort S) const;
  bool isEmpty() const { return Bounds.isEmpty(); }
  bool isSingle() const { return Bounds.isSingle(); }
  int64_t getSingle() const { return Bounds.getLow(); }
  bool contains(const BigInt &Value) const {
    return Bounds.contains(Value) && Steps.contains(Value) &&
           (!hasBits() ||
            (Value.isSmall() &&
             getStoredBits().contains(MachineWord(64, Value.getSmall()))));
  }
  /// It may fail to see an inclusion that takes several parts to show.
  bool includes(const Range &Other, Sort S) const;
  friend bool operator==(const Range &, const Range &) = default;

  /// Covers both, which are of sort \p S.
  Range join(const Range &Other, Sort S) const;
  /// Covers the values in both.
  Range meet(const Range &Other) const;
  /// The same for a tnum, whose members are read as signed.
  Range meet(Tnum Known) const;
  /// Covers both, in a way that cannot grow for ever within sort \p S.
  Range widen(const Range &Next, Sort S) const;

  /// Covers evaluate(O, Result, Operand, a, b) for all a in \p A and b in \p B.
  static Range apply(Op O, Sort Result, Sort Operand, const Range &A,
                     const Range &B);
  /// Covers each of our values that stands in relation \p O to one of \p Other.
  Range restrict(Op O, const Range &Other) const;

private:
  /// Of the value as an int64_t. Those that the other parts imply need not be
  /// stored, so `int` and single values never pay for them.
  struct StoredBits {
    uint64_t Zeros = 0, Ones = 0;
    friend bool operator==(StoredBits, StoredBits) = default;
  };

  bool hasBits() const { return Bits != StoredBits(); }
  Tnum getStoredBits() const;
  void storeBits(Tnum Known);
  /// These bounds and steps, with our bits.
  Range narrowTo(Interval NewBounds, Congruence NewSteps) const;
  static Range applyToNumbers(Op O, Sort Result, Sort Operand, const Range &A,
                              const Range &B);
  static Range applyWithBits(Op O, Sort Result, Sort Operand, const Range &A,
                             const Range &B);

  Interval Bounds;
  Congruence Steps;
  StoredBits Bits;
};

/// The comparison that holds exactly when \p O, which is not unsigned, fails.
Op negateComparison(Op O);
/// The comparison that holds with the operands of \p O swapped.
Op mirrorComparison(Op O);
} // namespace ts

#endif // TS_DOMAINS_RANGE_H
