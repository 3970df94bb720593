//===- Widening.cpp - Growing the pair graph to a fixed point -------------===//

#include "Proof/PairGraph.h"
#include "llvm/ADT/MapVector.h"
#include "llvm/ADT/Sequence.h"
#include "llvm/Support/SaveAndRestore.h"

using namespace ts;
using namespace ts::equiv;

Term PairGraph::getGivens(const Site &Where, bool WithAssertions) {
  SmallVector<Term> Parts;
  if (How.Premise && Where.In.IsProgram)
    Parts.push_back(How.Premise);
  for (const Fact &F : Where.Facts)
    if (WithAssertions || F.TheKind != Fact::Assertion)
      Parts.push_back(F.Holds);
  return Terms.conjoin(Parts);
}

/// A call that ends is shorter than the call around it, so by induction it may
/// be taken to keep the summary that is being proved.
Term PairGraph::summarise(const Scope &Callees,
                          PerSide<const Slice::Call *> Calls) {
  SmallVector<Term> Applies, Cases;
  std::vector<Term> State;
  for (Side S : BothSides) {
    if (!Calls[S])
      continue;
    Applies.push_back(Calls[S]->Ends);
    for (auto [Origin, Given] :
         llvm::zip_equal(Callees.Inputs[S], Calls[S]->Inputs)) {
      size_t Index =
          llvm::find(Callees.Origins, Origin) - Callees.Origins.begin();
      if (Index < State.size())
        Applies.push_back(P.Logic.equal(State[Index], Given));
      else
        State.push_back(Given);
    }
  }
  Term Premise = Terms.conjoin(Applies);
  if (Premise->isFalse())
    return Terms.getBool(true);
  for (const Slice::Call *Call : Calls)
    if (Call)
      llvm::append_range(State, Call->End);
  for (const Node &N : Nodes)
    if (&N.Where.In == &Callees && N.Where.hasEnded() &&
        N.Where.Waiting.Kinds.empty())
      Cases.push_back(N.Known.covers(State));
  return Terms.implies(Premise, Terms.disjoin(Cases));
}

Term PairGraph::summarise(const Step &Taken) {
  SmallVector<Term> Parts;
  for (Side S : BothSides)
    for (const Slice::Call &Call : Taken.Slices[S].Calls) {
      PerSide<const Routine *> Alone{};
      PerSide<const Slice::Call *> Calls{};
      Alone[S] = Call.Callee;
      Calls[S] = &Call;
      if (How.Level > Richness::Equalities && !Call.Callee->IsNoisy &&
          !How.Pace.Plans[S].CallsAreEvents)
        Parts.push_back(summarise(openCallees(Alone), Calls));

      // The scope also answers for the events of the callees.
      const Counterparts *Match = P.findCounterparts(S, *Call.Callee);
      const Scope *Both = Match ? &openCallees(Match->Routines) : nullptr;
      if (Both && S == Original)
        for (const Slice::Call &Twin : Taken.Slices[Patched].Calls)
          if (Twin.Callee == Match->Routines[Patched])
            Parts.push_back(summarise(*Both, {&Call, &Twin}));
    }
  return Terms.conjoin(Parts);
}

Term PairGraph::getKnowledge(Node &N) {
  const Step &Taken = getGeneralStep(N.Where);
  return Terms.conjoin({N.Known.covers(N.Known.variables()), getGivens(N.Where),
                        Taken.IsValid, summarise(Taken)});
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
      Next.Known.widen(Arrival, IsSeeding))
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
  constexpr unsigned NumRuns = 12;
  // Equations of a higher degree need more runs, rather than longer ones.
  unsigned Steps = How.Level == Richness::Everything ? 5 : 10;
  llvm::SaveAndRestore Seeding(IsSeeding, true);
  return How.IsSyntactic || llvm::all_of(llvm::seq(NumRuns), [&](unsigned I) {
           Scenario World = Scenario::generate(P, 3 * I + 1);
           return simulate(&Nodes.front(),
                           getStartingPoint(P, Nodes.front(), World), World,
                           Steps);
         });
}

bool PairGraph::keepsFacts(Scenario &Given) {
  constexpr unsigned Steps = 200;
  bool BreaksFact = false;
  simulate(&Nodes.front(), getStartingPoint(P, Nodes.front(), Given), Given,
           Steps, &BreaksFact);
  return !BreaksFact;
}

/// Between them, the runs of \p Taken that need a further edge or widening.
std::vector<Term> PairGraph::getGaps(Node &N, const Step &Taken,
                                     ArrayRef<Term> Origins) {
  SmallVector<Term> Ways{Taken.Slices[Original].Diverges,
                         Taken.Slices[Patched].Diverges, Taken.meetsObstacle()};
  if (N.Where.In.IsProgram && !IsShown)
    Ways.push_back(Taken.bothEnd());
  llvm::MapVector<const Site *, SmallVector<const Node *>> Targets;
  for (const Node *Next : N.Successors)
    Targets[&Next->Where].push_back(Next);
  std::vector<Term> Gaps;
  for (auto &[To, Cases] : Targets) {
    std::vector<Term> State = Origins;
    Term Leads = leadsTo(Taken, *To, State);
    if (Leads->isFalse())
      continue;
    Ways.push_back(Leads);
    for (const Fact &F : To->Facts)
      Leads = Terms.conjoin(Leads, instantiate(F.Holds, *To, State));
    SmallVector<Term> Covers;
    for (const Node *Case : Cases)
      Covers.push_back(Case->Known.covers(State));
    Term Covered = Terms.disjoin(Covers);
    for (Term Part : P.Multiplies && Covered->is(Op::And) ? Covered->operands()
                                                          : ArrayRef(Covered))
      Gaps.push_back(Terms.conjoin(Leads, Terms.negate(Part)));
  }
  Gaps.push_back(Terms.negate(Terms.disjoin(Ways)));
  // Apart, each query holds only the products that it needs.
  SmallVector<Term> Easy;
  std::vector<Term> Queries(1);
  for (Term Gap : Gaps)
    P.Multiplies &&isNonlinear(Gap) ? Queries.push_back(Gap)
                                    : Easy.push_back(Gap);
  Queries.front() = Terms.disjoin(Easy);
  return Queries;
}

/// Gives a patched variable in \p State the term of its namesake, if the solver
/// finds them equal. After a small change, the sides can then go on alike.
void PairGraph::identifyTwins(const Node &To, Term Context,
                              std::vector<Term> &State) {
  constexpr unsigned MaxQueries = 16;
  ArrayRef<Term> Variables = To.Known.variables();
  const auto &[First, Second, Rest] = To.Where.Offsets;
  // Inlining repeats names, which are paired in order.
  llvm::StringMap<std::deque<size_t>> Namesakes;
  for (size_t I = First; I < Second; ++I)
    Namesakes[Variables[I]->getName()].push_back(I);
  Substitution Solve = To.Known.getSolution();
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
    if (P.Logic.isUnsatisfiable(Terms.conjoin(
            Context, Terms.negate(P.Logic.equal(State[I], State[J])))))
      State[J] = State[I];
  }
}

/// If each exit has a twin with the same guard, the solver is hardly needed.
bool PairGraph::coverByTerms(Node &N, const Step &Taken, ArrayRef<Term> Origins,
                             Term Context) {
  std::vector<Term> NoData;
  if (Taken.makesCalls() || !Taken.leaves({}, NoData)->isTrue())
    return false;
  ArrayRef<Slice::Exit> Others = Taken.Slices[Patched].Exits;
  std::vector<PerSide<const BasicBlock *>> Targets;
  for (const Slice::Exit &Exit : Taken.Slices[Original].Exits) {
    const auto *Twin =
        std::ranges::find(Others, Exit.Guard, &Slice::Exit::Guard);
    if (Twin == Others.end())
      return false;
    Targets.push_back({Exit.To, Twin->To});
  }
  for (PerSide<const BasicBlock *> At : Targets) {
    Node &Next = getNode(getSite(N.Where.In, At, {}), {});
    std::vector<Term> State = Origins;
    Term Leads = leadsTo(Taken, Next.Where, State);
    if (!Next.Where.hasEnded() || !Next.Where.In.IsProgram)
      identifyTwins(Next, Terms.conjoin(Context, Leads), State);
    link(N, Next);
    if (Next.Known.widen(State))
      noteGrowth(Next);
  }
  return true;
}

void PairGraph::checkAgreement(Node &N, const Step &Taken, Term Context,
                               ArrayRef<Term> State) {
  Valuation Model;
  Satisfiability Answer = P.Logic.check(
      Terms.conjoin(Context,
                    Terms.disjoin(Taken.Differs, Taken.meetsObstacle())),
      &Model);
  if (Answer == Satisfiability::Unknown)
    return giveUp(N, "the solver could not tell whether the sides agree");
  if (Answer == Satisfiability::Unsat)
    return;
  N.Problem = Taken.findObstacle(Model).value_or(
      Trouble{Trouble::Differs, "nothing known rules out a difference",
              describe(N.Where)});
  N.Problem->State = Model(State);
}

void PairGraph::visit(Node &N, Priority Urgency) {
  constexpr unsigned WideningsPerVariable = 8, ChaseSteps = 4;
  Rank = Urgency.Rank;
  N.Problem.reset();
  if (N.Known.isEmpty() || N.Where.hasEnded())
    return;
  if (P.Opts.OnProgress)
    P.Opts.OnProgress(describe(N.Where));
  if (N.NumWidenings > WideningsPerVariable * (8 + N.Known.variables().size()))
    return giveUp(N, "the domain did not settle");

  std::vector<Term> State = N.Known.variables();
  Substitution Solve = N.Known.getSolution();
  // Which loops are leapt over depends on the state, and must be the same in
  // every step from a site.
  for (Term &Variable : State)
    Variable = How.leaps() ? Variable : Solve(Variable);
  ArrayRef<Term> Origins = ArrayRef(State).take_front(N.Where.In.NumKept);
  std::optional<Step> Special;
  const Step &Taken = State == N.Where.Words.Variables
                          ? getGeneralStep(N.Where)
                          : Special.emplace(execute(N.Where, State));
  if (!Taken.isComplete())
    return giveUp(N, "the code between two cut points is too large");
  if (Taken.makesCalls())
    Callers.insert(&N);
  Term Context = Terms.conjoin(
      {How.leaps() ? N.Known.covers(State) : N.Known.getConstraint(),
       instantiate(getGivens(N.Where), N.Where, State), Taken.IsValid,
       summarise(Taken)});

  checkAgreement(N, Taken, Context, State);
  if (N.Problem && !IsShown)
    return;
  if (N.Problem)
    Context = Terms.conjoin(Context, Terms.negate(Taken.Differs));
  bool IsCovered = How.IsSyntactic && coverByTerms(N, Taken, Origins, Context);
  // Once its own domain has grown, the step is out of date.
  for (unsigned Seen = N.NumWidenings; !IsCovered && Seen == N.NumWidenings;) {
    Scenario World = Scenario::generate(P, 8 + Progress % 16);
    Valuation Model = World.evaluate(P, /*FillsGaps=*/true);
    Satisfiability Answer = Satisfiability::Unsat;
    for (Term Gap : getGaps(N, Taken, Origins))
      if (Answer == Satisfiability::Unsat)
        Answer = P.Logic.check(Terms.conjoin(Context, Gap), &Model);
    if (Answer == Satisfiability::Unknown)
      return giveUp(N, "the solver could not tell where the sides go next");
    if ((IsCovered = Answer == Satisfiability::Unsat))
      break;
    uint64_t Before = Progress;
    Domain::Point Arrival;
    Node *Next = follow(N, Taken, Origins, Model, Arrival);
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

std::optional<Trouble> PairGraph::prove() {
  if (!seed())
    return Trouble{Trouble::Differs, "the sides differ on a run"};
  while (!Work.empty()) {
    auto [Urgency, Number] = Work.pop();
    visit(Nodes[Number], Urgency);
    if (Nodes[Number].Problem)
      return Nodes[Number].Problem;
  }
  return std::nullopt;
}
