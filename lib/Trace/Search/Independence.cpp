//===- Independence.cpp - What other logs can do to one event -------------===//

// Two facts carry the arguments here. A term in which the others can take no
// step changes only by pruning; and pruning, which only restricts a term to the
// runs without some lifeline, commutes with any step that it leaves possible.

#include "Search/Independence.h"

using namespace ts;
using namespace ts::trace;

static constexpr size_t MaxCachedOutlooks = 1 << 18;

/// The lifelines that nothing holds up before the right operand of \p Binary,
/// of which \p Passing may get past its left.
static LifelineSet getArrivingAtRight(const Shape *Binary,
                                      const LifelineSet &Arriving,
                                      const LifelineSet &Passing) {
  if (Binary->Kind != Operator::Seq && Binary->Kind != Operator::Coreg)
    return Arriving;
  return Passing | without(Arriving, keepOrdered(*Binary, Arriving));
}

Independence::Independence(const Model &M, LabelSet Logged)
    : M(M), Logged(std::move(Logged)), Everyone(M.Lifelines.size(), true) {}

Independence::Outlook
Independence::foreseeLeaf(const Action &A, const LifelineSet &Moving,
                          const LifelineSet &Arriving) const {
  Outlook O{LabelSet(Logged.size()), LifelineSet(Moving.size()), Arriving};
  auto Try = [&](const Action &Next, bool IsEnabled) {
    IsEnabled &= Arriving[Next.Lifeline];
    if (IsEnabled)
      O.Offered.set(Next.LabelId);
    bool Fires = IsEnabled && Moving[Next.Lifeline] && Logged[Next.LabelId];
    Fires ? O.Acting.set(Next.Lifeline) : O.Passing.reset(Next.Lifeline);
    return Fires;
  };
  bool IsSent = O.MayEnd = Try(A, true);
  for (const Action *Delivery : A.Deliveries)
    O.MayEnd &= Try(*Delivery, IsSent);
  return O;
}

Independence::Outlook Independence::foreseeBinary(const Shape *S,
                                                  const LifelineSet &Moving,
                                                  const LifelineSet &Arriving) {
  Outlook O = foresee(S->Left, Moving, Arriving);
  if (S->Kind == Operator::Strict && !O.MayEnd) {
    O.Passing.reset(S->Right->Needed);
    return O;
  }
  const Outlook &Right =
      foresee(S->Right, Moving, getArrivingAtRight(S, Arriving, O.Passing));
  O.Offered |= Right.Offered;
  O.Acting |= Right.Acting;
  if (S->Kind == Operator::Alt) {
    O.Passing |= Right.Passing;
    O.MayEnd |= Right.MayEnd;
  } else {
    O.Passing &= Right.Passing;
    O.MayEnd &= Right.MayEnd;
  }
  return O;
}

const Independence::Outlook &
Independence::foresee(const Shape *S, const LifelineSet &Moving,
                      const LifelineSet &Arriving) {
  if (const Outlook *Known = Cache.lookup({S, Moving, Arriving}))
    return *Known;
  Outlook O{LabelSet(Logged.size()), LifelineSet(Moving.size()), Arriving,
            true};
  if (S->Kind == Operator::Leaf) {
    O = foreseeLeaf(*S->Leaf, Moving, Arriving);
  } else if (isBinary(S->Kind)) {
    O = foreseeBinary(S, Moving, Arriving);
  } else if (isLoop(S->Kind)) {
    // No more can happen in a later round than in the first.
    const Outlook &Round = foresee(S->Left, Moving, Arriving);
    O.Offered = Round.Offered;
    O.Acting = Round.Acting;
  }
  return *(Cache[{S, Moving, Arriving}] = &Outlooks.emplace_back(std::move(O)));
}

class Independence::Question {
public:
  Question(Independence &Owner, unsigned LabelId, const LifelineSet &Moving)
      : Owner(Owner), LabelId(LabelId),
        Subject(Owner.M.Labels[LabelId].Lifeline), Moving(Moving) {}

  bool commutes(const Shape *S, const LifelineSet &Arriving);
  /// \p Pruning has the lifelines that may act in a later operand of a `seq`.
  bool persists(const Shape *S, const LifelineSet &Arriving,
                const LifelineSet &Pruning);

private:
  const Outlook &foresee(const Shape *S, const LifelineSet &Arriving) {
    return Owner.foresee(S, Moving, Arriving);
  }
  bool isFrozen(const Shape *S, const LifelineSet &Arriving) {
    return foresee(S, Arriving).Acting.none();
  }
  bool isOffered(const Shape *S, const LifelineSet &Arriving) {
    return foresee(S, Arriving).Offered[LabelId];
  }
  bool operandsCommute(const Shape *S, const LifelineSet &Arriving);
  bool roundsCommute(const Shape *Loop, const LifelineSet &Arriving);
  bool staysAvoidable(const Shape *S, const LifelineSet &Arriving);
  bool isAvoidableOnceStarted(const Shape *S, const LifelineSet &Arriving);
  bool persistsInChoice(const Shape *S, const LifelineSet &Arriving,
                        const LifelineSet &Pruning);
  bool persistsInLoop(const Shape *S, const LifelineSet &Arriving,
                      const LifelineSet &Pruning);

  Independence &Owner;
  unsigned LabelId;
  unsigned Subject;
  const LifelineSet &Moving;
};

/// Firing first puts the action in the first round. That is right if a round
/// which others open before it either must take the action itself, or shares no
/// lifeline with the round that does.
bool Independence::Question::roundsCommute(const Shape *Loop,
                                           const LifelineSet &Arriving) {
  LifelineSet Overtaken(Moving.size()), Overtaking(Moving.size());
  SmallVector<const Shape *> Branches{Loop->Left};
  while (!Branches.empty()) {
    const Shape *Branch = Branches.pop_back_val();
    if (Branch->Kind == Operator::Alt) {
      Branches.append({Branch->Left, Branch->Right});
      continue;
    }
    const Outlook &O = foresee(Branch, Arriving);
    if (O.Offered[LabelId])
      Overtaking |= Branch->Involved;
    if (O.Acting.none())
      continue;
    if (Loop->Kind == Operator::LoopX && O.MayEnd)
      return false;
    if ((Loop->Kind == Operator::LoopH && O.Passing[Subject]) ||
        (Loop->Kind == Operator::LoopSerial && O.MayEnd))
      Overtaken |= Branch->Involved;
  }
  return !Overtaken.anyCommon(Overtaking);
}

bool Independence::Question::commutes(const Shape *S,
                                      const LifelineSet &Arriving) {
  const Outlook &O = foresee(S, Arriving);
  if (!O.Offered[LabelId] || O.Acting.none())
    return true;
  if (auto Known = Owner.Commuting.find({&O, LabelId});
      Known != Owner.Commuting.end())
    return Known->second;
  bool Answer = operandsCommute(S, Arriving);
  return Owner.Commuting[{&O, LabelId}] = Answer;
}

bool Independence::Question::operandsCommute(const Shape *S,
                                             const LifelineSet &Arriving) {
  // Another lifeline may yet send the message.
  if (S->Kind == Operator::Leaf)
    return false;
  if (!commutes(S->Left, Arriving))
    return false;
  if (isLoop(S->Kind))
    return S->Kind == Operator::LoopP || S->Kind == Operator::LoopW ||
           roundsCommute(S, Arriving);
  const Outlook &Left = foresee(S->Left, Arriving);
  if (S->Kind != Operator::Strict)
    return commutes(S->Right, getArrivingAtRight(S, Arriving, Left.Passing));
  // A step on the right would discard what the others do on the left.
  return !Left.MayEnd || !isOffered(S->Right, Arriving) ||
         (Left.Acting.none() && commutes(S->Right, Arriving));
}

/// Whether \p S avoids the subject after one or more steps in it, and pruning.
bool Independence::Question::isAvoidableOnceStarted(
    const Shape *S, const LifelineSet &Arriving) {
  if (!S->Involved[Subject] || isFrozen(S, Arriving))
    return true;
  if (S->Kind == Operator::Leaf)
    return false;
  if (isLoop(S->Kind))
    return isAvoidableOnceStarted(S->Left, Arriving);
  if (S->Kind == Operator::Alt)
    return isAvoidableOnceStarted(S->Left, Arriving) &&
           isAvoidableOnceStarted(S->Right, Arriving);
  return staysAvoidable(S->Left, Arriving) &&
         staysAvoidable(S->Right, S->Kind == Operator::Seq
                                      ? foresee(S->Left, Arriving).Passing
                                      : Arriving);
}

/// Whether \p S avoids the subject now, and after any steps and pruning.
bool Independence::Question::staysAvoidable(const Shape *S,
                                            const LifelineSet &Arriving) {
  if (!S->Involved[Subject])
    return true;
  if (S->ends())
    return isAvoidableOnceStarted(S, Arriving);
  return isBinary(S->Kind) && staysAvoidable(S->Left, Arriving) &&
         staysAvoidable(S->Right, Arriving);
}

bool Independence::Question::persistsInChoice(const Shape *S,
                                              const LifelineSet &Arriving,
                                              const LifelineSet &Pruning) {
  auto MayBeChosen = [&](const Shape *Branch, const Shape *Other) {
    return !isFrozen(Branch, Arriving) ||
           without(Other->Involved, Branch->Needed).anyCommon(Pruning);
  };
  bool InLeft = persists(S->Left, Arriving, Pruning),
       InRight = persists(S->Right, Arriving, Pruning);
  if (InLeft == InRight)
    return InLeft;
  return InLeft ? !MayBeChosen(S->Right, S->Left)
                : !MayBeChosen(S->Left, S->Right);
}

bool Independence::Question::persistsInLoop(const Shape *S,
                                            const LifelineSet &Arriving,
                                            const LifelineSet &Pruning) {
  if (S->Involved.anyCommon(Pruning))
    return false;
  const Outlook &Round = foresee(S->Left, Arriving);
  if (S->Kind == Operator::LoopP || Round.Acting.none())
    return true;
  if (S->Kind == Operator::LoopW)
    return isAvoidableOnceStarted(S->Left, Arriving);
  if (S->Kind == Operator::LoopX)
    return !Round.MayEnd && persists(S->Left, Arriving, Pruning);
  return isAvoidableOnceStarted(S->Left, Arriving) ||
         persists(S->Left, Arriving, Round.Acting);
}

bool Independence::Question::persists(const Shape *S,
                                      const LifelineSet &Arriving,
                                      const LifelineSet &Pruning) {
  assert(S->Kind != Operator::Coreg && S->Kind != Operator::LoopSerial &&
         "only HIBOU EFM's rule asks this");
  if (!S->First[LabelId])
    return false;
  if (S->Kind == Operator::Leaf)
    return true;
  if (isLoop(S->Kind))
    return persistsInLoop(S, Arriving, Pruning);
  if (S->Kind == Operator::Alt)
    return persistsInChoice(S, Arriving, Pruning);
  if (S->Kind == Operator::Par)
    return persists(S->Left, Arriving, Pruning) ||
           persists(S->Right, Arriving, Pruning);

  const Outlook &Left = foresee(S->Left, Arriving);
  if (S->Kind == Operator::Strict)
    return ((!Left.MayEnd || isFrozen(S->Right, Arriving)) &&
            persists(S->Left, Arriving, Pruning)) ||
           (S->Left->ends() && Left.Acting.none() &&
            persists(S->Right, Arriving, Pruning));
  return persists(S->Left, Arriving,
                  Pruning | foresee(S->Right, Left.Passing).Acting) ||
         (staysAvoidable(S->Left, Arriving) &&
          persists(S->Right, Left.Passing, Pruning));
}

void Independence::trimCache() {
  if (Outlooks.size() < MaxCachedOutlooks)
    return;
  Cache.clear();
  Commuting.clear();
  Outlooks.clear();
}

const LabelSet &Independence::findOffered(const Shape *Root,
                                          const LifelineSet &Moving) {
  trimCache();
  return foresee(Root, Moving, Everyone).Offered;
}

bool Independence::commutes(const Shape *Root, unsigned LabelId,
                            const LifelineSet &Moving) {
  assert(!M.HasJointSteps && "a joint step belongs to no one log");
  trimCache();
  return Question(*this, LabelId, Moving).commutes(Root, Everyone);
}

bool Independence::persists(const Shape *Root, unsigned LabelId,
                            const LifelineSet &Moving) {
  trimCache();
  return Question(*this, LabelId, Moving)
      .persists(Root, Everyone, LifelineSet(Moving.size()));
}
