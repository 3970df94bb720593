//===- Shape.cpp - The control flow of a term, without its data -----------===//

#include "Model/Shape.h"

using namespace ts;
using namespace ts::trace;

bool Shape::avoids(const LifelineSet &Lifelines) const {
  if (Needed.anyCommon(Lifelines))
    return false;
  if (ends() || (Involved & Lifelines).count() <= 1)
    return true;
  assert(isBinary(Kind) && "a leaf needs each lifeline that it involves");
  return Kind == Operator::Alt
             ? Left->avoids(Lifelines) || Right->avoids(Lifelines)
             : Left->avoids(Lifelines) && Right->avoids(Lifelines);
}

LifelineSet trace::keepOrdered(const Shape &Binary, LifelineSet Lifelines) {
  assert(Binary.Kind == Operator::Seq || Binary.Kind == Operator::Coreg);
  for (unsigned Concurrent : Binary.Members)
    Lifelines.reset(Concurrent);
  return Lifelines;
}

LabelSet trace::keepOpen(const Model &M, const Shape &Binary,
                         const LabelSet &Labels) {
  LabelSet Open = Labels;
  if (Binary.Kind == Operator::Strict && !Binary.Left->ends())
    Open.reset();
  if (Binary.Kind == Operator::Seq || Binary.Kind == Operator::Coreg) {
    LifelineSet Held = keepOrdered(Binary, Binary.Left->Needed);
    for (unsigned Id : Labels.set_bits())
      Open[Id] = !Held[M.Labels[Id].Lifeline];
  }
  return Open;
}

static bool isGuarded(const Action &A) {
  auto Divides = [](const Expr &E) {
    return llvm::any_of(E.Code, [](const Expr::Instruction &I) {
      return I.Is == Expr::Instruction::Operation && I.Operator == Op::Div;
    });
  };
  for (const Statement &S :
       llvm::concat<const Statement>(A.Preamble, A.Postamble))
    if (!S.Assigned || Divides(S.Value))
      return true;
  return llvm::any_of(A.Arguments, Divides) ||
         llvm::any_of(A.Deliveries,
                      [](const Action *D) { return isGuarded(*D); });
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
  S.IsGuarded = isGuarded(*S.Leaf);
  S.First.set(S.Leaf->LabelId);
  for (const Action *Delivery : S.Leaf->Deliveries) {
    S.Involved.set(Delivery->Lifeline);
    (S.Leaf->IsSynchronous ? S.First : S.Unsent).set(Delivery->LabelId);
  }
  S.Needed = S.Involved;
  S.Due = S.First;
  S.Labels = S.First | S.Unsent;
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
  S.Labels = X.Labels | Y.Labels;
  S.Unsent = X.Unsent | Y.Unsent;
  S.IsGuarded =
      IsChoice ? X.IsGuarded && Y.IsGuarded : X.IsGuarded || Y.IsGuarded;

  LabelSet Open = keepOpen(M, S, Y.First);
  S.First = X.First | Open;
  S.Due = X.Due | (Y.Due & Open);
}

void ShapePool::describe(Shape &S) const {
  S.Involved = S.Needed = LifelineSet(M.Lifelines.size());
  S.First = S.Due = S.Labels = S.Unsent = LabelSet(M.Labels.size());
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
    S.Labels = S.Left->Labels;
    S.Unsent = S.Left->Unsent;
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
                            const Shape *Left, const Shape *Right,
                            ArrayRef<unsigned> Members) {
  if (Kind == Operator::Scope)
    return Left;
  if (Kind == Operator::Par && MergesRounds) {
    if (absorbs(Left, Right))
      return Left;
    if (absorbs(Right, Left))
      return Right;
  }
  return Shapes.intern({Kind, Leaf, Left, Right, Members},
                       [&](Shape &S) { describe(S); });
}
