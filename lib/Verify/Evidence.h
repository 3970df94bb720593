//===- Evidence.h - Checking and presenting what engines find ---*- C++ -*-===//
#ifndef TS_LIB_VERIFY_EVIDENCE_H
#define TS_LIB_VERIFY_EVIDENCE_H

#include "ts/Verify/Verify.h"
#include "llvm/ADT/BitVector.h"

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

  /// For each loop, whether its invariant is likely to bear on \p Goal. That of
  /// a cut at a join does only if the goal mentions what is merged there.
  llvm::BitVector findRelevantLoops(Term Goal) const;

  VerificationCondition VC;

private:
  Problem &P;
  TermBuilder &Terms;
  std::vector<std::vector<Term>> Variables;
};

/// The loop around \p L, or \p L itself, that lies in no other.
const Loop &getOutermost(const Loop &L);

enum class ProofStatus { Valid, Invalid, Undecided };

/// Re-proves \p Claim with plain queries to a fresh solver.
ProofStatus checkProof(Problem &P, const Proof &Claim, uint64_t SolverBudget);

/// An SMT-LIB script that is `unsat` if \p Claim stands; or nothing, if that
/// would be too large.
std::string writeCertificate(Problem &P, const Proof &Claim);

std::vector<LoopExplanation> explainProof(Problem &P, const Proof &Claim);
/// The simplest of what is established about each loop. \p P was made from
/// \p Program.
std::vector<LoopExplanation> explainEstablished(Problem &P,
                                                const Module &Program);
std::optional<OpenQuestion> findOpenQuestion(Problem &P);
} // namespace ts

#endif // TS_LIB_VERIFY_EVIDENCE_H
