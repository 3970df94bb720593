//===- Simplify.h - Rewrites of whole formulas ------------------*- C++ -*-===//
#ifndef TS_SMT_SIMPLIFY_H
#define TS_SMT_SIMPLIFY_H

#include "ts/SMT/Term.h"

namespace ts {
/// `A == B`, decided at once if they differ only as polynomials.
Term equate(TermBuilder &Terms, Term A, Term B);
Term equate(TermBuilder &Terms, ArrayRef<Term> A, ArrayRef<Term> B);

/// Formulas that are no conjunctions, and together say what \p Formula does.
std::vector<Term> getConjuncts(TermBuilder &Terms, Term Formula);

/// An equivalent formula that is likely to spare a solver work. \p Formula has
/// no calls.
Term simplifyQuery(TermBuilder &Terms, Term Formula);
} // namespace ts

#endif // TS_SMT_SIMPLIFY_H
