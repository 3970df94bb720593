//===- Shortcuts.h - What can be tried before the solver --------*- C++ -*-===//
#ifndef TS_EQUIV_SHORTCUTS_H
#define TS_EQUIV_SHORTCUTS_H

#include "Oracle.h"

namespace ts::equiv {
/// An equivalent formula, in which each conjunct has been used to simplify the
/// others. That brings out identities of polynomials, which solvers miss.
Term propagateConjuncts(TermBuilder &Terms, Term Formula);

/// Tries some likely values for the variables among \p Subterms, which are all
/// those of \p Formula.
std::optional<Valuation> guessModel(Term Formula, ArrayRef<Term> Subterms,
                                    uint64_t Seed);
} // namespace ts::equiv

#endif // TS_EQUIV_SHORTCUTS_H
