//===- Shortcuts.h - What can be tried before the solver --------*- C++ -*-===//
#ifndef TS_LIB_EQUIV_PAIR_SHORTCUTS_H
#define TS_LIB_EQUIV_PAIR_SHORTCUTS_H

#include "Pair/Oracle.h"

namespace ts::equiv {
/// Formulas that are no conjunctions, and together say what \p Formula does.
std::vector<Term> getConjuncts(TermBuilder &Terms, Term Formula);

/// An equivalent formula, in which each conjunct has been used to simplify the
/// others. That brings out identities of polynomials, which solvers miss.
Term propagateConjuncts(TermBuilder &Terms, Term Formula);

/// An equivalent formula, in which sums and products that are equal as
/// polynomials are the same term. A remainder is written in terms of its
/// quotient, if \p Formula holds that too.
Term normalizeArithmetic(TermBuilder &Terms, Term Formula);

/// An equivalent formula, in which a choice has settled those just below it
/// that have the same condition.
Term settleNestedChoices(TermBuilder &Terms, Term Formula);

/// Tries some likely values for the variables among \p Subterms, which are all
/// those of \p Formula.
std::optional<Valuation> guessModel(Term Formula, ArrayRef<Term> Subterms,
                                    uint64_t Seed);
} // namespace ts::equiv

#endif // TS_LIB_EQUIV_PAIR_SHORTCUTS_H
