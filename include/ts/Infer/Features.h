//===- Features.h - What a ranking function is made of ----------*- C++ -*-===//
#ifndef TS_INFER_FEATURES_H
#define TS_INFER_FEATURES_H

#include "ts/Infer/LoopView.h"

namespace ts {
enum class FeatureKind {
  /// The variables, and the logarithms of those that are multiplied or divided.
  Linear,
  /// Also `max(0, distance)` for each test.
  Piecewise,
  /// Also products of a counter and another variable, and those that the
  /// program's conditions have.
  Products
};

/// For each loop, by index, terms of sort `int`. The first is 1, unless the
/// loop has no view, and then there are none. Logarithms go up to \p Largest.
std::vector<std::vector<Term>> findFeatures(Problem &P,
                                            ArrayRef<LoopView> Views,
                                            FeatureKind Kind,
                                            const BigInt &Largest);
} // namespace ts

#endif // TS_INFER_FEATURES_H
