//===- Precision.h - Operators against the best possible --------*- C++ -*-===//
#ifndef TS_TNUM_PRECISION_H
#define TS_TNUM_PRECISION_H

#include "ts/Tnum/Operators.h"

namespace ts::tnum {
inline constexpr unsigned MaxExhaustiveWidth = 10, MaxMapWidth = 6,
                          MaxSampledUnknowns = 8;

struct PrecisionOptions {
  Operator Subject = Operator::Mul;
  unsigned Width = 6;
  /// The multiplications to measure; none for all of them.
  std::vector<std::string> Variants;
  /// Also count the inputs that a smaller input gives a result outside of.
  bool ChecksMonotonicity = false;
  /// Keep a grade for each pair: of `split`, or of the first of Variants.
  bool KeepsMap = false;
  unsigned Threads = 1;

  /// If not 0, measure so many random pairs instead of all.
  uint64_t Samples = 0;
  /// Of each random operand: its most unknown bits, and how many low bits it
  /// may use (0 for all).
  unsigned Unknowns = 4, OperandBits = 0;
  uint64_t Seed = 1;

  /// Called now and then, by one thread at a time, with the share that is done.
  std::function<void(double)> OnProgress;
};

/// How one implementation did. All but LostBits count inputs.
struct Score {
  std::string Name;
  uint64_t Optimal = 0, Unsound = 0, LostBits = 0, NotMonotone = 0;
  /// Against linux25.
  uint64_t Tighter = 0, Looser = 0, Incomparable = 0;
  /// Where one of the published multiplications knows a bit that this does not.
  uint64_t Beaten = 0;
  /// With samples: the time of a call on uniformly random trits.
  double Nanoseconds = 0;
};

/// The grade of every pair. Both axes count in base 3, with `?` as the digit 2.
struct PrecisionMap {
  /// A grade above Optimal is that plus the number of lost bits.
  enum Grade : uint8_t { Unsound, Exact, Optimal };

  std::string Name;
  unsigned Side = 0;
  /// A row for each left operand.
  std::vector<uint8_t> Grades;
};

struct PrecisionReport {
  PrecisionOptions Options;
  uint64_t Inputs = 0;
  /// The inputs on which every member of the best result occurs.
  uint64_t Exact = 0;
  /// The inputs whose best result is not empty, or for `subset` is true.
  uint64_t Inhabited = 0;
  std::vector<Score> Scores;
  PrecisionMap Map;
  /// Whether the scores include the comparisons between multiplications.
  bool ComparesVariants = false;
};

/// Every tnum of \p Width bits that is not empty, in the order of a map's axes.
std::vector<Tnum> listTnums(unsigned Width);

/// Compares an operator with its real results, which takes no solver.
Expected<PrecisionReport> measurePrecision(const PrecisionOptions &Options);
} // namespace ts::tnum

#endif // TS_TNUM_PRECISION_H
