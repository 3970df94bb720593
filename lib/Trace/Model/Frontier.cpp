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
  void turn(bool Right, function_ref<void()> Visit);
  bool isPromising(Interaction I, const LabelSet &Wanted) const;

  const Model &M;
  const MoveQuery &Query;
  Move Current;
};
} // namespace

bool FrontierWalk::isPromising(Interaction I, const LabelSet &Wanted) const {
  return Found.size() < Query.Limit && I->Control->First.anyCommon(Wanted) &&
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

void FrontierWalk::visit(Interaction I, const LabelSet &Wanted) {
  if (!isPromising(I, Wanted))
    return;
  if (I->Kind == Operator::Leaf) {
    Current.Leaf = I;
    Found.push_back(Current);
  } else if (I->Kind == Operator::Par) {
    Visited Seen;
    visitParallel(I, Wanted, Seen);
  } else if (!isBinary(I->Kind)) {
    Current.Rounds += isLoop(I->Kind);
    visit(I->Left, Wanted);
    Current.Rounds -= isLoop(I->Kind);
  } else {
    turn(false, [&] { visit(I->Left, Wanted); });
    turn(true, [&] {
      visit(I->Right, keepOpen(M, I->Kind, *I->Left->Control, Wanted));
    });
  }
}

Moves trace::findMoves(const Model &M, Interaction I, const MoveQuery &Query) {
  FrontierWalk Walk(M, Query);
  Walk.visit(I, Query.Wanted);
  return std::move(Walk.Found);
}

std::string Move::getPosition(Interaction Root) const {
  std::string Position;
  const bool *Turn = Turns.begin();
  for (Interaction I = Root; I->Left;) {
    bool IsRight = isBinary(I->Kind) && *Turn++;
    // The rules remove a scope when they open it.
    if (!I->Instance)
      Position += IsRight ? '2' : '1';
    I = IsRight ? I->Right : I->Left;
  }
  return Position.empty() ? "ε" : Position;
}
