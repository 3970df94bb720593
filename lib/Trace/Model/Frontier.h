//===- Frontier.h - The leaves of a term that can fire ----------*- C++ -*-===//
#ifndef TS_LIB_TRACE_MODEL_FRONTIER_H
#define TS_LIB_TRACE_MODEL_FRONTIER_H

#include "Model/Interaction.h"

namespace ts::trace {
/// A step of the frontier: a leaf, or several that `sync` fires together.
struct Move {
  Interaction Leaf = nullptr;
  SmallVector<Interaction, 0> Partners;
  /// At each binary operator from the root down, whether the leaf is right. A
  /// `sync` has two entries, for whether each operand takes part, and then come
  /// the turns in its left operand and those in its right.
  SmallVector<bool, 24> Turns;
  /// The loops above the leaf.
  unsigned Rounds = 0;

  const Action &getAction() const { return *Leaf->getAction(); }
  /// The labels of all actions of the step, sorted.
  SmallVector<unsigned, 2> getLabels() const;
  LifelineSet getLifelines(const Model &M) const;
  /// The leaf's position in \p Root: "ε", or a path such as "211".
  std::string getPosition(Interaction Root) const;
};
using Moves = SmallVector<Move, 2>;

/// The operand of \p I on the way to a move's first leaf. It advances \p Turn.
Interaction takeTurn(Interaction I, const bool *&Turn);

struct MoveQuery {
  LabelSet Wanted;
  /// Lists once an operand that one `par` has several times, as the steps of
  /// its copies give equivalent terms.
  bool SkipsTwins = false;
  /// May leave out every leaf but the deliveries whose values have this digest.
  std::optional<unsigned> Digest;
  size_t Limit = SIZE_MAX;
  bool WantsMarked = false;
};

/// The frontier leaves that \p Query asks for, from left to right.
Moves findMoves(const Model &M, Interaction I, const MoveQuery &Query);
} // namespace ts::trace

#endif // TS_LIB_TRACE_MODEL_FRONTIER_H
