//===- Interaction.cpp - Hash-consed interaction terms --------------------===//

#include "Model/Interaction.h"

using namespace ts;
using namespace ts::trace;

/// Beyond this, the positions in a picture are those of a balanced tree.
static constexpr unsigned LongestPicturedChain = 64;

static unsigned sizeIn(Operator Kind, Interaction I) {
  return I->Kind == Kind ? I->Size : 1;
}

static unsigned heightIn(Operator Kind, Interaction I) {
  return I->Kind == Kind ? I->Height : 0;
}

static uint64_t fingerprintIn(Operator Kind, Interaction I) {
  return I->Kind == Kind
             ? I->Fingerprint
             : uint64_t(llvm::hash_combine(I->Kind, I->Fingerprint));
}

/// The weight of an operand that has \p Count others after it.
static uint64_t weightBefore(unsigned Count) {
  uint64_t Weight = 1;
  for (uint64_t Base = 0x9e3779b97f4a7c15; Count; Count /= 2, Base *= Base)
    Weight *= Count % 2 ? Base : 1;
  return Weight;
}

unsigned trace::digest(List<Term> Values) {
  unsigned Digest = 0;
  for (Term Value : Values)
    Digest = Digest * 1000003 + Value->getId();
  return Digest;
}

SmallVector<Interaction, 8> trace::flatten(Interaction I) {
  SmallVector<Interaction, 8> Operands, Pending{I};
  while (!Pending.empty()) {
    Interaction Next = Pending.pop_back_val();
    if (Next->Kind == I->Kind)
      Pending.append({Next->Right, Next->Left});
    else
      Operands.push_back(Next);
  }
  return Operands;
}

bool trace::areEquivalent(Interaction A, Interaction B) {
  if (A == B)
    return true;
  if (A->Fingerprint != B->Fingerprint || A->Kind != B->Kind || !A->Left)
    return false;
  if (!isBinary(A->Kind))
    return A->Scope == B->Scope && A->Cells == B->Cells &&
           areEquivalent(A->Left, B->Left);
  if (!isAssociative(A->Kind))
    return A->Control->Members == B->Control->Members &&
           areEquivalent(A->Left, B->Left) && areEquivalent(A->Right, B->Right);
  auto Operands = [](Interaction I) {
    SmallVector<Interaction, 8> All = flatten(I);
    if (I->Kind == Operator::Par)
      llvm::sort(All, [](Interaction X, Interaction Y) {
        return X->Fingerprint < Y->Fingerprint;
      });
    return All;
  };
  return std::ranges::equal(Operands(A), Operands(B), areEquivalent);
}

InteractionPool::InteractionPool(const Model &M, bool KeepsHistory)
    : SharesVariables(M.sharesVariables()), KeepsHistory(KeepsHistory),
      LongestPlainChain(KeepsHistory ? LongestPicturedChain : 1),
      Shapes(M, !KeepsHistory), Empty(intern({})) {}

static void describeValues(Node &N) {
  N.HasSymbols = llvm::any_of(N.Cells, [](List<Term> Row) {
    return llvm::any_of(Row, Algebra::isSymbolic);
  });
  if (N.Kind == Operator::Leaf && N.getAction()->IsDelivery) {
    bool MatchesAny = N.Cells.empty() || N.HasSymbols;
    N.MinDigest = MatchesAny ? 0 : digest(N.Cells[0]);
    N.MaxDigest = MatchesAny ? ~0U : N.MinDigest;
  }
  for (Interaction Operand : {N.Left, N.Right})
    if (Operand) {
      N.HasSymbols |= Operand->HasSymbols;
      N.IsMarked |= Operand->IsMarked;
      N.MinDigest = std::min(N.MinDigest, Operand->MinDigest);
      N.MaxDigest = std::max(N.MaxDigest, Operand->MaxDigest);
    }
}

void InteractionPool::describe(Node &N) {
  N.Id = NumNodes++;
  describeValues(N);
  if (!isBinary(N.Kind)) {
    N.Fingerprint = N.Left ? llvm::hash_combine(N.Scope, N.Cells, N.Left->Kind,
                                                N.Left->Fingerprint)
                           : hash_value(N);
    return;
  }
  if (!isAssociative(N.Kind)) {
    N.Fingerprint = llvm::hash_combine(N.Left->Kind, N.Left->Fingerprint,
                                       N.Right->Kind, N.Right->Fingerprint);
    return;
  }
  N.Size = sizeIn(N.Kind, N.Left) + sizeIn(N.Kind, N.Right);
  if (N.Size > LongestPlainChain)
    N.Height =
        1 + std::max(heightIn(N.Kind, N.Left), heightIn(N.Kind, N.Right));
  uint64_t Weight =
      N.Kind == Operator::Par ? 1 : weightBefore(sizeIn(N.Kind, N.Right));
  N.Fingerprint =
      fingerprintIn(N.Kind, N.Left) * Weight + fingerprintIn(N.Kind, N.Right);
}

Interaction InteractionPool::intern(Node Key, const Action *Leaf,
                                    ArrayRef<unsigned> Members) {
  Key.Control =
      Shapes.get(Key.Kind, Leaf, Key.Left ? Key.Left->Control : nullptr,
                 Key.Right ? Key.Right->Control : nullptr, Members);
  return Nodes.intern(Key, [&](Node &N) { describe(N); });
}

Interaction InteractionPool::pair(Operator Kind, Interaction Left,
                                  Interaction Right) {
  return intern({.Kind = Kind, .Left = Left, .Right = Right});
}

/// Pairs two chains whose heights differ by at most two, as an AVL tree does.
Interaction InteractionPool::rotate(Operator Kind, Interaction Left,
                                    Interaction Right) {
  auto Pair = [&](Interaction X, Interaction Y) { return pair(Kind, X, Y); };
  auto Height = [&](Interaction I) { return heightIn(Kind, I); };
  if (Height(Right) > Height(Left) + 1) {
    Interaction Inner = Right->Left, Outer = Right->Right;
    return Height(Inner) > Height(Outer)
               ? Pair(Pair(Left, Inner->Left), Pair(Inner->Right, Outer))
               : Pair(Pair(Left, Inner), Outer);
  }
  if (Height(Left) > Height(Right) + 1) {
    Interaction Outer = Left->Left, Inner = Left->Right;
    return Height(Inner) > Height(Outer)
               ? Pair(Pair(Outer, Inner->Left), Pair(Inner->Right, Right))
               : Pair(Outer, Pair(Inner, Right));
  }
  return Pair(Left, Right);
}

Interaction InteractionPool::join(Operator Kind, Interaction Left,
                                  Interaction Right) {
  if (heightIn(Kind, Left) > heightIn(Kind, Right) + 1)
    return rotate(Kind, Left->Left, join(Kind, Left->Right, Right));
  if (heightIn(Kind, Right) > heightIn(Kind, Left) + 1)
    return rotate(Kind, join(Kind, Left, Right->Left), Right->Right);
  return pair(Kind, Left, Right);
}

Interaction InteractionPool::insert(Interaction Sorted, Interaction Operand) {
  Interaction Pivot = Sorted->Kind == Operator::Par ? Sorted->Right : Sorted;
  while (Pivot->Kind == Operator::Par)
    Pivot = Pivot->Left;
  bool GoesLeft = std::tie(Operand->MinDigest, Operand->Id) <
                  std::tie(Pivot->MinDigest, Pivot->Id);
  if (Pivot == Sorted)
    return GoesLeft ? pair(Operator::Par, Operand, Sorted)
                    : pair(Operator::Par, Sorted, Operand);
  return GoesLeft
             ? join(Operator::Par, insert(Sorted->Left, Operand), Sorted->Right)
             : join(Operator::Par, Sorted->Left,
                    insert(Sorted->Right, Operand));
}

Interaction InteractionPool::getSortedPar(Interaction Left, Interaction Right) {
  if (Left->isEmpty() || Right->isEmpty())
    return getBinary(Operator::Par, Left, Right);
  if (sizeIn(Operator::Par, Left) > sizeIn(Operator::Par, Right))
    std::swap(Left, Right);
  if (Left->Kind != Operator::Par)
    return insert(Right, Left);
  for (Interaction Operand : flatten(Left))
    Right = insert(Right, Operand);
  return Right;
}

Interaction InteractionPool::getLeaf(const Action *A, List<Term> Sent) {
  return intern({.Kind = Operator::Leaf, .Cells = Stores.set({}, 0, Sent)}, A);
}

Interaction InteractionPool::getMarked(Interaction Leaf) {
  assert(Leaf->Kind == Operator::Leaf);
  return intern(
      {.Kind = Operator::Leaf, .IsMarked = true, .Cells = Leaf->Cells},
      Leaf->getAction());
}

/// The first or the last operand of a `seq`.
static Interaction getEnd(Interaction Chain, bool AtRight) {
  while (Chain->Kind == Operator::Seq)
    Chain = AtRight ? Chain->Right : Chain->Left;
  return Chain;
}

Interaction InteractionPool::dropEnd(Interaction Chain, bool AtRight) {
  if (Chain->Kind != Operator::Seq)
    return Empty;
  Interaction Kept = AtRight ? Chain->Left : Chain->Right;
  Interaction Cut = dropEnd(AtRight ? Chain->Right : Chain->Left, AtRight);
  if (Cut->isEmpty())
    return Kept;
  return AtRight ? join(Operator::Seq, Kept, Cut)
                 : join(Operator::Seq, Cut, Kept);
}

/// Whether \p Other is \p Loop, or what pruning makes of it.
bool InteractionPool::hasAllRounds(Interaction Loop, Interaction Other) {
  return prune(Loop, without(Loop->Control->Involved,
                             Other->Control->Involved)) == Other;
}

/// Each step of a `loopW` leaves a pruned copy of the loop before the round.
/// Once the round is over the two meet, and must become one again.
Interaction InteractionPool::joinWeakly(Interaction Left, Interaction Right) {
  Interaction Last = getEnd(Left, /*AtRight=*/true);
  if (Last->Kind != Operator::LoopW)
    return join(Operator::Seq, Left, Right);
  Interaction First = getEnd(Right, /*AtRight=*/false);
  if (First->Kind == Operator::LoopW && hasAllRounds(First, Last))
    return getBinary(Operator::Seq, dropEnd(Left, /*AtRight=*/true), Right);
  if (First->Kind == Operator::LoopW && hasAllRounds(Last, First))
    return getBinary(Operator::Seq, Left, dropEnd(Right, /*AtRight=*/false));
  return join(Operator::Seq, Left, Right);
}

Interaction InteractionPool::getBinary(Operator Kind, Interaction Left,
                                       Interaction Right) {
  assert(isAssociative(Kind));
  if (Kind == Operator::Alt ? Left->isEmpty() && Right->isEmpty()
                            : Right->isEmpty())
    return Left;
  if (Kind != Operator::Alt && Left->isEmpty())
    return Right;
  return Kind == Operator::Seq && !KeepsHistory ? joinWeakly(Left, Right)
                                                : join(Kind, Left, Right);
}

Interaction InteractionPool::withOperands(Interaction Old, Interaction Left,
                                          Interaction Right) {
  if (isAssociative(Old->Kind))
    return getBinary(Old->Kind, Left, Right);
  // One `o` operand of a `sync` still blocks the other.
  if (Left->isEmpty() && (Old->Kind == Operator::Coreg || Right->isEmpty()))
    return Right;
  if (Right->isEmpty() && Old->Kind == Operator::Coreg)
    return Left;
  return intern({.Kind = Old->Kind, .Left = Left, .Right = Right}, nullptr,
                Old->Control->Members);
}

Interaction InteractionPool::getLoop(Operator Kind, Interaction Body) {
  assert(isLoop(Kind));
  return Body->isEmpty() ? Body : intern({.Kind = Kind, .Left = Body});
}

Interaction InteractionPool::getScope(const Fragment *Scope, Store Cells,
                                      unsigned Instance, Interaction Body) {
  const Shape &Control = *Body->Control;
  auto IsMentioned = [&](unsigned Variable) {
    return Control.mayMention(Variable);
  };
  if (Body->isEmpty() ||
      (!KeepsHistory && llvm::none_of(Scope->Variables, IsMentioned)))
    return Body;
  if (!KeepsHistory && !SharesVariables)
    for (unsigned Lifeline = Cells.size(); Lifeline--;)
      if (!Control.Involved[Lifeline])
        Cells = Stores.set(Cells, Lifeline, {});
  return intern({.Kind = Operator::Scope,
                 .Instance = Instance,
                 .Left = Body,
                 .Scope = Scope,
                 .Cells = Cells});
}

Interaction InteractionPool::withBody(Interaction Old, Interaction Body) {
  if (Old->Kind == Operator::Scope)
    return getScope(Old->Scope, Old->Cells, Old->Instance, Body);
  return getLoop(Old->Kind, Body);
}

Interaction
InteractionPool::mapOperands(Interaction I,
                             function_ref<Interaction(Interaction)> Change) {
  if (!I->Left)
    return I;
  Interaction Left = Change(I->Left);
  return I->Right ? withOperands(I, Left, Change(I->Right)) : withBody(I, Left);
}

Interaction InteractionPool::buildChain(Operator Kind,
                                        ArrayRef<Fragment> Operands) {
  if (Operands.size() == 1)
    return build(Operands.front());
  size_t Half = Operands.size() > LongestPlainChain ? Operands.size() / 2 : 1;
  Interaction Left = buildChain(Kind, Operands.take_front(Half));
  return join(Kind, Left, buildChain(Kind, Operands.drop_front(Half)));
}

/// The optional rounds come in blocks of powers of two, the largest first, so
/// that a number of rounds can be read in few ways.
Interaction InteractionPool::buildRounds(Interaction Round, RoundCount Count) {
  auto Repeat = [&](unsigned Times) {
    Interaction All = Empty;
    for (Interaction Block = Round; Times; Times /= 2) {
      if (Times % 2)
        All = getBinary(Operator::Seq, Block, All);
      Block = getBinary(Operator::Seq, Block, Block);
    }
    return All;
  };
  Interaction Optional = Count.Most ? Empty : getLoop(Operator::LoopW, Round);
  unsigned Left = Count.Most.value_or(Count.Least) - Count.Least;
  for (unsigned Size = 1; Left; Left -= Size, Size *= 2) {
    Size = std::min(Size, Left);
    Optional = getBinary(
        Operator::Seq, getBinary(Operator::Alt, Repeat(Size), Empty), Optional);
  }
  return getBinary(Operator::Seq, Repeat(Count.Least), Optional);
}

Interaction InteractionPool::build(const Fragment &F) {
  if (!F.Rounds.isAny())
    return buildRounds(build(F.Operands.front()), F.Rounds);
  if (isAssociative(F.Kind))
    return buildChain(F.Kind, F.Operands);
  if (isBinary(F.Kind)) {
    Interaction Nest = build(F.Operands.back());
    for (const Fragment &Operand : llvm::drop_begin(llvm::reverse(F.Operands)))
      Nest = intern({.Kind = F.Kind, .Left = build(Operand), .Right = Nest},
                    nullptr, F.Members);
    return Nest;
  }
  if (F.Operands.empty())
    return F.Leaf ? getLeaf(F.Leaf) : Empty;
  return intern({.Kind = F.Kind,
                 .Left = build(F.Operands.front()),
                 .Scope = F.Kind == Operator::Scope ? &F : nullptr});
}

Interaction InteractionPool::prune(Interaction I,
                                   const LifelineSet &Lifelines) {
  if (!I->Control->Involved.anyCommon(Lifelines))
    return I;
  assert(I->Left && "a leaf cannot avoid a lifeline that it involves");
  if (I->Kind == Operator::Alt && !I->Right->Control->avoids(Lifelines))
    return prune(I->Left, Lifelines);
  if (!I->Left->Control->avoids(Lifelines))
    return I->Kind == Operator::Alt ? prune(I->Right, Lifelines) : Empty;
  return mapOperands(
      I, [&](Interaction Operand) { return prune(Operand, Lifelines); });
}

Interaction InteractionPool::dropEmptyOperands(Interaction I) {
  return mapOperands(
      I, [&](Interaction Operand) { return dropEmptyOperands(Operand); });
}

Store InteractionPool::mapValues(Store Cells, function_ref<Term(Term)> Change) {
  return Stores.map(Cells,
                    [&](List<Term> Row) { return Rows.map(Row, Change); });
}

Interaction InteractionPool::mapValues(Interaction I,
                                       function_ref<Term(Term)> Change) {
  if (!I->HasSymbols)
    return I;
  if (I->Kind == Operator::Leaf)
    return getLeaf(I->getAction(), Rows.map(I->Cells[0], Change));
  if (I->Kind == Operator::Scope)
    return getScope(I->Scope, mapValues(I->Cells, Change), I->Instance,
                    mapValues(I->Left, Change));
  return mapOperands(
      I, [&](Interaction Operand) { return mapValues(Operand, Change); });
}

Store InteractionPool::Survivors::keep(Store Cells) {
  return Pool.Stores.map(
      Cells, [&](List<Term> Row) { return Pool.Rows.get(Row.items()); });
}

Interaction InteractionPool::Survivors::keep(Interaction I) {
  if (!I)
    return nullptr;
  if (Interaction Known = Copies.lookup(I))
    return Known;
  assert(!I->IsMarked && "a mark outlived its step");
  Node Key{.Kind = I->Kind,
           .Instance = I->Instance,
           .Left = keep(I->Left),
           .Right = keep(I->Right),
           .Scope = I->Scope,
           .Cells = keep(I->Cells),
           .Control = I->Control};
  return Copies[I] = Pool.Nodes.intern(Key, [&](Node &N) { Pool.describe(N); });
}

void InteractionPool::collectGarbage(function_ref<void(Survivors &)> Rescue) {
  Interner<Node> OldNodes = std::exchange(Nodes, {});
  ListPool<Term> OldRows = std::exchange(Rows, {});
  ListPool<List<Term>> OldStores = std::exchange(Stores, {});
  Survivors Kept(*this);
  Empty = Kept.keep(Empty);
  Rescue(Kept);
}
