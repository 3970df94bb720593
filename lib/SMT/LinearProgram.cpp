//===- LinearProgram.cpp - Small exact linear programs --------------------===//

// The dual simplex method, with Bland's rule and no fractions. Z3 would do, but
// gives no least solution, and does not count the cost of large numbers.

#include "ts/SMT/LinearProgram.h"
#include <numeric>

using namespace ts;

LinearProgram::LinearProgram(ArrayRef<BigInt> Costs)
    : NumUnknowns(Costs.size()), VariableOfColumn(2 * NumUnknowns),
      Objective{0, 1, {}} {
  std::iota(VariableOfColumn.begin(), VariableOfColumn.end(), 0);
  for (const BigInt &Cost : Costs)
    llvm::append_values(Objective.Entries, Cost, Cost);
  Objective.Entries.emplace_back();
}

void LinearProgram::Row::substitute(const BigInt &Times,
                                    const Row &Definition) {
  BigInt Divisor = Scale *= Definition.Scale;
  for (auto [Entry, Other] : llvm::zip_equal(Entries, Definition.Entries)) {
    if (Entry.isZero() && Other.isZero())
      continue;
    Entry = Entry * Definition.Scale + Other * Times;
    if (Divisor != 1)
      Divisor = BigInt::gcd(Divisor, Entry);
  }
  if (Divisor == 1)
    return;
  Scale = Scale / Divisor;
  for (BigInt &Entry : Entries)
    if (!Entry.isZero())
      Entry = Entry / Divisor;
}

void LinearProgram::require(ArrayRef<BigInt> Coefficients,
                            const BigInt &Constant) {
  assert(Coefficients.size() == NumUnknowns && "one for each unknown");
  auto CoefficientOf = [&](size_t Variable) {
    return Variable < 2 * NumUnknowns
               ? Coefficients[Variable / 2] * (Variable % 2 ? -1 : 1)
               : BigInt();
  };
  Row Slack{2 * NumUnknowns + Rows.size(), 1, {}};
  for (size_t Variable : VariableOfColumn)
    Slack.Entries.push_back(CoefficientOf(Variable));
  Slack.Entries.push_back(Constant);
  for (const Row &R : Rows)
    if (BigInt Times = CoefficientOf(R.Basic); !Times.isZero())
      Slack.substitute(Times * Slack.Scale, R);
  Rows.push_back(std::move(Slack));
}

/// The column that raises \p Leaving at the least cost.
std::optional<size_t> LinearProgram::chooseEntering(const Row &Leaving) const {
  std::optional<size_t> Best;
  for (size_t Column = 0; Column < VariableOfColumn.size(); ++Column) {
    if (Leaving.Entries[Column].sign() <= 0)
      continue;
    if (!Best ||
        std::pair(Objective.Entries[Column] * Leaving.Entries[*Best],
                  VariableOfColumn[Column]) <
            std::pair(Objective.Entries[*Best] * Leaving.Entries[Column],
                      VariableOfColumn[*Best]))
      Best = Column;
  }
  return Best;
}

Work LinearProgram::pivot(Row &Leaving, size_t Column) {
  for (BigInt &Entry : Leaving.Entries)
    Entry = -Entry;
  Leaving.Entries[Column] =
      std::exchange(Leaving.Scale, -Leaving.Entries[Column]);
  std::swap(Leaving.Basic, VariableOfColumn[Column]);

  uint64_t Operations = Leaving.Entries.size();
  for (Row &R : llvm::concat<Row>(Rows, MutableArrayRef(Objective))) {
    if (&R == &Leaving || R.Entries[Column].isZero())
      continue;
    // Numbers that outgrow a word are many times slower.
    size_t Words = (R.Scale.bitLength() + Leaving.Scale.bitLength()) / 48;
    Operations += R.Entries.size() * (Words ? 6 + Words : 1);
    R.substitute(std::exchange(R.Entries[Column], BigInt()), Leaving);
  }
  constexpr uint64_t OperationsPerUnit = 80;
  return 1 + Operations / OperationsPerUnit;
}

Satisfiability LinearProgram::solve(int64_t &Allowance) {
  while (true) {
    Row *Leaving = nullptr;
    for (Row &R : Rows)
      if (R.Entries.back().isNegative() &&
          (!Leaving || R.Basic < Leaving->Basic))
        Leaving = &R;
    if (!Leaving)
      return Satisfiability::Sat;
    std::optional<size_t> Column = chooseEntering(*Leaving);
    if (!Column)
      return Satisfiability::Unsat;
    if (Allowance <= 0)
      return Satisfiability::Unknown;
    Allowance -= static_cast<int64_t>(pivot(*Leaving, *Column));
  }
}

LinearProgram::Solution LinearProgram::getSolution() const {
  Solution Result{Vector(NumUnknowns), 1};
  auto Basics = llvm::make_filter_range(
      Rows, [&](const Row &R) { return R.Basic < 2 * NumUnknowns; });
  for (const Row &R : Basics) {
    BigInt Own = R.Scale / BigInt::gcd(R.Scale, R.Entries.back());
    Result.Denominator *= Own / BigInt::gcd(Own, Result.Denominator);
  }
  for (const Row &R : Basics)
    Result.Numerators[R.Basic / 2] += R.Entries.back() * Result.Denominator /
                                      R.Scale * (R.Basic % 2 ? -1 : 1);
  return Result;
}
