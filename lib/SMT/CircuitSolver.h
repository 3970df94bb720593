//===- CircuitSolver.h - Formulas on arrays, as circuits --------*- C++ -*-===//
#ifndef TS_LIB_SMT_CIRCUITSOLVER_H
#define TS_LIB_SMT_CIRCUITSOLVER_H

#include "Z3Solver.h"
#include "ts/SMT/ArrayRemover.h"

namespace ts {
/// Decides one formula over `iN` and arrays of them, by bit-blasting.
class CircuitSolver {
public:
  CircuitSolver(std::shared_ptr<Z3Context> Context, Deadline Limit)
      : Owner(Context->Owner), Backend(std::move(Context), Limit) {}

  /// \returns false if \p Formulas have no arrays, or cannot be rid of them.
  bool load(ArrayRef<Term> Formulas);
  Satisfiability check(uint64_t Budget) { return Backend.check(Budget); }
  /// Once the formulas are found satisfiable.
  BigInt getValue(Term T);

private:
  SolverContext &Owner;
  TermBuilder Terms;
  Substitution Copy{Terms, [this](Term V) {
                      return Terms.createVariable(V->getSort(), V->getName());
                    }};
  ArrayRemover Remover{Terms};
  Z3Solver Backend;
  std::optional<Substitution> Model;
};
} // namespace ts

#endif
