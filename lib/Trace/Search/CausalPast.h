//===- CausalPast.h - Reach an action past steps that no log shows --------===//
#ifndef TS_LIB_TRACE_SEARCH_CAUSALPAST_H
#define TS_LIB_TRACE_SEARCH_CAUSALPAST_H

#include "Model/Semantics.h"
#include "llvm/ADT/SmallPtrSet.h"

namespace ts::trace {
/// How much a path has taken for granted.
enum class Liberty : uint8_t {
  None,
  /// Unseen steps that any run could have taken.
  Skipped,
  /// Unseen steps whose values, guards or order of rounds went unchecked.
  Guessed
};

/// Finds the ways to fire an action once the unseen steps that must precede it
/// are taken as done. The model must have no `sync`.
class CausalPast {
public:
  struct Query {
    /// The lifelines whose steps no log shows at present.
    LifelineSet Unseen;
    /// Those of them whose logs begin with this action. It is the last chance
    /// for their steps to be unseen.
    LifelineSet Beginning;
    MoveQuery Target;
    /// The labels of the steps that are not worth taking unseen, if any.
    LabelSet Unskippable;
  };
  /// A move in what is left of the term once its causal past is gone.
  struct Shortcut {
    Interaction Rest;
    Move Chosen;
    Liberty Taken;
  };

  /// Those that open the fewest rounds come first.
  /// \returns nothing if the unseen steps have too many different effects.
  static std::optional<std::vector<Shortcut>>
  findShortcuts(Semantics &Rules, Interaction Root, const Query &Asked);

private:
  /// What the operators above a term ask of it.
  struct Context {
    /// The lifelines that act later, and so must be finished with the term.
    LifelineSet Finished;
    /// Those that may act in it without having to.
    LifelineSet Optional;
    /// The lifelines for which, and whether, it matters to the terms before
    /// this one that something is done in it.
    LifelineSet Watched;
    bool WatchesStart = false;
  };
  /// One choice of the steps that are done in a term.
  struct Outcome {
    /// The watched lifelines that act, and were not finished anyway.
    LifelineSet Acting;
    bool IsStarted = false;
    Liberty Taken = Liberty::None;
    Interaction Rest = nullptr;
    /// The loops above the target, which Rest has unrolled.
    unsigned Rounds = 0;
  };
  using Outcomes = SmallVector<Outcome, 2>;
  struct Operand {
    Interaction Term;
    /// The labels of which one must fire in it, or null.
    const LabelSet *Wanted = nullptr;
  };
  /// An operator between two operands. Written is null if it joins rounds.
  struct Joint {
    Operator Kind;
    Interaction Written = nullptr;
  };
  using Visited = llvm::SmallPtrSet<Interaction, 8>;

  CausalPast(Semantics &Rules, const Query &Asked);

  Outcome leave(Interaction Rest) const {
    return {Nobody, false, Liberty::None, Rest};
  }
  void add(Outcomes &All, Outcome New, const Context &C);
  Interaction getEither(Interaction A, Interaction B);
  Outcome repeat(Operator Loop, ArrayRef<Outcome> Rounds,
                 function_ref<bool(const Outcome &)> IsAllowed);
  LifelineSet getOwnLifelines(Interaction Leaf) const;
  bool canSkip(Interaction Leaf) const;
  Outcome takeSend(Interaction Leaf, Outcome Delivered) const;

  Outcomes solve(Operand O, const Context &C) {
    return O.Wanted ? reach(O.Term, *O.Wanted, C) : skip(O.Term, C);
  }
  Context getRightContext(Joint J, Operand Left, Context C) const;
  Outcomes extendLeft(Joint J, Operand Left, ArrayRef<Outcome> Rights,
                      const Context &C);
  Outcomes compose(Joint J, Operand Left, Operand Right, const Context &C);

  Outcomes finish(Interaction I, const Context &C);
  Outcomes skip(Interaction I, const Context &C);
  Outcomes skipLeaf(Interaction Leaf, const Context &C);
  Outcomes skipStrictLoop(Interaction Loop, const Context &C);
  Outcomes skipParallelLoop(Interaction Loop, const Context &C);
  Outcomes skipWeakLoop(Interaction Loop, const Context &C);

  bool mayReach(Interaction I, const LabelSet &Wanted) const;
  Outcomes reach(Interaction I, const LabelSet &Wanted, const Context &C);
  Outcomes reachLeaf(Interaction Leaf, const LabelSet &Wanted,
                     const Context &C);
  Outcomes reachLoop(Interaction Loop, const LabelSet &Wanted,
                     const Context &C);
  Outcomes reachRight(Interaction Binary, LabelSet Wanted, const Context &C);
  Outcomes reachParallel(Interaction I, const LabelSet &Wanted,
                         const Context &C, Visited &Seen);

  Semantics &Rules;
  InteractionPool &Terms;
  const Query &Asked;
  const LifelineSet Nobody;
  llvm::DenseMap<
      std::tuple<Interaction, LifelineSet, LifelineSet, LifelineSet, unsigned>,
      Outcomes>
      Skipped;
  bool HasOverflowed = false;
};
} // namespace ts::trace

#endif // TS_LIB_TRACE_SEARCH_CAUSALPAST_H
