//===- VerificationCondition.h - Bounded and inductive VCs ------*- C++ -*-===//
#ifndef TS_VCGEN_VERIFICATIONCONDITION_H
#define TS_VCGEN_VERIFICATIONCONDITION_H

#include "ts/VCGen/SymbolicExecutor.h"

namespace ts {
/// How one loop is encoded.
struct LoopPlan {
  /// How many times the header is executed from the loop's entry.
  uint64_t Unroll = 0;
  /// What covers the runs that come back once more. If unset they are cut; if
  /// k, they are covered by k-induction, where 0 is the plain invariant rule.
  /// k may not exceed Unroll.
  std::optional<unsigned> Induction;
};

/// What invariants may speak of: for each loop, by index, its header's phis and
/// any values that are defined before it.
using LoopVocabularies = std::vector<std::vector<const Value *>>;

struct VerificationCondition : Encoding {
  /// A visit to the header of a loop that has an inductive plan.
  struct Visit {
    const Loop *Where;
    /// The values of the loop's vocabulary.
    std::vector<Term> State;
    /// For an obligation, when the visit happens. For a hypothesis, a variable
    /// that the rest of the run depends on: it must imply the invariant.
    Term Condition;
  };
  struct Assumption {
    const Instruction *Assume;
    Term IsMet, IsPassed;
  };

  std::vector<Visit> Obligations, Hypotheses;
  /// For each loop, when a run is cut there.
  std::vector<SmallVector<Term, 1>> Cuts;
  std::vector<Assumption> Assumptions;
  /// For each loop, the most executions of its header in one entry.
  std::vector<uint64_t> Unrolled;

  Term getAnyFailure(TermBuilder &Terms) const;
  Term getAnyCut(TermBuilder &Terms) const;
};

/// No run of the function fails an assertion if no failure, cut or broken
/// obligation is possible under the hypotheses. With no inductive plan, each
/// model of a failure is a real run.
VerificationCondition encodeFunction(const LoopNest &Nest, TermBuilder &Terms,
                                     ArrayRef<LoopPlan> Plans,
                                     const LoopVocabularies &Vocabularies = {},
                                     EncodingLimits Limits = {});
} // namespace ts

#endif // TS_VCGEN_VERIFICATIONCONDITION_H
