//===- Step.h - What two slices do together ---------------------*- C++ -*-===//
#ifndef TS_LIB_EQUIV_PAIR_STEP_H
#define TS_LIB_EQUIV_PAIR_STEP_H

#include "Pair/Slice.h"

namespace ts::equiv {
/// The events that one side has made and the other has yet to match.
struct Backlog {
  Side Ahead = Original;
  std::vector<const EventKind *> Kinds;
  friend auto operator<=>(const Backlog &, const Backlog &) = default;
};

/// Why there is no proof.
struct Trouble {
  /// The most telling last.
  enum Kind : uint8_t { GaveUp, Differs, Termination, Obstacle, BadAssertion };
  Kind TheKind;
  std::string Reason, Place;
  /// Values of a site's variables that show it, if there are any.
  std::vector<BigInt> State;
};

/// A slice of each side. The backlog that they start with is at the front of
/// their events.
class Step {
public:
  struct Rules {
    /// What must be equal if both sides end: nothing, as for a callee that is
    /// summarised; what the options say; or all that describes the end.
    enum { Nothing, Observed, Everything } Compares = Observed;
    /// If not, the formulas may hold variables of their own, and stay smaller.
    bool IsQuantifierFree = false;
  };
  Step(Pair &P, PerSide<Slice> Slices, Rules How);
  Step(Step &&) = default;

  bool isComplete() const {
    return Slices[Original].IsComplete && Slices[Patched].IsComplete;
  }
  /// Whether \p S has made more events than the other side.
  Term isAhead(Side S) const { return P.Terms.lt(Counts[other(S)], Counts[S]); }
  Backlog getBacklog(Valuation &Values) const;
  /// Whether the step leaves \p Left. Its data are appended to \p Data.
  Term leaves(const Backlog &Left, std::vector<Term> &Data) const;
  Term meetsObstacle() const;
  std::optional<Trouble> findObstacle(Valuation &Values) const;
  bool makesCalls() const {
    return !Slices[Original].Calls.empty() || !Slices[Patched].Calls.empty();
  }
  Term bothEnd() const;
  /// The runs that outlast a bounded slice.
  Term goesBeyond() const {
    return P.Terms.disjoin(Slices[Original].Beyond, Slices[Patched].Beyond);
  }

  PerSide<Slice> Slices;
  /// No `assume` fails.
  Term IsValid;
  /// An observer can tell the sides apart.
  Term Differs;

private:
  struct Selected {
    Term IsThere;
    std::vector<Term> Data;
  };
  /// The event of \p S at \p Position, if it is of the given kind.
  Selected select(Side S, Term Position, const EventKind *Kind) const;
  Term compareAt(Term Position) const;
  Term compareEvents(bool IsQuantifierFree);
  Term compareEnds(bool IsWhole) const;

  Pair &P;
  /// What follows the events that are plainly made together, the position of
  /// each in its run, and how many are made.
  PerSide<ArrayRef<Event>> Rest;
  PerSide<std::vector<Term>> Positions;
  PerSide<Term> Counts;
};

/// All runs from the entry, as far as \p Depth iterations and recursive calls.

Step executeBounded(Pair &P, unsigned Depth, uint64_t MaxInstructions,
                    Step::Rules How = {});
} // namespace ts::equiv

#endif // TS_LIB_EQUIV_PAIR_STEP_H
