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
    : KeepsHistory(KeepsHistory),
      LongestPlainChain(KeepsHistory ? LongestPicturedChain : 1),
      Shapes(M, !KeepsHistory), Empty(intern({})) {}

static void describeValues(Node &N) {
  N.HasSymbols = llvm::any_of(N.Cells, [](List<Term> Row) {
    return llvm::any_of(Row, Algebra::isSymbolic);
  });
  if (N.Kind == Operator::Leaf && N.getAction()->IsDelivery) {
    N.MinDigest = digest(N.Cells[0]);
    N.MaxDigest = N.Cells.empty() ? ~0U : N.MinDigest;
  }
  for (Interaction Operand : {N.Left, N.Right})
    if (Operand) {
      N.HasSymbols |= Operand->HasSymbols;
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
  N.Size = sizeIn(N.Kind, N.Left) + sizeIn(N.Kind, N.Right);
  if (N.Size > LongestPlainChain)
    N.Height =
        1 + std::max(heightIn(N.Kind, N.Left), heightIn(N.Kind, N.Right));
  uint64_t Weight =
      N.Kind == Operator::Par ? 1 : weightBefore(sizeIn(N.Kind, N.Right));
  N.Fingerprint =
      fingerprintIn(N.Kind, N.Left) * Weight + fingerprintIn(N.Kind, N.Right);
}

Interaction InteractionPool::intern(Node Key, const Action *Leaf) {
  Key.Control =
      Shapes.get(Key.Kind, Leaf, Key.Left ? Key.Left->Control : nullptr,
                 Key.Right ? Key.Right->Control : nullptr);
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

Interaction InteractionPool::getBinary(Operator Kind, Interaction Left,
                                       Interaction Right) {
  if (Kind == Operator::Alt ? Left->isEmpty() && Right->isEmpty()
                            : Right->isEmpty())
    return Left;
  return Kind != Operator::Alt && Left->isEmpty() ? Right
                                                  : join(Kind, Left, Right);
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
  for (unsigned Lifeline = Cells.size(); !KeepsHistory && Lifeline--;)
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
  return Body->isEmpty() ? Body : intern({.Kind = Old->Kind, .Left = Body});
}

Interaction
InteractionPool::mapOperands(Interaction I,
                             function_ref<Interaction(Interaction)> Change) {
  if (!I->Left)
    return I;
  Interaction Left = Change(I->Left);
  return I->Right ? getBinary(I->Kind, Left, Change(I->Right))
                  : withBody(I, Left);
}

Interaction InteractionPool::buildChain(Operator Kind,
                                        ArrayRef<Fragment> Operands) {
  if (Operands.size() == 1)
    return build(Operands.front());
  size_t Half = Operands.size() > LongestPlainChain ? Operands.size() / 2 : 1;
  Interaction Left = buildChain(Kind, Operands.take_front(Half));
  return join(Kind, Left, buildChain(Kind, Operands.drop_front(Half)));
}

Interaction InteractionPool::build(const Fragment &F) {
  if (isBinary(F.Kind))
    return buildChain(F.Kind, F.Operands);
  if (F.Operands.empty())
    return F.Leaf ? getLeaf(F.Leaf) : Empty;
  return intern({.Kind = F.Kind,
                 .Left = build(F.Operands.front()),
                 .Scope = F.Kind == Operator::Scope ? &F : nullptr});
}

Interaction InteractionPool::prune(Interaction I, unsigned Lifeline) {
  if (!I->Control->Involved[Lifeline])
    return I;
  if (I->Kind == Operator::Alt && !I->Right->Control->avoids(Lifeline))
    return prune(I->Left, Lifeline);
  if (!I->Left->Control->avoids(Lifeline))
    return I->Kind == Operator::Alt ? prune(I->Right, Lifeline) : Empty;
  return mapOperands(
      I, [&](Interaction Operand) { return prune(Operand, Lifeline); });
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
