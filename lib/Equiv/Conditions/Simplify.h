//===- Simplify.h - Conditions that people can read -------------*- C++ -*-===//
#ifndef TS_LIB_EQUIV_CONDITIONS_SIMPLIFY_H
#define TS_LIB_EQUIV_CONDITIONS_SIMPLIFY_H

#include "Pair/Pair.h"

namespace ts::equiv {
/// A plain form of \p Condition that means the same wherever \p Context holds.
/// The solver checks that; failing it, the result is \p Condition itself.
Term simplify(Pair &P, Term Condition, Term Context);

/// The comparison \p Test, with each choice in it made as \p Run makes it.
Term specialise(Pair &P, Term Test, Valuation &Run);

/// Puts \p Condition in terms of single comparisons where it can: without
/// needless casts, concatenations or flag arithmetic.
Term rewriteComparisons(Pair &P, Term Condition);
} // namespace ts::equiv

#endif // TS_LIB_EQUIV_CONDITIONS_SIMPLIFY_H
