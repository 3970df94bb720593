//===- Termination.cpp - Does each side end if the other does? ------------===//

#include "Proof/PairGraph.h"

using namespace ts;
using namespace ts::equiv;

/// The nodes that \p From reaches in one step or more, while \p Idle waits.
static llvm::SetVector<Node *> reachWithout(Node &From, Side Idle) {
  llvm::SetVector<Node *> Reached;
  auto Extend = [&](Node &N) {
    for (Node *Next : N.Successors)
      if (!Next->Where.Moves[Idle] && !Next->Where.hasEnded())
        Reached.insert(Next);
  };
  Extend(From);
  for (size_t Next = 0; Next < Reached.size(); ++Next)
    Extend(*Reached[Next]);
  return Reached;
}

/// Looks for a quantity that falls on every edge between \p Cycle, which are
/// cases of the site of \p N.
bool PairGraph::hasRankingFunction(Node &N, ArrayRef<Node *> Cycle) {
  const Step &Taken = getGeneralStep(N.Where);
  std::vector<Term> State = getOrigins(N.Where);
  SmallVector<Term> Cases;
  for (Node *Case : Cycle)
    Cases.push_back(getKnowledge(*Case));
  Term Repeats =
      Terms.conjoin(leadsTo(Taken, N.Where, State), Terms.disjoin(Cases));
  if (Repeats->isFalse())
    return true;

  auto Falls = [&](Term Before) {
    Term After = instantiate(Before, N.Where, State);
    auto Always = [&](Term Holds) {
      return P.Logic.isUnsatisfiable(
          Terms.conjoin(Repeats, Terms.negate(Holds)));
    };
    return Before->getSort().isBits()
               ? Always(Terms.apply(Op::ULt, {After, Before}))
               : Always(Terms.conjoin(Terms.lt(After, Before),
                                      Terms.le(Terms.getInt(-1), Before)));
  };
  return llvm::any_of(N.Where.Words.Tests, [&](Term Test) {
    if (!Test->isApplication() || !Test->getOperand(0)->getSort().isIntegral())
      return false;
    Term Gap = Terms.sub(Test->getOperand(0), Test->getOperand(1));
    return Falls(Gap) || Falls(Terms.mul(Gap, BigInt(-1)));
  });
}

std::optional<Trouble> PairGraph::checkTermination(bool TriesHard) {
  if (!Callers.empty() && !How.Pace.Plans[Original].CallsAreEvents)
    return Trouble{Trouble::Termination, "the recursion may not be in step",
                   describe(Callers.front()->Where)};
  for (Side Idle : BothSides)
    for (Node &N : Nodes) {
      if (N.Where.Moves[Idle] || !reachWithout(N, Idle).contains(&N))
        continue;
      SmallVector<Node *> Cycle;
      for (Node *Other : reachWithout(N, Idle))
        if (reachWithout(*Other, Idle).contains(&N))
          Cycle.push_back(Other);
      if (!TriesHard ||
          llvm::any_of(Cycle, [&](Node *M) { return &M->Where != &N.Where; }) ||
          !hasRankingFunction(N, Cycle))
        return Trouble{Trouble::Termination,
                       "the " + getName(other(Idle)).str() +
                           " side may run for ever alone",
                       describe(N.Where)};
    }
  return std::nullopt;
}
