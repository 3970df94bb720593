//===- UnseenSteps.cpp - Which unseen steps are worth trying --------------===//

#include "Search/UnseenSteps.h"

using namespace ts;
using namespace ts::trace;

/// Of the moves of one state, as each costs a walk from the root.
static constexpr size_t MovesExamined = 4;

static bool assignsOnly(const Action &A,
                        const llvm::SmallBitVector &Variables) {
  for (const Statement &S :
       llvm::concat<const Statement>(A.Preamble, A.Postamble))
    if (S.Assigned && !Variables[*S.Assigned])
      return false;
  return llvm::all_of(A.Deliveries, [&](const Action *D) {
    return assignsOnly(*D, Variables);
  });
}

/// \p Own has the variables that last no longer than the innermost round.
static bool assignsOnly(const Fragment &F, llvm::SmallBitVector Own) {
  if (F.Leaf)
    return assignsOnly(*F.Leaf, Own);
  if (isLoop(F.Kind))
    Own.reset();
  for (unsigned Variable : F.Variables)
    Own.set(Variable);
  return llvm::all_of(F.Operands, [&](const Fragment &Operand) {
    return assignsOnly(Operand, Own);
  });
}

bool trace::areRoundsRemovable(const Model &M) {
  return !M.HasSync &&
         assignsOnly(M.Root, llvm::SmallBitVector(M.Variables.size(), true));
}

LabelSet trace::keepOn(const Model &M, const LabelSet &Labels,
                       const LifelineSet &Lifelines) {
  LabelSet Kept = Labels;
  for (unsigned Id : Labels.set_bits())
    Kept[Id] = Lifelines[M.Labels[Id].Lifeline];
  return Kept;
}

static bool isInevitable(const Model &M, Interaction Root, const Move &Chosen) {
  unsigned Lifeline = Chosen.getAction().Lifeline;
  // As in Shape::Mentioned, those that no step beside this one can touch.
  uint64_t Private = ~uint64_t(0);
  const bool *Turn = Chosen.Turns.begin();
  for (Interaction I = Root; I->Left; I = takeTurn(I, Turn)) {
    switch (I->Kind) {
    case Operator::Scope:
      if (M.Variables.size() <= 64)
        for (unsigned Variable : I->Scope->Variables)
          Private |= uint64_t(1) << Variable;
      break;
    case Operator::Par:
      if ((*Turn ? I->Left : I->Right)->Control->Involved[Lifeline])
        Private = 0;
      break;
    case Operator::Seq:
      if (*Turn && I->Left->Control->Involved[Lifeline])
        return false;
      break;
    case Operator::Strict:
      if (*Turn)
        return false;
      break;
    default:
      return false;
    }
  }
  return (Chosen.Leaf->Control->Mentioned & ~Private) == 0;
}

std::optional<Move> trace::findInevitableMove(const Model &M, Interaction I,
                                              const LifelineSet &Silent) {
  MoveQuery Query{.Wanted = keepOn(M, I->Control->Due, Silent),
                  .SkipsTwins = true,
                  .Limit = MovesExamined};
  for (Move &Candidate : findMoves(M, I, Query))
    if (!Candidate.getAction().IsSynchronous && isInevitable(M, I, Candidate))
      return std::move(Candidate);
  return std::nullopt;
}
