//===- Guidance.cpp - The pair graph under a supervisor -------------------===//

#include "Interactive/Guidance.h"
#include "Conditions/Simplify.h"

using namespace ts;
using namespace ts::equiv;

Guidance::Guidance(Pair &P, Replayer &Judge, std::optional<Strategy> Proof)
    : P(P), Judge(Judge) {
  start(std::move(Proof));
}

void Guidance::start(std::optional<Strategy> How) {
  constexpr uint64_t Budget = 8000000;
  P.Logic.Budget = Budget;
  // Facts can only be added where states are told apart by a solver.
  if (!How || How->IsSyntactic)
    How = planStrategies(P, nullptr)[1];
  NodeActions.clear();
  EdgeActions.clear();
  Settled.clear();
  Graph.emplace(P, std::move(*How), /*IsShown=*/true);
  Graph->seed();
}

void Guidance::pause(TraceItem *Question) {
  double SecondsLeft = getSecondsLeft(P.Logic.Limit);
  Question ? Guide.ask(*Question) : Guide.checkpoint();
  if (P.Logic.Limit.isSet())
    P.Logic.Limit = Deadline::after(SecondsLeft);
}

void Guidance::queueAtNode(Node &N, Action Act) {
  NodeActions[&N].push_back(std::move(Act));
  Graph->Work.push(N.Number, {Priority::PendingAction});
}

/// \p T with each variable replaced by the one that it equals and is named
/// like.
static Term unify(TermBuilder &Terms, const Conjunction &Known, Term T) {
  Substitution Solve = Known.getSolution(Terms), Rename(Terms);
  for (Term Later : collectVariables(T))
    for (Term Earlier : Known.Variables)
      if (Later->getName().drop_back() == Earlier->getName() &&
          Solve(Later) == Solve(Earlier))
        Rename.set(Later, Earlier);
  return Rename(T);
}

void Guidance::impose(Node &N, Fact::Kind Kind, Term Holds, bool IsDropped) {
  if (!N.Known.isEmpty() &&
      P.Logic.isUnsatisfiable(Terms.conjoin(Graph->getKnowledge(N), Holds))) {
    Guide.announce(Guide.Root.add(
        "refused", "that would leave no run at " + Graph->describe(N.Where),
        TraceItem::Warned));
    return;
  }
  // With one name for what is equal, the fact is half as long.
  Holds = simplify(P, unify(Terms, N.Known.get(), Holds), Terms.getBool(true));
  Graph->addFact(N, {Kind, Holds,
                     Kind == Fact::Assertion && !IsDropped ? Fact::Fully : 0,
                     IsDropped});
}

void Guidance::visit(Node &N, Priority Urgency) {
  if (!N.Known.isEmpty())
    for (Action &Act : std::exchange(NodeActions[&N], {}))
      Act();
  if (N.Known.isEmpty() || N.Where.hasEnded())
    return;
  TraceItem &Visit = Guide.Root.add(
      "visit " + Twine(++NumVisits) + " to " + Graph->describe(N),
      Urgency.describe() + ", rank " + Twine(Urgency.Rank), TraceItem::Running);
  showDomain(Visit, N);
  uint64_t Before = P.Logic.Solvers.getNumQueries();
  Graph->visit(N, Urgency);
  Visit.add("queries", Twine(P.Logic.Solvers.getNumQueries() - Before));
  showFacts(Visit, N);
  showExits(Visit, N);
  offerRefinement(Visit, N);
  showWorklist(Visit);
  if (N.Problem)
    Visit.add("problem", N.Problem->Reason, TraceItem::Failed);
  Visit.Own = TraceItem::Done;
  Guide.announce(Visit);

  // Each action or answer may empty the list of successors.
  for (Node *Next : llvm::to_vector(N.Successors))
    while (auto Pending = EdgeActions.extract({&N, Next}))
      Pending.mapped()();
  if (N.Problem && N.Problem->State.size() == N.Known.variables().size() &&
      N.Problem->TheKind == Trouble::Differs &&
      !Settled.contains({&N.Where, nullptr}))
    askAboutDifference(Visit, N);
  for (Node *Next : llvm::to_vector(N.Successors))
    if (N.Successors.contains(Next) && QueueActions.empty())
      askAboutDesync(Visit, N, *Next);
}

void Guidance::drainWorklist() {
  for (unsigned Seen = ~0U; !P.Logic.Limit.hasPassed();) {
    if (std::exchange(Seen, NumVisits) != NumVisits && !Graph->Work.empty())
      pause();
    // An action may start a new graph, and so cancel the rest.
    while (!QueueActions.empty()) {
      Action Act = std::move(QueueActions.front());
      QueueActions.erase(QueueActions.begin());
      Act();
    }
    if (Graph->Work.empty())
      return;
    auto [Urgency, Number] = Graph->Work.pop();
    visit(Graph->Nodes[Number], Urgency);
  }
}

bool Guidance::askAtEnd() {
  bool GoesOn = false;
  size_t NumOpen = llvm::count_if(
      Graph->Nodes, [](const Node &N) { return N.Problem.has_value(); });
  TraceItem &Question = Guide.Root.add("end of run " + Twine(++NumEnds),
                                       NumOpen ? "nodes without a proof: " +
                                                     std::to_string(NumOpen)
                                               : "every node has a proof");
  addAnswer(Question, "finish", [] {});
  addAnswer(Question, "continue with the changes", [&] { GoesOn = true; });
  pause(&Question);
  return GoesOn;
}

std::optional<Example> Guidance::findRunWithinFacts() {
  constexpr unsigned Depth = 4, NumGuesses = 200;
  constexpr uint64_t Fuel = 100000;
  std::vector<Scenario> Candidates;
  for (unsigned Number = 0; Number < NumGuesses; ++Number)
    Candidates.push_back(Scenario::generate(P, Number));
  Step Runs = executeBounded(P, Depth, SlicePlan().MaxInstructions);
  Term Agrees = Terms.conjoin({Graph->getKnowledge(Graph->Nodes.front()),
                               Runs.IsValid, Terms.negate(Runs.Differs)});
  if (Valuation Model; P.Logic.check(Agrees, &Model) == Satisfiability::Sat)
    Candidates.push_back(Scenario::read(P, Agrees, Model));
  for (Replayer::Finding Wanted : {Replayer::Agree, Replayer::Inconclusive})
    for (Scenario &Given : Candidates)
      if (Judge.replay(Given, Fuel) == Wanted && Graph->keepsFacts(Given))
        return Judge.describe(Given, Fuel);
  return std::nullopt;
}

std::vector<StatedCondition> Guidance::listFacts(Fact::Kind Kind) {
  std::vector<StatedCondition> Stated;
  for (Site &Where : Graph->Sites) {
    SmallVector<Term> Parts;
    for (const Fact &F : Where.Facts)
      if (F.TheKind == Kind && !F.IsDropped && (F.Reach == 0 || Where.IsEntry))
        Parts.push_back(F.Holds);
    if (!Parts.empty())
      Stated.push_back({format(Where, simplify(P, Terms.conjoin(Parts),
                                               Terms.getBool(true))),
                        Graph->describe(Where)});
  }
  return Stated;
}

Result Guidance::conclude(Result Unguided) {
  std::optional<Trouble> Open;
  for (const Node &N : Graph->Nodes)
    if (N.Problem && (!Open || N.Problem->TheKind > Open->TheKind))
      Open = N.Problem;
  if (!Open && !Graph->Work.empty())
    Open = {Trouble::GaveUp,
            P.Logic.Limit.hasPassed() ? "timeout" : "work was left undone",
            Graph->describe(
                Graph->Nodes[Graph->Work.entries().begin()->second].Where)};
  // An unsound choice leaves no proof to check, and only a tentative verdict.
  Result Guided{.Unsound = Graph->Unsound, .Method = "induction"};
  if (!Open && Guided.Unsound.empty())
    Guided = checkProof({*Graph, Graph->getClaims()}, Judge, Open);
  Guided.Assumptions = listFacts(Fact::Assumption);
  Guided.Conditions = listFacts(Fact::Condition);
  bool IsRestricted = !Guided.Assumptions.empty() || !Guided.Conditions.empty();
  if (!Open && IsRestricted && !(Guided.Agreement = findRunWithinFacts()))
    Open = {Trouble::BadAssertion,
            "no run was found that keeps all assumptions and conditions",
            "the entry"};

  bool Stands = Unguided.Difference
                    ? Open || !IsRestricted
                    : Open && Open->TheKind != Trouble::BadAssertion &&
                          Unguided.Answer == Verdict::Equivalent;
  if (Stands) {
    llvm::append_range(Unguided.Unsound, Guided.Unsound);
    if (Open && Open->TheKind == Trouble::BadAssertion)
      Unguided.Notes.push_back(Open->Reason);
    return Unguided;
  }
  if (Open)
    return {.Unsound = Guided.Unsound,
            .Reason = Open->Reason,
            .Place = Open->Place};
  if (Unguided.Method == Search::Vacuity)
    return Unguided;
  Guided.Answer =
      Guided.Conditions.empty() ? Verdict::Equivalent : Verdict::Conditional;
  Guided.TerminatesMutually |= Unguided.TerminatesMutually;
  Guided.Difference = std::move(Unguided.Difference);
  return Guided;
}

Result Guidance::run(Result Unguided) {
  do
    drainWorklist();
  while (askAtEnd() && !P.Logic.Limit.hasPassed());
  Guide.Root.withdrawChoices();
  Guide.Graph = drawGraph(*Graph);
  return conclude(std::move(Unguided));
}
