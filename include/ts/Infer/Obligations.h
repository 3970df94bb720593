//===- Obligations.h - Proofs, and what they must show ----------*- C++ -*-===//
#ifndef TS_INFER_OBLIGATIONS_H
#define TS_INFER_OBLIGATIONS_H

#include "ts/Infer/Problem.h"
#include "llvm/ADT/BitVector.h"

namespace ts {
/// An argument that no assertion fails.
struct Proof {
  /// For each loop, by index.
  std::vector<LoopPlan> Plans;
  std::vector<Invariant> Invariants;
  /// Set by an engine that guesses nothing, so that its own work is the check.
  /// The invariants that follow from the ranges are then left out.
  bool IsSelfEvident = false;
  /// The problem whose loops are meant, if the engine has derived its own.
  Problem *About = nullptr;
};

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
} // namespace ts

#endif // TS_INFER_OBLIGATIONS_H
