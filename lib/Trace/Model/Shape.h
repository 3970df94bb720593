//===- Shape.h - The control flow of a term, without its data ---*- C++ -*-===//
#ifndef TS_LIB_TRACE_MODEL_SHAPE_H
#define TS_LIB_TRACE_MODEL_SHAPE_H

#include "Model/List.h"
#include "ts/Trace/Model.h"
#include "llvm/ADT/SmallBitVector.h"

namespace ts::trace {
using LifelineSet = llvm::SmallBitVector;
using LabelSet = llvm::SmallBitVector;

/// What the small-step rules ask of a term. Terms that differ only in their
/// values and scopes share one shape, and so one copy of every analysis.
struct Shape {
  static constexpr unsigned Unbounded = 1U << 30;

  Operator Kind = Operator::Empty;
  const Action *Leaf = nullptr;
  const Shape *Left = nullptr, *Right = nullptr;
  /// The Fragment::Members of a `coreg` or a `sync`.
  ArrayRef<unsigned> Members;

  /// The fewest and the most actions in a complete run, guards aside.
  unsigned Shortest = 0, Longest = 0;
  unsigned Leaves = 0;
  /// The messages that were sent and are not yet received.
  unsigned InFlight = 0;
  /// The leaves that lie under a loop.
  unsigned Repeatable = 0;
  /// A bit for each variable that an action mentions, modulo the word's size.
  uint64_t Mentioned = 0;
  /// The lifelines of some complete run, and those of every one.
  LifelineSet Involved, Needed;
  /// The labels of the frontier, and those of its leaves that open no round.
  /// Where steps are joint, these may hold labels that cannot fire.
  LabelSet First, Due;
  /// The labels of all actions to come, and those that wait for their send.
  LabelSet Labels, Unsent;
  /// Whether each way to the end has a guard or a division.
  bool IsGuarded = false;

  bool ends() const { return Shortest == 0; }
  bool avoids(unsigned Lifeline) const { return !Needed[Lifeline]; }
  /// Whether one complete run avoids all of \p Lifelines.
  bool avoids(const LifelineSet &Lifelines) const;
  bool mayMention(unsigned Variable) const {
    return Mentioned >> Variable % 64 & 1;
  }

  friend bool operator==(const Shape &A, const Shape &B) {
    return A.Kind == B.Kind && A.Leaf == B.Leaf && A.Left == B.Left &&
           A.Right == B.Right && A.Members == B.Members;
  }
  friend llvm::hash_code hash_value(const Shape &S) {
    return llvm::hash_combine(S.Kind, S.Leaf, S.Left, S.Right);
  }
};

inline LifelineSet without(LifelineSet Set, const LifelineSet &Removed) {
  return Set.reset(Removed);
}
inline bool isSubset(const LifelineSet &Part, const LifelineSet &Whole) {
  return !Part.test(Whole);
}

/// Those of \p Lifelines on which \p Binary, a `seq` or a `coreg`, puts its
/// left operand first.
LifelineSet keepOrdered(const Shape &Binary, LifelineSet Lifelines);

/// Those of \p Labels that may fire in the right operand of \p Binary.
LabelSet keepOpen(const Model &M, const Shape &Binary, const LabelSet &Labels);

class ShapePool {
public:
  /// If \p MergesRounds, a `par` of many open rounds counts each shape among
  /// them once. That keeps shapes few, and changes only their action counts.
  ShapePool(const Model &M, bool MergesRounds)
      : M(M), MergesRounds(MergesRounds) {}
  const Shape *get(Operator Kind, const Action *Leaf, const Shape *Left,
                   const Shape *Right, ArrayRef<unsigned> Members);

private:
  void describeLeaf(Shape &S) const;
  void describeBinary(Shape &S) const;
  void describe(Shape &S) const;

  const Model &M;
  bool MergesRounds;
  Interner<Shape> Shapes;
};
} // namespace ts::trace

#endif // TS_LIB_TRACE_MODEL_SHAPE_H
