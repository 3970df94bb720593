//===- ProductHints.h - Steps that a checker would miss ---------*- C++ -*-===//
#ifndef TS_LIB_VERIFY_EVIDENCE_PRODUCTHINTS_H
#define TS_LIB_VERIFY_EVIDENCE_PRODUCTHINTS_H

#include "ts/Infer/Problem.h"

namespace ts {
/// Lemmas with which linear reasoning refutes each of \p Faults, given
/// \p Supposed, as far as they can be found.
std::vector<ProductLemma> findProductHints(Problem &P, TermBuilder &Terms,
                                           Term Supposed,
                                           ArrayRef<Term> Faults);
} // namespace ts

#endif // TS_LIB_VERIFY_EVIDENCE_PRODUCTHINTS_H
