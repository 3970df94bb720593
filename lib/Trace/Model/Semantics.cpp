//===- Semantics.cpp - States and the steps between them ------------------===//

#include "Model/Semantics.h"
#include "Model/Spelling.h"
#include "llvm/Support/raw_ostream.h"

using namespace ts;
using namespace ts::trace;

/// The Observation::Id of `@init`.
static constexpr unsigned InitStep = 1U << 31;

unsigned StateSet::Info::getHashValue(const State &S) {
  return llvm::hash_combine(S.Rest->Fingerprint, S.Globals, S.Path, S.Unread,
                            S.Depth, S.Rounds);
}

bool StateSet::Info::isEqual(const State &A, const State &B) {
  return std::tie(A.Depth, A.Unread, A.Globals, A.Path, A.Now, A.Rounds) ==
             std::tie(B.Depth, B.Unread, B.Globals, B.Path, B.Now, B.Rounds) &&
         areEquivalent(A.Rest, B.Rest);
}

bool StateSet::insert(State S) {
  unsigned Opened = S.Rounds;
  if (Rounds != Counted)
    S.Rounds = 0;
  auto [Entry, IsNew] = States.try_emplace(S, Opened);
  if (IsNew || Rounds != Minimized || Entry->second <= Opened)
    return IsNew;
  Entry->second = Opened;
  return true;
}

StringRef trace::findCut(const SearchOptions &Options, const State &From,
                         const Move &Chosen) {
  if (Options.MaxDepth && From.Depth >= *Options.MaxDepth)
    return "MaxDepth";
  if (Options.MaxRounds && From.Rounds + Chosen.Rounds > *Options.MaxRounds)
    return "MaxLoop";
  return {};
}

Semantics::Semantics(const Model &M, Options Opts)
    : M(M), Terms(M, Opts.KeepsHistory), Solver(Values, Opts.Limit),
      Opts(Opts) {}

LLVM_DUMP_METHOD void Semantics::dump(const State &S) const {
  for (const std::string &Line : spellTerm(M, Values, S.Rest, SIZE_MAX))
    llvm::errs() << Line << '\n';
  for (Term Conjunct : S.Path)
    llvm::errs() << "given " << Values.print(Conjunct, Type::Bool) << '\n';
}

Step Semantics::start(bool IsTimeKnown) {
  State S{.Rest = Terms.build(M.Root), .Now = Values.getReal(0)};
  if (!Opts.KeepsHistory)
    S.Rest = Terms.dropEmptyOperands(S.Rest);
  Evaluator Init(M, Values, InitStep, S.Now);
  if (!IsTimeKnown)
    Init.wait(nullptr);
  S.Now = Init.Now;
  for (const auto &[Owner, Entry] : M.Init) {
    Init.Frames = {{nullptr, SmallVector<Term, 8>(S.Globals[Owner].items())}};
    Init.run(Entry);
    S.Globals =
        Terms.Stores.set(S.Globals, Owner, Terms.Rows.get(Init.Frames[0].Row));
  }
  Satisfiability Outcome = constrain(S, Init.Demands);
  return {Outcome, S};
}

Evaluator Semantics::evaluate(const State &From, const Move &Chosen,
                              const Observation &Seen,
                              std::vector<Evaluator::Reading> *Readings) {
  const Action &A = Chosen.getAction();
  Evaluator Run(M, Values, Seen.Id, From.Now);
  Run.Readings = Readings;
  auto Enter = [&](const Fragment *Scope, Store Cells) {
    Run.Frames.push_back(
        {Scope, SmallVector<Term, 8>(Cells[M.getOwner(A.Lifeline)].items())});
  };
  Enter(nullptr, From.Globals);
  const bool *Turn = Chosen.Turns.begin();
  for (Interaction I = From.Rest; I->Left; I = takeTurn(I, Turn))
    if (I->Scope)
      Enter(I->Scope, I->Cells);

  if (Opts.IsTimed)
    Run.wait(Seen.Instant);
  Run.run(A.Preamble);
  for (auto [Index, Parameter] :
       llvm::enumerate(M.Messages[A.Message].Parameters)) {
    Term Logged = Seen.Arguments[Index], Value = Chosen.Leaf->Cells[0][Index];
    const Expr *Written =
        Value || A.Arguments.empty() ? nullptr : &A.Arguments[Index];
    if (Written &&
        !(Logged && (Written->isArbitrary() || Run.bind(*Written, Logged))))
      Value = Run.evaluate(*Written, Parameter.Ty);
    if (!Logged && !Value)
      Value = Run.invent(Parameter.Ty);
    if (Logged && Value && Logged != Value)
      Run.demand({Demand::Argument, Values.apply(Op::Eq, Value, Logged),
                  nullptr, static_cast<unsigned>(Index), Value});
    Run.Arguments.push_back(Logged ? Logged : Value);
  }
  Run.run(A.Postamble);
  return Run;
}

/// The way from the root to the leaf that fires.
struct Semantics::Descent {
  const bool *Turn;
  const Evaluator::Frame *Frame;
  /// The row of the cells that the action sees.
  unsigned Owner;
  List<Term> Arguments;
  unsigned &Scopes;
  /// On the way back up, the lifelines that act in the term just advanced.
  LifelineSet Acting;
};

/// The `par` \p Chain less the operand that fires, which goes into \p Operand.
Interaction Semantics::takeOperand(Interaction Chain, Descent &Down,
                                   Interaction &Operand) {
  if (Chain->Kind != Operator::Par) {
    Operand = Chain;
    return Terms.getEmpty();
  }
  if (*Down.Turn++)
    return Terms.getBinary(Operator::Par, Chain->Left,
                           takeOperand(Chain->Right, Down, Operand));
  return Terms.getBinary(Operator::Par, takeOperand(Chain->Left, Down, Operand),
                         Chain->Right);
}

Interaction Semantics::advanceLoop(Interaction Loop, Descent &Down) {
  Interaction Round = advance(Loop->Left, Down);
  Interaction Rest = Terms.getBinary(getRoundOperator(Loop->Kind), Round, Loop);
  if (Loop->Kind != Operator::LoopW || Round->isEmpty())
    return Rest;
  return Terms.getBinary(Operator::Seq, Terms.prune(Loop, Down.Acting), Rest);
}

Interaction Semantics::advanceSync(Interaction Sync, Descent &Down) {
  bool HasLeftPart = *Down.Turn++, HasRightPart = *Down.Turn++;
  Interaction Left = HasLeftPart ? advance(Sync->Left, Down) : Sync->Left;
  LifelineSet OnLeft = Down.Acting;
  Interaction Right = HasRightPart ? advance(Sync->Right, Down) : Sync->Right;
  if (HasLeftPart)
    Down.Acting |= OnLeft;
  return Terms.withOperands(Sync, Left, Right);
}

Interaction Semantics::advance(Interaction I, Descent &Down) {
  if (I->Kind == Operator::Leaf) {
    const Action &A = *I->getAction();
    if (A.IsSynchronous)
      Down.Acting = I->Control->Involved;
    else
      Down.Acting.reset().set(A.Lifeline);
    return deliver(A, Down.Arguments);
  }
  if (I->Kind == Operator::Sync)
    return advanceSync(I, Down);
  if (Opts.SortsParallel && I->Kind == Operator::Par) {
    Interaction Operand, Others = takeOperand(I, Down, Operand);
    return Terms.getSortedPar(advance(Operand, Down), Others);
  }
  if (isLoop(I->Kind))
    return advanceLoop(I, Down);
  if (I->Kind == Operator::Scope) {
    Store Cells = Terms.Stores.set(I->Cells, Down.Owner,
                                   Terms.Rows.get((++Down.Frame)->Row));
    unsigned Instance =
        Opts.KeepsHistory && !I->Instance ? ++Down.Scopes : I->Instance;
    return Terms.getScope(I->Scope, Cells, Instance, advance(I->Left, Down));
  }
  if (!*Down.Turn++) {
    Interaction Left = advance(I->Left, Down);
    return I->Kind == Operator::Alt ? Left
                                    : Terms.withOperands(I, Left, I->Right);
  }
  Interaction Right = advance(I->Right, Down);
  if (I->Kind == Operator::Alt || I->Kind == Operator::Strict)
    return Right;
  if (I->Kind == Operator::Par)
    return Terms.getBinary(I->Kind, I->Left, Right);
  return Terms.withOperands(
      I, Terms.prune(I->Left, keepOrdered(*I->Control, Down.Acting)), Right);
}

Interaction Semantics::deliver(const Action &Send, List<Term> Arguments) {
  Interaction All = Terms.getEmpty();
  if (Send.IsSynchronous)
    return All;
  for (const Action *Delivery : llvm::reverse(Send.Deliveries))
    All =
        Terms.getBinary(Operator::Par, Terms.getLeaf(Delivery, Arguments), All);
  return All;
}

Step Semantics::fire(const State &From, const Move &Chosen,
                     const Observation &Seen) {
  const Action &A = Chosen.getAction();
  Evaluator Run = evaluate(From, Chosen, Seen);
  Step Taken{Satisfiability::Unknown, From, Terms.Rows.get(Run.Arguments)};
  if (Values.takeOverflow())
    return Taken;
  if (llvm::any_of(Run.Demands,
                   [](const Demand &D) { return D.Condition->isFalse(); })) {
    Taken.Outcome = Satisfiability::Unsat;
    return Taken;
  }

  State &Next = Taken.Next;
  unsigned Owner = M.getOwner(A.Lifeline);
  Descent Down{Chosen.Turns.begin(),
               Run.Frames.begin(),
               Owner,
               Taken.Arguments,
               Next.Scopes,
               LifelineSet(M.Lifelines.size())};
  Next.Rest = advance(From.Rest, Down);
  if (Opts.KeepsHistory && From.Depth == 0)
    Next.Rest = Terms.dropEmptyOperands(Next.Rest);
  Next.Globals = Terms.Stores.set(From.Globals, Owner,
                                  Terms.Rows.get(Run.Frames.front().Row));
  Next.Now = Run.Now;
  Next.Depth += 1;
  Next.Rounds += Chosen.Rounds;
  Taken.Outcome = constrain(Next, Run.Demands);
  return Taken;
}

Satisfiability Semantics::constrain(State &S, ArrayRef<Demand> Demands) {
  Conjunction Conditions;
  for (const Demand &D : Demands)
    Conditions.push_back(D.Condition);
  Satisfiability Outcome = Satisfiability::Sat;
  if (!Conditions.empty() && Opts.KeepsHistory) {
    Outcome = Solver.check(S.Path.items(), Conditions);
    Conditions.insert(Conditions.begin(), S.Path.begin(), S.Path.end());
    S.Path = Terms.Rows.get(Conditions);
  } else if (!Conditions.empty()) {
    Outcome = assume(S, Conditions);
  }
  return Values.takeOverflow() ? Satisfiability::Unknown : Outcome;
}

void Semantics::collectSymbols(Store Cells, llvm::DenseSet<Term> &Symbols) {
  for (List<Term> Row : Cells)
    for (Term Value : Row)
      for (Term Symbol : Solver.getSymbols(Value))
        Symbols.insert(Symbol);
}

void Semantics::collectSymbols(Interaction I, llvm::DenseSet<Term> &Symbols) {
  if (!I || !I->HasSymbols)
    return;
  collectSymbols(I->Cells, Symbols);
  collectSymbols(I->Left, Symbols);
  collectSymbols(I->Right, Symbols);
}

llvm::DenseSet<Term> Semantics::findLiveSymbols(const State &S) {
  ArrayRef<Term> InTime = Solver.getSymbols(S.Now);
  llvm::DenseSet<Term> Live(InTime.begin(), InTime.end());
  collectSymbols(S.Globals, Live);
  collectSymbols(S.Rest, Live);
  return Live;
}

unsigned Semantics::findUnusedId(const State &S, unsigned First) {
  llvm::SmallDenseSet<unsigned, 16> Used;
  for (Term Symbol : findLiveSymbols(S))
    Used.insert(Values.getStepOfSymbol(Symbol));
  for (Term Conjunct : S.Path)
    for (Term Symbol : Solver.getSymbols(Conjunct))
      Used.insert(Values.getStepOfSymbol(Symbol));
  while (Used.contains(First))
    ++First;
  return First;
}

Satisfiability Semantics::assume(State &S, ArrayRef<Term> Conditions) {
  Conjunction Path(S.Path.items());
  Bindings Solved;
  Satisfiability Outcome = Solver.conjoin(Path, Conditions, Solved);
  if (Outcome != Satisfiability::Sat)
    return Outcome;
  if (!Solved.empty()) {
    auto Substitute = [&](Term T) { return Values.substitute(T, Solved); };
    S.Rest = Terms.mapValues(S.Rest, Substitute);
    S.Globals = Terms.mapValues(S.Globals, Substitute);
    S.Now = Substitute(S.Now);
  }
  if (!Path.empty())
    Solver.forget(Path, findLiveSymbols(S));
  S.Path = Terms.Rows.get(Path);
  return Outcome;
}
