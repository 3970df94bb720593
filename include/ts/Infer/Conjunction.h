//===- Conjunction.h - An invariant in solved form --------------*- C++ -*-===//
#ifndef TS_INFER_CONJUNCTION_H
#define TS_INFER_CONJUNCTION_H

#include "ts/SMT/Term.h"

namespace ts {
/// A set of states. Its equations are kept solved, so that code can be executed
/// on fewer variables, and what is equal is then the same term.
struct Conjunction {
  /// Replaces each variable that has a definition.
  Substitution getSolution(TermBuilder &Terms) const;
  /// What is left to assume after that.
  Term getConstraint(TermBuilder &Terms) const;
  /// Whether \p State, which has a term for each variable, is in the set.
  Term covers(TermBuilder &Terms, ArrayRef<Term> State) const;
  /// All that is known, over the variables.
  std::vector<Term> getFacts(TermBuilder &Terms) const;
  void dump() const;

  std::vector<Term> Variables;
  bool IsEmpty = true;
  /// A later definition may use an earlier one's variable, but not the reverse.
  std::vector<std::pair<Term, Term>> Definitions;
  std::vector<Term> Constraints;
};
} // namespace ts

#endif // TS_INFER_CONJUNCTION_H
