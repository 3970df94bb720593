//===- Affine.h - The linear equations that points satisfy ------*- C++ -*-===//
#ifndef TS_LIB_EQUIV_PROOF_AFFINE_H
#define TS_LIB_EQUIV_PROOF_AFFINE_H

#include "ts/SMT/Term.h"

namespace ts::equiv {
struct Equations {
  /// A variable, and a term that holds none of the variables solved for.
  std::vector<std::pair<Term, Term>> Solved;
  /// The rest, over the variables that are left.
  std::vector<Term> Unsolved;
};

/// The affine hull of \p Points, whose coordinates are the values of \p
/// Columns. These are of one sort; on `iN` the equations hold modulo 2^N. Later
/// columns are solved for first.
Equations fitEquations(TermBuilder &Terms, ArrayRef<Term> Columns,
                       ArrayRef<std::vector<BigInt>> Points);
} // namespace ts::equiv

#endif // TS_LIB_EQUIV_PROOF_AFFINE_H
