//===- Horn.h - Linear Horn clauses, and Spacer -----------------*- C++ -*-===//
#ifndef TS_SMT_HORN_H
#define TS_SMT_HORN_H

#include "ts/SMT/Solver.h"

namespace ts {
struct HornSystem {
  struct Predicate {
    std::string Name;
    /// Variables, over which an invariant of this predicate is stated.
    std::vector<Term> Parameters;
  };
  /// `From(its parameters) && Constraint -> To(Arguments)`, for all values of
  /// the variables. No From means a fact, and no To means a failure.
  struct Clause {
    std::optional<unsigned> From;
    Term Constraint;
    std::optional<unsigned> To;
    std::vector<Term> Arguments;
  };

  std::vector<Predicate> Predicates;
  std::vector<Clause> Clauses;
};

struct HornAnswer {
  enum { Safe, Unsafe, Unknown } Kind = Unknown;
  /// If safe, one for each predicate. Spacer has been seen to give wrong ones.
  std::vector<Term> Invariants;
};

/// What the smallest query costs.
constexpr Work HornSetupWork = 12000;

/// Runs Spacer for at most \p Budget units of Z3's resource count.
HornAnswer solveHorn(SolverContext &Context, TermBuilder &Terms,
                     const HornSystem &System, uint64_t Budget, Deadline Limit);
} // namespace ts

#endif // TS_SMT_HORN_H
