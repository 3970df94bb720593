//===- Margin.h - How many unknown bits an operator can add -----*- C++ -*-===//
#ifndef TS_TNUM_MARGIN_H
#define TS_TNUM_MARGIN_H

#include "ts/Tnum/Operators.h"
#include "ts/Tnum/Prover.h"
#include <map>

namespace ts::tnum {
/// The excess of a pair is the number of unknown bits in its result, less the
/// number in its operands. The margin is the greatest excess.
struct Margin {
  int Excess;
  /// A pair that reaches it.
  Tnum A, B, Result;
  /// How many pairs have each excess.
  std::map<int, BigInt> Histogram;
  /// The solver's own answer to whether no pair exceeds it.
  Verdict Bound = Verdict::Unknown;

  BigInt countPairs(int UpToExcess = INT_MAX) const;
  double getShare(int UpToExcess) const;
  double getMeanExcess() const;
};

enum class Overflow { Allowed, Excluded };

struct MarginReport {
  Operator Subject;
  Margin WithOverflow, WithoutOverflow;
};

/// Counts all pairs of tnums of \p Width bits, in time polynomial in that.
/// \p O adds or subtracts.
Margin countMargin(Operator O, unsigned Width, Overflow Pairs);
/// Adds the lemma that no pair's excess is above \p Excess.
void stateMargin(Theory &T, Operator O, Overflow Pairs, unsigned Excess);
/// Counts both margins, and has the solver confirm them.
Expected<MarginReport> findMargins(Operator O, unsigned Width,
                                   ProverOptions Options);
} // namespace ts::tnum

#endif // TS_TNUM_MARGIN_H
