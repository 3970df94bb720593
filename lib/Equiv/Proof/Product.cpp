//===- Product.cpp - Both sides as one program, in formulas ---------------===//

// A site pairs a cut point of each side, and a step runs the sides that move
// from there to their next cut points. Invariants prove the sides equivalent if
// no step from a state that they allow shows a difference, or ends in a state
// that they do not allow.

#include "Proof/Product.h"
#include "ts/SMT/Simplify.h"

using namespace ts;
using namespace ts::equiv;

Product::Product(Pair &P, Strategy Chosen, bool IsShown)
    : P(P), How(std::move(Chosen)), IsShown(IsShown) {
  constexpr size_t MaxKept = 8;
  Scope &Program = Scopes.emplace_back(Scope{
      {&P.Sides[Original].getEntry(), &P.Sides[Patched].getEntry()}, true});
  llvm::SetVector<Term> Origins;
  std::vector<Term> Mentioned;
  if (How.Premise)
    Mentioned = collectVariables(How.Premise);
  for (const SharedInput &Input : P.inputs())
    if (llvm::is_contained(Mentioned, Input.Variable) ||
        (How.Level == Richness::Everything && Input.IsLive &&
         Origins.size() < MaxKept))
      Origins.insert(Input.Variable);
  Program.NumKept = Origins.size();
  for (const SharedInput &Input : P.inputs())
    Origins.insert(Input.Variable);
  Program.Origins.assign(Origins.begin(), Origins.end());
  open(Program);
}

Scope &Product::openCallees(PerSide<const Routine *> Routines) {
  for (Scope &Known : llvm::drop_begin(Scopes))
    if (Known.Routines == Routines)
      return Known;
  Scope &New = Scopes.emplace_back(Scope{Routines});
  for (Side S : BothSides) {
    if (!Routines[S])
      continue;
    auto Add = [&](const auto *Input) {
      New.Inputs[S].push_back(Terms.createVariable(
          Input->getType(),
          "old(" + Input->getName() + (S == Patched ? "')" : ")")));
    };
    llvm::for_each(Routines[S]->F.arguments(), Add);
    llvm::for_each(Routines[S]->Inputs, Add);
  }
  if (Routines[Original] && Routines[Patched])
    for (auto [A, B] : P.findCounterparts(Original, *Routines[0])->Matched)
      New.Inputs[Patched][B] = New.Inputs[Original][A];
  llvm::SetVector<Term> Origins;
  for (ArrayRef<Term> Inputs : New.Inputs)
    Origins.insert(Inputs.begin(), Inputs.end());
  New.Origins.assign(Origins.begin(), Origins.end());
  New.NumKept = Origins.size();
  noteSite(open(New));
  return New;
}

Site &Product::open(Scope &In) {
  Site &Entry = Sites.emplace_back(Site{.In = In, .IsEntry = true});
  for (Side S : BothSides) {
    Entry.Moves[S] = In.Routines[S] != nullptr;
    Entry.At[S] = Entry.Moves[S] ? &In.Routines[S]->F.getEntryBlock() : nullptr;
  }
  Entry.Words.Variables = In.Origins;
  Entry.Offsets.fill(In.Origins.size());
  return Entry;
}

void Product::addVariables(Site &Where, Side S) {
  const Routine &R = *Where.In.Routines[S];
  auto Add = [&](Sort Ty, const Twine &Name, bool IsCompared) {
    Where.Words.Variables.push_back(
        Terms.createVariable(Ty, Name + (S == Patched ? "'" : "")));
    Where.Words.IsCompared.push_back(IsCompared);
  };
  if (Where.At[S]) {
    for (unsigned Location : R.Live[Where.At[S]->getId()].set_bits())
      Add(R.getSlot(Location).getType(), R.getSlot(Location).getName(),
          R.Compared[Location]);
    return;
  }
  Add(Sort::getBool(), "returned", false);
  Add(Sort::getBool(), "failed", false);
  if (!R.F.getReturnType().isVoid())
    Add(R.F.getReturnType(), "result", !Where.In.IsProgram);
  for (const Slot *Global :
       Where.In.IsProgram ? P.Sides[S].getResults() : ArrayRef(R.Outputs))
    Add(Global->getType(), Global->getName(), false);
}

Site &Product::getSite(Scope &In, PerSide<const BasicBlock *> At,
                       Backlog Waiting) {
  Site *&Known = SitesByKey[{&In, At, Waiting}];
  if (Known)
    return *Known;
  Site &New = *(Known = &Sites.emplace_back(Site{In, At, std::move(Waiting)}));
  New.Moves = How.Pace.getMovers(In.Routines, At);
  // Were the side that is behind to wait, the other might never let it catch
  // up.
  if (Side Behind = other(New.Waiting.Ahead);
      !New.Waiting.Kinds.empty() && At[Behind] && !New.Moves[Behind])
    New.Moves = {Behind == Original, Behind == Patched};

  std::vector<Term> &Variables = New.Words.Variables = getOrigins(New);
  New.Words.IsCompared.assign(Variables.size(), true);
  for (Side S : BothSides) {
    New.Offsets[S] = Variables.size();
    if (In.Routines[S])
      addVariables(New, S);
  }
  New.Offsets.back() = Variables.size();
  for (const EventKind *Kind : New.Waiting.Kinds)
    for (Sort Ty : Kind->Data)
      Variables.push_back(Terms.createVariable(Ty, "queued"));
  New.Words.IsCompared.resize(Variables.size());
  noteSite(New);
  return New;
}

SliceStart Product::getStart(const Site &Where, Side S, ArrayRef<Term> State) {
  const Scope &In = Where.In;
  const Routine &R = *In.Routines[S];
  if (Where.IsEntry)
    return In.IsProgram ? getProgramStart(P, S)
                        : getCallStart(Terms, R, In.Inputs[S]);
  SliceStart Start{R,
                   *Where.At[S],
                   std::vector<Term>(R.getNumLocations()),
                   {},
                   In.IsProgram ? P.Sides[S].getResults()
                                : ArrayRef(R.Outputs)};
  const Term *Next = State.data() + Where.Offsets[S];
  for (unsigned Location : R.Live[Where.At[S]->getId()].set_bits())
    Start.State[Location] = *Next++;
  return Start;
}

Step Product::execute(const Site &Where, ArrayRef<Term> State,
                      Substitution *Rename) {
  const Scope &In = Where.In;
  auto Execute = [&](Side S, const Slice *Twin) {
    if (Where.Moves[S]) {
      SliceStart Start = getStart(Where, S, State);
      if (Rename && S == Patched)
        for (Term &Held : llvm::concat<Term>(Start.Arguments, Start.State))
          Held = Held ? (*Rename)(Held) : nullptr;
      bool Sweeps =
          How.Premise && !How.Suspects.empty() && Where.IsEntry && In.IsProgram;
      return executeSlice(P, S, std::move(Start), How.Pace.Plans[S],
                          Sweeps ? Sweep{How.Premise, How.Suspects, Twin}
                                 : Sweep());
    }
    if (Where.At[S])
      return Slice::stay(Terms, Where.At[S], getStart(Where, S, State).State);
    return Slice::stay(
        Terms, nullptr,
        State.take_front(Where.Offsets[S + 1]).drop_front(Where.Offsets[S]));
  };
  PerSide<Slice> Slices{Execute(Original, nullptr)};
  Slices[Patched] = Execute(Patched, &Slices[Original]);

  std::vector<Event> Queued;
  ArrayRef<Term> Data = State.drop_front(Where.Offsets.back());
  for (const EventKind *Kind : Where.Waiting.Kinds) {
    Queued.push_back(
        {Terms.getBool(true), Kind, Data.take_front(Kind->Data.size())});
    Data = Data.drop_front(Kind->Data.size());
  }
  std::vector<Event> &Events = Slices[Where.Waiting.Ahead].Events;
  Events.insert(Events.begin(), Queued.begin(), Queued.end());
  Step::Rules Rules{Step::Rules::Nothing, /*IsQuantifierFree=*/IsShown};
  if (!In.Routines[Original] || !In.Routines[Patched])
    for (Slice &Part : Slices)
      Part.Events.clear();
  else if (In.IsProgram)
    Rules.Compares = Step::Rules::Observed;
  else if (How.Pace.Plans[Original].SharesCallees &&
           P.findCounterparts(Original, *In.Routines[Original])
               ->HaveOneInterface)
    Rules.Compares = Step::Rules::Everything;
  return Step(P, std::move(Slices), Rules);
}

const Step &Product::getGeneralStep(Site &Where) {
  if (!Where.General)
    Where.General =
        std::make_shared<Step>(execute(Where, Where.Words.Variables, nullptr));
  return *Where.General;
}

Term Product::leadsTo(const Step &Taken, const Site &To,
                      std::vector<Term> &State) {
  SmallVector<Term, 3> Parts;
  for (Side S : BothSides) {
    ArrayRef<Slice::Exit> Exits = Taken.Slices[S].Exits;
    const auto *Exit = std::ranges::find(Exits, To.At[S], &Slice::Exit::To);
    if (Exit == Exits.end())
      return Terms.getBool(false);
    Parts.push_back(Exit->Guard);
    if (!Exit->To)
      llvm::append_range(State, Exit->State);
    else
      for (unsigned L : To.In.Routines[S]->Live[Exit->To->getId()].set_bits())
        State.push_back(Exit->State[L]);
  }
  Parts.push_back(Taken.leaves(To.Waiting, State));
  return Terms.conjoin(Parts);
}

Term Product::getGivens(const Site &Where, bool WithAssertions) {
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
Term Product::summarise(Scope &Callees, PerSide<const Slice::Call *> Calls,
                        Invariants Summaries) {
  SmallVector<Term> Applies;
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
        Applies.push_back(equate(Terms, State[Index], Given));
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
  auto End = SitesByKey.find({&Callees, {}, {}});
  return Terms.implies(Premise, End == SitesByKey.end()
                                    ? Terms.getBool(false)
                                    : Summaries(*End->second, State));
}

Term Product::summarise(const Step &Taken, Invariants Summaries) {
  SmallVector<Term> Parts;
  for (Side S : BothSides)
    for (const Slice::Call &Call : Taken.Slices[S].Calls) {
      PerSide<const Routine *> Alone{};
      PerSide<const Slice::Call *> Calls{};
      Alone[S] = Call.Callee;
      Calls[S] = &Call;
      if (How.Level > Richness::Equalities && !Call.Callee->IsNoisy &&
          !How.Pace.Plans[S].CallsAreEvents)
        Parts.push_back(summarise(openCallees(Alone), Calls, Summaries));

      // The scope also answers for the events of the callees.
      const Counterparts *Match = P.findCounterparts(S, *Call.Callee);
      Scope *Both = Match ? &openCallees(Match->Routines) : nullptr;
      if (Both && S == Original &&
          !(How.Pace.Plans[S].SharesCallees && Match->HaveOneInterface))
        for (const Slice::Call &Twin : Taken.Slices[Patched].Calls)
          if (Twin.Callee == Match->Routines[Patched])
            Parts.push_back(summarise(*Both, {&Call, &Twin}, Summaries));
    }
  return Terms.conjoin(Parts);
}

Departure Product::departInGeneral(Site &From, Term Known) {
  getGeneralStep(From);
  return {From, From.Words.Variables, Known, From.General};
}

Departure Product::depart(Site &From, const Conjunction &Known,
                          Substitution *Rename) {
  // Which loops are leapt over depends on the state, and must be the same in
  // every step from a site.
  if (How.leaps())
    return departInGeneral(From, Known.covers(Terms, From.Words.Variables));
  Departure D{From, From.Words.Variables, Known.getConstraint(Terms)};
  for (Substitution Solve = Known.getSolution(Terms); Term & Variable : D.State)
    Variable = Solve(Variable);
  if (D.State == From.Words.Variables && !Rename)
    return departInGeneral(From, D.Known);
  D.Taken = std::make_shared<Step>(execute(From, D.State, Rename));
  return D;
}

Term Product::getContext(const Departure &D, Invariants Summaries) {
  return Terms.conjoin({D.Known,
                        instantiate(getGivens(D.From), D.From, D.State),
                        D.Taken->IsValid, summarise(*D.Taken, Summaries)});
}

std::vector<Term> Product::getGaps(const Departure &D,
                                   ArrayRef<const Site *> Targets,
                                   Invariants Covers) {
  const Step &Taken = *D.Taken;
  if (How.Pace.Plans[Original].IsBounded)
    return {Taken.goesBeyond()};
  llvm::SmallSetVector<Term, 8> Ways;
  for (Term Way : {Taken.Slices[Original].Diverges,
                   Taken.Slices[Patched].Diverges, Taken.meetsObstacle()})
    Ways.insert(Way);
  if (D.From.In.IsProgram && !IsShown)
    Ways.insert(Taken.bothEnd());

  std::vector<Term> Gaps;
  for (const Site *To : Targets) {
    std::vector<Term> State = D.getOrigins();
    Term Leads = leadsTo(Taken, *To, State);
    if (Leads->isFalse())
      continue;
    Ways.insert(Leads);
    for (const Fact &F : To->Facts)
      Leads = Terms.conjoin(Leads, instantiate(F.Holds, *To, State));
    Term Covered = Covers(*To, State);
    for (Term Part :
         Covered->is(Op::And) ? Covered->operands() : ArrayRef(Covered))
      Gaps.push_back(Terms.conjoin(Leads, Terms.negate(Part)));
  }
  // A run takes some exit of the original, so no solver need list the ways if
  // each of those is one.
  if (llvm::any_of(Taken.Slices[Original].Exits, [&](const Slice::Exit &E) {
        return !Ways.contains(E.Guard);
      }))
    Gaps.push_back(Terms.negate(Terms.disjoin(Ways.getArrayRef())));
  return Gaps;
}

std::vector<Term> Product::batch(ArrayRef<Term> Gaps) {
  // Apart, each query holds only the products that it needs.
  SmallVector<Term> Easy;
  std::vector<Term> Queries(1);
  for (Term Gap : Gaps)
    if (P.Multiplies && isNonlinear(Gap))
      Queries.push_back(Gap);
    else
      Easy.push_back(Gap);
  Queries.front() = Terms.disjoin(Easy);
  return Queries;
}

std::string Product::describe(const Site &Where) const {
  std::string Text;
  for (Side S : BothSides) {
    const Routine *R = Where.In.Routines[S];
    if (!R)
      continue;
    std::string Name = Where.In.IsProgram ? "" : " of " + R->F.getName().str();
    Text += (Text.empty() ? "" : ", ") + getName(S).str() + " " +
            (Where.IsEntry  ? "start" + Name
             : !Where.At[S] ? "end" + Name
                            : P.describe(S, *R, *Where.At[S]));
  }
  if (Where.In.IsProgram && (Where.IsEntry || Where.hasEnded()))
    return Where.IsEntry ? "the entry" : "the end";
  return Text;
}
