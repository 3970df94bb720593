//===- LinearProgram.h - Small exact linear programs ------------*- C++ -*-===//
#ifndef TS_SMT_LINEARPROGRAM_H
#define TS_SMT_LINEARPROGRAM_H

#include "ts/SMT/Solver.h"

namespace ts {
/// Minimises a weighted sum of the absolute values of rational unknowns, under
/// linear inequalities that can be added between solutions.
class LinearProgram {
public:
  using Vector = std::vector<BigInt>;

  /// One for each unknown; none may be negative.
  explicit LinearProgram(ArrayRef<BigInt> Costs);

  /// Requires that `Coefficients . unknowns + Constant >= 0`.
  void require(ArrayRef<BigInt> Coefficients, const BigInt &Constant = 0);
  /// Takes what it spends from \p Allowance, and stops when that is gone. It
  /// can then be called again.
  Satisfiability solve(int64_t &Allowance);

  struct Solution {
    Vector Numerators;
    BigInt Denominator;
  };
  /// After Sat.
  Solution getSolution() const;

private:
  /// `Scale * basic = Entries . (the others, 1)`, where Scale is positive.
  struct Row {
    size_t Basic;
    BigInt Scale;
    Vector Entries;

    /// Replaces \p Times the basic variable of \p Definition.
    void substitute(const BigInt &Times, const Row &Definition);
  };

  std::optional<size_t> chooseEntering(const Row &Leaving) const;
  Work pivot(Row &Leaving, size_t Column);

  /// Unknown I is the difference of the variables 2 I and 2 I + 1. The slacks
  /// follow, and no variable is negative.
  size_t NumUnknowns;
  std::vector<size_t> VariableOfColumn;
  std::vector<Row> Rows;
  Row Objective;
};
} // namespace ts

#endif // TS_SMT_LINEARPROGRAM_H
