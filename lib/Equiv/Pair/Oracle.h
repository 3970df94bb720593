//===- Oracle.h - The terms of a pair, and queries on them ------*- C++ -*-===//
#ifndef TS_LIB_EQUIV_PAIR_ORACLE_H
#define TS_LIB_EQUIV_PAIR_ORACLE_H

#include "ts/SMT/CallRemover.h"
#include "ts/SMT/Solver.h"
#include "ts/SMT/Valuation.h"

namespace ts::equiv {
/// Decides formulas one at a time, and by a solver only if it must.
class Oracle {
public:
  Oracle(SolverContext &Solvers, Deadline Limit)
      : Solvers(Solvers), Limit(Limit) {}

  /// If satisfiable, \p Model keeps only its source.
  Satisfiability check(Term Formula, Valuation *Model = nullptr);
  bool isUnsatisfiable(Term Formula) {
    return check(Formula) == Satisfiability::Unsat;
  }
  /// Whether check() has found this very formula unsatisfiable.
  bool wasRefuted(Term Formula) const {
    return Formula->isFalse() || Refuted.contains(Formula);
  }
  /// All the work so far, that of building terms included.
  Work getWork();

  TermBuilder Terms;
  SolverContext &Solvers;
  /// For each query, in units of Z3's resource count.
  uint64_t Budget = 400000;
  Deadline Limit;

private:
  using ModelReader = function_ref<void(function_ref<BigInt(Term)> ValueOf)>;
  bool isRefutedWithoutFloats(Term Formula);
  Satisfiability decide(Term Formula, ModelReader Read);

  CallRemover Calls{Terms};
  llvm::DenseSet<Term> Refuted;
};

double getSecondsLeft(Deadline Limit);
} // namespace ts::equiv

#endif // TS_LIB_EQUIV_PAIR_ORACLE_H
