//===- Evidence.h - Checking and presenting what engines find ---*- C++ -*-===//
#ifndef TS_LIB_VERIFY_EVIDENCE_EVIDENCE_H
#define TS_LIB_VERIFY_EVIDENCE_EVIDENCE_H

#include "ts/Verify/Verify.h"

namespace ts {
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

#endif // TS_LIB_VERIFY_EVIDENCE_EVIDENCE_H
