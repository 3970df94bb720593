//===- LoopView.h - The program as seen from one header ---------*- C++ -*-===//
#ifndef TS_LIB_VERIFY_INVARIANTS_LOOPVIEW_H
#define TS_LIB_VERIFY_INVARIANTS_LOOPVIEW_H

#include "ts/Verify/Problem.h"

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

  /// The arbitrary index, if the program has one; see CellCandidates.h.
  Term Cell = nullptr;
  /// What the program asserts about that cell, and that each element which the
  /// loop writes holds the value written.
  std::vector<Term> CellClaims, Writes;
};

std::vector<LoopView> viewLoops(Problem &P);
} // namespace ts

#endif // TS_LIB_VERIFY_INVARIANTS_LOOPVIEW_H
