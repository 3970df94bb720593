//===- LinearSpace.cpp - The span of integer vectors ----------------------===//

#include "ts/Domains/LinearSpace.h"

using namespace ts;
using Vector = LinearSpace::Vector;

static void divideByGcd(Vector &V) {
  BigInt Divisor;
  for (const BigInt &Entry : V)
    if ((Divisor = BigInt::gcd(Divisor, Entry)) == 1)
      return;
  if (!Divisor.isZero())
    for (BigInt &Entry : V)
      Entry = Entry / Divisor;
}

/// Clears \p Column of \p V with a multiple of \p Row.
static void eliminate(Vector &V, const Vector &Row, size_t Column) {
  if (V[Column].isZero())
    return;
  BigInt Common = BigInt::gcd(V[Column], Row[Column]);
  BigInt Keep = Row[Column] / Common, Take = V[Column] / Common;
  for (auto [Entry, Other] : llvm::zip_equal(V, Row))
    Entry = Entry * Keep - Other * Take;
  divideByGcd(V);
}

bool LinearSpace::add(Vector V) {
  for (auto [Row, Pivot] : llvm::zip_equal(Rows, Pivots))
    eliminate(V, Row, Pivot);
  size_t Pivot =
      llvm::find_if(V, [](const BigInt &Entry) { return !Entry.isZero(); }) -
      V.begin();
  if (Pivot == NumColumns)
    return false;
  divideByGcd(V);
  for (Vector &Row : Rows)
    eliminate(Row, V, Pivot);
  Rows.push_back(std::move(V));
  Pivots.push_back(Pivot);
  return true;
}

std::vector<Vector> LinearSpace::getEquations() const {
  std::vector<Vector> Equations;
  for (size_t Free = 0; Free < NumColumns; ++Free) {
    if (llvm::is_contained(Pivots, Free))
      continue;
    BigInt Scale = 1;
    for (auto [Row, Pivot] : llvm::zip_equal(Rows, Pivots))
      if (!Row[Free].isZero())
        Scale *= Row[Pivot].abs() / BigInt::gcd(Scale, Row[Pivot]);
    Vector &Equation = Equations.emplace_back(NumColumns);
    Equation[Free] = Scale;
    for (auto [Row, Pivot] : llvm::zip_equal(Rows, Pivots))
      Equation[Pivot] = -Row[Free] * Scale / Row[Pivot];
    divideByGcd(Equation);
  }
  return Equations;
}
