//===- Facts.h - What the analyses know, as invariants ----------*- C++ -*-===//
#ifndef TS_INFER_FACTS_H
#define TS_INFER_FACTS_H

#include "ts/Infer/Problem.h"

namespace ts {
/// The range of each header's phis, or `false` for a loop that no run reaches.
std::vector<Invariant> findRangeFacts(Problem &P);
std::vector<Invariant> findAffineFacts(Problem &P);

/// Drops each bound on `int` that another on the same sum implies.
void dropWeakerBounds(std::vector<Invariant> &Invariants);

/// `T mod Modulus == Residue`. On `iN`, only the powers of two in the modulus
/// survive wrapping, so only they are kept.
Term makeCongruence(TermBuilder &Terms, Term T, const BigInt &Modulus,
                    const BigInt &Residue);
} // namespace ts

#endif // TS_INFER_FACTS_H
