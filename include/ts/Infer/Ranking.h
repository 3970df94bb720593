//===- Ranking.h - Inequalities by linear programming -----------*- C++ -*-===//
#ifndef TS_INFER_RANKING_H
#define TS_INFER_RANKING_H

#include "ts/Infer/InductionQueries.h"
#include "ts/SMT/Implicant.h"
#include "ts/SMT/LinearProgram.h"

namespace ts {
/// Looks for invariants `f <= 0` that exclude every failure, where each f is a
/// weighted sum of the loop's features. It goes a query at a time.
class RankingSearch {
public:
  /// \p Features has a list for each loop, as findFeatures gives them.
  RankingSearch(Problem &P, std::vector<std::vector<Term>> Features, Budget B);

  /// \returns false once the search is over.
  bool step();
  /// If it has succeeded: they include the established ones.
  const std::optional<std::vector<Invariant>> &getInvariants() const {
    return Result;
  }
  /// Whether it has failed, and would with any budget.
  bool isHopeless() const { return IsHopeless; }

private:
  using Visit = InductionQueries::Visit;
  using Vector = LinearProgram::Vector;
  /// A way from one header to the next, or to a failure. Its vectors have an
  /// entry for each monomial, and the first is for the constant part.
  struct Path {
    /// The header at its end, or else the one at its start.
    const Loop *Last;
    bool Fails;
    /// The states that take it, as a cone: multiples of them, and directions.
    LinearProgram States;
    /// By how much each weight adds to the fall of f along it.
    std::vector<std::pair<size_t, Vector>> Falls;
  };

  const Visit *explainPath(Implicant &Case, Term Condition);
  bool addPath(Term Condition, const Visit *To);
  bool addFailure();
  bool addBreaches();
  void markNeeded(const Loop &L);
  void restart();
  Satisfiability findRise(const Path &Way, const LinearProgram::Solution &F);
  bool adjustWeights();
  bool makeGuess(const Vector &Numerators);

  Problem &P;
  std::vector<std::vector<Term>> Features;
  InductionQueries Queries;
  Budget B;

  /// Its unknowns are the weights of all features, each loop's from
  /// FirstWeight.
  std::optional<LinearProgram> Weights;
  std::vector<size_t> FirstWeight;
  Vector Costs;
  int64_t Allowance;
  std::vector<Path> Paths;
  /// The loops from which a run can come to the failures that were chosen.
  llvm::BitVector IsNeeded;

  /// Of the queries' invariants: those that are proved for good, the latest
  /// guess, and the latest guess that was inductive.
  llvm::BitVector Proved, Guess, Inductive;
  enum { SeekFailure, Adjust, SeekBreach } Next = SeekFailure;
  bool IsHopeless = false;
  std::optional<std::vector<Invariant>> Result;
};
} // namespace ts

#endif // TS_INFER_RANKING_H
