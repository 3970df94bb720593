//===- Equalities.h - Equations that fit the samples ------------*- C++ -*-===//
#ifndef TS_INFER_EQUALITIES_H
#define TS_INFER_EQUALITIES_H

#include "ts/Infer/Samples.h"

namespace ts {
struct Equations {
  /// A variable, and a term that holds none of the variables solved for.
  std::vector<std::pair<Term, Term>> Solved;
  /// The rest, over the variables that are left.
  std::vector<Term> Unsolved;
};

/// The affine hull of \p Where, in \p Columns of one sort. On `iN` the
/// equations hold modulo 2^N. Later columns are solved for first.
Equations findAffineHull(TermBuilder &Terms, Samples &States,
                         const Samples::Rows &Where, ArrayRef<Term> Columns);

/// Polynomial equations of degree up to \p MaxDegree, in \p Unknowns of one
/// sort, that hold on \p Where. None is a multiple of one of lower degree. The
/// degree stops rising once there are too many monomials, or too few rows.
std::vector<Term> fitEqualities(TermBuilder &Terms, Samples &States,
                                const Samples::Rows &Where,
                                ArrayRef<Term> Unknowns, unsigned MaxDegree);
} // namespace ts

#endif // TS_INFER_EQUALITIES_H
