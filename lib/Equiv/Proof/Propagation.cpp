//===- Propagation.cpp - Carrying facts back along edges ------------------===//

#include "Conditions/Simplify.h"
#include "Proof/PairGraph.h"

using namespace ts;
using namespace ts::equiv;

void PairGraph::requeuePredecessors(Site &Where, Priority::Reason Why) {
  for (Node *N : llvm::make_second_range(Where.Cases)) {
    if (Where.IsEntry)
      Work.push(N->Number, {Why, Rank});
    for (const Node *Before : N->Predecessors)
      Work.push(Before->Number, {Why, Rank - 1});
  }
}

void PairGraph::addFact(Node &N, Fact F) {
  F.Given = N.Known.isEmpty()
                ? Terms.getBool(true)
                : N.Known.get().covers(Terms, N.Known.variables());
  N.Where.Facts.push_back(F);
  rebuildFrom(N.Where);
}

void PairGraph::rebuildFrom(Site &Where) {
  llvm::SetVector<Node *> Stale;
  for (Node *N : llvm::make_second_range(Where.Cases))
    Stale.insert(N);
  for (size_t Next = 0; Next < Stale.size(); ++Next)
    for (Node *After : Stale[Next]->Successors)
      Stale.insert(After);

  requeuePredecessors(Where, Priority::Propagation);
  for (Node *N : Stale) {
    for (const Node *Before : N->Predecessors)
      Work.push(Before->Number, {Priority::DomainRefresh, Rank});
    if (!N->Where.IsEntry)
      N->Known.clear();
    N->Problem.reset();
    N->NumWidenings = 0;
    N->Predecessors.remove_if([&](Node *From) { return Stale.contains(From); });
    N->Successors.clear();
  }
}

void PairGraph::failToRescope(Node &N, Fact &F, StringRef Why) {
  if (!P.Opts.IgnoresRescopeFailures) {
    N.Problem = {Trouble::GaveUp, "a condition cannot be carried " + Why.str(),
                 describe(N.Where)};
    return;
  }
  F.IsDropped = true;
  Unsound.push_back("-on-rescope-failure=ignore dropped a condition at " +
                    describe(N.Where));
}

void PairGraph::checkFactsAtEntry(Node &N) {
  bool IsProgram = N.Where.In.IsProgram;
  Term Context = Terms.conjoin(getGivens(N.Where, /*WithAssertions=*/false),
                               getGeneralStep(N.Where).IsValid);
  for (Fact &F : N.Where.Facts) {
    if (F.TheKind != Fact::Assertion || F.IsDropped ||
        P.Logic.isUnsatisfiable(Terms.conjoin(Context, Terms.negate(F.Holds))))
      continue;
    if (!IsProgram)
      return failToRescope(N, F, "out of a recursive function");
    N.Problem = {Trouble::BadAssertion,
                 "an assertion needs " +
                     P.format(simplify(P, F.Holds, Context)) +
                     ", which does not hold on every input",
                 describe(N.Where)};
  }
}

void PairGraph::propagateFacts(Node &N) {
  constexpr size_t MaxExact = 2, MaxFacts = 8;
  if (N.Where.IsEntry && !N.Where.Facts.empty())
    checkFactsAtEntry(N);
  for (Node *Next : N.Successors)
    for (Fact &F : Next->Where.Facts) {
      if (F.Reach == 0 || F.IsDropped)
        continue;
      std::vector<Term> State = getOrigins(N.Where);
      Term Leads = leadsTo(getGeneralStep(N.Where), Next->Where, State);
      if (Leads->isFalse())
        continue;
      Term Need =
          Terms.implies(Leads, instantiate(F.Holds, Next->Where, State));
      if (P.Logic.isUnsatisfiable(
              Terms.conjoin(getKnowledge(N), Terms.negate(Need))))
        continue;
      if (N.Where.Facts.size() >= MaxFacts) {
        failToRescope(N, F, "round a loop");
        continue;
      }
      Fact Carried{F.TheKind, Need, F.Reach - (F.Reach != Fact::Fully)};
      Carried.Core = instantiate(F.Core ? F.Core : F.Holds, Next->Where, State);
      // The exact facts of a loop each cover one more iteration, where the core
      // may cover all.
      if (!N.Where.IsEntry && N.Where.Facts.size() >= MaxExact &&
          !P.Logic.isUnsatisfiable(
              Terms.conjoin(getKnowledge(N), Carried.Core)))
        Carried.Holds = Terms.conjoin(Need, Carried.Core);
      // That empties the domains that the rest would be judged by.
      return addFact(N, Carried);
    }
}
