//===- LinearSpace.h - The span of integer vectors --------------*- C++ -*-===//
#ifndef TS_DOMAINS_LINEARSPACE_H
#define TS_DOMAINS_LINEARSPACE_H

#include "ts/Support/BigInt.h"
#include <vector>

namespace ts {
/// A subspace of the rational vectors of some length. With a column that holds
/// 1 in every point, it is the domain of affine equalities.
class LinearSpace {
public:
  using Vector = std::vector<BigInt>;

  explicit LinearSpace(size_t NumColumns) : NumColumns(NumColumns) {}

  /// \returns whether the space grew.
  bool add(Vector V);
  ArrayRef<Vector> getBasis() const { return Rows; }
  bool isEverything() const { return Rows.size() == NumColumns; }

  /// A basis of the vectors e such that e . v = 0 for all v in the space. Each
  /// ties one column, its last that is not zero, to independent earlier ones.
  std::vector<Vector> getEquations() const;

private:
  size_t NumColumns;
  /// In reduced echelon form, without fractions.
  std::vector<Vector> Rows;
  std::vector<size_t> Pivots;
};
} // namespace ts

#endif // TS_DOMAINS_LINEARSPACE_H
