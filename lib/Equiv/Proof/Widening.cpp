//===- Widening.cpp - Growing the pair graph to a fixed point -------------===//

// A visit to a node asks the solver for a run from its domain that the graph
// does not cover yet. That run's arrival adds an edge or widens a domain, and
// is followed a few steps further without the solver.

#include "Proof/PairGraph.h"
#include "ts/SMT/Simplify.h"
#include "llvm/Support/SaveAndRestore.h"

using namespace ts;
using namespace ts::equiv;

Term PairGraph::covers(const Site &Where, ArrayRef<Term> State,
                       const llvm::SetVector<Node *> *Chosen) {
  SmallVector<Node *> Cases(llvm::make_second_range(Where.Cases));
  std::ranges::sort(Cases, {}, &Node::Number);
  SmallVector<Term> Ways;
  for (Node *Case : Cases)
    if (!Chosen || Chosen->contains(Case))
      Ways.push_back(Case->Known.get().covers(Terms, State));
  return Terms.disjoin(Ways);
}

Term PairGraph::getContext(const Departure &D) {
  return Product::getContext(D, [&](const Site &End, ArrayRef<Term> State) {
    return covers(End, State, nullptr);
  });
}

Term PairGraph::getKnowledge(Node &N) {
  return getContext(departInGeneral(
      N.Where, N.Known.get().covers(Terms, N.Known.variables())));
}

void PairGraph::link(Node &From, Node &To) {
  Progress += From.Successors.insert(&To);
  To.Predecessors.insert(&From);
}

void PairGraph::noteGrowth(Node &N) {
  ++Progress;
  N.NumWidenings += !IsSeeding;
  if (!N.Where.hasEnded())
    Work.push(N.Number, {N.Where.Moves[Original] == N.Where.Moves[Patched]
                             ? Priority::Widening
                             : Priority::Merge,
                         Rank});
  else if (!N.Where.In.IsProgram)
    for (const Node *Caller : Callers)
      Work.push(
          Caller->Number,
          {Caller->Where.In.IsProgram ? Priority::Return : Priority::Widening,
           Rank});
  // Richer facts are chosen afresh, and need not follow from the earlier ones.
  if (How.Level > Richness::Equalities)
    for (const Node *Before : N.Predecessors)
      Work.push(Before->Number, {Priority::Merge, Rank + 1});
}

Node *PairGraph::follow(Node &N, const Step &Taken, ArrayRef<Term> Origins,
                        Valuation &Values, Domain::Point &Arrival) {
  constexpr size_t MaxBacklog = 8, MaxNodes = 2000;
  PerSide<const BasicBlock *> At;
  for (Side S : BothSides) {
    ArrayRef<Slice::Exit> Exits = Taken.Slices[S].Exits;
    const auto *Exit = llvm::find_if(
        Exits, [&](const Slice::Exit &E) { return Values.holds(E.Guard); });
    if (Exit == Exits.end())
      return nullptr;
    At[S] = Exit->To;
  }
  Backlog Left = Taken.getBacklog(Values);
  if (Left.Kinds.size() > MaxBacklog || Nodes.size() > MaxNodes)
    return nullptr;
  Site &To = getSite(N.Where.In, At, std::move(Left));
  std::vector<Term> State = Origins;
  if (!Values.holds(leadsTo(Taken, To, State)))
    return nullptr;
  Arrival = Values(State);
  if (!Values.isExact())
    return nullptr;
  if (To.Cases.empty() && How.GuessesTerms && !To.hasEnded())
    addGuesses(N.Where, To);
  Node &Next = getNode(To, Arrival);
  link(N, Next);
  if (llvm::all_of(To.Facts,
                   [&](const Fact &F) {
                     return Values.holds(instantiate(F.Holds, To, State));
                   }) &&
      Next.Known.widen(Arrival,
                       IsSeeding && (How.Level == Richness::Everything ||
                                     How.GuessesFromSamples)))
    noteGrowth(Next);
  return &Next;
}

bool PairGraph::simulate(Node *From, Domain::Point State, Scenario &World,
                         unsigned Steps, bool *BreaksFact) {
  constexpr size_t MaxBits = 256;
  for (; From && !From->Where.hasEnded() && Steps > 0; --Steps) {
    const Step &Taken = getGeneralStep(From->Where);
    // What a call or a leap gives is not ours to choose.
    if (!Taken.isComplete() || Taken.makesCalls() || How.leaps())
      break;
    Valuation Values = World.evaluate(P);
    for (auto [Variable, Number] :
         llvm::zip_equal(From->Known.variables(), State)) {
      if (Variable->getSort().isInt() && Number.bitLength() > MaxBits)
        return true;
      Values.set(Variable, Number);
    }
    bool IsGiven = Values.holds(getGivens(From->Where));
    if (BreaksFact)
      *BreaksFact = !IsGiven;
    if (!IsGiven || !Values.holds(Taken.IsValid))
      break;
    if (Values.holds(Taken.Differs) && Values.isExact())
      return false;
    From = follow(*From, Taken, getOrigins(From->Where), Values, State);
  }
  return true;
}

static Domain::Point getStartingPoint(const Pair &P, const Node &Entry,
                                      Scenario &Given) {
  return Given.evaluate(P)(Entry.Known.variables());
}

bool PairGraph::seed() {
  if (How.IsSyntactic)
    return true;
  // Equations of a higher degree need more runs, rather than longer ones.
  unsigned NumRuns = How.GuessesFromSamples ? 32 : 12,
           Steps = How.Level == Richness::Everything ? 5 : 10;
  llvm::SaveAndRestore Seeding(IsSeeding, true);
  for (unsigned I = 0; I < NumRuns; ++I)
    if (Scenario World = Scenario::generate(P, 3 * I + 1);
        !simulate(&Nodes.front(), getStartingPoint(P, Nodes.front(), World),
                  World, Steps))
      return false;
  if (How.GuessesFromSamples)
    for (Node &N : Nodes)
      N.Known.guessFromSamples(P.getConstants());
  return true;
}

bool PairGraph::keepsFacts(Scenario &Given) {
  constexpr unsigned Steps = 200;
  bool BreaksFact = false;
  simulate(&Nodes.front(), getStartingPoint(P, Nodes.front(), Given), Given,
           Steps, &BreaksFact);
  return !BreaksFact;
}

Satisfiability PairGraph::findGap(Node &N, const Departure &D, Term Context,
                                  Valuation &Model) {
  llvm::SetVector<const Site *> Targets;
  for (const Node *Next : N.Successors)
    Targets.insert(&Next->Where);
  auto Covers = [&](const Site &To, ArrayRef<Term> State) {
    return covers(To, State, &N.Successors);
  };
  for (Term Gap : batch(getGaps(D, Targets.getArrayRef(), Covers)))
    if (Satisfiability Answer =
            P.Logic.check(Terms.conjoin(Context, Gap), &Model);
        Answer != Satisfiability::Unsat)
      return Answer;
  return Satisfiability::Unsat;
}

/// Gives a patched variable in \p State the term of its namesake, if the solver
/// finds them equal. After a small change, the sides can then go on alike.
void PairGraph::identifyTwins(const Node &To, Term Context, Term Leads,
                              std::vector<Term> &State) {
  constexpr unsigned MaxQueries = 16;
  ArrayRef<Term> Variables = To.Known.variables();
  const auto &[First, Second, Rest] = To.Where.Offsets;
  // Inlining repeats names, which are paired in order.
  llvm::StringMap<std::deque<size_t>> Namesakes;
  for (size_t I = First; I < Second; ++I)
    Namesakes[Variables[I]->getName()].push_back(I);
  Substitution Solve = To.Known.get().getSolution(Terms);
  unsigned NumQueries = 0;
  for (size_t J = Second; J < Rest && NumQueries < MaxQueries; ++J) {
    std::deque<size_t> &Left = Namesakes[Variables[J]->getName().drop_back()];
    if (Left.empty())
      continue;
    size_t I = Left.front();
    Left.pop_front();
    if (State[I] == State[J] || State[I]->getSort() != State[J]->getSort() ||
        (!To.Known.isEmpty() && Solve(Variables[I]) != Solve(Variables[J])))
      continue;
    ++NumQueries;
    Term Differ =
        Terms.conjoin(Leads, Terms.negate(equate(Terms, State[J], State[I])));
    if (P.Logic.isUnsatisfiable(Terms.conjoin(Context, Differ)))
      State[J] = State[I];
  }
}

/// If each exit has a twin with the same guard, the solver is hardly needed.
bool PairGraph::coverByTerms(Node &N, const Departure &D, Term Context) {
  const Step &Taken = *D.Taken;
  std::vector<Term> NoData;
  if ((Taken.makesCalls() && !How.Pace.Plans[Original].SharesCallees) ||
      !Taken.leaves({}, NoData)->isTrue())
    return false;
  ArrayRef<Slice::Exit> Others = Taken.Slices[Patched].Exits;
  std::vector<PerSide<const BasicBlock *>> Targets;
  for (const Slice::Exit &Exit : Taken.Slices[Original].Exits) {
    const auto *Twin =
        std::ranges::find(Others, Exit.Guard, &Slice::Exit::Guard);
    // With floats, a refutation is far cheaper than the model that a gap takes.
    if (Twin == Others.end() && P.UsesFloats)
      Twin = llvm::find_if(Others, [&](const Slice::Exit &Other) {
        return !Exit.To == !Other.To &&
               P.Logic.isUnsatisfiable(Terms.conjoin(
                   {Context, Exit.Guard, Terms.negate(Other.Guard)}));
      });
    if (Twin == Others.end())
      return false;
    Targets.push_back({Exit.To, Twin->To});
  }
  for (PerSide<const BasicBlock *> At : Targets) {
    Node &Next = getNode(getSite(N.Where.In, At, {}), {});
    std::vector<Term> State = D.getOrigins();
    Term Leads = leadsTo(Taken, Next.Where, State);
    if (!Next.Where.hasEnded() || !Next.Where.In.IsProgram)
      identifyTwins(Next, Context, Leads, State);
    link(N, Next);
    if (Next.Known.widen(State))
      noteGrowth(Next);
  }
  return true;
}

void PairGraph::checkAgreement(Node &N, const Departure &D, Term Context) {
  for (Term Fault : {D.Taken->Differs, D.Taken->meetsObstacle()}) {
    Valuation Model;
    Satisfiability Answer =
        P.Logic.check(Terms.conjoin(Context, Fault), &Model);
    if (Answer == Satisfiability::Unknown)
      return giveUp(N, "the solver could not tell whether the sides agree");
    if (Answer == Satisfiability::Unsat)
      continue;
    N.Problem = D.Taken->findObstacle(Model).value_or(
        Trouble{Trouble::Differs, "nothing known rules out a difference",
                describe(N.Where)});
    N.Problem->State = Model(D.State);
    return;
  }
}

void PairGraph::visit(Node &N, Priority Urgency) {
  constexpr unsigned WideningsPerVariable = 8, ChaseSteps = 4,
                     GapsPerVisit = 12;
  Rank = Urgency.Rank;
  N.Problem.reset();
  if (N.Known.isEmpty() || N.Where.hasEnded())
    return;
  if (P.Opts.OnProgress)
    P.Opts.OnProgress(describe(N.Where));
  if (N.NumWidenings > WideningsPerVariable * (8 + N.Known.variables().size()))
    return giveUp(N, "the domain did not settle");

  Departure D = depart(N.Where, N.Known.get());
  const Step &Taken = *D.Taken;
  if (!Taken.isComplete())
    return giveUp(N, "the code between two cut points is too large");
  if (Taken.makesCalls())
    Callers.insert(&N);
  Term Context = getContext(D);
  checkAgreement(N, D, Context);
  if (N.Problem && !IsShown)
    return;
  if (N.Problem)
    Context = Terms.conjoin(Context, Terms.negate(Taken.Differs));
  bool IsCovered = How.IsSyntactic && coverByTerms(N, D, Context);
  // Once its own domain has grown, the step is out of date.
  for (unsigned Seen = N.NumWidenings, NumGaps = 0;
       !IsCovered && Seen == N.NumWidenings;) {
    // Others may be waiting for their turn.
    if (++NumGaps > GapsPerVisit && !IsShown)
      return Work.push(N.Number, Urgency);
    Scenario World = Scenario::generate(P, 8 + Progress % 16);
    Valuation Model = World.evaluate(P, /*FillsGaps=*/true);
    Satisfiability Answer = findGap(N, D, Context, Model);
    if (Answer == Satisfiability::Unknown)
      return giveUp(N, "the solver could not tell where the sides go next");
    if ((IsCovered = Answer == Satisfiability::Unsat))
      break;
    uint64_t Before = Progress;
    Domain::Point Arrival;
    Node *Next = follow(N, Taken, D.getOrigins(), Model, Arrival);
    if (!Next || Progress == Before) {
      N.Problem = {Trouble::Differs, "the sides could not be kept in step",
                   describe(N.Where)};
      return;
    }
    if (Next->NumWidenings >
        WideningsPerVariable * (8 + Next->Known.variables().size()))
      return giveUp(N, "the domain did not settle");
    if (!How.IsSyntactic && Next->Where.Facts.empty())
      simulate(Next, std::move(Arrival), World, ChaseSteps);
  }
  if (IsCovered)
    propagateFacts(N);
}

std::optional<Trouble> PairGraph::visitNext() {
  auto [Urgency, Number] = Work.pop();
  visit(Nodes[Number], Urgency);
  return Nodes[Number].Problem;
}
