//===- Trend.h - How a variable moves in a loop -----------------*- C++ -*-===//
#ifndef TS_LIB_VCGEN_TREND_H
#define TS_LIB_VCGEN_TREND_H

#include "ts/SMT/Term.h"

namespace ts {
/// Newton's forward differences: the polynomial of degree at most two that
/// agrees with a variable over the first two passes of a loop.
class Trend {
public:
  /// A pass turns \p Variable into \p Next. The substitutions give the loop's
  /// variables their values before the first pass and before the second.
  Trend(TermBuilder &Terms, Term Variable, Term Next, Substitution &AtFirst,
        Substitution &AtSecond);

  bool isQuadratic() const {
    return !Bend->isConstant() || !Bend->getValue().isZero();
  }
  /// What the first \p Count passes add. \p Pairs is Count * (Count - 1) / 2.
  Term getGain(Term Count, Term Pairs) const;
  /// What the pass after those adds.
  Term getStep(Term Count) const;
  /// Whether that is plainly so, where \p Later gives the state after \p Count
  /// passes. If so for any count, the trend is exact by induction.
  bool holdsAt(Term Count, Substitution &Later) const;

  /// What a pass adds from any state; what the first one adds; and how much
  /// more the second does.
  Term Step, Slope, Bend;

private:
  TermBuilder &Terms;
};
} // namespace ts

#endif // TS_LIB_VCGEN_TREND_H
