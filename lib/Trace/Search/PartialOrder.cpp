//===- PartialOrder.cpp - Which log to follow next ------------------------===//

#include "Search/PartialOrder.h"

using namespace ts;
using namespace ts::trace;

static LabelSet findPossibleLabels(const Matcher &Logs, bool HasUnseenSteps) {
  LabelSet Possible(Logs.Rules.M.Labels.size(), HasUnseenSteps);
  if (!HasUnseenSteps)
    for (const Event &E : Logs.Trace.Events)
      Possible.set(E.LabelId);
  return Possible;
}

PartialOrder::PartialOrder(Matcher &Logs, bool HasUnseenSteps)
    : Logs(Logs),
      Others(Logs.Rules.M, findPossibleLabels(Logs, HasUnseenSteps)) {}

// Finishing open rounds first, and keeping the logs abreast, keeps terms small
// and shows a wrong choice soon.
LogList PartialOrder::rank(const State &S,
                           ArrayRef<unsigned> Candidates) const {
  auto Key = [&](unsigned Index) {
    const Log &L = Logs.Trace.Logs[Index];
    return std::tuple(!Logs.isDue(S, Index),
                      double(S.Unread[Index] - L.Begin) / (L.End - L.Begin),
                      Index);
  };
  LogList Ready;
  llvm::copy_if(Candidates, std::back_inserter(Ready),
                [&](unsigned Log) { return Logs.hasCandidate(S, Log); });
  llvm::sort(Ready, [&](unsigned A, unsigned B) { return Key(A) < Key(B); });
  return Ready;
}

LifelineSet PartialOrder::getLifelines(const Rivals &Against,
                                       unsigned Except) const {
  LifelineSet Lifelines = Against.Unseen;
  Lifelines.resize(Logs.Rules.M.Lifelines.size());
  for (unsigned Rival : Against.Logs)
    if (Rival != Except)
      Lifelines |= Logs.getLifelines(Rival);
  return Lifelines;
}

/// The lifelines that can get going without \p Waiting.
LifelineSet PartialOrder::findMoving(const State &S, const Rivals &Against,
                                     std::optional<unsigned> Waiting) {
  LifelineSet Moving = Against.Unseen, Before;
  Moving.resize(Logs.Rules.M.Lifelines.size());
  do {
    Before = Moving;
    const LabelSet &Offered = Others.findOffered(S.Rest->Control, Moving);
    for (unsigned Rival : Against.Logs)
      if (Rival != Waiting && Offered[Logs.getHead(S, Rival).LabelId])
        Moving |= Logs.getLifelines(Rival);
  } while (Moving != Before);
  return Moving;
}

// The first try is coarser, but far more often answered from the cache.
bool PartialOrder::holds(Property P, const State &S, unsigned Log,
                         const Rivals &Against) {
  auto Ask = [&](const LifelineSet &Moving) {
    return (Others.*P)(S.Rest->Control, Logs.getHead(S, Log).LabelId, Moving);
  };
  return Ask(getLifelines(Against, Log)) || Ask(findMoving(S, Against, Log));
}

bool PartialOrder::isBlocked(const State &S, unsigned Log,
                             const Rivals &Against) {
  if (Logs.hasCandidate(S, Log))
    return false;
  const LabelSet &Offered =
      Others.findOffered(S.Rest->Control, getLifelines(Against, Log));
  return !Offered[Logs.getHead(S, Log).LabelId];
}

bool PartialOrder::mayExhaustALog(const State &S,
                                  ArrayRef<unsigned> Unfinished) {
  LifelineSet Moving = findMoving(S, {Unfinished}, std::nullopt);
  const LabelSet &Offered = Others.findOffered(S.Rest->Control, Moving);
  return llvm::any_of(Unfinished, [&](unsigned Log) {
    const Event &Last = Logs.Trace.Events[Logs.Trace.Logs[Log].End - 1];
    return Offered[Last.LabelId] && Moving[Last.Lifeline];
  });
}
