//===- ModularHull.cpp - The equations modulo 2^N that points satisfy -----===//

// After Mueller-Olm and Seidl, "Analysis of modular arithmetic", 2007. Only odd
// numbers have inverses, so elimination pivots on the fewest factors of two.

#include "ModularHull.h"
#include "llvm/ADT/STLExtras.h"
#include <algorithm>
#include <bit>

using namespace ts;

static unsigned countTwos(int64_t X) { return std::countr_zero(uint64_t(X)); }

/// The inverse of the odd part of \p X, by Newton's method.
static uint64_t invertOddPart(int64_t X) {
  uint64_t Odd = X >> countTwos(X), Inverse = Odd;
  for (int I = 0; I < 5; ++I)
    Inverse *= 2 - Odd * Inverse;
  return Inverse;
}

ModularHull::ModularHull(size_t NumColumns, unsigned Width)
    : Rows(NumColumns, Row(NumColumns)), Width(Width) {
  for (size_t I = 0; I < NumColumns; ++I)
    Rows[I][I] = 1;
}

void ModularHull::scale(Row &R, uint64_t Factor) const {
  for (int64_t &Entry : R)
    Entry = wrap(Entry * Factor);
}

void ModularHull::subtract(Row &From, const Row &R, uint64_t Factor) const {
  for (auto [Entry, Other] : llvm::zip_equal(From, R))
    Entry = wrap(Entry - Other * Factor);
}

void ModularHull::add(const Row &Point) {
  Row Errors;
  for (const Row &R : Rows) {
    uint64_t Sum = 0;
    for (auto [Coefficient, X] : llvm::zip_equal(R, Point))
      Sum += uint64_t(Coefficient) * X;
    Errors.push_back(wrap(Sum));
  }
  // The error with the fewest factors of two divides all the others.
  auto Least = std::ranges::min_element(Errors, {}, countTwos);
  if (Least == Errors.end() || *Least == 0)
    return;
  Row &Broken = Rows[Least - Errors.begin()];
  unsigned Twos = countTwos(*Least);
  for (auto [R, Miss] : llvm::zip_equal(Rows, Errors))
    if (&R != &Broken && Miss != 0)
      subtract(R, Broken, (Miss >> Twos) * invertOddPart(*Least));
  scale(Broken, Twos ? uint64_t(1) << (Width - Twos) : 0);
  std::erase(Rows, Row(Point.size()));
}

/// Makes the entry a power of two, and the rest of its column smaller than it.
void ModularHull::pivot(size_t Index, size_t Column) {
  Row &Chosen = Rows[Index];
  unsigned Twos = countTwos(Chosen[Column]);
  scale(Chosen, invertOddPart(Chosen[Column]));
  for (Row &R : Rows)
    if (int64_t Rest = Twos ? llvm::SignExtend64(R[Column], Twos) : 0;
        &R != &Chosen)
      subtract(R, Chosen, (uint64_t(R[Column]) - Rest) >> Twos);
}

/// Solves `j = 3 * i` for j, not for i by the inverse of 3.
void ModularHull::preferSmallCoefficients(size_t Index, size_t &Column) {
  constexpr int64_t Small = 1 << 10;
  auto IsSmall = [](const Row &R) {
    return llvm::all_of(llvm::drop_begin(R),
                        [](int64_t X) { return -Small < X && X < Small; });
  };
  for (size_t Other = Rows[Index].size();
       --Other > 0 && !IsSmall(Rows[Index]);) {
    Row Scaled = Rows[Index];
    if (Scaled[Other] % 2 == 0)
      continue;
    scale(Scaled, invertOddPart(Scaled[Other]));
    if (IsSmall(Scaled))
      pivot(Index, Column = Other);
  }
}

std::vector<size_t> ModularHull::solve() {
  std::vector<size_t> Columns;
  size_t NumColumns = Rows.empty() ? 1 : Rows.front().size();
  for (bool WantsUnit : {true, false}) {
    for (size_t Column = NumColumns; --Column > 0;) {
      auto Best = std::ranges::min_element(
          Rows.begin() + Columns.size(), Rows.end(), {},
          [&](const Row &R) { return countTwos(R[Column]); });
      if (Best == Rows.end() || (*Best)[Column] == 0 ||
          (WantsUnit && (*Best)[Column] % 2 == 0))
        continue;
      std::swap(*Best, Rows[Columns.size()]);
      pivot(Columns.size(), Column);
      Columns.push_back(WantsUnit ? Column : 0);
    }
  }
  for (auto [Index, Column] : llvm::enumerate(Columns))
    if (Column)
      preferSmallCoefficients(Index, Column);
  Rows.resize(Columns.size());
  return Columns;
}
