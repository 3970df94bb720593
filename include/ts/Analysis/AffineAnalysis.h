//===- AffineAnalysis.h - Affine equalities at loop headers -----*- C++ -*-===//
#ifndef TS_ANALYSIS_AFFINEANALYSIS_H
#define TS_ANALYSIS_AFFINEANALYSIS_H

#include "ts/Analysis/RangeAnalysis.h"

namespace ts {
/// The sum of the constant and of each value times its coefficient is zero; on
/// `iN`, modulo 2^N. All the values have one type.
struct AffineEquality {
  BigInt Constant;
  SmallVector<std::pair<const Value *, BigInt>, 2> Summands;
};

/// Karr's analysis. For each loop, by index, it finds equalities between the
/// header's phis and earlier values that hold whenever a run gets there. Its
/// cost is cubic, so it finds none in a very large function.
std::vector<std::vector<AffineEquality>>
findAffineEqualities(const LoopNest &Nest, const RangeAnalysis &Ranges);
} // namespace ts

#endif // TS_ANALYSIS_AFFINEANALYSIS_H
