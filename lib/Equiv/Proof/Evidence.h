//===- Evidence.h - Re-proving that the sides agree -------------*- C++ -*-===//
#ifndef TS_LIB_EQUIV_PROOF_EVIDENCE_H
#define TS_LIB_EQUIV_PROOF_EVIDENCE_H

#include "Proof/Product.h"
#include "Testing/Runner.h"

namespace ts::equiv {
/// Some states at a site, and where the steps from them lead.
struct Claim {
  Site *Where;
  Conjunction Holds;
  /// Positions among the claims.
  std::vector<unsigned> Successors;
};

struct PairProof {
  Product &Code;
  std::vector<Claim> Claims;
  /// The inputs whose runs outlast a bounded step. The check runs each.
  std::vector<Scenario> LongRuns;

  /// That the one step of \p Code, which is bounded, covers all other runs.
  static PairProof byUnrolling(Product &Code,
                               std::vector<Scenario> LongRuns = {});
  /// That the inputs are none of LongRuns.
  Term isShortRun() const;
};

/// Proves \p Claimed from scratch, whatever found it: the result is Equivalent,
/// under the premise and the facts that it takes on trust, or else \p Flaw says
/// why not.
Result checkProof(const PairProof &Claimed, Replayer &Judge,
                  std::optional<Trouble> &Flaw);
} // namespace ts::equiv

#endif // TS_LIB_EQUIV_PROOF_EVIDENCE_H
