//===- Equalities.h - Equations that fit the samples ------------*- C++ -*-===//
#ifndef TS_LIB_VERIFY_INVARIANTS_EQUALITIES_H
#define TS_LIB_VERIFY_INVARIANTS_EQUALITIES_H

#include "Invariants/Samples.h"

namespace ts {
/// Polynomial equations of degree up to \p MaxDegree, in \p Unknowns of one
/// sort, that hold on \p Where. None is a multiple of one of lower degree. The
/// degree stops rising once there are too many monomials, or too few rows.
std::vector<Term> fitEqualities(TermBuilder &Terms, Samples &States,
                                const Samples::Rows &Where,
                                ArrayRef<Term> Unknowns, unsigned MaxDegree);
} // namespace ts

#endif // TS_LIB_VERIFY_INVARIANTS_EQUALITIES_H
