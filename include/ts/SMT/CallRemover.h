//===- CallRemover.h - Formulas without uninterpreted functions -*- C++ -*-===//
#ifndef TS_SMT_CALLREMOVER_H
#define TS_SMT_CALLREMOVER_H

#include "ts/SMT/Term.h"

namespace ts {
/// Ackermann's reduction. It leaves a formula that can be bit-blasted, which is
/// far faster than Z3's own treatment of functions.
class CallRemover {
public:
  explicit CallRemover(TermBuilder &Terms) : Terms(Terms) {}

  /// A formula without calls that is satisfiable exactly if \p Formula is.
  Term remove(Term Formula);
  /// What stands for \p T, which was part of such a formula.
  Term getStandIn(Term T) const { return StandIns.lookup(T); }

private:
  Term replace(Term Root);

  TermBuilder &Terms;
  llvm::DenseMap<Term, Term> StandIns;
};

/// What the functions that \p Formula calls say of those calls.
Term getAxioms(TermBuilder &Terms, Term Formula);
} // namespace ts

#endif // TS_SMT_CALLREMOVER_H
