//===- Frontier.h - The leaves of a term that can fire ----------*- C++ -*-===//
#ifndef TS_LIB_TRACE_MODEL_FRONTIER_H
#define TS_LIB_TRACE_MODEL_FRONTIER_H

#include "Model/Interaction.h"

namespace ts::trace {
/// A leaf of the frontier.
struct Move {
  Interaction Leaf = nullptr;
  /// At each binary operator from the root down, whether the leaf is right.
  SmallVector<bool, 24> Turns;
  /// The loops above the leaf.
  unsigned Rounds = 0;

  const Action &getAction() const { return *Leaf->getAction(); }
  /// The leaf's position in \p Root: "ε", or a path such as "211".
  std::string getPosition(Interaction Root) const;
};
using Moves = SmallVector<Move, 2>;

struct MoveQuery {
  LabelSet Wanted;
  /// Lists once an operand that one `par` has several times, as the steps of
  /// its copies give equivalent terms.
  bool SkipsTwins = false;
  /// May leave out every leaf but the deliveries whose values have this digest.
  std::optional<unsigned> Digest;
  size_t Limit = SIZE_MAX;
};

/// The frontier leaves that \p Query asks for, from left to right.
Moves findMoves(const Model &M, Interaction I, const MoveQuery &Query);
} // namespace ts::trace

#endif // TS_LIB_TRACE_MODEL_FRONTIER_H
