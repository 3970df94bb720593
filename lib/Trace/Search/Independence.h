//===- Independence.h - What other logs can do to one event -----*- C++ -*-===//
#ifndef TS_LIB_TRACE_SEARCH_INDEPENDENCE_H
#define TS_LIB_TRACE_SEARCH_INDEPENDENCE_H

#include "Model/Shape.h"

namespace ts::trace {
/// The questions behind the partial-order reduction. Each is about an action on
/// a lifeline that stands still, while the lifelines in a set `Moving` take any
/// steps. Data plays no part: a lifeline has its own cells, and the arguments
/// of a message are fixed by the log. A "no" from commutes() or persists() and
/// a label too many in Outlook only cost time.
class Independence {
public:
  /// No label can fire but those in \p Logged.
  Independence(const Model &M, LabelSet Logged);

  /// The labels that may come to the frontier.
  const LabelSet &findOffered(const Shape *Root, const LifelineSet &Moving);
  /// Whether each run that fires \p LabelId after some steps of the others
  /// could fire it first, and reach an equivalent state.
  bool commutes(const Shape *Root, unsigned LabelId, const LifelineSet &Moving);
  /// Whether \p LabelId stays in the frontier whatever the others do.
  bool persists(const Shape *Root, unsigned LabelId, const LifelineSet &Moving);

private:
  /// What may happen in a term.
  struct Outlook {
    LabelSet Offered;
    /// The lifelines that may act in it, and those that may get past it.
    LifelineSet Acting, Passing;
    bool MayEnd = false;
  };
  class Question;

  /// \p Arriving has the lifelines that nothing before the term holds up.
  const Outlook &foresee(const Shape *S, const LifelineSet &Moving,
                         const LifelineSet &Arriving);
  Outlook foreseeLeaf(const Action &A, const LifelineSet &Moving,
                      const LifelineSet &Arriving) const;
  Outlook foreseeBinary(const Shape *S, const LifelineSet &Moving,
                        const LifelineSet &Arriving);
  void trimCache();

  const Model &M;
  LabelSet Logged;
  LifelineSet Everyone;
  std::deque<Outlook> Outlooks;
  llvm::DenseMap<std::tuple<const Shape *, LifelineSet, LifelineSet>,
                 const Outlook *>
      Cache;
  llvm::DenseMap<std::pair<const Outlook *, unsigned>, bool> Commuting;
};
} // namespace ts::trace

#endif // TS_LIB_TRACE_SEARCH_INDEPENDENCE_H
