//===- Slice.h - One side's code between cut points, as terms ---*- C++ -*-===//
#ifndef TS_LIB_EQUIV_PAIR_SLICE_H
#define TS_LIB_EQUIV_PAIR_SLICE_H

#include "Pair/Pair.h"

namespace ts::equiv {
/// How far a slice reaches.
struct SlicePlan {
  /// All runs, as far as \p Depth iterations and recursive calls.
  static SlicePlan bounded(unsigned Depth, uint64_t MaxInstructions);

  struct Stride {
    /// How often a loop's header runs before the first cut there, and from one
    /// cut to the next.
    unsigned Peel = 0, Unroll = 1;
  };
  Stride Usual;
  std::map<const BasicBlock *, Stride> OfHeader;
  /// How many levels of recursion are executed in place.
  unsigned Unfold = 0;
  /// If set, whatever lies further is Beyond, and is neither cut nor
  /// summarised. Each model of the slice is then a real run.
  bool IsBounded = false;
  /// Makes every call an event, so that both sides must recurse in step.
  bool CallsAreEvents = false;
  /// Besides, counterparts with one interface end alike, by induction. Their
  /// calls are then the same terms.
  bool SharesCallees = false;
  /// Leaps over each silent counting loop on entering it. The slice then serves
  /// only proofs.
  bool Leaps = false;
  uint64_t MaxInstructions = 1 << 20;
  /// Tests that every run of interest passes.
  std::vector<Term> Known;
};

struct Event {
  Term Guard;
  const EventKind *Kind;
  std::vector<Term> Data;
};

/// The end of a function is described by these two Booleans, then by the value
/// that it returns, if any, and then by globals. Only a return sets the latter.
enum EndField : unsigned { HasReturned, HasFailed, NumEndFlags };

struct Slice : Encoding {
  struct Exit {
    /// Null for the end.
    const BasicBlock *To;
    Term Guard;
    /// By location, null where dead; or the description of the end.
    std::vector<Term> State;
  };
  struct Call {
    const Routine *Callee;
    /// Whether it is made, and comes to an end.
    Term Ends;
    std::vector<Term> Inputs, End;
  };
  struct Obstacle {
    Term Guard;
    std::string Reason;
    SourceLoc Loc;
  };
  struct Branch {
    Term IsMet, Condition;
  };

  /// Each run takes just one exit, or meets an obstacle, or one of these.
  std::vector<Exit> Exits;
  std::vector<Obstacle> Obstacles;
  Term Discarded, Diverges, Beyond;
  /// In the order in which a run makes them.
  std::vector<Event> Events;
  std::vector<Call> Calls;
  std::vector<Branch> Branches;
  /// The formulas that its leaps and its sweep take to be unsatisfiable.
  std::vector<Term> Lemmas;

  /// One that no run has been added to.
  static Slice start(TermBuilder &Terms);
  /// The slice of a side that waits at \p At.
  static Slice stay(TermBuilder &Terms, const BasicBlock *At,
                    std::vector<Term> State);
  /// Null if no run ends.
  const Exit *findEnd() const {
    return Exits.empty() || Exits.back().To ? nullptr : &Exits.back();
  }
};

struct SliceStart {
  const Routine &Where;
  const BasicBlock &At;
  /// By location. At the entry block, the locals are left out.
  std::vector<Term> State, Arguments;
  /// The globals that describe the end.
  ArrayRef<const Slot *> Outputs;
};

/// Under a premise that leaves a patch without effect, the sides can be the
/// same terms again, which spares the solver all the code after the patch.
struct Sweep {
  Term Premise = nullptr;
  /// Comparisons that it may decide wherever they are reached.
  ArrayRef<Term> Suspects;
  /// The other side's slice. A branch may take the condition of one there.
  const Slice *Twin = nullptr;
};

Slice executeSlice(Pair &P, Side S, SliceStart Start, const SlicePlan &Plan,
                   Sweep Under = {});
/// \p Inputs are the arguments, and then the globals that the callee takes.
SliceStart getCallStart(TermBuilder &Terms, const Routine &Callee,
                        ArrayRef<Term> Inputs);
/// The start of a run of the whole program.
SliceStart getProgramStart(Pair &P, Side S);
} // namespace ts::equiv

#endif // TS_LIB_EQUIV_PAIR_SLICE_H
