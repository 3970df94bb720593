//===- Constraints.h - Keep path conditions small, and decide them --------===//
#ifndef TS_LIB_TRACE_MODEL_CONSTRAINTS_H
#define TS_LIB_TRACE_MODEL_CONSTRAINTS_H

#include "Model/List.h"
#include "Model/Range.h"
#include "ts/SMT/Solver.h"

namespace ts::trace {
using Conjunction = SmallVector<Term, 8>;

/// Decides what it can by solving equations and intersecting bounds, and asks
/// Z3 about the rest.
class Constraints {
public:
  Constraints(Algebra &Values, Deadline Limit) : Values(Values), Limit(Limit) {}

  /// Conjoins \p Added to \p Path, which must be satisfiable. The symbols that
  /// equations fix leave the path, and go with their values into \p Solved.
  Satisfiability conjoin(Conjunction &Path, ArrayRef<Term> Added,
                         Bindings &Solved);
  /// Whether \p Added can be met together with the satisfiable \p Path.
  Satisfiability check(ArrayRef<Term> Path, ArrayRef<Term> Added);
  /// Drops conjuncts of a satisfiable path that say nothing about \p Live.
  void forget(Conjunction &Path, const llvm::DenseSet<Term> &Live);
  /// A rational that the number \p Symbol can be on \p Path, if Z3 finds one.
  std::optional<Rational> findValue(ArrayRef<Term> Path, Term Symbol);

  ArrayRef<Term> getSymbols(Term T);
  uint64_t getNumQueries() const { return Context.getNumQueries(); }

private:
  Conjunction takeConnected(Conjunction &Path, llvm::DenseSet<Term> Symbols);
  bool normalize(Conjunction &Conjuncts);
  SmallVector<Term, 2> findAdjustable(const LinearSum &Sum);
  std::optional<std::pair<Term, Term>> solve(Term Conjunct);
  bool eliminateOne(Conjunction &Conjuncts, Bindings &Solved);
  void dropAdjustable(Conjunction &Conjuncts,
                      const llvm::DenseSet<Term> &Fixed);
  Satisfiability ask(Conjunction Conjuncts);

  Algebra &Values;
  Deadline Limit;
  SolverContext Context;
  ListPool<Term> Lists;
  llvm::DenseMap<Term, List<Term>> SymbolsOf;
  llvm::DenseMap<ArrayRef<Term>, Satisfiability> Answers;
};
} // namespace ts::trace

#endif // TS_LIB_TRACE_MODEL_CONSTRAINTS_H
