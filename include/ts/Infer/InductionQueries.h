//===- InductionQueries.h - Questions about candidates ----------*- C++ -*-===//
#ifndef TS_INFER_INDUCTIONQUERIES_H
#define TS_INFER_INDUCTIONQUERIES_H

#include "ts/Infer/Obligations.h"
#include "ts/SMT/Valuation.h"
#include "llvm/ADT/BitVector.h"

namespace ts {
/// Asks about subsets of a list of invariants, of one encoding and one solver.
class InductionQueries {
public:
  using Visit = VerificationCondition::Visit;

  /// The list starts empty. Its formulas may mention the variables that
  /// \p Vocabulary does for the same loop.
  InductionQueries(Problem &P, ArrayRef<LoopPlan> Plans,
                   ArrayRef<Invariant> Vocabulary, uint64_t MaxSize,
                   uint64_t SolverBudget);

  bool isUsable() const { return getVC().IsComplete; }
  const VerificationCondition &getVC() const { return Obligations.VC; }
  void add(Invariant I);
  ArrayRef<Invariant> getAll() const { return All; }
  std::vector<Invariant> select(const llvm::BitVector &Chosen) const;
  /// \p T as of \p V, one of the encoding's visits.
  Term instantiate(const Visit &V, Term T);

  /// Can an assertion fail, if \p Supposed hold at each header?
  Satisfiability findFailure(const llvm::BitVector &Supposed);
  /// Can one of \p Checked be broken, if \p Supposed hold?
  Satisfiability findBreach(const llvm::BitVector &Supposed,
                            const llvm::BitVector &Checked);
  /// After Sat. A model that is wrong about some products counts as that, since
  /// it is as good for ruling candidates out.
  BigInt evaluate(Term T);
  bool holds(Term Formula) { return !evaluate(Formula).isZero(); }

  /// What the queries so far have cost, in units of the solver's budget.
  uint64_t getCost() const { return Cost; }
  void keepLinear() { Prover.keepLinear(); }

private:
  Satisfiability ask(const llvm::BitVector &Supposed, Term Goal);
  Term findBreaches(ArrayRef<Visit> Visits, const Invariant &I);

  Problem &P;
  TermBuilder &Terms;
  ProofObligations Obligations;
  uint64_t SolverBudget, Cost = 0;
  Solver Prover;
  std::optional<Valuation> Model;
  llvm::DenseMap<const Visit *, std::unique_ptr<Substitution>> AtVisit;
  llvm::DenseMap<const Visit *, Term> Conditions;

  std::vector<Invariant> All;
  /// For each invariant: that it holds where supposed, and that it is broken.
  std::vector<Term> Holds, IsBroken;
  Term Failure = nullptr;
  bool HasBits = false;
};
} // namespace ts

#endif // TS_INFER_INDUCTIONQUERIES_H
