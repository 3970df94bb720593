//===- Solver.h - Satisfiability, by Z3 -------------------------*- C++ -*-===//
#ifndef TS_SMT_SOLVER_H
#define TS_SMT_SOLVER_H

#include "ts/SMT/Term.h"
#include "ts/Support/Deadline.h"
#include <memory>

namespace ts {
class Z3Context;

/// An amount of computation, counted so that it repeats from run to run, and
/// weighted so that a unit takes about a microsecond.
using Work = uint64_t;

/// A Z3 context, made on first use since it costs milliseconds, and the tally
/// of what has been spent. Keep one for each thread. It must outlive its
/// solvers.
class SolverContext {
public:
  SolverContext();
  ~SolverContext();

  /// The current context. One that was interrupted or failed is replaced.
  std::shared_ptr<Z3Context> acquire();
  /// Makes later solvers independent of earlier ones. Z3 reuses the numbers of
  /// dead terms, and its search goes by those numbers.
  void forget() { Current.reset(); }

  /// How many queries have been put to Z3.
  uint64_t getNumQueries() const { return NumQueries; }
  void countQuery() { ++NumQueries; }
  /// That of the queries, and any other that was charged.
  Work getWork() const { return Spent; }
  void charge(Work Amount) { Spent += Amount; }
  /// For the terms that were built since the last such charge.
  void chargeFor(TermBuilder &Terms) { charge(Terms.takeNumOperations() / 6); }
  /// For runs that are observed, which takes most of their time.
  void chargeFuel(uint64_t Fuel) { charge(Fuel / 40); }

  /// Whether queries are charged, which slows the smallest of them down.
  bool IsMetered = false;

private:
  std::shared_ptr<Z3Context> Current;
  uint64_t NumQueries = 0, RenewAt = 0;
  Work Spent = 0;
};

enum class Satisfiability { Sat, Unsat, Unknown };

/// If Left and Right are not negative, nor is their product. As an equation: if
/// Left is zero, so is the product.
struct ProductLemma {
  Term Left, Right;
  bool IsEquation;
};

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

  /// Products of integers are first tried by linear reasoning, which keeps to
  /// its budget, and then by Z3's own methods. This rules out the latter.
  void keepLinear();

  void add(Term Formula);
  void push();
  void pop();

  /// Decides the formulas added so far, together with \p Extra if given.
  /// \p Budget is in units of Z3's resource count, which unlike time repeats
  /// from run to run; 0 is no limit.
  Satisfiability check(uint64_t Budget, Term Extra = nullptr);

  /// Whether the last check, though unknown, found a model of the formulas in
  /// which products of integers may have wrong values. getValue() then reads
  /// it.
  bool hasNearModel() const;
  /// What the last check took for granted about products of integers.
  std::vector<ProductLemma> getProductLemmas(TermBuilder &Terms);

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
