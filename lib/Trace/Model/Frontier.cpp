//===- Frontier.cpp - The leaves of a term that can fire ------------------===//

#include "Model/Frontier.h"
#include "llvm/ADT/SmallPtrSet.h"

using namespace ts;
using namespace ts::trace;

namespace {
class FrontierWalk {
public:
  FrontierWalk(const Model &M, const MoveQuery &Query) : M(M), Query(Query) {}
  void visit(Interaction I, const LabelSet &Wanted);

  Moves Found;

private:
  using Visited = llvm::SmallPtrSet<Interaction, 8>;
  void visitParallel(Interaction I, const LabelSet &Wanted, Visited &Seen);
  void visitRight(Interaction I, const LabelSet &Wanted);
  void visitSync(Interaction I, const LabelSet &Wanted);
  void turn(bool Right, function_ref<void()> Visit);
  bool isPromising(Interaction I, const LabelSet &Wanted) const;

  const Model &M;
  const MoveQuery &Query;
  Move Current;
};
} // namespace

bool FrontierWalk::isPromising(Interaction I, const LabelSet &Wanted) const {
  return Found.size() < Query.Limit && I->Control->First.anyCommon(Wanted) &&
         (I->IsMarked || !Query.WantsMarked) &&
         (!Query.Digest ||
          (I->MinDigest <= Query.Digest && Query.Digest <= I->MaxDigest));
}

void FrontierWalk::turn(bool Right, function_ref<void()> Visit) {
  Current.Turns.push_back(Right);
  Visit();
  Current.Turns.pop_back();
}

void FrontierWalk::visitParallel(Interaction I, const LabelSet &Wanted,
                                 Visited &Seen) {
  if (!isPromising(I, Wanted) || (Query.SkipsTwins && !Seen.insert(I).second))
    return;
  if (I->Kind != Operator::Par)
    return visit(I, Wanted);
  turn(false, [&] { visitParallel(I->Left, Wanted, Seen); });
  turn(true, [&] { visitParallel(I->Right, Wanted, Seen); });
}

void FrontierWalk::visitRight(Interaction I, const LabelSet &Wanted) {
  const Shape &S = *I->Control;
  size_t Before = Found.size();
  visit(I->Right, keepOpen(M, S, Wanted));
  if (!M.HasJointSteps ||
      (S.Kind != Operator::Seq && S.Kind != Operator::Coreg))
    return;
  // The left operand may avoid each lifeline of a step, and yet not all.
  auto IsHeld = [&](const Move &Joint) {
    return !S.Left->avoids(keepOrdered(S, Joint.getLifelines(M)));
  };
  Found.erase(std::remove_if(Found.begin() + Before, Found.end(), IsHeld),
              Found.end());
}

void FrontierWalk::visitSync(Interaction I, const LabelSet &Wanted) {
  auto Add = [&](const Move *Left, const Move *Right) {
    Move Joint = Current;
    Joint.Leaf = nullptr;
    Joint.Turns.append({Left != nullptr, Right != nullptr});
    for (const Move *Part : {Left, Right}) {
      if (!Part)
        continue;
      if (Joint.Leaf)
        Joint.Partners.push_back(Part->Leaf);
      else
        Joint.Leaf = Part->Leaf;
      Joint.Partners.append(Part->Partners);
      Joint.Turns.append(Part->Turns);
      Joint.Rounds += Part->Rounds;
    }
    if (llvm::any_of(Joint.getLabels(),
                     [&](unsigned Id) { return Wanted[Id]; }))
      Found.push_back(std::move(Joint));
  };
  auto GetShared = [&](const Move &Part) {
    SmallVector<unsigned, 2> Labels = Part.getLabels();
    llvm::erase_if(Labels, [&](unsigned Id) {
      return !llvm::is_contained(I->Control->Members, Id);
    });
    return Labels;
  };
  MoveQuery All{I->Control->First, Query.SkipsTwins};
  Moves Rights = findMoves(M, I->Right, All);
  for (const Move &Left : findMoves(M, I->Left, All)) {
    SmallVector<unsigned, 2> Shared = GetShared(Left);
    if (Shared.empty()) {
      Add(&Left, nullptr);
      continue;
    }
    for (const Move &Right : Rights)
      if (GetShared(Right) == Shared)
        Add(&Left, &Right);
  }
  for (const Move &Right : Rights)
    if (GetShared(Right).empty())
      Add(nullptr, &Right);
}

void FrontierWalk::visit(Interaction I, const LabelSet &Wanted) {
  if (!isPromising(I, Wanted))
    return;
  if (I->Kind == Operator::Leaf) {
    Current.Leaf = I;
    Found.push_back(Current);
  } else if (I->Kind == Operator::Par) {
    Visited Seen;
    visitParallel(I, Wanted, Seen);
  } else if (I->Kind == Operator::Sync) {
    visitSync(I, Wanted);
  } else if (!isBinary(I->Kind)) {
    Current.Rounds += isLoop(I->Kind);
    visit(I->Left, Wanted);
    Current.Rounds -= isLoop(I->Kind);
  } else {
    turn(false, [&] { visit(I->Left, Wanted); });
    turn(true, [&] { visitRight(I, Wanted); });
  }
}

Moves trace::findMoves(const Model &M, Interaction I, const MoveQuery &Query) {
  FrontierWalk Walk(M, Query);
  Walk.visit(I, Query.Wanted);
  return std::move(Walk.Found);
}

SmallVector<unsigned, 2> Move::getLabels() const {
  SmallVector<unsigned, 2> Labels;
  auto Add = [&](Interaction Part) {
    const Action &A = *Part->getAction();
    Labels.push_back(A.LabelId);
    if (A.IsSynchronous)
      for (const Action *Delivery : A.Deliveries)
        Labels.push_back(Delivery->LabelId);
  };
  Add(Leaf);
  llvm::for_each(Partners, Add);
  llvm::sort(Labels);
  Labels.erase(llvm::unique(Labels), Labels.end());
  return Labels;
}

LifelineSet Move::getLifelines(const Model &M) const {
  LifelineSet Lifelines(M.Lifelines.size());
  for (unsigned Id : getLabels())
    Lifelines.set(M.Labels[Id].Lifeline);
  return Lifelines;
}

Interaction trace::takeTurn(Interaction I, const bool *&Turn) {
  if (I->Kind != Operator::Sync)
    return isBinary(I->Kind) && *Turn++ ? I->Right : I->Left;
  bool HasLeftPart = *Turn;
  Turn += 2;
  return HasLeftPart ? I->Left : I->Right;
}

std::string Move::getPosition(Interaction Root) const {
  std::string Position;
  const bool *Turn = Turns.begin();
  for (Interaction I = Root; I->Left; I = takeTurn(I, Turn)) {
    bool IsRight = isBinary(I->Kind) && *Turn != (I->Kind == Operator::Sync);
    // The rules remove a scope when they open it.
    if (!I->Instance)
      Position += IsRight ? '2' : '1';
  }
  return Position.empty() ? "ε" : Position;
}
