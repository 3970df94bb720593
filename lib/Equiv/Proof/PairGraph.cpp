//===- PairGraph.cpp - Scopes, sites, nodes and their steps ---------------===//

#include "Proof/PairGraph.h"

using namespace ts;
using namespace ts::equiv;

PairGraph::PairGraph(Pair &P, Strategy Chosen, bool IsShown)
    : P(P), How(std::move(Chosen)), IsShown(IsShown) {
  openProgram();
}

void PairGraph::openProgram() {
  constexpr size_t MaxKept = 8;
  Scope &Program = Scopes.emplace_back(Scope{
      {&P.Sides[Original].getEntry(), &P.Sides[Patched].getEntry()}, true});
  llvm::SetVector<Term> Origins;
  std::vector<Term> Mentioned;
  if (How.Premise)
    Mentioned = P.Logic.collect(How.Premise);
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

const Scope &PairGraph::openCallees(PerSide<const Routine *> Routines) {
  for (const Scope &Known : llvm::drop_begin(Scopes))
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
  open(New);
  return New;
}

/// The comparisons in the first branches of \p Taken that speak only of
/// \p Variables, from each side in turn.
static std::vector<Term> findTests(const Step &Taken,
                                   ArrayRef<Term> Variables) {
  constexpr size_t MaxBranches = 8, MaxSize = 24, MaxTests = 10;
  llvm::DenseSet<Term> Allowed(Variables.begin(), Variables.end());
  llvm::SetVector<Term> Tests;
  for (size_t I = 0; I < MaxBranches; ++I)
    for (const Slice &Part : Taken.Slices) {
      if (I >= Part.Branches.size())
        continue;
      for (Term T : collectSubterms(Part.Branches[I].Condition)) {
        if (!T->isApplication() || !isComparison(T->getOp()) ||
            Tests.size() == MaxTests)
          continue;
        std::vector<Term> Parts = collectSubterms(T);
        if (Parts.size() <= MaxSize && llvm::all_of(Parts, [&](Term Leaf) {
              return !Leaf->isVariable() || Allowed.contains(Leaf);
            }))
          Tests.insert(T);
      }
    }
  return {Tests.begin(), Tests.end()};
}

void PairGraph::open(Scope &In) {
  Site &Entry = Sites.emplace_back(Site{.In = In, .IsEntry = true});
  for (Side S : BothSides) {
    Entry.Moves[S] = In.Routines[S] != nullptr;
    Entry.At[S] = Entry.Moves[S] ? &In.Routines[S]->F.getEntryBlock() : nullptr;
  }
  Entry.Words.Variables = In.Origins;
  Entry.Offsets.fill(In.Origins.size());
  Node &First = getNode(Entry, {});
  First.Known.openUp();
  Work.push(First.Number, {Priority::Widening, Rank});
  if (How.Level > Richness::Equalities)
    In.Tests = findTests(getGeneralStep(Entry), getOrigins(Entry));
}

void PairGraph::addVariables(Site &Where, Side S) {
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

void PairGraph::addTests(Site &Where) {
  Domain::Vocabulary &Words = Where.Words;
  llvm::SetVector<Term> Tests;
  if (!Where.hasEnded())
    for (Term Test : findTests(getGeneralStep(Where), Words.Variables))
      Tests.insert(Test);
  Tests.insert(Where.In.Tests.begin(), Where.In.Tests.end());
  Words.Tests.assign(Tests.begin(), Tests.end());
  if (How.SplitsCases)
    for (Term Variable : Words.Variables)
      if (Variable->getSort().isBool() && Variable->getName() == "returned")
        Words.Tests.insert(Words.Tests.begin(), Variable);
}

/// Where the first edge into \p To makes one variable an expression in others,
/// as before a loop that an expression was moved out of, that may always hold.
void PairGraph::addGuesses(Site &From, Site &To) {
  constexpr size_t MaxGuesses = 12, MaxSize = 64;
  std::vector<Term> State = getOrigins(From);
  if (leadsTo(getGeneralStep(From), To, State)->isFalse())
    return;
  ArrayRef<Term> Variables = To.Words.Variables;
  llvm::DenseSet<Term> Known(Variables.begin(), Variables.end());
  auto Restate = [&](Term T, Term Avoided) -> Term {
    if (!T->isApplication() || collectSubterms(T).size() > MaxSize)
      return nullptr;
    Substitution Rename(Terms);
    for (size_t I = State.size(); I-- > 0;)
      if (!State[I]->isConstant() && State[I] != Avoided)
        Rename.set(State[I], Variables[I]);
    Term New = Rename(T);
    return llvm::all_of(collectVariables(New),
                        [&](Term V) { return Known.contains(V); })
               ? New
               : nullptr;
  };
  std::vector<Term> &Guesses = To.Words.Guesses;
  for (Term Earlier : From.Words.Guesses)
    if (Term Guess = Restate(Earlier, nullptr))
      Guesses.push_back(Guess);
  for (size_t I = 0; I < State.size() && Guesses.size() < MaxGuesses; ++I)
    if (Term Definition = Restate(State[I], State[I]))
      Guesses.push_back(Terms.eq(Variables[I], Definition));
}

/// What one side computes afresh in each step, the other may keep in a
/// variable.
void PairGraph::addComputedGuesses(Site &Where) {
  constexpr size_t MaxGuesses = 400, MaxSize = 16;
  ArrayRef<Term> Variables = Where.Words.Variables;
  for (Side S : BothSides) {
    const Slice &Part = getGeneralStep(Where).Slices[S];
    std::vector<Term> Roots;
    for (const Slice::Exit &Exit : Part.Exits)
      llvm::copy_if(Exit.State, std::back_inserter(Roots),
                    [](Term T) { return T; });
    for (const Event &E : Part.Events)
      llvm::append_range(Roots, E.Data);
    for (const Slice::Branch &B : Part.Branches)
      Roots.push_back(B.Condition);

    // By size; a term that asks the environment counts as too large.
    llvm::DenseMap<Term, size_t> Sizes;
    llvm::DenseSet<Term> Nonlinear;
    for (Term T : collectSubterms(Roots)) {
      size_t Size = T->isVariable() && !llvm::is_contained(Variables, T)
                        ? MaxSize + 1
                        : 1;
      bool IsLinear = !T->isApplication() || T->is(Op::Add) || T->is(Op::Sub) ||
                      T->is(Op::Neg) ||
                      (T->is(Op::Mul) && T->getOperand(1)->isConstant());
      for (Term Operand : T->operands()) {
        Size += Sizes[Operand];
        IsLinear &= !Nonlinear.contains(Operand);
      }
      Sizes[T] = std::min(Size, MaxSize + 1);
      if (IsLinear || !Nonlinear.insert(T).second || Size > MaxSize ||
          !T->getSort().isIntegral())
        continue;
      for (Term Variable : Variables.slice(Where.Offsets[other(S)],
                                           Where.Offsets[other(S) + 1] -
                                               Where.Offsets[other(S)]))
        if (Variable->getSort() == T->getSort() &&
            Where.Words.Guesses.size() < MaxGuesses)
          Where.Words.Guesses.push_back(Terms.eq(Variable, T));
    }
  }
}

Site &PairGraph::getSite(Scope &In, PerSide<const BasicBlock *> At,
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
  if (How.Level > Richness::Equalities && !(In.IsProgram && New.hasEnded()))
    addTests(New);
  if (How.GuessesTerms && !New.hasEnded())
    addComputedGuesses(New);
  return New;
}

Node &PairGraph::getNode(Site &Where, ArrayRef<BigInt> State) {
  constexpr size_t MaxSplits = 5;
  uint32_t Case = 0;
  if (How.SplitsCases && !Where.Words.Tests.empty()) {
    Valuation Values(Where.Words.Variables, State);
    for (Term Test : ArrayRef(Where.Words.Tests).take_front(MaxSplits))
      Case = 2 * Case + Values.holds(Test);
  }
  Node *&Known = Where.Cases[Case];
  bool IsFinal = Where.In.IsProgram && Where.hasEnded();
  if (!Known)
    Known = &Nodes.emplace_back(Node{
        unsigned(Nodes.size()), Where,
        Domain(P, Where.Words, IsFinal ? Richness::Equalities : How.Level)});
  return *Known;
}

SliceStart PairGraph::getStart(const Site &Where, Side S,
                               ArrayRef<Term> State) {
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

Step PairGraph::execute(const Site &Where, ArrayRef<Term> State) {
  const Scope &In = Where.In;
  auto Execute = [&](Side S) {
    if (Where.Moves[S])
      return executeSlice(P, S, getStart(Where, S, State), How.Pace.Plans[S]);
    if (Where.At[S])
      return Slice::stay(Terms, Where.At[S], getStart(Where, S, State).State);
    return Slice::stay(
        Terms, nullptr,
        State.take_front(Where.Offsets[S + 1]).drop_front(Where.Offsets[S]));
  };
  PerSide<Slice> Slices{Execute(Original), Execute(Patched)};

  std::vector<Event> Queued;
  ArrayRef<Term> Data = State.drop_front(Where.Offsets.back());
  for (const EventKind *Kind : Where.Waiting.Kinds) {
    Queued.push_back(
        {Terms.getBool(true), Kind, Data.take_front(Kind->Data.size())});
    Data = Data.drop_front(Kind->Data.size());
  }
  std::vector<Event> &Events = Slices[Where.Waiting.Ahead].Events;
  Events.insert(Events.begin(), Queued.begin(), Queued.end());
  if (!In.Routines[Original] || !In.Routines[Patched])
    for (Slice &Part : Slices)
      Part.Events.clear();
  return Step(P, std::move(Slices),
              {.ComparesResults = In.IsProgram, .IsQuantifierFree = IsShown});
}

const Step &PairGraph::getGeneralStep(Site &Where) {
  if (!Where.General)
    Where.General.emplace(execute(Where, Where.Words.Variables));
  return *Where.General;
}

Term PairGraph::leadsTo(const Step &Taken, const Site &To,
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

Term PairGraph::instantiate(Term T, const Site &Where, ArrayRef<Term> State) {
  return P.Logic.substitute(T, Where.Words.Variables, State);
}

std::string PairGraph::describe(const Node &N) const {
  size_t NumOlder = llvm::count_if(N.Where.Cases, [&](const auto &Case) {
    return Case.second->Number < N.Number;
  });
  return describe(N.Where) +
         (NumOlder ? ", case " + std::to_string(NumOlder + 1) : "");
}

std::string PairGraph::describe(const Site &Where) const {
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
