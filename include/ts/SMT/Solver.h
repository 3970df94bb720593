//===- Solver.h - Satisfiability, by Z3 -------------------------*- C++ -*-===//
#ifndef TS_SMT_SOLVER_H
#define TS_SMT_SOLVER_H

#include "ts/SMT/Term.h"
#include "ts/Support/Deadline.h"
#include <memory>

namespace ts {
class Z3Context;

/// A Z3 context, made on first use since it costs milliseconds. Keep one for
/// each thread, and reuse it between checks.
class SolverContext {
public:
  SolverContext();
  ~SolverContext();

  /// The current context. One that was interrupted or failed is replaced.
  std::shared_ptr<Z3Context> acquire();
  /// How many queries have been put to Z3.
  uint64_t getNumQueries() const { return NumQueries; }
  void countQuery() { ++NumQueries; }
  /// Roughly what the queries over `iN` have cost, in units of a budget.
  uint64_t getEffort() const { return Effort; }
  void countEffort(uint64_t Units) { Effort += Units; }

private:
  std::shared_ptr<Z3Context> Current;
  uint64_t NumQueries = 0, RenewAt = 0, Effort = 0;
};

enum class Satisfiability { Sat, Unsat, Unknown };

/// An incremental solver for the terms of one builder. An error in Z3 makes
/// every later answer Unknown.
class Solver {
public:
  /// Z3 is interrupted at \p Limit, but big-number arithmetic can overrun it;
  /// only a WorkerPool gives a hard limit.
  Solver(SolverContext &Context, Deadline Limit);
  ~Solver();

  /// Formulas over `iN` are tried both as circuits and as bounded integers.
  /// This rules out the latter, for those who know that it is of no use.
  void keepBits();

  void add(Term Formula);
  void push();
  void pop();

  /// Decides the formulas added so far, together with \p Extra if given.
  /// \p Budget is in units of Z3's resource count, which unlike time repeats
  /// from run to run; 0 is no limit.
  Satisfiability check(uint64_t Budget, Term Extra = nullptr);

  /// The normalised value of \p T, which is not real, in the last model found.
  BigInt getValue(Term T);
  /// The numerator and denominator of a real term in the last model found, or
  /// nothing if its value is irrational.
  std::optional<std::pair<BigInt, BigInt>> getRational(Term T);

private:
  struct State;
  std::unique_ptr<State> Self;
};
} // namespace ts

#endif // TS_SMT_SOLVER_H
