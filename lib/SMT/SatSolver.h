//===- SatSolver.h - Formulas on bits, by CaDiCaL ---------------*- C++ -*-===//
#ifndef TS_LIB_SMT_SATSOLVER_H
#define TS_LIB_SMT_SATSOLVER_H

#include "BitBlaster.h"
#include "ts/SMT/Solver.h"
#include "ts/SMT/Valuation.h"

namespace ts {
/// Decides one set of formulas. Each check goes on where the last one stopped.
class SatSolver {
public:
  SatSolver(ArrayRef<Term> Formulas, SolverContext &Owner, Deadline Limit);
  ~SatSolver();

  /// Spends about \p Allowance at most, and charges for it. The answer is
  /// unknown unless the BitBlaster supports every term.
  Satisfiability check(Work Allowance);
  /// Once the formulas are found satisfiable.
  BigInt getValue(Term T) { return Model(T); }

private:
  struct Search;

  bool build(Work Allowance);
  void load();
  void addClauses(const Gates::Gate &G, int Output);
  int toLiteral(Wire W) const { return W < 0 ? -Numbers[-W] : Numbers[W]; }
  BigInt readVariable(Term Variable);

  std::vector<Term> Formulas, Subterms;
  SolverContext &Owner;
  Deadline Limit;
  bool IsSuited;
  Gates Circuit;
  BitBlaster Blaster{Circuit};
  size_t NumBuilt = 0;
  /// By gate, its variable; or 0 if no formula depends on it.
  std::vector<int> Numbers;
  int NumVariables = 0;
  std::unique_ptr<Search> Backend;
  Valuation Model{[this](Term V, Valuation &) { return readVariable(V); }};
};
} // namespace ts

#endif
