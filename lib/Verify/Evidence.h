//===- Evidence.h - Checking and presenting what engines find ---*- C++ -*-===//
#ifndef TS_LIB_VERIFY_EVIDENCE_H
#define TS_LIB_VERIFY_EVIDENCE_H

#include "ts/Verify/Verify.h"

namespace ts {
/// A verification condition, and the means to state invariants at its visits.
class ProofObligations {
public:
  /// The terms are built in \p Terms, which need not be the problem's.
  ProofObligations(Problem &P, TermBuilder &Terms, ArrayRef<LoopPlan> Plans,
                   ArrayRef<Invariant> Invariants, EncodingLimits Limits);

  /// The variables that the invariants of \p L mention, as a visit's state
  /// lists them.
  ArrayRef<Term> getVariables(const Loop &L) const {
    return Variables[L.Index];
  }
  /// Maps those variables to their values at \p V.
  Substitution at(const VerificationCondition::Visit &V) const;

  VerificationCondition VC;

private:
  TermBuilder &Terms;
  std::vector<std::vector<Term>> Variables;
};

/// Re-proves \p Claim with plain queries to a fresh solver.
bool checkProof(Problem &P, const Proof &Claim, uint64_t SolverBudget);

/// An SMT-LIB script that is `unsat` if \p Claim stands; or nothing, if that
/// would be too large.
std::string writeCertificate(Problem &P, const Proof &Claim);

std::vector<LoopExplanation> explainProof(Problem &P, const Proof &Claim);
} // namespace ts

#endif // TS_LIB_VERIFY_EVIDENCE_H
