//===- CircuitSolver.h - Formulas on bits, as circuits ----------*- C++ -*-===//
#ifndef TS_LIB_SMT_CIRCUITSOLVER_H
#define TS_LIB_SMT_CIRCUITSOLVER_H

#include "SatSolver.h"
#include "Z3Solver.h"
#include "ts/SMT/ArrayRemover.h"

namespace ts {
/// Decides the formulas that \p Direct has now by bit-blasting, once it has rid
/// them of arrays. CaDiCaL searches faster than Z3, but only Z3 first rewrites
/// whole words, and knows floats. Budgets are as for Solver::check.
class CircuitSolver {
public:
  CircuitSolver(Z3Solver &Direct, std::shared_ptr<Z3Context> Context,
                Deadline Limit);

  Satisfiability checkByCaDiCaL(uint64_t Budget);
  Satisfiability checkByZ3(uint64_t Budget);
  /// Once the formulas are found satisfiable.
  BigInt getValue(Term T);

private:
  Term removeArrays();
  BigInt getPlainValue(Term T);

  Z3Solver &Direct;
  TermBuilder Terms;
  Substitution Copy{Terms, [this](Term V) {
                      return Terms.createVariable(V->getSort(), V->getName());
                    }};
  ArrayRemover Remover{Terms};
  /// The formulas without their arrays; null if they have none, or keep them.
  Term Plain = nullptr;
  Z3Solver OnPlain;
  std::optional<SatSolver> Sat;
  bool WasByZ3 = false;
  std::optional<Substitution> Model;
};
} // namespace ts

#endif
