//===- Slice.cpp - One side's code between cut points, as terms -----------===//

// The symbolic executor runs a routine with its slots, from any cut point. What
// comes back to a loop's header once too often, or to a sync point, leaves the
// slice there. A call is executed in place, or described by uninterpreted
// functions of its inputs.

#include "Pair/Slice.h"
#include "ts/Support/Text.h"
#include "ts/VCGen/Acceleration.h"
#include "llvm/ADT/MapVector.h"
#include "llvm/Support/SaveAndRestore.h"

using namespace ts;
using namespace ts::equiv;

namespace {
/// What the executions of a slice and of the calls in it share.
struct Task {
  Pair &P;
  Side S;
  const SlicePlan &Plan;
  Sweep Under;
  unsigned NumFailedSweeps = 0;
  /// Silent calls, by their callee, inputs and depth.
  std::map<std::tuple<const Routine *, std::vector<Term>, unsigned>, Slice>
      Calls;
};

/// One execution of a routine, which adds to a slice.
class SliceExecutor final : SymbolicExecutor {
public:
  SliceExecutor(Task &Job, const Routine &R, Slice &Out)
      : SymbolicExecutor(*R.Nest, Job.P.Terms,
                         {Job.Plan.MaxInstructions, Job.P.Logic.Limit}, Out),
        Job(Job), R(R), Out(Out) {
    LiveSlots = R.Live;
  }
  /// Gives the slice its exits.
  void run(SliceStart From);

private:
  using Arrivals = SmallVector<Arrival, 0>;
  SliceExecutor(SliceExecutor &Caller, const Routine &R, Slice &Out)
      : SymbolicExecutor(*R.Nest, Caller, Out), Job(Caller.Job), R(R), Out(Out),
        Depth(Caller.Depth + 1) {
    LiveSlots = R.Live;
  }

  void executeFrom(const BasicBlock &At, Arrival Entry,
                   ArrayRef<Term> Arguments);
  void executeLoop(const Loop &L, Arrival Entry) override;
  void repeat(const Loop &L, Arrival Now, unsigned Passes);
  bool leapOver(const Loop &L, Arrival &Now);
  void executeBlock(const BasicBlock &Block, Arrival Now) override;
  void execute(const Instruction &I, Arrival &Now) override;
  void executeEffect(const Instruction &I, ArrayRef<Term> Operands, Path &Way);
  void executeCall(const Instruction &I, ArrayRef<Term> Arguments,
                   Arrival &Now);
  std::vector<Term> summarise(const Routine &Callee, ArrayRef<Term> Inputs,
                              SourceLoc Loc, Path &Way);
  std::vector<Term> unfoldOnce(const Routine &Callee, ArrayRef<Term> Inputs,
                               Path &Way);
  bool tryToReplace(const Value *Test, ArrayRef<Term> Others, Path Way);
  void sweepComparison(const Instruction &I, Path Way);
  void sweepBranch(const Value *Test, Path Way);
  void executeBranch(const Instruction &I, Arrival &Now);
  void cut(const BasicBlock &At, Arrival Runs);
  void halt(Path Way, Term Failed);
  /// Adds to \p Set the runs of \p Way on which \p Leaves holds.
  void divert(Term &Set, Path &Way, Term Leaves);
  Arrival takeReturns(ArrayRef<const Slot *> Outputs);
  Term getInitializer(const Slot &Global) {
    return Terms.getConstant(Global.getType(), *Global.Initializer);
  }

  Task &Job;
  Pair &P = Job.P;
  const SlicePlan &Plan = Job.Plan;
  const Subject &Program = P.Sides[Job.S];
  const Routine &R;
  Slice &Out;
  unsigned Depth = 0;
  /// The first block, until it has been executed.
  const BasicBlock *First = nullptr;
  llvm::MapVector<const BasicBlock *, Arrivals> Cuts;
  /// In place of phis, a return has its value and a halt whether it failed.
  Arrivals Returns, Halts;
};
} // namespace

SlicePlan SlicePlan::bounded(unsigned Depth, uint64_t MaxInstructions) {
  constexpr unsigned MaxUnfold = 256;
  return {.Usual = {Depth},
          .Unfold = std::min(Depth, MaxUnfold),
          .IsBounded = true,
          .MaxInstructions = MaxInstructions};
}

static SlicePlan::Stride getStride(const SlicePlan &Plan, const Loop &L) {
  auto Planned = Plan.OfHeader.find(L.Header);
  return Planned == Plan.OfHeader.end() ? Plan.Usual : Planned->second;
}

void SliceExecutor::cut(const BasicBlock &At, Arrival Runs) {
  if (Plan.IsBounded)
    divert(Out.Beyond, Runs.Way, Terms.getBool(true));
  else if (Runs.Way)
    Cuts[&At].push_back(std::move(Runs));
}

void SliceExecutor::halt(Path Way, Term Failed) {
  if (Way)
    Halts.push_back({Way, {Failed}});
}

void SliceExecutor::divert(Term &Set, Path &Way, Term Leaves) {
  Set = Terms.disjoin(Set, Paths.getCondition(Paths.extend(Way, Leaves)));
  Way = Paths.extend(Way, Terms.negate(Leaves));
}

void SliceExecutor::executeEffect(const Instruction &I, ArrayRef<Term> Operands,
                                  Path &Way) {
  Effect E = *getEffect(I);
  if (asksEnvironment(E))
    return bind(&I, Terms.call(P.getSymbol(*I.getCallee()), Operands));
  if (E.TheKind == Effect::Unsupported)
    Out.Obstacles.push_back({Way->Whole, E.Name.str(), I.getLoc()});
  else
    Out.Events.push_back({Way->Whole, P.getEventKind(I), Operands});
  if (E.TheKind == Effect::Exit)
    halt(Way, Terms.getBool(false));
  if (E.TheKind != Effect::Event)
    Way = nullptr;
}

/// The runs that have returned, with the description of their end for phis.
SymbolicExecutor::Arrival
SliceExecutor::takeReturns(ArrayRef<const Slot *> Outputs) {
  Arrival Returned = merge(Returns);
  if (!Returned.Way)
    return {};
  Arrival End{Returned.Way, {Terms.getBool(true), Terms.getBool(false)}};
  llvm::append_range(End.Phis, Returned.Phis);
  for (const Slot *Global : Outputs)
    End.Phis.push_back(Program.isConstant(*Global)
                           ? getInitializer(*Global)
                           : Returned.Slots[Global->getIndex()]);
  return End;
}

/// Describes the end of a call by functions of its inputs. A call that may
/// make events counts as one, which only its counterpart can match.
std::vector<Term> SliceExecutor::summarise(const Routine &Callee,
                                           ArrayRef<Term> Inputs, SourceLoc Loc,
                                           Path &Way) {
  const Routine *Model = &Callee;
  std::vector<Term> Matched;
  const Counterparts *Match = P.findCounterparts(Job.S, Callee);
  if (Match && (Plan.CallsAreEvents || Callee.IsNoisy ||
                Match->Routines[other(Job.S)]->IsNoisy)) {
    for (PerSide<unsigned> Input : Match->Matched)
      Matched.push_back(Inputs[Input[Job.S]]);
    // No name in a module has a NUL in front.
    const EventKind *Kind = P.getEventKind(
        '\0' + Match->Routines[Original]->F.getName().str(), getSorts(Matched));
    Out.Events.push_back({Way->Whole, Kind, Matched});
    if (Plan.SharesCallees && Match->HaveOneInterface) {
      Model = Match->Routines[Original];
      Inputs = Matched;
    }
  } else if (Plan.CallsAreEvents || Callee.IsNoisy) {
    Out.Obstacles.push_back(
        {std::exchange(Way, nullptr)->Whole,
         "the recursive " + quote(Callee.F.getName()) + " has no counterpart",
         Loc});
  }

  auto Output = [&](Sort Ty, const Twine &What) {
    bool IsPatched = Job.S == Patched && Model == &Callee;
    std::string Name =
        (Model->F.getName() + (IsPatched ? "'" : "") + What).str();
    return Terms.call(Terms.getSymbol({Name, Ty, Model}, getSorts(Inputs)),
                      Inputs);
  };
  divert(Out.Diverges, Way, Output(Sort::getBool(), " diverges"));
  std::vector<Term> End{Output(Sort::getBool(), " returns"),
                        Output(Sort::getBool(), " fails")};
  if (!Model->F.getReturnType().isVoid())
    End.push_back(Output(Model->F.getReturnType(), ""));
  for (const Slot *Global : Model->Outputs)
    End.push_back(Output(Global->getType(), " sets " + Global->getName()));
  return End;
}

/// Executes a silent call apart from its path, so that a recursion that
/// branches does not grow exponentially.
std::vector<Term> SliceExecutor::unfoldOnce(const Routine &Callee,
                                            ArrayRef<Term> Inputs, Path &Way) {
  auto [Entry, IsNew] = Job.Calls.try_emplace({&Callee, Inputs.vec(), Depth},
                                              Slice::start(Terms));
  Slice &Call = Entry->second;
  if (IsNew)
    SliceExecutor(*this, Callee, Call).run(getCallStart(Terms, Callee, Inputs));
  Out.IsComplete &= Call.IsComplete;
  divert(Out.Discarded, Way, Call.Discarded);
  divert(Out.Beyond, Way, Call.Beyond);
  if (const Slice::Exit *End = Call.findEnd())
    return End->State;
  Way = nullptr;
  return {};
}

void SliceExecutor::executeCall(const Instruction &I, ArrayRef<Term> Arguments,
                                Arrival &Now) {
  const Routine &Callee = Program.getRoutine(*I.getCallee());
  std::vector<Term> Inputs = Arguments, End;
  for (const Slot *Global : Callee.Inputs)
    Inputs.push_back(Now.Slots[Global->getIndex()]);

  if (Depth < Plan.Unfold && Plan.IsBounded && !Callee.IsNoisy) {
    End = unfoldOnce(Callee, Inputs, Now.Way);
  } else if (Depth < Plan.Unfold &&
             (Plan.IsBounded || !(Callee.hasCutPoints() || Callee.IsNoisy ||
                                  Plan.CallsAreEvents))) {
    SliceExecutor Inner(*this, Callee, Out);
    Inner.executeFrom(Callee.F.getEntryBlock(), Now, Arguments);
    assert(Inner.Cuts.empty() && "a slice cannot end within a call");
    llvm::append_range(Halts, Inner.Halts);
    Arrival Returned = Inner.takeReturns(Callee.Outputs);
    Now.Way = Returned.Way;
    llvm::append_range(End, Returned.Phis);
  } else if (Plan.IsBounded) {
    divert(Out.Beyond, Now.Way, Terms.getBool(true));
  } else {
    End = summarise(Callee, Inputs, I.getLoc(), Now.Way);
  }
  if (!Now.Way)
    return;

  if (!Plan.IsBounded)
    Out.Calls.push_back({&Callee, Now.Way->Whole, std::move(Inputs), End});
  halt(Paths.extend(Now.Way, Terms.negate(End[HasReturned])), End[HasFailed]);
  Now.Way = Paths.extend(Now.Way, End[HasReturned]);
  for (auto [Global, Held] :
       llvm::zip(llvm::reverse(Callee.Outputs), llvm::reverse(End)))
    Now.Slots[Global->getIndex()] = Held;
  if (!I.getType().isVoid())
    bind(&I, End[NumEndFlags]);
}

/// \p Formula with a symbol of its own for each element that it reads. That is
/// far smaller, and if it cannot hold then neither can the formula.
static Term forgetMemory(TermBuilder &Terms, Term Formula) {
  Substitution Forget(Terms);
  unsigned Count = 0;
  for (Term T : collectSubterms(Formula))
    if (T->is(Op::Read))
      Forget.set(
          T, Terms.call(Terms.getSymbol({"element " + std::to_string(Count++),
                                         T->getSort(), &Terms},
                                        {}),
                        {}));
  return Forget(Formula);
}

/// Does so with the first of \p Others that agrees with it on all runs of \p
/// Way that meet the premise.
bool SliceExecutor::tryToReplace(const Value *Test, ArrayRef<Term> Others,
                                 Path Way) {
  // The cheapest lemmas come first.
  for (auto [Context, IsExact] : {std::pair{Terms.getBool(true), false},
                                  {Way->Whole, false},
                                  {Way->Whole, true}})
    for (Term Other : Others) {
      Term Lemma = Terms.conjoin({Job.Under.Premise, Context,
                                  Terms.negate(Terms.eq(termOf(Test), Other))});
      Lemma = IsExact ? Lemma : forgetMemory(Terms, Lemma);
      if (P.Logic.isUnsatisfiable(Lemma)) {
        Out.Lemmas.push_back(Lemma);
        bind(Test, Other);
        return true;
      }
    }
  return false;
}

void SliceExecutor::sweepComparison(const Instruction &I, Path Way) {
  // The whole proof hangs on these few, and one may be in floating point.
  constexpr uint64_t Effort = 32;
  llvm::SaveAndRestore Budget(P.Logic.Budget, Effort * P.Logic.Budget);
  if (llvm::any_of(Job.Under.Suspects, [&](Term Suspect) {
        return termOf(&I) == Suspect || termOf(&I) == Terms.negate(Suspect);
      }))
    tryToReplace(&I, {Terms.getBool(true), Terms.getBool(false)}, Way);
}

void SliceExecutor::sweepBranch(const Value *Test, Path Way) {
  constexpr unsigned MaxFailures = 4;
  if (!Job.Under.Twin || termOf(Test)->isConstant() ||
      Job.NumFailedSweeps == MaxFailures)
    return;
  auto IsMade = [&](const Slice &In, Term Condition) {
    return llvm::any_of(In.Branches, [&](const Slice::Branch &B) {
      return B.Condition == Condition || B.Condition == Terms.negate(Condition);
    });
  };
  if (IsMade(*Job.Under.Twin, termOf(Test)))
    return;
  for (const Slice::Branch &B : Job.Under.Twin->Branches)
    if (B.IsMet == Way->Whole && !B.Condition->isConstant() &&
        !IsMade(Out, B.Condition)) {
      Job.NumFailedSweeps += !tryToReplace(Test, B.Condition, Way);
      return;
    }
}

void SliceExecutor::executeBranch(const Instruction &I, Arrival &Now) {
  const Value *Test = I.getOperand(0);
  Term Own = termOf(Test);
  sweepBranch(Test, Now.Way);
  Out.Branches.push_back({Now.Way->Whole, termOf(Test)});
  SymbolicExecutor::execute(I, Now);
  // The replacement holds only on this path.
  bind(Test, Own);
}

void SliceExecutor::execute(const Instruction &I, Arrival &Now) {
  if (!R.Needed[I.getId()])
    return;
  SmallVector<Term, 4> Operands;
  for (const Value *V : I.operands())
    Operands.push_back(termOf(V));

  switch (I.getOpcode()) {
  case Opcode::Load:
    if (Program.isConstant(*I.getSlot()))
      return bind(&I, getInitializer(*I.getSlot()));
    break;
  case Opcode::Apply:
    SymbolicExecutor::execute(I, Now);
    if (I.getType().isBool())
      sweepComparison(I, Now.Way);
    return;
  case Opcode::Input:
    return bind(&I, P.getInput(Job.S, *I.getSlot()));
  case Opcode::Call:
    return getEffect(I) ? executeEffect(I, Operands, Now.Way)
                        : executeCall(I, Operands, Now);
  case Opcode::Assume:
    return divert(Out.Discarded, Now.Way, Terms.negate(Operands[0]));
  case Opcode::Assert:
    Out.Branches.push_back({Now.Way->Whole, Operands[0]});
    halt(Paths.extend(Now.Way, Terms.negate(Operands[0])), Terms.getBool(true));
    Now.Way = Paths.extend(Now.Way, Operands[0]);
    return;
  case Opcode::Output:
    return Out.Events.push_back(
        {Now.Way->Whole, P.getEventKind(I), {Operands[0]}});
  case Opcode::CondBr:
    for (Term Test : Plan.Known)
      if (Operands[0] == Test || Operands[0] == Terms.negate(Test))
        bind(I.getOperand(0), Terms.getBool(Operands[0] == Test));
    return executeBranch(I, Now);
  case Opcode::Ret:
    Now.Slots.resize(R.getNumGlobals());
    return Returns.push_back({Now.Way, Operands, std::move(Now.Slots)});
  case Opcode::Abort:
    return halt(Now.Way, Terms.getBool(false));
  default:
    break;
  }
  SymbolicExecutor::execute(I, Now);
}

void SliceExecutor::executeBlock(const BasicBlock &Block, Arrival Now) {
  if (std::exchange(First, nullptr) != &Block && !Plan.IsBounded &&
      R.SyncPoints.contains(&Block))
    return cut(Block, std::move(Now));
  SymbolicExecutor::executeBlock(Block, std::move(Now));
}

/// Advances \p Now, which is at the header of \p L. \returns whether it could.
bool SliceExecutor::leapOver(const Loop &L, Arrival &Now) {
  auto Live = R.Live[L.Header->getId()].set_bits();
  Arrival Any{Paths.getRoot(), {}, std::vector<Term>(Now.Slots.size())};
  Iteration Pass;
  std::vector<Term> Start;
  for (unsigned Location : Live) {
    Start.push_back(Now.Slots[Location]);
    Pass.Variables.push_back(Any.Slots[Location] = Terms.createVariable(
                                 Start.back()->getSort(), "before"));
  }
  Slice Once = Slice::start(Terms);
  SliceExecutor Probe(*this, R, Once);
  Probe.Depth = Depth;
  Probe.First = L.Header;
  Arrival Back = Probe.iterate(L, std::move(Any), Mode::Assumed);
  if (!Back.Way || !Once.IsComplete || !Once.Events.empty() ||
      !Once.Calls.empty())
    return false;
  Pass.Repeats = Back.Way->Whole;
  for (unsigned Location : Live)
    Pass.Next.push_back(Back.Slots[Location]);

  auto Refutes = [&](Term Lemma) {
    bool Holds = P.Logic.isUnsatisfiable(Lemma);
    if (Holds)
      Once.Lemmas.push_back(Lemma);
    return Holds;
  };
  std::optional<std::vector<Term>> Last =
      leapExactly(Terms, Pass, Start, Now.Way->Whole, Refutes);
  if (!Last)
    return false;
  for (auto [Location, Held] : llvm::zip_equal(Live, *Last))
    Now.Slots[Location] = Held;
  llvm::append_range(Out.Lemmas, Once.Lemmas);
  return true;
}

void SliceExecutor::repeat(const Loop &L, Arrival Now, unsigned Passes) {
  // In a bounded slice, a pass that every run completes does not count.
  uint64_t FreePasses = Plan.IsBounded ? uint64_t(64) * Passes : 0;
  while (Passes > 0 && Now.Way) {
    Path Before = Now.Way;
    Now = iterate(L, std::move(Now));
    if (FreePasses > 0 && Now.Way == Before)
      --FreePasses;
    else
      --Passes;
  }
  cut(*L.Header, std::move(Now));
}

void SliceExecutor::executeLoop(const Loop &L, Arrival Entry) {
  // A leap leaves only the pass that ends the loop, unless a counter wraps.
  bool HasLeapt = Plan.Leaps && leapOver(L, Entry);
  repeat(L, std::move(Entry), HasLeapt ? 1 : getStride(Plan, L).Peel);
}

void SliceExecutor::executeFrom(const BasicBlock &At, Arrival Entry,
                                ArrayRef<Term> Arguments) {
  First = &At;
  const Loop *L = &Nest.getLoopFor(&At);
  if (&At == &R.F.getEntryBlock()) {
    Entry.Slots.resize(R.getNumGlobals());
    for (const Slot *Local : R.F.locals())
      Entry.Slots.push_back(Terms.getConstant(Local->getType(), 0));
    for (auto [Parameter, Given] : llvm::zip_equal(R.F.arguments(), Arguments))
      bind(Parameter, Given);
    executeBlock(At, std::move(Entry));
  } else if (Nest.isHeader(&At)) {
    repeat(*L, std::move(Entry), getStride(Plan, *L).Unroll);
    L = L->Parent;
  } else {
    addArrival(At, std::move(Entry));
  }
  // The rest of the pass of each loop that the slice starts in.
  for (; L->Parent; L = L->Parent) {
    executeMembers(*L);
    cut(*L->Header, takeArrivals(*L->Header));
  }

  executeMembers(*L);
  if (R.IsReducible)
    return;

  // A cycle that is no loop leaves runs at blocks that a pass has gone by.
  for (unsigned Pass = 1; Plan.IsBounded && Pass < Plan.Usual.Peel; ++Pass)
    executeMembers(*L);
  for (const BasicBlock *Block : R.F.blocks())
    cut(*Block, takeArrivals(*Block));
}

void SliceExecutor::run(SliceStart From) {
  executeFrom(From.At, {Paths.getRoot(), {}, std::move(From.State)},
              From.Arguments);
  for (auto &[Block, Runs] : Cuts) {
    Arrival Cut = merge(Runs);
    Out.Exits.push_back({Block, Cut.Way->Whole, std::move(Cut.Slots)});
  }

  Arrivals Ends;
  if (Arrival Halted = merge(Halts); Halted.Way) {
    Halted.Phis.insert(Halted.Phis.begin(), Terms.getBool(false));
    if (Type Ty = R.F.getReturnType(); !Ty.isVoid())
      Halted.Phis.push_back(Terms.getConstant(Ty, 0));
    for (const Slot *Global : From.Outputs)
      Halted.Phis.push_back(Terms.getConstant(Global->getType(), 0));
    Ends.push_back(std::move(Halted));
  }
  if (Arrival Returned = takeReturns(From.Outputs); Returned.Way)
    Ends.push_back(std::move(Returned));
  if (Arrival End = merge(Ends); End.Way)
    Out.Exits.push_back(
        {nullptr, End.Way->Whole, {End.Phis.begin(), End.Phis.end()}});
}

Slice Slice::start(TermBuilder &Terms) {
  Slice Empty;
  Empty.Discarded = Empty.Diverges = Empty.Beyond = Terms.getBool(false);
  return Empty;
}

Slice Slice::stay(TermBuilder &Terms, const BasicBlock *At,
                  std::vector<Term> State) {
  Slice Idle = start(Terms);
  Idle.Exits.push_back({At, Terms.getBool(true), std::move(State)});
  return Idle;
}

Slice equiv::executeSlice(Pair &P, Side S, SliceStart Start,
                          const SlicePlan &Plan, Sweep Under) {
  Task Job{P, S, Plan, Under};
  Slice Result = Slice::start(P.Terms);
  SliceExecutor(Job, Start.Where, Result).run(std::move(Start));
  return Result;
}

SliceStart equiv::getCallStart(TermBuilder &Terms, const Routine &Callee,
                               ArrayRef<Term> Inputs) {
  SliceStart Start{Callee,
                   Callee.F.getEntryBlock(),
                   {},
                   Inputs.take_front(Callee.F.arguments().size()),
                   Callee.Outputs};
  // The other globals are dead, or only pass through.
  for (const Slot *Global : Callee.F.getModule().globals())
    Start.State.push_back(Terms.getConstant(Global->getType(), 0));
  for (auto [Global, Held] :
       llvm::zip_equal(Callee.Inputs, Inputs.take_back(Callee.Inputs.size())))
    Start.State[Global->getIndex()] = Held;
  return Start;
}

SliceStart equiv::getProgramStart(Pair &P, Side S) {
  const Routine &Entry = P.Sides[S].getEntry();
  SliceStart Start{
      Entry, Entry.F.getEntryBlock(), {}, {}, P.Sides[S].getResults()};
  for (const Slot *Global : P.Sides[S].getFlat().globals())
    Start.State.push_back(
        Global->isInput()
            ? P.getInput(S, *Global)
            : P.Terms.getConstant(Global->getType(), *Global->Initializer));
  for (const SharedInput &Input :
       P.inputs().take_front(Entry.F.arguments().size()))
    Start.Arguments.push_back(Input.Variable);
  return Start;
}
