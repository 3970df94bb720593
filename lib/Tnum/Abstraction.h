//===- Abstraction.h - Costly operations, by their laws alone -------------===//
#ifndef TS_LIB_TNUM_ABSTRACTION_H
#define TS_LIB_TNUM_ABSTRACTION_H

#include "ts/Tnum/Lemma.h"

namespace ts::tnum {
/// \p Formula with a variable for each product and unsigned quotient of two
/// unknowns, and with a few laws that those obey. It is satisfiable if
/// \p Formula is, and spares the solver the multipliers and dividers.
Term abstractArithmetic(TermBuilder &Terms, Term Formula);

/// Likewise for the left shifts of an unknown by an unknown. Their law is that
/// equal shifts keep a word in a tnum; it is given for each word in \p Members.
Term abstractLeftShifts(TermBuilder &Terms, Term Formula,
                        ArrayRef<Term> Members);
/// Adds that law to \p T.
void stateLawOfShifts(Theory &T);
} // namespace ts::tnum

#endif // TS_LIB_TNUM_ABSTRACTION_H
