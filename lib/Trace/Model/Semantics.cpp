//===- Semantics.cpp - States and the steps between them ------------------===//

#include "Model/Semantics.h"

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
  if (!CountsRounds)
    S.Rounds = 0;
  return States.insert(S).second;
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

Step Semantics::start() {
  State S{.Rest = Terms.build(M.Root), .Now = Values.getReal(0)};
  if (!Opts.KeepsHistory)
    S.Rest = Terms.dropEmptyOperands(S.Rest);
  Evaluator Init(M, Values, InitStep, S.Now);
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
        {Scope, SmallVector<Term, 8>(Cells[A.Lifeline].items())});
  };
  Enter(nullptr, From.Globals);
  const bool *Turn = Chosen.Turns.begin();
  for (Interaction I = From.Rest; I->Left;
       I = isBinary(I->Kind) && *Turn++ ? I->Right : I->Left)
    if (I->Scope)
      Enter(I->Scope, I->Cells);

  if (Opts.IsTimed)
    Run.wait(Seen.Instant);
  Run.run(A.Preamble);
  for (auto [Index, Parameter] :
       llvm::enumerate(M.Messages[A.Message].Parameters)) {
    Term Logged = Seen.Arguments[Index], Value = Chosen.Leaf->Cells[0][Index];
    if (!A.IsDelivery && !(Logged && A.Arguments[Index].isArbitrary()))
      Value = Run.evaluate(A.Arguments[Index], Parameter.Ty);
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
  unsigned Lifeline;
  Interaction Replacement;
  unsigned &Scopes;
};

static Operator getRoundOperator(Operator Loop) {
  if (Loop == Operator::LoopX)
    return Operator::Strict;
  return Loop == Operator::LoopH ? Operator::Seq : Operator::Par;
}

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

Interaction Semantics::advance(Interaction I, Descent &Down) {
  if (I->Kind == Operator::Leaf)
    return Down.Replacement;
  if (Opts.SortsParallel && I->Kind == Operator::Par) {
    Interaction Operand, Others = takeOperand(I, Down, Operand);
    return Terms.getSortedPar(advance(Operand, Down), Others);
  }
  if (isLoop(I->Kind))
    return Terms.getBinary(getRoundOperator(I->Kind), advance(I->Left, Down),
                           I);
  if (I->Kind == Operator::Scope) {
    Store Cells = Terms.Stores.set(I->Cells, Down.Lifeline,
                                   Terms.Rows.get((++Down.Frame)->Row));
    unsigned Instance =
        Opts.KeepsHistory && !I->Instance ? ++Down.Scopes : I->Instance;
    return Terms.getScope(I->Scope, Cells, Instance, advance(I->Left, Down));
  }
  if (!*Down.Turn++) {
    Interaction Left = advance(I->Left, Down);
    return I->Kind == Operator::Alt ? Left
                                    : Terms.getBinary(I->Kind, Left, I->Right);
  }
  Interaction Right = advance(I->Right, Down);
  if (I->Kind == Operator::Alt || I->Kind == Operator::Strict)
    return Right;
  return Terms.getBinary(
      I->Kind,
      I->Kind == Operator::Seq ? Terms.prune(I->Left, Down.Lifeline) : I->Left,
      Right);
}

Interaction Semantics::deliver(const Action &Send, List<Term> Arguments) {
  Interaction All = Terms.getEmpty();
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
  Descent Down{Chosen.Turns.begin(), Run.Frames.begin(), A.Lifeline,
               deliver(A, Taken.Arguments), Next.Scopes};
  Next.Rest = advance(From.Rest, Down);
  if (Opts.KeepsHistory && From.Depth == 0)
    Next.Rest = Terms.dropEmptyOperands(Next.Rest);
  Next.Globals = Terms.Stores.set(From.Globals, A.Lifeline,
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
  if (!Path.empty()) {
    ArrayRef<Term> InTime = Solver.getSymbols(S.Now);
    llvm::DenseSet<Term> Live(InTime.begin(), InTime.end());
    collectSymbols(S.Globals, Live);
    collectSymbols(S.Rest, Live);
    Solver.forget(Path, Live);
  }
  S.Path = Terms.Rows.get(Path);
  return Outcome;
}
