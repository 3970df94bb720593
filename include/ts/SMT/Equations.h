//===- Equations.h - Solving wrapping equations by hand ---------*- C++ -*-===//
#ifndef TS_SMT_EQUATIONS_H
#define TS_SMT_EQUATIONS_H

#include "ts/SMT/Term.h"

namespace ts {
/// An equal formula, in which each equation over `iN` that \p Formula denies is
/// simplified by those that it supposes. Solvers are slow to see that one
/// equation modulo 2^N is a combination of others.
Term reduceEquations(TermBuilder &Terms, Term Formula);
} // namespace ts

#endif // TS_SMT_EQUATIONS_H
