//===- Runner.cpp - Concrete runs of both sides ---------------------------===//

#include "Testing/Runner.h"
#include "Testing/LoopSlice.h"
#include "ts/SMT/ArrayValue.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/SaveAndRestore.h"

using namespace ts;
using namespace ts::equiv;

/// The instruction at which an intrinsic is about to make its choice.
static bool isAboutToAsk(const Instruction &I) {
  const Function &F = I.getParent()->getFunction();
  return I.is(Opcode::Assume) && ts::getEffect(F) &&
         !F.getReturnType().isVoid();
}

static bool isObservable(const Instruction &I) {
  std::optional<Effect> E = getEffect(I);
  return I.is(Opcode::Output) || (E && !asksEnvironment(*E));
}

Runner::Runner(Pair &P, Side S, const Module &M, Filter Watched)
    : P(P), S(S), IsWatched(std::move(Watched)),
      Machine(M, [&](const Instruction &I) {
        return (isAboutToAsk(I) && P.matters(I.getParent()->getFunction())) ||
               isObservable(I) || (IsWatched && IsWatched(I));
      }) {}

Trace Runner::run(Scenario &Given, uint64_t Fuel, Watcher Watch) {
  constexpr size_t MaxRecorded = 1 << 18, FuelPerRecord = 16;
  Trace Seen;
  bool IsAsking = false;
  RunInputs Inputs;
  for (auto [Input, Number] : llvm::zip_equal(P.inputs(), Given.Inputs)) {
    if (Input.Global[S])
      Inputs.set(*Input.Global[S], Number);
    else if (!Input.Global[other(S)])
      Inputs.Arguments.push_back(Number);
  }

  auto Observe = [&](const Instruction &I, Frame Values) {
    auto Read = [&](auto Operands) {
      std::vector<BigInt> Data;
      for (const Value *V : Operands)
        Data.push_back(Values[V]);
      return Data;
    };
    if (isAboutToAsk(I)) {
      const Function &F = I.getParent()->getFunction();
      IsAsking = true;
      Seen.Asked.emplace_back(&P.getSymbol(F), Read(F.arguments()));
      if (Seen.Asked.back().first->IsOpaque && !Seen.NumTrusted)
        Seen.NumTrusted = Seen.Events.size();
    } else if (isObservable(I)) {
      Effect::Kind Kind =
          I.is(Opcode::Output) ? Effect::Event : getEffect(I)->TheKind;
      if (Kind != Effect::Unsupported)
        Seen.Events.push_back(
            {P.getEventKind(I), Read(I.operands()), I.getLoc()});
      Seen.End = Kind == Effect::Exit ? Trace::Exited : Trace::Cut;
      if (Kind != Effect::Event)
        return false;
    }
    return Seen.Events.size() + Seen.Asked.size() < MaxRecorded &&
           (!Watch || !IsWatched(I) || Watch(I, Values));
  };
  auto Choose = [&](const Instruction &, Frame) {
    return std::exchange(IsAsking, false) ? Given.answer(P, Seen.Asked.back())
                                          : BigInt();
  };
  RunResult Run = Machine.run(Inputs, {.Fuel = Fuel,
                                       .Limit = P.Logic.Limit,
                                       .Observe = Observe,
                                       .Choose = Choose});

  Seen.Last = Run.Last;
  Seen.FuelUsed = Run.FuelUsed;
  P.Logic.Solvers.chargeFuel(Run.FuelUsed +
                             FuelPerRecord *
                                 (1 + Seen.Events.size() + Seen.Asked.size()));
  Seen.End = Run.End == RunEnd::Terminated         ? Trace::Returned
             : Run.End == RunEnd::Aborted          ? Trace::Aborted
             : Run.End == RunEnd::AssertionFailed  ? Trace::Failed
             : Run.End == RunEnd::AssumptionFailed ? Trace::Discarded
                                                   : Seen.End;
  if (Seen.End != Trace::Returned)
    return Seen;
  if (Run.Returned && P.Opts.ComparesReturnValue)
    Seen.Results.push_back(*Run.Returned);
  for (const Slot *Global : P.Sides[S].getResults())
    Seen.Results.push_back(*Machine.getFinalValue(*Global));
  return Seen;
}

Replayer::Replayer(Pair &P)
    : P(P), Runners{Runner(P, Original, P.Sides[Original].getPlain()),
                    Runner(P, Patched, P.Sides[Patched].getPlain())} {}

/// Brent's method, on the state at the cut points of the entry.
bool Replayer::revisitsState(Side S, Scenario &Given, uint64_t Fuel) {
  constexpr uint64_t LeastFuel = 1 << 15;
  const Routine &Entry = P.Sides[S].getEntry();
  if (Entry.IsCalled)
    return false;
  auto GoesBack = [&](const Instruction &I) {
    return &I.getParent()->getFunction() == &Entry.F &&
           llvm::any_of(I.blocks(), [&](const BasicBlock *To) {
             return Entry.Graph->getPosition(To) <=
                    Entry.Graph->getPosition(I.getParent());
           });
  };
  auto IsWatched = [&](const Instruction &I) {
    return I.is(Opcode::Store) ? !I.getSlot()->isLocal() ||
                                     &I.getParent()->getFunction() == &Entry.F
                               : GoesBack(I);
  };

  // A location that was never stored to holds what it started with.
  std::vector<std::optional<BigInt>> State(Entry.getNumLocations());
  struct Cycle {
    llvm::BitVector Deciding;
    std::vector<std::optional<BigInt>> Saved;
    uint64_t Visits = 0;
  };
  llvm::SmallDenseMap<const BasicBlock *, Cycle> Cycles;
  bool Repeats = false;
  Runner(P, S, P.Sides[S].getFlat(), IsWatched)
      .run(Given, std::max(Fuel, LeastFuel),
           [&](const Instruction &I, Frame Values) {
             if (I.is(Opcode::Store)) {
               State[Entry.locate(*I.getSlot())] = Values[I.getOperand(0)];
               return true;
             }
             const BasicBlock *Next =
                 I.blocks()[I.is(Opcode::CondBr) &&
                            Values[I.getOperand(0)].isZero()];
             if (Entry.Graph->getPosition(Next) >
                 Entry.Graph->getPosition(I.getParent()))
               return true;
             auto [Found, IsNew] = Cycles.try_emplace(Next);
             Cycle &Own = Found->second;
             if (IsNew)
               Own.Deciding = findDeciding(Entry, *Next);
             Repeats = Own.Visits &&
                       llvm::all_of(Own.Deciding.set_bits(), [&](unsigned L) {
                         return State[L] == Own.Saved[L];
                       });
             if (std::has_single_bit(++Own.Visits))
               Own.Saved = State;
             return !Repeats;
           });
  return Repeats;
}

Replayer::Finding Replayer::replay(Scenario &Given, uint64_t Fuel) {
  Mismatch.reset();
  for (Side S : BothSides)
    if (Traces[S] = Runners[S].run(Given, Fuel);
        Traces[S].End == Trace::Discarded)
      return Excluded;
  auto &[A, B] = Traces;
  HasSeenValidRun |= A.hasEnded() && B.hasEnded();

  size_t Common = 0;
  for (auto [X, Y] : llvm::zip(A.Events, B.Events)) {
    if (X.Kind != Y.Kind || X.Data != Y.Data)
      break;
    ++Common;
  }
  for (Side S : BothSides)
    if (P.Opts.ChecksTermination && Traces[S].End == Trace::Cut &&
        Traces[other(S)].hasEnded() && revisitsState(S, Given, Fuel))
      Traces[S].End = Trace::Diverged;
  auto IsCutThere = [&](const Trace &T) {
    return T.End == Trace::Cut && T.Events.size() == Common;
  };
  if (IsCutThere(A) || IsCutThere(B))
    return Inconclusive;
  if (Common == A.Events.size() && Common == B.Events.size() &&
      A.End == B.End && A.Results == B.Results)
    return Agree;
  for (const Trace &T : Traces)
    if (T.NumTrusted && *T.NumTrusted <= Common)
      return Inconclusive;
  Mismatch = Common;
  return Differ;
}

/// Values to try in place of \p Value, the plainest first.
static std::vector<BigInt> getPlainer(Sort S, const BigInt &Value) {
  std::vector<BigInt> Plainer;
  for (int Plain : {0, 1, 2, -1}) {
    if (normalize(S, Plain) == Value)
      return Plainer;
    Plainer.push_back(normalize(S, Plain));
  }
  if (!S.isArray()) {
    if (Value.bitLength() > 2)
      Plainer.insert(Plainer.end(),
                     {Value >> (Value.bitLength() / 2), Value >> 1});
    return Plainer;
  }
  ArrayValue Array = ArrayValue::unpack(Value);
  if (Array.Default != 0)
    Plainer.push_back(ArrayValue{0, Array.Elements}.pack(S));
  for (size_t Part = Array.Elements.size() / 2; Part > 0; Part /= 2)
    for (size_t At = 0; At + Part <= Array.Elements.size(); At += Part) {
      ArrayValue Fewer = Array;
      Fewer.Elements.erase(Fewer.Elements.begin() + At,
                           Fewer.Elements.begin() + At + Part);
      Plainer.push_back(Fewer.pack(S));
    }
  for (auto &[Index, Element] : Array.Elements)
    if (Element < 0 || Element > 1) {
      llvm::SaveAndRestore<int64_t> One(Element, 1);
      Plainer.push_back(Array.pack(S));
    }
  return Plainer;
}

void Replayer::shrink(Scenario &Given, uint64_t Fuel, Finding Kept,
                      Term Within) {
  constexpr uint64_t SpareFuel = 1000, FuelInAll = 1 << 21, MaxTries = 256,
                     MinTries = 16;
  // A run that is much longer is no plainer.
  Fuel = std::min(Fuel, SpareFuel + std::max(Traces[Original].FuelUsed,
                                             Traces[Patched].FuelUsed));
  uint64_t TriesLeft = std::clamp(FuelInAll / Fuel, MinTries, MaxTries);
  auto Improve = [&](size_t Index) {
    Term Input = P.inputs()[Index].Variable;
    for (BigInt &Value : getPlainer(Input->getSort(), Given.Inputs[Index])) {
      if (P.Opts.AdaptInput && !Input->getSort().isArray())
        Value = P.Opts.AdaptInput(Index, Input->getName(), Value);
      if (TriesLeft == 0 || Value == Given.Inputs[Index])
        break;
      --TriesLeft;
      Scenario Plainer = Given;
      Plainer.Inputs[Index] = Value;
      if ((!Within || Plainer.evaluate(P).holds(Within)) &&
          replay(Plainer, Fuel) == Kept) {
        Given = std::move(Plainer);
        return true;
      }
    }
    return false;
  };
  if (Scenario Plainer = Given; P.Opts.TidyInputs) {
    SmallVector<StringRef> Names;
    for (const SharedInput &Input : P.inputs())
      Names.push_back(Input.Variable->getName());
    P.Opts.TidyInputs(Names, Plainer.Inputs);
    if ((!Within || Plainer.evaluate(P).holds(Within)) &&
        replay(Plainer, Fuel) == Kept)
      Given = std::move(Plainer);
  }
  // A whole memory that the environment has chosen is mostly noise.
  if (Scenario Plainer = Given; P.Opts.AdaptInput) {
    for (auto &[Asked, Answer] : Plainer.Answers)
      if (Asked.first->Result.isArray())
        Answer = Scenario::findFixedAnswer(P, Asked).value_or(0);
    if (replay(Plainer, Fuel) == Kept)
      Given = std::move(Plainer);
  }
  for (bool Changed = true; std::exchange(Changed, false);)
    for (size_t Index = 0; Index < Given.Inputs.size(); ++Index)
      Changed |= Improve(Index);
}

Observation Replayer::describeEnd(Side S) const {
  static constexpr const char *Labels[] = {"return", "exit", "abort", "failure",
                                           "diverges"};
  const Trace &Mine = Traces[S], &Theirs = Traces[other(S)];
  Observation End{Labels[Mine.End], {}, P.describe(S, Mine.Last->getLoc())};
  if (Mine.End == Trace::Failed)
    End.Message = Mine.Last->getMessage();
  if (Mine.End != Trace::Returned)
    return End;
  ArrayRef<const Slot *> Globals = P.Sides[S].getResults();
  size_t First = Mine.Results.size() - Globals.size();
  if (First > 0)
    End.Data.push_back(
        {"", P.Sides[S].getEntry().F.getReturnType(), Mine.Results[0]});
  for (auto [Index, Global] : llvm::enumerate(Globals))
    if (Theirs.End == Trace::Returned &&
        Mine.Results[First + Index] != Theirs.Results[First + Index])
      End.Data.push_back({Global->getName().str(), Global->getType(),
                          Mine.Results[First + Index]});
  return End;
}

static std::string spellQuestion(const Scenario::Question &Asked) {
  return spellCall(*Asked.first,
                   llvm::to_vector(llvm::map_range(Asked.second, formatValue)));
}

Example Replayer::describe(Scenario Given, uint64_t Fuel) {
  constexpr size_t Context = 8;
  // A run that was found in time is shown even if the time is now up.
  llvm::SaveAndRestore Limit(P.Logic.Limit, Deadline());
  replay(Given, Fuel);
  Example Shown;
  size_t Focus = Mismatch.value_or(Traces[Original].Events.size());
  Shown.NumSkipped = Focus - std::min(Focus, Context);
  if (Mismatch)
    Shown.Mismatch = Focus - Shown.NumSkipped;

  std::set<Scenario::Question> Asked;
  std::set<std::string> Differing;
  for (Side S : BothSides) {
    const Trace &T = Traces[S];
    for (const Trace::Entry &E : ArrayRef(T.Events)
                                     .take_front(Focus + Context)
                                     .slice(Shown.NumSkipped)) {
      Observation &O = Shown.Traces[S].emplace_back(Observation{
          StringRef(E.Kind->Name).rtrim('#').str(), {}, P.describe(S, E.Loc)});
      for (auto [Ty, Number] : llvm::zip_equal(E.Kind->Data, E.Data))
        O.Data.push_back({"", Ty, Number});
    }
    if (T.End != Trace::Cut && T.End != Trace::Exited &&
        T.Events.size() <= Focus + Context)
      for (const NamedValue &V :
           Shown.Traces[S].emplace_back(describeEnd(S)).Data)
        Differing.insert(V.Name);
    for (const Scenario::Question &Q : T.Asked)
      if (Asked.insert(Q).second)
        Shown.Answers.push_back(
            {spellQuestion(Q), Q.first->Result, Given.answer(P, Q)});
  }

  for (auto [Input, Number] : llvm::zip_equal(P.inputs(), Given.Inputs)) {
    std::string Name = Input.Variable->getName().str();
    bool IsArgument = !Input.Global[Original] && !Input.Global[Patched];
    if (IsArgument && llvm::any_of(P.Sides, [&](const Subject &Program) {
          return Program.getPlain().findGlobal(Name);
        }))
      Name = "%" + Name;
    if (IsArgument || Runners[Original].hasRead(Input) ||
        Runners[Patched].hasRead(Input) ||
        (Input.IsLive && Differing.contains(Name)))
      Shown.Inputs.push_back({Name, Input.Variable->getSort(), Number});
  }
  return Shown;
}
