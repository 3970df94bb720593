//===- Shape.cpp - The control flow of a term, without its data -----------===//

#include "Model/Shape.h"

using namespace ts;
using namespace ts::trace;

LabelSet trace::keepOpen(const Model &M, Operator Kind, const Shape &Left,
                         const LabelSet &Labels) {
  LabelSet Open = Labels;
  if (Kind == Operator::Strict && !Left.ends())
    Open.reset();
  if (Kind == Operator::Seq)
    for (unsigned Id : Labels.set_bits())
      Open[Id] = Left.avoids(M.Labels[Id].Lifeline);
  return Open;
}

static uint64_t findMentioned(const Action &A) {
  uint64_t Bits = 0;
  auto Scan = [&](const Expr &E) {
    for (const Expr::Instruction &I : E.Code)
      Bits |= uint64_t(I.Is == Expr::Instruction::Variable) << I.Index % 64;
  };
  llvm::for_each(A.Arguments, Scan);
  for (const Statement &S :
       llvm::concat<const Statement>(A.Preamble, A.Postamble)) {
    Scan(S.Value);
    Bits |= S.Assigned ? uint64_t(1) << *S.Assigned % 64 : 0;
  }
  for (const Action *Delivery : A.Deliveries)
    Bits |= findMentioned(*Delivery);
  return Bits;
}

void ShapePool::describeLeaf(Shape &S) const {
  S.Leaves = 1;
  S.Mentioned = findMentioned(*S.Leaf);
  S.Shortest = S.Longest = 1 + S.Leaf->Deliveries.size();
  S.InFlight = S.Leaf->IsDelivery;
  S.Involved.set(S.Leaf->Lifeline);
  for (const Action *Delivery : S.Leaf->Deliveries)
    S.Involved.set(Delivery->Lifeline);
  S.Needed = S.Involved;
  S.Due = S.First.set(S.Leaf->LabelId);
}

void ShapePool::describeBinary(Shape &S) const {
  const Shape &X = *S.Left, &Y = *S.Right;
  bool IsChoice = S.Kind == Operator::Alt;
  S.Shortest = IsChoice
                   ? std::min(X.Shortest, Y.Shortest)
                   : std::min(X.Shortest + Y.Shortest, Shape::Unbounded - 1);
  S.Longest = IsChoice ? std::max(X.Longest, Y.Longest)
                       : std::min(X.Longest + Y.Longest, Shape::Unbounded);
  S.Leaves = X.Leaves + Y.Leaves;
  S.InFlight = X.InFlight + Y.InFlight;
  S.Repeatable = X.Repeatable + Y.Repeatable;
  S.Mentioned = X.Mentioned | Y.Mentioned;
  S.Involved = X.Involved | Y.Involved;
  S.Needed = IsChoice ? X.Needed & Y.Needed : X.Needed | Y.Needed;

  LabelSet Open = keepOpen(M, S.Kind, X, Y.First);
  S.First = X.First | Open;
  S.Due = X.Due | (Y.Due & Open);
}

void ShapePool::describe(Shape &S) const {
  S.Involved = S.Needed = LifelineSet(M.Lifelines.size());
  S.First = S.Due = LabelSet(M.Labels.size());
  if (S.Kind == Operator::Leaf) {
    describeLeaf(S);
  } else if (isBinary(S.Kind)) {
    describeBinary(S);
  } else if (isLoop(S.Kind)) {
    S.Longest = S.Left->Longest ? Shape::Unbounded : 0;
    S.Leaves = S.Repeatable = S.Left->Leaves;
    S.Mentioned = S.Left->Mentioned;
    S.Involved = S.Left->Involved;
    S.First = S.Left->First;
  }
}

/// Whether each operand of the `par` \p Part has a message in flight, and is an
/// operand of \p Whole too. A large one is not looked into.
static bool absorbs(const Shape *Whole, const Shape *Part) {
  constexpr unsigned MaxLeaves = 32;
  if (Whole == Part || !Part->InFlight || Whole->Leaves > MaxLeaves)
    return Whole == Part && Part->InFlight;
  if (Part->Kind == Operator::Par)
    return absorbs(Whole, Part->Left) && absorbs(Whole, Part->Right);
  return Whole->Kind == Operator::Par &&
         (absorbs(Whole->Left, Part) || absorbs(Whole->Right, Part));
}

const Shape *ShapePool::get(Operator Kind, const Action *Leaf,
                            const Shape *Left, const Shape *Right) {
  if (Kind == Operator::Scope)
    return Left;
  if (Kind == Operator::Par && MergesRounds) {
    if (absorbs(Left, Right))
      return Left;
    if (absorbs(Right, Left))
      return Right;
  }
  return Shapes.intern({Kind, Leaf, Left, Right},
                       [&](Shape &S) { describe(S); });
}
