//===- RangeAnalysis.h - The range of every value ---------------*- C++ -*-===//
#ifndef TS_ANALYSIS_RANGEANALYSIS_H
#define TS_ANALYSIS_RANGEANALYSIS_H

#include "ts/Analysis/Loops.h"
#include "ts/Domains/Range.h"

namespace ts {
/// Abstract interpretation with intervals, congruences and known bits. It is
/// sparse: a value has one range, which branches and assertions narrow where
/// they dominate. The facts cover each run up to its first failing assertion.
class RangeAnalysis {
public:
  /// \p Nest must be walkable.
  explicit RangeAnalysis(const LoopNest &Nest,
                         ArrayRef<const Value *> Watched = {});

  /// For each watched value, which no loop may define: what it can be on a run
  /// that goes on to fail or to make a call.
  ArrayRef<Range> getRangesAtRisk() const { return AtRisk; }

  /// Where \p V is defined, which must be in a reachable block.
  Range getRange(const Value *V) const {
    return isa<Constant>(V) ? Range::of(cast<Constant>(V)->getValue())
                            : Values[V->getId()];
  }
  bool isReachable(const BasicBlock *Block) const {
    return Reached[Block->getId()];
  }
  bool canTakeEdge(const BasicBlock *From, const BasicBlock *To) const;
  bool canFail(const Instruction &Assert) const {
    return isReachable(Assert.getParent()) && MayFail[Assert.getId()];
  }

private:
  class Solver;

  std::vector<Range> Values, AtRisk;
  std::vector<bool> Reached, MayFail;
  /// For each block, one bit a successor.
  std::vector<uint8_t> OpenEdges;
};
} // namespace ts

#endif // TS_ANALYSIS_RANGEANALYSIS_H
