//===- ProductHints.h - Steps that a checker would miss ---------*- C++ -*-===//
#ifndef TS_LIB_VERIFY_EVIDENCE_PRODUCTHINTS_H
#define TS_LIB_VERIFY_EVIDENCE_PRODUCTHINTS_H

#include "ts/SMT/Solver.h"

namespace ts {
/// Lemmas with which linear reasoning refutes each of \p Faults, as far as they
/// can be found.
std::vector<ProductLemma> findProductHints(SolverContext &Solvers,
                                           Deadline Limit, TermBuilder &Terms,
                                           ArrayRef<Term> Faults);
} // namespace ts

#endif // TS_LIB_VERIFY_EVIDENCE_PRODUCTHINTS_H
