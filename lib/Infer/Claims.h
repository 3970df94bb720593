//===- Claims.h - The program's conditions, as candidates -------*- C++ -*-===//
#ifndef TS_LIB_INFER_CLAIMS_H
#define TS_LIB_INFER_CLAIMS_H

#include "ts/Infer/Samples.h"

namespace ts {
/// Fills in the claims and the conditions of \p View.
void findClaims(Problem &P, LoopView &View);

/// The formulas made from those that hold on all of \p States. \p Constants
/// are the program's, in ascending order.
std::vector<Term> guessFromClaims(TermBuilder &Terms, const LoopView &View,
                                  Samples &States, ArrayRef<BigInt> Constants);
} // namespace ts

#endif // TS_LIB_INFER_CLAIMS_H
