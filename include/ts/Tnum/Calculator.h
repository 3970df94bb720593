//===- Calculator.h - Expressions over tnums --------------------*- C++ -*-===//
#ifndef TS_TNUM_CALCULATOR_H
#define TS_TNUM_CALCULATOR_H

#include "ts/Tnum/Operators.h"

namespace ts::tnum {
struct CalculatorOptions {
  /// If 0, the trit strings decide, and without any it is 64.
  unsigned Width = 0;
  MulVariant Variant = MulVariant::Split;
};

/// One operation, or a lone tnum, judged against its real results.
struct Step {
  /// With its operands evaluated, such as "01 + 0?".
  std::string Text;
  Tnum Result;
  /// The least tnum that covers the real results, if it could be found.
  std::optional<Tnum> Best;
  /// The real results, unless there are too many to go through.
  std::optional<Image> Real;
};

struct Calculation {
  /// Innermost first. The last gives the value, unless this is an inclusion.
  std::vector<Step> Steps;
  struct Inclusion {
    Tnum Part, Whole;
    /// A member of Part that Whole lacks, if there is one.
    std::optional<MachineWord> Outsider;
  };
  std::optional<Inclusion> Test;
};

/// docs/tnum.md has the syntax. An error points into \p Expression.
Expected<Calculation> calculate(StringRef Expression,
                                CalculatorOptions Options = {});
} // namespace ts::tnum

#endif // TS_TNUM_CALCULATOR_H
