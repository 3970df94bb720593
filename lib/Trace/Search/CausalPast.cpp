//===- CausalPast.cpp - Reach an action past steps that no log shows ------===//

// A term stands for a set of partial orders. A step that no log shows can be
// put off until a logged action depends on it, so only the causal past of that
// action need be taken, and it must consist of unseen steps. This generalises
// pruning, which is the case where nothing is unseen.
//
// The past is found from right to left. A lifeline that acts in the right
// operand of a `seq` must be finished with the left one; finishing it there may
// need a send, which adds the sender to the finished lifelines, and so on. That
// set only grows, so even the unbounded rounds of a loop have finitely many
// effects, and a search that uses this takes one step for each event.
//
// Unlike erasing the unseen lifelines, this keeps the orderings that pass
// through them. It is exact but for their data, and for `loopH`, which is taken
// as `loopW`. There it allows too much, and says Liberty::Guessed.

#include "Search/CausalPast.h"

using namespace ts;
using namespace ts::trace;

/// Of one term. There can be one for each set of unseen lifelines.
static constexpr size_t MaxOutcomes = 512;

static Liberty getLibertyOfSkipping(const Model &M, const Action &A) {
  if (M.sharesVariables())
    return Liberty::Skipped;
  // The receivers of a broadcast would have to agree on its values.
  bool IsPlain = A.Preamble.empty() && A.Postamble.empty() &&
                 llvm::all_of(A.Arguments, std::mem_fn(&Expr::isArbitrary)) &&
                 (A.Arguments.empty() || A.Deliveries.size() <= 1);
  return IsPlain ? Liberty::Skipped : Liberty::Guessed;
}

CausalPast::CausalPast(Semantics &Rules, const Query &Asked)
    : Rules(Rules), Terms(Rules.Terms), Asked(Asked),
      Nobody(Rules.M.Lifelines.size()) {
  assert(!Rules.M.HasSync && "`sync` is no operation on partial orders");
  assert(isSubset(Asked.Beginning, Asked.Unseen));
}

Interaction CausalPast::getEither(Interaction A, Interaction B) {
  return A == B ? A : Terms.getBinary(Operator::Alt, A, B);
}

/// Outcomes that the context cannot tell apart become one choice, unless they
/// hold a target.
void CausalPast::add(Outcomes &All, Outcome New, const Context &C) {
  New.Acting &= C.Watched;
  New.Acting.reset(C.Finished);
  for (Outcome &Old : All) {
    bool IsAlike = Old.Acting == New.Acting &&
                   (!C.WatchesStart || Old.IsStarted == New.IsStarted);
    if (!IsAlike || (New.Rest->IsMarked && New.Rest != Old.Rest))
      continue;
    Old.IsStarted |= New.IsStarted;
    Old.Taken = std::max(Old.Taken, New.Taken);
    Old.Rest = getEither(Old.Rest, New.Rest);
    return;
  }
  if (All.size() >= MaxOutcomes && !New.Rest->IsMarked)
    HasOverflowed = true;
  else
    All.push_back(std::move(New));
}

/// A loop of the allowed \p Rounds. It claims all that they do, even for a run
/// with no round: that only has the terms before it do more than they need.
CausalPast::Outcome
CausalPast::repeat(Operator Loop, ArrayRef<Outcome> Rounds,
                   function_ref<bool(const Outcome &)> IsAllowed) {
  Outcome All = leave(Terms.getEmpty());
  for (const Outcome &Round : Rounds) {
    if (!IsAllowed(Round) || Round.Rest->isEmpty())
      continue;
    All.Acting |= Round.Acting;
    All.IsStarted |= Round.IsStarted;
    All.Taken = std::max(All.Taken, Round.Taken);
    All.Rest =
        All.Rest->isEmpty() ? Round.Rest : getEither(All.Rest, Round.Rest);
  }
  All.Rest = Terms.getLoop(Loop, All.Rest);
  return All;
}

/// The lifelines that act when \p Leaf fires.
LifelineSet CausalPast::getOwnLifelines(Interaction Leaf) const {
  if (Leaf->getAction()->IsSynchronous)
    return Leaf->Control->Involved;
  return LifelineSet(Nobody).set(Leaf->getAction()->Lifeline);
}

bool CausalPast::canSkip(Interaction Leaf) const {
  return isSubset(getOwnLifelines(Leaf), Asked.Unseen) &&
         !Leaf->Control->First.anyCommon(Asked.Unskippable);
}

/// \p Delivered, an outcome of what \p Leaf leaves behind, with the leaf done.
CausalPast::Outcome CausalPast::takeSend(Interaction Leaf,
                                         Outcome Delivered) const {
  Delivered.Acting |= getOwnLifelines(Leaf);
  Delivered.IsStarted = true;
  Delivered.Taken = std::max(Delivered.Taken,
                             getLibertyOfSkipping(Rules.M, *Leaf->getAction()));
  return Delivered;
}

CausalPast::Context CausalPast::getRightContext(Joint J, Operand Left,
                                                Context C) const {
  if (J.Kind == Operator::Strict)
    C.WatchesStart = true;
  else if (J.Kind != Operator::Par)
    C.Watched |= Left.Term->Control->Involved;
  // What must follow the target cannot be done before it.
  bool FollowsTarget =
      J.Kind == Operator::Strict ||
      (J.Kind == Operator::Seq && Asked.Beginning.count() == 1);
  if (Left.Wanted && FollowsTarget)
    C.Optional = Nobody;
  return C;
}

/// Puts before each of \p Rights the outcomes of \p Left that it allows.
CausalPast::Outcomes CausalPast::extendLeft(Joint J, Operand Left,
                                            ArrayRef<Outcome> Rights,
                                            const Context &C) {
  Outcomes All;
  for (const Outcome &Right : Rights) {
    bool NeedsAll = J.Kind == Operator::Strict && Right.IsStarted;
    if (NeedsAll && Left.Wanted)
      continue;
    Context Before = C;
    if (J.Kind == Operator::Coreg)
      Before.Finished |= keepOrdered(*J.Written->Control, Right.Acting);
    else if (J.Kind != Operator::Par)
      Before.Finished |= Right.Acting;
    for (const Outcome &Earlier :
         NeedsAll ? finish(Left.Term, Before) : solve(Left, Before)) {
      Interaction Rest =
          J.Written ? Terms.withOperands(J.Written, Earlier.Rest, Right.Rest)
                    : Terms.getBinary(J.Kind, Earlier.Rest, Right.Rest);
      add(All,
          {Earlier.Acting | Right.Acting, Earlier.IsStarted || Right.IsStarted,
           std::max(Earlier.Taken, Right.Taken), Rest,
           Earlier.Rounds + Right.Rounds},
          C);
    }
  }
  return All;
}

CausalPast::Outcomes CausalPast::compose(Joint J, Operand Left, Operand Right,
                                         const Context &C) {
  return extendLeft(J, Left, solve(Right, getRightContext(J, Left, C)), C);
}

/// The ways to take all of \p I unseen.
CausalPast::Outcomes CausalPast::finish(Interaction I, const Context &C) {
  const Shape &S = *I->Control;
  if (S.ends())
    return {leave(Terms.getEmpty())};
  if (!isSubset(S.Needed, Asked.Unseen))
    return {};
  if (I->Kind == Operator::Scope)
    return finish(I->Left, C);
  Context Whole{C.Finished, Nobody, C.Watched};
  Outcomes All;
  if (I->Kind == Operator::Leaf) {
    if (S.Labels.anyCommon(Asked.Unskippable))
      return All;
    Outcome Done =
        takeSend(I, {S.Involved, true, Liberty::None, Terms.getEmpty()});
    for (const Action *Delivery : I->getAction()->Deliveries)
      Done.Taken =
          std::max(Done.Taken, getLibertyOfSkipping(Rules.M, *Delivery));
    add(All, Done, Whole);
    return All;
  }
  Outcomes Lefts = finish(I->Left, C), Rights = finish(I->Right, C);
  if (I->Kind == Operator::Alt) {
    for (const Outcome &Branch : llvm::concat<const Outcome>(Lefts, Rights))
      add(All, Branch, Whole);
    return All;
  }
  for (const Outcome &Left : Lefts)
    for (const Outcome &Right : Rights)
      add(All,
          {Left.Acting | Right.Acting, true, std::max(Left.Taken, Right.Taken),
           Terms.getEmpty()},
          Whole);
  return All;
}

CausalPast::Outcomes CausalPast::skipLeaf(Interaction Leaf, const Context &C) {
  Outcomes All;
  if (!Leaf->Control->Involved.anyCommon(C.Finished))
    All.push_back(leave(Leaf));
  LifelineSet Own = getOwnLifelines(Leaf);
  if (!canSkip(Leaf))
    return All;
  Context Later = C;
  Later.WatchesStart = true;
  for (const Outcome &Delivered :
       skip(Rules.deliver(*Leaf->getAction(), {}), Later))
    if (Delivered.IsStarted || Own.anyCommon(C.Finished | C.Optional))
      add(All, takeSend(Leaf, Delivered), C);
  return All;
}

/// One round at most is left half done. Those before it would be done wholly,
/// and are better left out.
CausalPast::Outcomes CausalPast::skipStrictLoop(Interaction Loop,
                                                const Context &C) {
  Context Inner = C;
  Inner.WatchesStart = true;
  Outcomes Rounds = skip(Loop->Left, Inner);
  Outcome Later =
      repeat(Loop->Kind, Rounds, [](const Outcome &O) { return !O.IsStarted; });
  Outcomes All{Later};
  for (Outcome &Round : Rounds) {
    if (!Round.IsStarted || Round.Rest->isEmpty())
      continue;
    Round.Rest = Terms.getBinary(Operator::Strict, Round.Rest, Later.Rest);
    add(All, Round, C);
  }
  return All;
}

CausalPast::Outcomes CausalPast::skipParallelLoop(Interaction Loop,
                                                  const Context &C) {
  Outcomes Rounds = skip(Loop->Left, C), All;
  if (C.WatchesStart)
    add(All,
        repeat(Loop->Kind, Rounds,
               [](const Outcome &O) { return !O.IsStarted; }),
        C);
  SmallVector<LifelineSet> Unions{Nobody};
  for (size_t Next = 0; Next < Unions.size() && !HasOverflowed; ++Next) {
    LifelineSet Acting = Unions[Next];
    add(All,
        repeat(Loop->Kind, Rounds,
               [&](const Outcome &O) { return isSubset(O.Acting, Acting); }),
        C);
    for (const Outcome &Round : Rounds)
      if (!llvm::is_contained(Unions, Acting | Round.Acting))
        Unions.push_back(Acting | Round.Acting);
    HasOverflowed |= Unions.size() > MaxOutcomes;
  }
  return All;
}

/// From the right: some rounds that finish no further lifeline, then one that
/// does, and so on.
CausalPast::Outcomes CausalPast::skipWeakLoop(Interaction Loop,
                                              const Context &C) {
  Joint Rounds{Operator::Seq};
  Outcomes Bodies = skip(Loop->Left, getRightContext(Rounds, {Loop}, C)), All;
  if (C.WatchesStart)
    add(All,
        repeat(Operator::LoopW, Bodies,
               [](const Outcome &O) { return !O.IsStarted; }),
        C);
  Outcome Last = repeat(Operator::LoopW, Bodies,
                        [](const Outcome &O) { return O.Acting.none(); });
  add(All, Last, C);
  for (Outcome &Growing : Bodies) {
    if (Growing.Acting.none() || Growing.Rest->isEmpty())
      continue;
    Growing.Taken = std::max(Growing.Taken, Last.Taken);
    Growing.Rest = Terms.getBinary(Operator::Seq, Growing.Rest, Last.Rest);
    for (const Outcome &Whole : extendLeft(Rounds, {Loop}, Growing, C))
      add(All, Whole, C);
  }
  if (Loop->Kind == Operator::LoopH)
    for (Outcome &Widened : All)
      Widened.Taken = Liberty::Guessed;
  return All;
}

/// The ways to take unseen what the context asks for, and no more.
CausalPast::Outcomes CausalPast::skip(Interaction I, const Context &C) {
  const Shape &S = *I->Control;
  if (!S.Involved.anyCommon(C.Finished | C.Optional))
    return {leave(I)};
  if (HasOverflowed || !isSubset(S.Needed & C.Finished, Asked.Unseen))
    return {};
  if (!S.Involved.anyCommon(Asked.Unseen))
    return S.avoids(C.Finished) ? Outcomes{leave(Terms.prune(I, C.Finished))}
                                : Outcomes();
  if (I->Kind == Operator::Leaf)
    return skipLeaf(I, C);

  std::tuple Key(I, C.Finished & S.Involved, C.Optional, C.Watched & S.Involved,
                 unsigned(C.WatchesStart));
  if (auto Known = Skipped.find(Key); Known != Skipped.end())
    return Known->second;
  Outcomes All;
  if (I->Kind == Operator::Scope) {
    All = skip(I->Left, C);
    for (Outcome &Inner : All)
      Inner.Rest = Terms.withBody(I, Inner.Rest);
  } else if (I->Kind == Operator::Alt) {
    All = skip(I->Left, C);
    for (const Outcome &Branch : skip(I->Right, C))
      add(All, Branch, C);
  } else if (isBinary(I->Kind)) {
    All = compose({I->Kind, I}, {I->Left}, {I->Right}, C);
  } else if (getRoundOperator(I->Kind) == Operator::Strict) {
    All = skipStrictLoop(I, C);
  } else {
    All = I->Kind == Operator::LoopP ? skipParallelLoop(I, C)
                                     : skipWeakLoop(I, C);
  }
  return Skipped[Key] = All;
}

bool CausalPast::mayReach(Interaction I, const LabelSet &Wanted) const {
  const std::optional<unsigned> &Digest = Asked.Target.Digest;
  if (!Digest || I->Control->Unsent.anyCommon(Wanted))
    return I->Control->Labels.anyCommon(Wanted);
  return I->Control->Labels.anyCommon(Wanted) && I->MinDigest <= *Digest &&
         *Digest <= I->MaxDigest;
}

CausalPast::Outcomes CausalPast::reachLeaf(Interaction Leaf,
                                           const LabelSet &Wanted,
                                           const Context &C) {
  Outcomes All;
  LifelineSet Own = getOwnLifelines(Leaf);
  if (Leaf->Control->First.anyCommon(Wanted) &&
      !Leaf->Control->Involved.anyCommon(C.Finished))
    add(All, {Own, true, Liberty::None, Terms.getMarked(Leaf)}, C);
  if (Leaf->Control->Unsent.anyCommon(Wanted) && canSkip(Leaf))
    for (const Outcome &Delivered :
         reach(Rules.deliver(*Leaf->getAction(), {}), Wanted, C))
      add(All, takeSend(Leaf, Delivered), C);
  return All;
}

CausalPast::Outcomes CausalPast::reachLoop(Interaction Loop,
                                           const LabelSet &Wanted,
                                           const Context &C) {
  Joint Rounds{getRoundOperator(Loop->Kind)};
  Operand Round{Loop->Left, &Wanted};
  bool IsHeadFirst = Loop->Kind == Operator::LoopH &&
                     !Loop->Control->Involved.anyCommon(Asked.Unseen);
  if (Rounds.Kind != Operator::Seq || IsHeadFirst)
    return compose(Rounds, Round, {Loop}, C);

  Interaction Weak = Terms.getLoop(Operator::LoopW, Loop->Left);
  Outcomes Later =
      compose(Rounds, Round, {Weak}, getRightContext(Rounds, {Weak}, C));
  Outcomes All = extendLeft(Rounds, {Weak}, Later, C);
  if (Weak != Loop)
    for (Outcome &Widened : All)
      Widened.Taken = Liberty::Guessed;
  return All;
}

CausalPast::Outcomes CausalPast::reachRight(Interaction Binary, LabelSet Wanted,
                                            const Context &C) {
  LifelineSet Held = without(Binary->Left->Control->Needed, Asked.Unseen);
  if (Binary->Kind == Operator::Strict && Held.any())
    return {};
  if (Binary->Kind != Operator::Strict) {
    Held = keepOrdered(*Binary->Control, Held);
    for (int Id = Wanted.find_first(); Id >= 0; Id = Wanted.find_next(Id))
      Wanted[Id] = !Held[Rules.M.Labels[Id].Lifeline];
  }
  return compose({Binary->Kind, Binary}, {Binary->Left},
                 {Binary->Right, &Wanted}, C);
}

/// Looks once into an operand that the `par` has several times.
CausalPast::Outcomes CausalPast::reachParallel(Interaction I,
                                               const LabelSet &Wanted,
                                               const Context &C,
                                               Visited &Seen) {
  if (!mayReach(I, Wanted) || !Seen.insert(I).second)
    return {};
  if (I->Kind != Operator::Par)
    return reach(I, Wanted, C);
  Outcomes All;
  for (auto [Side, Other] :
       {std::pair(I->Left, I->Right), std::pair(I->Right, I->Left)}) {
    Outcomes Targets = reachParallel(Side, Wanted, C, Seen);
    if (Targets.empty())
      continue;
    for (const Outcome &Beside : skip(Other, C))
      for (const Outcome &Target : Targets) {
        Interaction Rest =
            Side == I->Left
                ? Terms.getBinary(Operator::Par, Target.Rest, Beside.Rest)
                : Terms.getBinary(Operator::Par, Beside.Rest, Target.Rest);
        add(All,
            {Target.Acting | Beside.Acting, true,
             std::max(Target.Taken, Beside.Taken), Rest, Target.Rounds},
            C);
      }
  }
  return All;
}

/// Like skip(), but each outcome also has a wanted leaf ready to fire, marked.
CausalPast::Outcomes CausalPast::reach(Interaction I, const LabelSet &Wanted,
                                       const Context &C) {
  if (HasOverflowed || !mayReach(I, Wanted))
    return {};
  if (I->Kind == Operator::Leaf)
    return reachLeaf(I, Wanted, C);
  if (isLoop(I->Kind)) {
    Outcomes All = reachLoop(I, Wanted, C);
    for (Outcome &Inner : All)
      ++Inner.Rounds;
    return All;
  }
  if (I->Kind == Operator::Par) {
    Visited Seen;
    return reachParallel(I, Wanted, C, Seen);
  }
  if (I->Kind == Operator::Scope) {
    Outcomes All = reach(I->Left, Wanted, C);
    for (Outcome &Inner : All)
      Inner.Rest = Terms.withBody(I, Inner.Rest);
    return All;
  }
  Outcomes All;
  if (I->Kind == Operator::Alt)
    All = reach(I->Left, Wanted, C);
  else if (mayReach(I->Left, Wanted))
    All = compose({I->Kind, I}, {I->Left, &Wanted}, {I->Right}, C);
  for (const Outcome &OnRight : I->Kind == Operator::Alt
                                    ? reach(I->Right, Wanted, C)
                                    : reachRight(I, Wanted, C))
    add(All, OnRight, C);
  return All;
}

std::optional<std::vector<CausalPast::Shortcut>>
CausalPast::findShortcuts(Semantics &Rules, Interaction Root,
                          const Query &Asked) {
  CausalPast Past(Rules, Asked);
  Outcomes All = Past.reach(Root, Asked.Target.Wanted,
                            {Past.Nobody, Asked.Beginning, Past.Nobody});
  if (Past.HasOverflowed)
    return std::nullopt;
  std::ranges::stable_sort(All, {}, &Outcome::Rounds);
  std::vector<Shortcut> Shortcuts;
  for (const Outcome &O : All) {
    Moves Marked = findMoves(
        Rules.M, O.Rest, {.Wanted = Asked.Target.Wanted, .WantsMarked = true});
    assert(Marked.size() == 1 && "the causal past of the target is not gone");
    Shortcuts.push_back({O.Rest, std::move(Marked.front()), O.Taken});
  }
  return Shortcuts;
}
