//===- ModularHull.h - Equations modulo 2^N ---------------------*- C++ -*-===//
#ifndef TS_LIB_INFER_MODULARHULL_H
#define TS_LIB_INFER_MODULARHULL_H

#include "llvm/Support/MathExtras.h"
#include <vector>

namespace ts {
/// The equations modulo 2^N that some points satisfy, as a generating set.
/// Entry 0 of a row is its constant.
class ModularHull {
public:
  using Row = std::vector<int64_t>;

  ModularHull(size_t NumColumns, unsigned Width);
  void add(const Row &Point);
  /// Brings the rows into echelon form. \returns for each the column, or 0, at
  /// which it has a one and the others have zeros.
  std::vector<size_t> solve();

  std::vector<Row> Rows;

private:
  int64_t wrap(uint64_t X) const { return llvm::SignExtend64(X, Width); }
  void scale(Row &R, uint64_t Factor) const;
  void subtract(Row &From, const Row &R, uint64_t Factor) const;
  void pivot(size_t Index, size_t Column);
  void preferSmallCoefficients(size_t Index, size_t &Column);

  unsigned Width;
};
} // namespace ts

#endif // TS_LIB_INFER_MODULARHULL_H
