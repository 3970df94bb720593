//===- Slice.cpp - One side's code between cut points, as terms -----------===//

#include "Pair/Slice.h"
#include "Pair/Leap.h"
#include "Pair/Rewrite.h"
#include "ts/Support/Text.h"
#include "ts/VCGen/Paths.h"
#include "llvm/ADT/MapVector.h"

using namespace ts;
using namespace ts::equiv;

namespace {
/// The runs that take one path, and their state.
struct Flow {
  Path Way = nullptr;
  std::vector<Term> State;
};
using Flows = SmallVector<Flow, 0>;

/// One execution of a function.
struct Activation {
  Activation(const Routine &R, const BasicBlock *Start, unsigned Depth)
      : R(R), Start(Start), Depth(Depth), Pending(R.F.blocks().size()),
        Values(R.F.getNumIds()) {}

  const Routine &R;
  /// Null once it has been executed.
  const BasicBlock *Start;
  unsigned Depth;
  std::vector<Flows> Pending;
  std::vector<Term> Values;
  llvm::MapVector<const BasicBlock *, Flows> Cuts;
  /// The state of these is the globals, and then the value returned.
  Flows Returns;
};

/// What the executions of a slice and of the calls in it share.
struct Tally {
  uint64_t NumExecuted = 0;
  /// Silent calls, by their callee, inputs and depth.
  std::map<std::tuple<const Routine *, std::vector<Term>, unsigned>, Slice>
      Calls;
};

class SliceExecutor {
public:
  SliceExecutor(Pair &P, Side S, const SlicePlan &Plan, Tally &Shared)
      : P(P), S(S), Shared(Shared), Program(P.Sides[S]), Plan(Plan),
        Terms(P.Terms), Paths(Terms), Result(Slice::stay(Terms, nullptr, {})) {}
  Slice run(SliceStart Start, unsigned Depth = 0);

private:
  void activate(Activation &A, Flow Entry, ArrayRef<Term> Arguments);
  void executePass(Activation &A, const Loop &L, bool RunsHeader);
  void executeLoop(Activation &A, const Loop &L);
  bool leapOver(Activation &A, const Loop &L);
  void executeBlock(Activation &A, const BasicBlock &Block);
  void execute(Activation &A, const Instruction &I, Flow &Now);
  Term executeEffect(const Instruction &I, ArrayRef<Term> Operands, Flow &Now);
  Term executeCall(const Activation &A, const Instruction &I,
                   ArrayRef<Term> Arguments, Flow &Now);
  std::vector<Term> summarise(const Routine &Callee, ArrayRef<Term> Inputs,
                              SourceLoc Loc, Flow &Now);
  std::vector<Term> unfoldOnce(const Routine &Callee, ArrayRef<Term> Inputs,
                               unsigned Depth, Flow &Now);
  void follow(Activation &A, const BasicBlock &To, Flow Taken);
  void halt(Path Way, Term Failed);
  /// Adds to \p Set the runs of \p Now on which \p Leaves holds.
  void divert(Term &Set, Flow &Now, Term Leaves);
  Flow merge(Flows Arrivals);
  std::vector<Term> describeEnd(const Flow &Returned,
                                ArrayRef<const Slot *> Outputs);
  Term read(const Slot &Where, Term Held) {
    return Program.isConstant(Where)
               ? Terms.getConstant(Where.getType(), *Where.Initializer)
               : Held;
  }

  Pair &P;
  Side S;
  Tally &Shared;
  const Subject &Program;
  const SlicePlan &Plan;
  TermBuilder &Terms;
  PathTree Paths;
  Slice Result;
  /// The state of these is whether they failed.
  Flows Halts;
  uint64_t &NumExecuted = Shared.NumExecuted;
};
} // namespace

Flow SliceExecutor::merge(Flows Arrivals) {
  if (Arrivals.empty())
    return {};
  Flow Merged = Arrivals.pop_back_val();
  for (const Flow &Earlier : llvm::reverse(Arrivals)) {
    auto [Either, TookEarlier] = Paths.join(Earlier.Way, Merged.Way);
    Merged.Way = Either ? Either : Merged.Way;
    for (auto [Mine, Theirs] : llvm::zip_equal(Merged.State, Earlier.State))
      if (Mine != Theirs)
        Mine = Mine && Theirs ? Terms.ite(TookEarlier, Theirs, Mine) : nullptr;
    NumExecuted += Merged.State.size() / 16;
  }
  return Merged;
}

void SliceExecutor::follow(Activation &A, const BasicBlock &To, Flow Taken) {
  if (!Taken.Way)
    return;
  const llvm::BitVector &Live = A.R.Live[To.getId()];
  for (auto [Location, Held] : llvm::enumerate(Taken.State))
    Held = Live[Location] ? Held : nullptr;
  A.Pending[To.getId()].push_back(std::move(Taken));
}

void SliceExecutor::halt(Path Way, Term Failed) {
  if (Way)
    Halts.push_back({Way, {Failed}});
}

void SliceExecutor::divert(Term &Set, Flow &Now, Term Leaves) {
  Set = Terms.disjoin(Set, Paths.getCondition(Paths.extend(Now.Way, Leaves)));
  Now.Way = Paths.extend(Now.Way, Terms.negate(Leaves));
}

Term SliceExecutor::executeEffect(const Instruction &I, ArrayRef<Term> Operands,
                                  Flow &Now) {
  Effect E = *getEffect(I);
  if (asksEnvironment(E))
    return P.Logic.apply(P.getSymbol(*I.getCallee()), Operands);
  if (E.TheKind == Effect::Unsupported)
    Result.Obstacles.push_back({Now.Way->Whole, E.Name.str(), I.getLoc()});
  else
    Result.Events.push_back({Now.Way->Whole, P.getEventKind(I), Operands});
  if (E.TheKind == Effect::Exit)
    halt(Now.Way, Terms.getBool(false));
  if (E.TheKind != Effect::Event)
    Now.Way = nullptr;
  return nullptr;
}

std::vector<Term> SliceExecutor::describeEnd(const Flow &Returned,
                                             ArrayRef<const Slot *> Outputs) {
  std::vector<Term> End{Terms.getBool(true), Terms.getBool(false)};
  if (Returned.State.size() > Program.getFlat().globals().size())
    End.push_back(Returned.State.back());
  for (const Slot *Global : Outputs)
    End.push_back(read(*Global, Returned.State[Global->getIndex()]));
  return End;
}

/// Describes the end of a call by functions of its inputs. A call that may
/// make events counts as one, which only its counterpart can match.
std::vector<Term> SliceExecutor::summarise(const Routine &Callee,
                                           ArrayRef<Term> Inputs, SourceLoc Loc,
                                           Flow &Now) {
  const Counterparts *Match = P.findCounterparts(S, Callee);
  if (Match && (Plan.CallsAreEvents || Callee.IsNoisy ||
                Match->Routines[other(S)]->IsNoisy)) {
    Event &Call = Result.Events.emplace_back(Event{Now.Way->Whole});
    for (PerSide<unsigned> Input : Match->Matched)
      Call.Data.push_back(Inputs[Input[S]]);
    // No name in a module has a NUL in front.
    Call.Kind =
        P.getEventKind('\0' + Match->Routines[Original]->F.getName().str(),
                       getSorts(Call.Data));
  } else if (Plan.CallsAreEvents || Callee.IsNoisy) {
    Result.Obstacles.push_back(
        {std::exchange(Now.Way, nullptr)->Whole,
         "the recursive " + quote(Callee.F.getName()) + " has no counterpart",
         Loc});
  }

  auto Output = [&](Sort Ty, const Twine &What) {
    std::string Name =
        (Callee.F.getName() + (S == Patched ? "'" : "") + What).str();
    return P.Logic.apply(
        P.Logic.intern({Symbol::Callee, Name, Ty, &Callee}, getSorts(Inputs)),
        Inputs);
  };
  divert(Result.Diverges, Now, Output(Sort::getBool(), " diverges"));
  std::vector<Term> End{Output(Sort::getBool(), " returns"),
                        Output(Sort::getBool(), " fails")};
  if (!Callee.F.getReturnType().isVoid())
    End.push_back(Output(Callee.F.getReturnType(), ""));
  for (const Slot *Global : Callee.Outputs)
    End.push_back(Output(Global->getType(), " sets " + Global->getName()));
  return End;
}

/// Executes a silent call apart from its path, so that a recursion that
/// branches does not grow exponentially.
std::vector<Term> SliceExecutor::unfoldOnce(const Routine &Callee,
                                            ArrayRef<Term> Inputs,
                                            unsigned Depth, Flow &Now) {
  auto [Entry, IsNew] =
      Shared.Calls.try_emplace({&Callee, Inputs.vec(), Depth});
  Slice &Call = Entry->second;
  if (IsNew)
    Call = SliceExecutor(P, S, Plan, Shared)
               .run(getCallStart(Terms, Callee, Inputs), Depth);
  Result.IsComplete &= Call.IsComplete;
  divert(Result.Discarded, Now, Call.Discarded);
  divert(Result.Beyond, Now, Call.Beyond);
  if (const Slice::Exit *End = Call.findEnd())
    return End->State;
  Now.Way = nullptr;
  return {};
}

Term SliceExecutor::executeCall(const Activation &A, const Instruction &I,
                                ArrayRef<Term> Arguments, Flow &Now) {
  const Routine &Callee = Program.getRoutine(*I.getCallee());
  std::vector<Term> Inputs = Arguments, End;
  for (const Slot *Global : Callee.Inputs)
    Inputs.push_back(Now.State[Global->getIndex()]);

  if (A.Depth < Plan.Unfold && Plan.IsBounded && !Callee.IsNoisy) {
    End = unfoldOnce(Callee, Inputs, A.Depth + 1, Now);
  } else if (A.Depth < Plan.Unfold &&
             (Plan.IsBounded || !(Callee.hasCutPoints() || Callee.IsNoisy ||
                                  Plan.CallsAreEvents))) {
    Activation Inner(Callee, &Callee.F.getEntryBlock(), A.Depth + 1);
    activate(Inner, Now, Arguments);
    Flow Returned = merge(std::move(Inner.Returns));
    if (Now.Way = Returned.Way; Now.Way)
      End = describeEnd(Returned, Callee.Outputs);
  } else if (Plan.IsBounded) {
    divert(Result.Beyond, Now, Terms.getBool(true));
  } else {
    End = summarise(Callee, Inputs, I.getLoc(), Now);
  }
  if (!Now.Way)
    return nullptr;

  if (!Plan.IsBounded)
    Result.Calls.push_back({&Callee, Now.Way->Whole, std::move(Inputs), End});
  halt(Paths.extend(Now.Way, Terms.negate(End[HasReturned])), End[HasFailed]);
  Now.Way = Paths.extend(Now.Way, End[HasReturned]);
  for (auto [Global, Held] :
       llvm::zip(llvm::reverse(Callee.Outputs), llvm::reverse(End)))
    Now.State[Global->getIndex()] = Held;
  return I.getType().isVoid() ? nullptr : End[NumEndFlags];
}

void SliceExecutor::execute(Activation &A, const Instruction &I, Flow &Now) {
  SmallVector<Term, 3> Operands;
  for (const Value *V : I.operands())
    Operands.push_back(
        isa<Constant>(V)
            ? Terms.getConstant(V->getType(), cast<Constant>(V)->getValue())
            : A.Values[V->getId()]);
  Term &Defined = A.Values[I.getId()];
  switch (I.getOpcode()) {
  case Opcode::Apply:
    Defined = applyRewriting(Terms, I.getOp(), Operands, I.getType());
    break;
  case Opcode::Load:
    Defined = read(*I.getSlot(), Now.State[A.R.locate(*I.getSlot())]);
    break;
  case Opcode::Store:
    Now.State[A.R.locate(*I.getSlot())] = Operands[0];
    break;
  case Opcode::Input:
    Defined = P.getInput(S, *I.getSlot());
    break;
  case Opcode::Call:
    Defined = getEffect(I) ? executeEffect(I, Operands, Now)
                           : executeCall(A, I, Operands, Now);
    break;
  case Opcode::Assume:
    divert(Result.Discarded, Now, Terms.negate(Operands[0]));
    break;
  case Opcode::Assert:
    Result.Branches.push_back({Now.Way->Whole, Operands[0]});
    halt(Paths.extend(Now.Way, Terms.negate(Operands[0])), Terms.getBool(true));
    Now.Way = Paths.extend(Now.Way, Operands[0]);
    break;
  case Opcode::Output:
    Result.Events.push_back({Now.Way->Whole, P.getEventKind(I), {Operands[0]}});
    break;
  case Opcode::CondBr:
    for (Term Test : Plan.Known)
      if (Operands[0] == Test || Operands[0] == Terms.negate(Test))
        Operands[0] = Terms.getBool(Operands[0] == Test);
    Result.Branches.push_back({Now.Way->Whole, Operands[0]});
    follow(A, *I.blocks()[0], {Paths.extend(Now.Way, Operands[0]), Now.State});
    Now.Way = Paths.extend(Now.Way, Terms.negate(Operands[0]));
    [[fallthrough]];
  case Opcode::Br:
    follow(A, *I.blocks().back(), std::exchange(Now, {}));
    break;
  case Opcode::Ret:
    Now.State.resize(A.R.getNumGlobals());
    llvm::append_range(Now.State, Operands);
    A.Returns.push_back(std::exchange(Now, {}));
    break;
  case Opcode::Abort:
    halt(Now.Way, Terms.getBool(false));
    break;
  default:
    break;
  }
}

void SliceExecutor::executeBlock(Activation &A, const BasicBlock &Block) {
  Flows Arrivals = std::exchange(A.Pending[Block.getId()], {});
  if (std::exchange(A.Start, nullptr) != &Block && !Plan.IsBounded &&
      A.R.SyncPoints.contains(&Block))
    return llvm::append_range(A.Cuts[&Block], Arrivals);
  Result.IsComplete &=
      NumExecuted < Plan.MaxInstructions && !P.Logic.Limit.hasPassed();
  if (!Result.IsComplete)
    return;
  Flow Now = merge(std::move(Arrivals));
  for (auto I = Block.begin(); Now.Way && I != Block.end(); ++I, ++NumExecuted)
    if (A.R.Needed[I->getId()])
      execute(A, *I, Now);
}

void SliceExecutor::executePass(Activation &A, const Loop &L, bool RunsHeader) {
  for (const BasicBlock *Block : llvm::drop_begin(L.Members, !RunsHeader)) {
    if (const Loop &Owner = A.R.Nest->getLoopFor(Block); &Owner != &L)
      executeLoop(A, Owner);
    else if (!A.Pending[Block->getId()].empty())
      executeBlock(A, *Block);
  }
}

/// Advances the runs that wait at the header of \p L. \returns whether it
/// could.
bool SliceExecutor::leapOver(Activation &A, const Loop &L) {
  Flows &AtHeader = A.Pending[L.Header->getId()];
  AtHeader = {merge(std::move(AtHeader))};
  Flow &Now = AtHeader.front();
  auto Live = A.R.Live[L.Header->getId()].set_bits();

  SliceExecutor Probe(P, S, Plan, Shared);
  Flow Any{Probe.Paths.getRoot(), std::vector<Term>(Now.State.size())};
  Iteration Pass;
  std::vector<Term> Start;
  for (unsigned Location : Live) {
    Start.push_back(Now.State[Location]);
    Pass.Variables.push_back(Any.State[Location] = Terms.createVariable(
                                 Start.back()->getSort(), "before"));
  }
  Activation Once(A.R, L.Header, A.Depth);
  Once.Pending[L.Header->getId()] = {std::move(Any)};
  Probe.executePass(Once, L, true);
  Flow Back = Probe.merge(std::move(Once.Pending[L.Header->getId()]));
  if (!Back.Way || !Probe.Result.IsComplete || !Probe.Result.Events.empty() ||
      !Probe.Result.Calls.empty())
    return false;
  Pass.Repeats = Back.Way->Whole;
  for (unsigned Location : Live)
    Pass.Next.push_back(Back.State[Location]);

  std::optional<std::vector<Term>> Last =
      leap(P.Logic, Pass, Start, Now.Way->Whole);
  if (Last)
    for (auto [Location, Held] : llvm::zip_equal(Live, *Last))
      Now.State[Location] = Held;
  return Last.has_value();
}

void SliceExecutor::executeLoop(Activation &A, const Loop &L) {
  auto Planned = Plan.OfHeader.find(L.Header);
  SlicePlan::Stride Stride =
      Planned == Plan.OfHeader.end() ? Plan.Usual : Planned->second;
  unsigned Passes = A.Start == L.Header ? Stride.Unroll : Stride.Peel;
  if (A.Start && A.Start != L.Header && A.R.Nest->contains(L, A.Start)) {
    executePass(A, L, false);
    Passes = 0;
  } else if (Plan.Leaps && !A.Start && !A.Pending[L.Header->getId()].empty() &&
             leapOver(A, L)) {
    // What is left is the pass that leaves the loop, unless a counter wraps.
    Passes = 1;
  }

  // In a bounded slice, a pass that every run completes does not count.
  uint64_t FreePasses = Plan.IsBounded ? uint64_t(64) * Passes : 0;
  Flows &AtHeader = A.Pending[L.Header->getId()];
  while (Passes > 0 && !AtHeader.empty()) {
    AtHeader = {merge(std::move(AtHeader))};
    Path Before = AtHeader.front().Way;
    executePass(A, L, true);
    AtHeader = AtHeader.empty() ? Flows() : Flows{merge(std::move(AtHeader))};
    bool IsFree = FreePasses && !AtHeader.empty() && AtHeader[0].Way == Before;
    IsFree ? void(--FreePasses) : void(--Passes);
  }
  if (!AtHeader.empty())
    llvm::append_range(A.Cuts[L.Header], std::exchange(AtHeader, {}));
}

void SliceExecutor::activate(Activation &A, Flow Entry,
                             ArrayRef<Term> Arguments) {
  if (A.Start == &A.R.F.getEntryBlock()) {
    Entry.State.resize(A.R.getNumGlobals());
    for (const Slot *Local : A.R.F.locals())
      Entry.State.push_back(Terms.getConstant(Local->getType(), 0));
    for (auto [Parameter, Given] :
         llvm::zip_equal(A.R.F.arguments(), Arguments))
      A.Values[Parameter->getId()] = Given;
  }
  A.Pending[A.Start->getId()].push_back(std::move(Entry));
  // A cycle that is no loop leaves runs at blocks that a pass has gone by.
  unsigned Passes = Plan.IsBounded && !A.R.IsReducible ? Plan.Usual.Peel : 1;
  while (Passes--)
    executePass(A, A.R.Nest->getRoot(), true);
  for (const BasicBlock *Block : A.R.F.blocks())
    if (!A.Pending[Block->getId()].empty())
      llvm::append_range(A.Cuts[Block], A.Pending[Block->getId()]);
  if (Plan.IsBounded)
    for (auto &[Block, Arrivals] : A.Cuts.takeVector())
      for (Flow &Cut : Arrivals)
        divert(Result.Beyond, Cut, Terms.getBool(true));
}

Slice SliceExecutor::run(SliceStart Start, unsigned Depth) {
  Activation A(Start.Where, &Start.At, Depth);
  activate(A, {Paths.getRoot(), std::move(Start.State)}, Start.Arguments);
  Result.Exits.clear();
  for (auto &[Block, Arrivals] : A.Cuts) {
    Flow Cut = merge(std::move(Arrivals));
    Result.Exits.push_back({Block, Cut.Way->Whole, std::move(Cut.State)});
  }

  Flows Ends;
  if (Flow Halted = merge(std::move(Halts)); Halted.Way) {
    Halted.State.insert(Halted.State.begin(), Terms.getBool(false));
    if (Type Ty = A.R.F.getReturnType(); !Ty.isVoid())
      Halted.State.push_back(Terms.getConstant(Ty, 0));
    for (const Slot *Global : Start.Outputs)
      Halted.State.push_back(Terms.getConstant(Global->getType(), 0));
    Ends.push_back(std::move(Halted));
  }
  if (Flow Returned = merge(std::move(A.Returns)); Returned.Way)
    Ends.push_back({Returned.Way, describeEnd(Returned, Start.Outputs)});
  if (Flow End = merge(std::move(Ends)); End.Way)
    Result.Exits.push_back({nullptr, End.Way->Whole, std::move(End.State)});
  return std::move(Result);
}

Slice Slice::stay(TermBuilder &Terms, const BasicBlock *At,
                  std::vector<Term> State) {
  Term Never = Terms.getBool(false);
  return {
      {{At, Terms.getBool(true), std::move(State)}}, {}, Never, Never, Never};
}

Slice equiv::executeSlice(Pair &P, Side S, SliceStart Start,
                          const SlicePlan &Plan) {
  Tally Shared;
  return SliceExecutor(P, S, Plan, Shared).run(std::move(Start));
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
