//===- Decisions.cpp - What a visit shows, offers and asks ----------------===//

#include "Conditions/Simplify.h"
#include "Interactive/Guidance.h"

using namespace ts;
using namespace ts::equiv;

static constexpr StringRef FactNames[] = {"assertion", "assumption",
                                          "condition"};
static constexpr Fact::Kind FactKinds[] = {Fact::Assertion, Fact::Assumption,
                                           Fact::Condition};
static constexpr StringRef Exclusions[] = {"assert that it cannot happen",
                                           "assume that it cannot happen",
                                           "exclude it by the exact condition"};

void Guidance::addAnswer(TraceItem &Question, const Twine &Label, Action Act) {
  Question.addChoice(Label, [&Question, Act = std::move(Act)] {
    Question.Own = TraceItem::Done;
    Act();
  });
}

Term Guidance::avoids(Node &N, const Node &Next) {
  std::vector<Term> State = Graph->getOrigins(N.Where);
  return Terms.negate(
      Graph->leadsTo(Graph->getGeneralStep(N.Where), Next.Where, State));
}

void Guidance::showDomain(TraceItem &Visit, Node &N) {
  TraceItem &List = Visit.add("domain");
  for (Term Known : N.Known.get().getFacts(Terms))
    List.add("fact", format(N.Where, Known));
}

void Guidance::showFacts(TraceItem &Visit, Node &N) {
  for (auto [Index, Held] : llvm::enumerate(N.Where.Facts)) {
    Fact &F = Held;
    TraceItem &Item = Visit.add(FactNames[F.TheKind] + " " + Twine(Index + 1),
                                format(N.Where, F.Holds));
    Item.addChoice("simplify", [this, &N, &F] {
      queueAtNode(N, [this, &N, &F] {
        F.Holds = simplify(P, F.Holds, F.Given);
        Graph->rebuildFrom(N.Where);
      });
    });
    for (unsigned Reach : {1U, Fact::Fully})
      if (F.Reach < Reach && !N.Where.IsEntry)
        Item.addChoice(Reach == 1 ? "propagate one step" : "propagate fully",
                       [this, &N, &F, Reach] {
                         QueueActions.push_back([this, &N, &F, Reach] {
                           F.Reach = Reach;
                           Graph->requeuePredecessors(N.Where,
                                                      Priority::Propagation);
                         });
                       });
  }
}

void Guidance::showExits(TraceItem &Visit, Node &N) {
  llvm::DenseSet<const Site *> Shown;
  for (Node *Next : N.Successors) {
    if (!Shown.insert(&Next->Where).second)
      continue;
    TraceItem &Exit = Visit.add("exit to " + Graph->describe(Next->Where));
    for (Fact::Kind Kind : FactKinds)
      Exit.addChoice(Exclusions[Kind], [this, &N, Next, Kind] {
        EdgeActions.emplace(std::pair(&N, Next), [this, &N, Next, Kind] {
          impose(N, Kind, avoids(N, *Next));
        });
        Graph->Work.push(N.Number, {Priority::PendingAction});
      });
  }
}

void Guidance::showWorklist(TraceItem &Visit) {
  TraceItem &List = Visit.add("worklist");
  for (auto [Urgency, Number] : Graph->Work.entries())
    List.addChoice("run next " + Graph->describe(Graph->Nodes[Number]),
                   [this, Number = Number] {
                     QueueActions.push_back([this, Number] {
                       Graph->Work.push(Number, {Priority::UserRequest});
                     });
                   })
        .Detail = (Urgency.describe() + ", rank " + Twine(Urgency.Rank)).str();
  List.addChoice("drop all work", [this] {
    QueueActions.push_back([this] {
      if (!std::exchange(Graph->Work, {}).empty())
        Graph->Unsound.push_back("the worklist was dropped");
    });
  });
}

void Guidance::offerRefinement(TraceItem &Visit, Node &N) {
  ArrayRef<Term> Variables = N.Where.Words.Variables;
  const auto &[First, Second, Rest] = N.Where.Offsets;
  Substitution Solve = N.Known.get().getSolution(Terms);
  auto Picked = std::make_shared<std::vector<Term>>();
  TraceItem *Menu = nullptr;
  for (Term A : Variables.slice(First, Second - First))
    for (Term B : Variables.slice(Second, Rest - Second)) {
      if (A->getSort() != B->getSort() || Solve(A) == Solve(B) ||
          A->getName() != B->getName().drop_back())
        continue;
      Menu = Menu ? Menu : &Visit.add("refine", "these may differ");
      Menu->addChoice("pick " + A->getName(), [Picked, Same = Terms.eq(A, B)] {
        Picked->push_back(Same);
      });
    }
  for (Fact::Kind Kind : FactKinds)
    if (Menu)
      Menu->addChoice("equal by " + FactNames[Kind], [this, &N, Picked, Kind] {
        if (Term Same = Terms.conjoin(*Picked); !Same->isTrue())
          queueAtNode(N, [this, &N, Kind, Same] { impose(N, Kind, Same); });
      });
}

void Guidance::askAboutDifference(TraceItem &Visit, Node &N) {
  const Step &Taken = Graph->getGeneralStep(N.Where);
  TraceItem &Question = Visit.add("the sides can differ");
  addAnswer(Question, "record it and go on",
            [&] { Settled.insert({&N.Where, nullptr}); });
  for (Fact::Kind Kind : FactKinds)
    addAnswer(Question, Exclusions[Kind],
              [&, Kind] { impose(N, Kind, Terms.negate(Taken.Differs)); });
  addAnswer(Question, "exclude it by branch conditions", [&] {
    Valuation Values(N.Known.variables(), N.Problem->State);
    SmallVector<Term> Turns;
    for (const Slice &Part : Taken.Slices)
      for (auto [IsMet, Condition] : Part.Branches)
        if (Values.holds(IsMet))
          Turns.push_back(Values.holds(Condition) ? Terms.negate(Condition)
                                                  : Condition);
    impose(N, Fact::Condition, Terms.disjoin(Turns));
  });
  pause(&Question);
}

void Guidance::offerSyncPoints(TraceItem &Question) {
  TraceItem &Menu = Question.add("give sync points", "pick one for each side");
  auto Picked = std::make_shared<PerSide<SourceLoc>>();
  for (Side S : BothSides) {
    std::set<SourceLoc> Places;
    for (const BasicBlock *Block : P.Sides[S].getEntry().F.blocks())
      for (const Instruction &I : *Block)
        Places.insert(I.getLoc());
    Places.erase(SourceLoc());
    for (SourceLoc Place : Places)
      Menu.addChoice(getName(S) + " " + P.describe(S, Place), [=, this,
                                                               &Question] {
        (*Picked)[S] = Place;
        if (!(*Picked)[other(S)].isValid())
          return;
        Question.Own = TraceItem::Done;
        QueueActions = {[this, Picked] {
          Guide.Root.withdrawChoices();
          QueueActions.clear();
          Graph.reset();
          llvm::cantFail(P.addSyncPoints(*Picked));
          Guide.Root.add("restart", "the graph starts afresh, without facts");
          start(std::nullopt);
        }};
      });
  }
}

void Guidance::askAboutDesync(TraceItem &Visit, Node &N, Node &Next) {
  const Site &From = N.Where, &To = Next.Where;
  if (!From.Moves[Original] || !From.Moves[Patched] || To.hasEnded() ||
      llvm::is_contained(Graph->How.Pace.Partners, To.At) ||
      Next.Known.isEmpty() || !Settled.insert({&From, &To}).second)
    return;
  TraceItem &Question =
      Visit.add("desynchronisation towards " + Graph->describe(To));
  addAnswer(Question, "let the sides catch up", [&] {
    if (Graph->Work.find(Next.Number))
      Graph->Work.push(Next.Number, {Priority::Desynchronisation});
  });
  if (From.In.IsProgram)
    offerSyncPoints(Question);
  for (Fact::Kind Kind : FactKinds)
    addAnswer(Question, Exclusions[Kind],
              [&, Kind] { impose(N, Kind, avoids(N, Next)); });
  addAnswer(Question, "defer", [&] {
    Settled.erase({&From, &To});
    Graph->Work.push(N.Number, {Priority::DeferredPropagation});
  });
  addAnswer(Question, "ignore it", [&] {
    Graph->Unsound.push_back("a desynchronisation after " +
                             Graph->describe(From) + " was ignored");
    impose(N, Fact::Assumption, avoids(N, Next), /*IsDropped=*/true);
  });
  pause(&Question);
}
