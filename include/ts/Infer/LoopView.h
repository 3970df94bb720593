//===- LoopView.h - The program as seen from one header ---------*- C++ -*-===//
#ifndef TS_INFER_LOOPVIEW_H
#define TS_INFER_LOOPVIEW_H

#include "ts/Infer/Problem.h"

namespace ts {
/// The raw material of a loop's candidate invariants. Every term is over the
/// problem's variables for values that are visible at the header.
struct LoopView {
  struct Changing {
    Term Now, AtEntry;
  };

  const Loop *Where;
  /// The header's phis. AtEntry is null if that value cannot be named.
  std::vector<Changing> Phis;
  /// What stays fixed while the loop runs, and is used in or after it.
  std::vector<Term> Fixed;
  /// The program's comparisons, nearest first.
  std::vector<Term> Comparisons;
  /// What the header asserts, and the program's own candidates.
  std::vector<Term> Hints;
  /// All the variables in the above.
  std::vector<Term> Variables;

  /// What each phi becomes, on two of the ways through the body.
  std::array<std::vector<Term>, 2> Next;
  /// For each test that can end the loop, a number that is positive while it
  /// does not; and the like for the loop's other tests.
  std::vector<Term> Distances, Tests;
  /// The clauses of assertions and assumptions, and the comparisons, from all
  /// over the program, as they would read here.
  std::vector<Term> Claims, Conditions;
  /// All the variables so far.
  std::vector<Term> Observed;
  /// The values that are used in or after the loop.
  std::vector<const Value *> State;

  /// Whether \p T mentions one of the phis.
  bool changes(Term T) const;
  /// The amounts, other than zero, that an iteration may add to \p T.
  SmallVector<Term, 2> getStrides(TermBuilder &Terms, Term T) const;

  /// The arbitrary index, if the program has one; see CellCandidates.h.
  Term Cell = nullptr;
  /// What the program asserts about that cell, and that each element which the
  /// loop writes holds the value written.
  std::vector<Term> CellClaims, Writes;
};

std::vector<LoopView> viewLoops(Problem &P);
} // namespace ts

#endif // TS_INFER_LOOPVIEW_H
