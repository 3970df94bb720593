//===- Alignment.h - Which loops go together, and at what pace --*- C++ -*-===//
#ifndef TS_LIB_EQUIV_PROOF_ALIGNMENT_H
#define TS_LIB_EQUIV_PROOF_ALIGNMENT_H

#include "Pair/Slice.h"

namespace ts::equiv {
struct Alignment {
  /// Cut points that wait for each other.
  std::vector<PerSide<const BasicBlock *>> Partners;
  PerSide<SlicePlan> Plans;

  /// Pairs the loops of corresponding functions, keeping their order.
  void pairLoops(const Pair &P);
  /// Peels and unrolls partners so that, on concrete runs, they end together.
  /// \returns whether any needed it.
  bool matchPaces(Pair &P);
  /// Has every loop take \p Steps more steps before its first cut.
  void peel(unsigned Steps);

  /// Which sides advance from a pair of cut points. A side that is ahead waits.
  PerSide<bool> getMovers(PerSide<const Routine *> In,
                          PerSide<const BasicBlock *> At) const;
};
} // namespace ts::equiv

#endif // TS_LIB_EQUIV_PROOF_ALIGNMENT_H
