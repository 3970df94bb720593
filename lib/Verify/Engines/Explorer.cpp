//===- Explorer.cpp - Following every path, with merged states ------------===//

// Symbolic execution in which all that does not depend on an input stays a
// number. At each loop's header a state is what is still live, and states with
// the same values are merged. So a search ends if the program has few states
// but for its inputs, however many paths lead there and however long they are.
//
// Merging may add runs. Where only those fail, the search starts again and
// merges less.
//
// Between headers the search is depth first. That code is acyclic and in SSA
// form, so going back to a branch undoes nothing.

#include "Engines/Generalizer.h"
#include "ts/Analysis/Liveness.h"
#include "ts/SMT/ArrayValue.h"
#include "ts/VCGen/WriteIndex.h"
#include "ts/Verify/Engine.h"
#include "llvm/ADT/MapVector.h"
#include <deque>
#include <unordered_map>

using namespace ts;

namespace {
/// A number, unless it has a term.
struct Datum {
  BigInt Number;
  Term Symbolic = nullptr;

  friend bool operator==(const Datum &, const Datum &) = default;
};

/// What a witness is made from.
struct PathEvent {
  const PathEvent *Earlier;
  /// Definitions take effect together, at the arrival that follows them.
  enum Kind { Test, Choice, Definition, Arrival } What;
  Term Subject = nullptr, Meaning = nullptr;
};

enum class Merging { Generalized, SameTerms, SameFacts };

struct ExploredPath {
  PathFacts Facts;
  const PathEvent *History = nullptr;
  /// The variables that a new choice may not use.
  PathReasoner::Mask InUse = 0;
  unsigned NumChoices = 0, Depth = 0;
};

struct HeaderState {
  const Loop *Where;
  std::vector<Datum> Values;
  ExploredPath Way;
  bool IsWaiting = true;
};

class PathsEngine final : public Engine {
public:
  explicit PathsEngine(Problem &P)
      : P(P), Reasoner(Terms, P.Solvers, P.Limit), Forgetter(Terms, Reasoner) {}
  Finding attempt(Budget B) override;

private:
  /// Where a path goes on: at an instruction, or along an edge to its block.
  struct Fork {
    const Instruction *Next;
    const BasicBlock *From;
    ExploredPath Way;
  };

  void restart();
  bool isHopeless() const;
  bool mergesTooMuch() const;
  void resume(HeaderState &State);
  void follow(Fork Start);
  /// \returns false if the path has been handed on, or is of no interest.
  bool enter(const BasicBlock &To, const BasicBlock &From);
  void generalize(const Loop &L, MutableArrayRef<Datum> Values);
  void saveState(const Loop &L, std::vector<Datum> Values);
  void apply(const Instruction &I);
  void choose(const Instruction &Havoc);
  void branch(const Instruction &I, Term Condition);
  void check(Term Condition);
  std::optional<RunInputs> findWitness(const PathEvent *Last);

  Datum read(const Value *V) const {
    return isa<Constant>(V) ? Datum{cast<Constant>(V)->getValue()}
                            : Registers[V->getId()];
  }
  const BigInt *findNumber(const Value *V) const {
    if (const auto *Known = dyn_cast<Constant>(V))
      return &Known->getValue();
    const Datum &Held = Registers[V->getId()];
    return Held.Symbolic ? nullptr : &Held.Number;
  }
  Datum settle(Datum D);
  const PathEvent *record(PathEvent::Kind What, Term Subject = nullptr,
                          Term Meaning = nullptr) {
    return new (Events) PathEvent{Way.History, What, Subject, Meaning};
  }

  Problem &P;
  TermBuilder Terms;
  PathReasoner Reasoner;
  WriteIndex Writes;
  uint64_t QueriesAtResume = 0;
  Generalizer Forgetter;
  std::vector<std::vector<const Value *>> Live;
  llvm::MapVector<const Value *, Term> Inputs;
  llvm::DenseMap<std::pair<const Instruction *, unsigned>, Term> Choices;
  llvm::BumpPtrAllocator Events;

  std::deque<HeaderState> States;
  std::unordered_multimap<size_t, HeaderState *> ByHash;
  std::deque<HeaderState *> Waiting;
  std::vector<Fork> Forks;
  std::vector<Datum> Registers;
  ExploredPath Way;
  /// How many headers may still be passed without saving a state.
  unsigned Unsaved = 0;

  Merging Mode = Merging::Generalized;
  /// Whether a path has failed that no witness has confirmed.
  bool HasDoubt = false;
  std::optional<RunInputs> Witness;
  uint64_t NumSteps = 0, NumCells = 0, NumWitnesses = 0;
  Work LeftInRound = 0;
};
} // namespace

void PathsEngine::restart() {
  States.clear();
  ByHash.clear();
  Waiting.clear();
  Forks.clear();
  Events.Reset();
  NumCells = NumWitnesses = 0;
  HasDoubt = false;
  Way = {};
  for (auto [Input, Variable] : Inputs) {
    Registers[Input->getId()] = {0, Variable};
    Way.InUse |= Reasoner.getVariables(Variable);
  }
  Forks.push_back({&*P.getFunction().getEntryBlock().begin(), nullptr, Way});
}

Datum PathsEngine::settle(Datum D) {
  std::optional<BigInt> Only =
      D.Symbolic ? Reasoner.findValue(Way.Facts, D.Symbolic) : std::nullopt;
  return Only ? Datum{std::move(*Only)} : D;
}

void PathsEngine::apply(const Instruction &I) {
  Datum &Result = Registers[I.getId()];
  const Value *First = I.getOperand(0);
  const BigInt *A = findNumber(First), *B = findNumber(I.operands().back());
  if (I.is(Op::Ite) && A) {
    Result = read(I.getOperand(A->isZero() ? 2 : 1));
    return;
  }
  if (A && B && !I.is(Op::Write)) {
    Result = {evaluate(I.getOp(), I.getType(), First->getType(), *A, *B)};
    return;
  }
  if (const BigInt *Index = A && B ? findNumber(I.getOperand(1)) : nullptr)
    if (std::optional<BigInt> Written = writeElement(*A, *Index, *B)) {
      Result = {std::move(*Written)};
      NumSteps += 16;
      return;
    }
  SmallVector<Term, 3> Operands;
  for (const Value *Operand : I.operands()) {
    Datum D = read(Operand);
    if (Operands.size() == 1 && First->getType().isArray())
      D = settle(D);
    Operands.push_back(D.Symbolic
                           ? D.Symbolic
                           : Terms.getConstant(Operand->getType(), D.Number));
  }
  if (I.is(Op::Read) && Operands[1]->isConstant())
    Operands[0] = Writes.skipOtherWrites(Operands[0], Operands[1]);
  Term T = Terms.apply(I.getOp(), Operands, I.getType());
  // A read looks back through the writes.
  NumSteps += I.is(Op::Read) ? 60 : 20;
  Result = T->isConstant() ? Datum{T->getValue()} : Datum{0, T};
}

/// A variable is used again once it is dead, or no state would ever recur.
void PathsEngine::choose(const Instruction &Havoc) {
  constexpr unsigned NeverReused = 1U << 30;
  bool HasRoom = ~Way.InUse != 0;
  Term Variable = nullptr;
  for (unsigned Copy = HasRoom ? 0 : NeverReused + Way.NumChoices;
       !Variable || (HasRoom && (Reasoner.getVariables(Variable) & Way.InUse));
       ++Copy) {
    Term &Known = Choices[{&Havoc, Copy}];
    Variable = Known =
        Known ? Known : Terms.createVariable(Havoc.getType(), "choice");
  }
  Way.InUse |= Reasoner.getVariables(Variable);
  Way.History = record(PathEvent::Choice, Variable);
  ++Way.NumChoices;
  Registers[Havoc.getId()] = {0, Variable};
}

std::optional<RunInputs> PathsEngine::findWitness(const PathEvent *Last) {
  constexpr uint64_t SolverBudget = 2000000;
  SmallVector<const PathEvent *> Trail;
  for (; Last; Last = Last->Earlier)
    Trail.push_back(Last);
  llvm::DenseMap<Term, Term> Latest;
  SmallVector<Term> Made, Tests;
  SmallVector<std::pair<Term, Term>> Defined;
  std::optional<Substitution> Rename;
  for (const PathEvent *Event : llvm::reverse(Trail)) {
    if (!Rename)
      Rename.emplace(Terms, [&](Term Variable) {
        return Latest.contains(Variable) ? Latest[Variable] : Variable;
      });
    if (Event->What == PathEvent::Test) {
      Tests.push_back((*Rename)(Event->Subject));
    } else if (Event->What == PathEvent::Definition) {
      Defined.emplace_back(Event->Subject, (*Rename)(Event->Meaning));
    } else {
      if (Event->What == PathEvent::Choice)
        Defined.emplace_back(Event->Subject,
                             Made.emplace_back(Terms.createVariable(
                                 Event->Subject->getSort(), "made")));
      for (auto [Variable, Meaning] : std::exchange(Defined, {}))
        Latest[Variable] = Meaning;
      Rename.reset();
    }
  }
  P.charge(2 * Trail.size());
  Solver Finder(P.Solvers, P.Limit);
  Finder.add(Terms.conjoin(Tests));
  ++Reasoner.NumQueries;
  if (Finder.check(SolverBudget) != Satisfiability::Sat)
    return std::nullopt;
  RunInputs Found;
  for (auto [Input, Variable] : Inputs)
    setInput(Found, Input, Finder.getValue(Variable));
  for (Term Choice : Made)
    Found.Choices.push_back(Finder.getValue(Choice));
  return Found;
}

void PathsEngine::check(Term Condition) {
  Reasoner.split(Way.Facts, Condition, [&](const PathFacts &Case, bool Holds) {
    if (Holds || Witness || !Reasoner.isPossible(Case))
      return;
    HasDoubt = true;
    ++NumWitnesses;
    Witness = findWitness(record(PathEvent::Test, Terms.negate(Condition)));
  });
}

/// \p I is a branch or an assumption.
void PathsEngine::branch(const Instruction &I, Term Condition) {
  size_t Before = Forks.size();
  Reasoner.split(
      std::move(Way.Facts), Condition, [&](PathFacts Case, bool Holds) {
        if (!Holds && !I.isTerminator())
          return;
        NumSteps += 4 + (Case.Sets.size() + Case.Formulas.size()) / 4;
        ExploredPath Next{std::move(Case),
                          record(PathEvent::Test,
                                 Holds ? Condition : Terms.negate(Condition)),
                          Way.InUse, Way.NumChoices, Way.Depth};
        if (I.isTerminator())
          Forks.push_back(
              {&*I.blocks()[!Holds]->begin(), I.getParent(), std::move(Next)});
        else
          Forks.push_back(
              {&*std::next(I.getIterator()), nullptr, std::move(Next)});
      });
  if (Forks.size() > Before + 1)
    Unsaved = 0;
}

void PathsEngine::generalize(const Loop &L, MutableArrayRef<Datum> Values) {
  auto Symbolic =
      llvm::to_vector(llvm::map_range(Values, std::mem_fn(&Datum::Symbolic)));
  SmallVector<std::pair<Term, Term>> Definitions = Forgetter.generalize(
      L.Index, Symbolic, llvm::range_size(L.Header->phis()), Way.Facts);
  for (auto [Variable, Meaning] : Definitions)
    if (Variable != Meaning)
      Way.History = record(PathEvent::Definition, Variable, Meaning);
  if (!Definitions.empty())
    Way.History = record(PathEvent::Arrival);
  for (auto [D, T] : llvm::zip_equal(Values, Symbolic))
    D.Symbolic = T;
}

void PathsEngine::saveState(const Loop &L, std::vector<Datum> Values) {
  bool Joins = Mode != Merging::SameFacts;
  // Texts that led to the same state are to be merged.
  for (Datum &D : Values)
    if (D.Symbolic && (!Joins || D.Symbolic->getSort().getWidth() != 8))
      D = settle(std::move(D));
  if (Mode == Merging::Generalized)
    generalize(L, Values);
  PathReasoner::Mask Variables = 0;
  size_t Hash = L.Index;
  for (const Datum &D : Values) {
    Variables |= D.Symbolic ? Reasoner.getVariables(D.Symbolic) : 0;
    Hash = llvm::hash_combine(Hash, D.Number.hash(), D.Symbolic);
  }
  Way.InUse = Reasoner.project(Way.Facts, Variables);
  ++Way.Depth;
  Hash = llvm::hash_combine(
      Hash, llvm::hash_value(ArrayRef(Way.Facts.Formulas)),
      Joins ? 0 : size_t(llvm::hash_value(ArrayRef(Way.Facts.Sets))));
  NumSteps += 16 + 2 * Values.size() + 4 * Way.Facts.Sets.size();
  for (auto [Entry, End] = ByHash.equal_range(Hash); Entry != End; ++Entry) {
    HeaderState &Old = *Entry->second;
    if (Old.Where != &L || Old.Values != Values ||
        Old.Way.Facts.Formulas != Way.Facts.Formulas ||
        (!Joins && Old.Way.Facts.Sets != Way.Facts.Sets))
      continue;
    Way.Facts = Reasoner.join(Old.Way.Facts, Way.Facts);
    if (Way.Facts.Sets == Old.Way.Facts.Sets)
      return;
    // What is new there is best explained by the path that brought it.
    Old.Way = std::move(Way);
    if (!std::exchange(Old.IsWaiting, true))
      Waiting.push_back(&Old);
    return;
  }
  NumCells +=
      8 + Values.size() + Way.Facts.Sets.size() + Way.Facts.Formulas.size() / 2;
  Waiting.push_back(
      &States.emplace_back(HeaderState{&L, std::move(Values), std::move(Way)}));
  ByHash.emplace(Hash, Waiting.back());
}

bool PathsEngine::enter(const BasicBlock &To, const BasicBlock &From) {
  SmallVector<Datum, 8> Incoming;
  for (const Instruction &Phi : To.phis())
    Incoming.push_back(read(Phi.getIncoming(&From)));
  NumSteps += Incoming.size();
  if (P.getNest().isHeader(&To)) {
    const Loop &L = P.getNest().getLoopFor(&To);
    if (!P.leadsToOpenAssertion(L))
      return false;
    // A turn can end only at a saved state, and a query may have used it up.
    if (Unsaved == 0 || Reasoner.NumQueries > QueriesAtResume) {
      std::vector<Datum> Values(Incoming.begin(), Incoming.end());
      for (const Value *V : llvm::drop_begin(Live[L.Index], Incoming.size()))
        Values.push_back(read(V));
      saveState(L, std::move(Values));
      return false;
    }
    assert(Forks.empty() && "a fork still needs these registers");
    --Unsaved;
  }
  for (auto [Phi, D] : llvm::zip_equal(To.phis(), Incoming))
    Registers[Phi.getId()] = std::move(D);
  return true;
}

void PathsEngine::follow(Fork Start) {
  Way = std::move(Start.Way);
  if (Start.From && !enter(*Start.Next->getParent(), *Start.From))
    return;
  for (auto Next = Start.Next->getIterator();; ++NumSteps) {
    const Instruction &I = *Next++;
    if (I.is(Opcode::Apply)) {
      apply(I);
    } else if (I.is(Opcode::Input)) {
      Registers[I.getId()] = {0, Inputs.lookup(&I)};
    } else if (I.is(Opcode::Havoc)) {
      choose(I);
    } else if (I.is(Opcode::Assert) || I.is(Opcode::Assume) ||
               I.is(Opcode::CondBr) || I.is(Opcode::Br)) {
      Datum Test = I.is(Opcode::Br) ? Datum{1} : read(I.getOperand(0));
      bool IsFalse = !Test.Symbolic && Test.Number.isZero();
      if (I.is(Opcode::Assert)) {
        if ((Test.Symbolic || IsFalse) && P.getRanges().canFail(I))
          check(IsFalse ? Terms.getBool(false) : Test.Symbolic);
      } else if (Test.Symbolic) {
        return branch(I, Test.Symbolic);
      }
      if (!I.isTerminator() ? IsFalse
                            : !enter(*I.blocks()[IsFalse], *I.getParent()))
        return;
      if (I.isTerminator())
        Next = std::as_const(*I.blocks()[IsFalse]).begin();
    } else if (I.isTerminator()) {
      return;
    }
  }
}

void PathsEngine::resume(HeaderState &State) {
  constexpr unsigned MaxUnsaved = 256;
  State.IsWaiting = false;
  for (auto [V, D] : llvm::zip_equal(Live[State.Where->Index], State.Values))
    Registers[V->getId()] = D;
  NumSteps += State.Values.size();
  Unsaved = MaxUnsaved;
  QueriesAtResume = Reasoner.NumQueries;
  Forks.push_back({&*State.Where->Header->begin(), nullptr, State.Way});
}

/// By then the states do not recur, or the solver would do better alone.
bool PathsEngine::isHopeless() const {
  constexpr uint64_t MaxCells = 12 << 20, MaxTerms = 2 << 20,
                     MaxEventBytes = 200 << 20, MaxQueries = 1500,
                     MaxChoices = 20000;
  return NumCells > MaxCells || Terms.getNumTerms() > MaxTerms ||
         Events.getBytesAllocated() > MaxEventBytes ||
         Reasoner.NumQueries > MaxQueries || Way.NumChoices > MaxChoices;
}

bool PathsEngine::mergesTooMuch() const {
  constexpr uint64_t MaxDepth = 3000, MaxWitnesses = 12;
  return Way.Depth > MaxDepth || NumWitnesses > MaxWitnesses ||
         (HasDoubt && Forks.empty() && Waiting.empty());
}

Finding PathsEngine::attempt(Budget B) {
  constexpr Work WorkPerTurn = 10000;
  constexpr uint64_t StepsPerUnit = 250;
  if (B.Round == 0)
    return {};
  if (Registers.empty()) {
    const Function &F = P.getFunction();
    Live = findLoopStates(P.getNest());
    Registers.resize(F.getNumIds());
    auto Sources = llvm::to_vector_of<const Value *>(F.arguments());
    llvm::append_range(Sources, F.collect(Opcode::Input));
    for (const Value *Input : Sources)
      Inputs[Input] = Terms.createVariable(Input->getType(), Input->getName());
    restart();
  }
  if (LeftInRound == 0)
    LeftInRound = B.scale(WorkPerTurn);
  for (Work End = P.Solvers.getWork() + WorkPerTurn;
       P.Solvers.getWork() < End && !P.Limit.hasPassed();) {
    if (Witness)
      return *std::exchange(Witness, std::nullopt);
    if (isHopeless() || (mergesTooMuch() && Mode == Merging::SameFacts))
      return Exhausted();
    if (mergesTooMuch()) {
      Mode = Merging(llvm::to_underlying(Mode) + 1);
      restart();
    } else if (!Forks.empty()) {
      Fork Next = std::move(Forks.back());
      Forks.pop_back();
      follow(std::move(Next));
    } else if (!Waiting.empty()) {
      resume(*Waiting.front());
      Waiting.pop_front();
    } else {
      return Reduction();
    }
    NumSteps += 16 * Terms.takeNumOperations();
    P.charge(NumSteps / StepsPerUnit);
    NumSteps %= StepsPerUnit;
  }
  LeftInRound -= std::min(LeftInRound, WorkPerTurn);
  return LeftInRound && !P.Limit.hasPassed() ? Finding(Paused()) : Finding();
}

std::unique_ptr<Engine> ts::createPathsEngine(Problem &P) {
  // Unbounded integers seldom come round again, and have no sets of values.
  auto IsUnbounded = [](const Value &V) {
    Type Ty = V.getType();
    return Ty.isInt() || (Ty.isArray() && Ty.getElement().isInt());
  };
  const Function &F = P.getFunction();
  bool Applies =
      P.getObstacle().empty() && !P.loops().empty() &&
      llvm::none_of(llvm::make_pointee_range(F.arguments()), IsUnbounded) &&
      llvm::none_of(F.blocks(), [&](const BasicBlock *Block) {
        return llvm::any_of(*Block, IsUnbounded);
      });
  return Applies ? std::make_unique<PathsEngine>(P) : nullptr;
}
