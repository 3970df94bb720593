//===- LocalAnalysis.cpp - Read the events of one lifeline alone ----------===//

#include "Search/LocalAnalysis.h"

using namespace ts;
using namespace ts::trace;

static constexpr size_t StepsPerEvent = 4, SpareSteps = 64;

LocalAnalysis::LocalAnalysis(Matcher &Logs, Deadline Limit)
    : Logs(Logs), Limit(Limit), EventsOf(Logs.Rules.M.Lifelines.size()) {
  for (auto [Index, E] : llvm::enumerate(Logs.Trace.Events))
    if (E.Lifeline != Event::Stranger)
      EventsOf[E.Lifeline].push_back(Index);
}

Interaction LocalAnalysis::project(Interaction I, unsigned Lifeline) {
  InteractionPool &Terms = Logs.Rules.Terms;
  if (!I->Control->Involved[Lifeline])
    return Terms.getEmpty();
  if (Interaction Known = Projections.lookup({I, Lifeline}))
    return Known;
  Interaction Result = Terms.mapOperands(
      I, [&](Interaction Operand) { return project(Operand, Lifeline); });
  if (I->Kind == Operator::Leaf && I->getAction()->Lifeline != Lifeline) {
    // A delivery without values accepts any.
    Result = Terms.getEmpty();
    for (const Action *Delivery : I->getAction()->Deliveries)
      if (Delivery->Lifeline == Lifeline)
        Result =
            Terms.getBinary(Operator::Par, Result, Terms.getLeaf(Delivery));
  }
  return Projections[{I, Lifeline}] = Result;
}

std::optional<LocalAnalysis::Obstacle>
LocalAnalysis::read(State From, unsigned Lifeline, ArrayRef<unsigned> Events) {
  From.Depth = 0;
  State Furthest = From;
  std::vector<State> Stack{From};
  StateSet Seen(StateSet::Ignored);
  size_t StepsLeft = Events.size() * StepsPerEvent + SpareSteps;
  while (!Stack.empty()) {
    State S = Stack.back();
    Stack.pop_back();
    if (S.Depth == Events.size() || Limit.hasPassed())
      return std::nullopt;
    S.Rest = project(S.Rest, Lifeline);
    if (!Seen.insert(S))
      continue;
    if (S.Depth >= Furthest.Depth)
      Furthest = S;
    unsigned Event = Events[S.Depth];
    Moves Candidates = Logs.findLikelyCandidates(S, Event);
    for (const Move &Candidate : llvm::reverse(Candidates)) {
      Step Taken = Logs.Rules.fire(S, Candidate, Logs.getObservation(Event));
      if (Taken.Outcome == Satisfiability::Unknown || StepsLeft-- == 0)
        return std::nullopt;
      if (Taken.Outcome == Satisfiability::Sat)
        Stack.push_back(Taken.Next);
    }
  }
  return Obstacle{Furthest, Events[Furthest.Depth]};
}

std::optional<LocalAnalysis::Obstacle>
LocalAnalysis::findObstacle(const State &From, size_t Lookahead) {
  for (auto [Lifeline, Events] : llvm::enumerate(EventsOf)) {
    if (Events.empty())
      continue;
    size_t Read =
        llvm::lower_bound(Events, From.Unread[*Logs.findLog(Lifeline)]) -
        Events.begin();
    if (std::optional<Obstacle> Found =
            read(From, Lifeline,
                 ArrayRef(Events).drop_front(Read).take_front(Lookahead)))
      return Found;
  }
  return std::nullopt;
}
