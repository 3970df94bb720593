//===- LoopInvariants.cpp - Find what a multiplication's loops keep -------===//

// After k iterations of a long multiplication, each variable of the loop is
// either what it was at the start, shifted or counted k times, or half of a
// tnum that holds the first k partial products of the members x and y. Which is
// which is guessed from sample runs, as Daikon does, and then proved; a wrong
// guess can only fail a lemma.
//
// The partial sum is a variable p, to which each step adds the next partial
// product. Only the exit needs to know that p is then the whole product, which
// is the algebra of Induction.h and does not depend on the code.

#include "LoopInvariants.h"
#include "Abstraction.h"
#include "Induction.h"
#include "Sampler.h"

using namespace ts;
using namespace ts::tnum;

static constexpr unsigned NumSampleRuns = 200, MaxIterations = KernelWidth + 2,
                          MaxOrders = 32;

namespace {
/// How a variable follows from its first value and the number of iterations.
enum class Progress {
  Stays,
  Halves,
  Doubles,
  HalvesSigned,
  CountsUp,
  CountsDown
};

/// The products of which a loop sums the partial ones: `X * Y - U * V`.
enum class Summands {
  Whole,
  /// Less that of the known ones, as in cgo22.
  LessKnown,
  /// The two passes of linux17.
  UnknownTimesAll,
  UnknownTimesKnown
};

/// The operands' members and least members, in the order that a loop takes.
template <typename Word> struct Factors {
  Word X, Y, LowX, LowY;

  Factors swapIf(typename Word::Bool Swaps) const {
    return {Word::select(Swaps, Y, X), Word::select(Swaps, X, Y),
            Word::select(Swaps, LowY, LowX), Word::select(Swaps, LowX, LowY)};
  }
  std::array<Word, 4> get(Summands Kind) const {
    switch (Kind) {
    case Summands::Whole:
      return {X, Y, X.constant(0), X.constant(0)};
    case Summands::LessKnown:
      return {X, Y, LowX, LowY};
    case Summands::UnknownTimesAll:
      return {X, Y, LowX, Y};
    case Summands::UnknownTimesKnown:
      return {X, LowY, LowX, LowY};
    }
    llvm_unreachable("unknown summands");
  }
};

/// A claim that two variables of a loop hold a partial sum.
struct Accumulator {
  /// With no Value, that is zero.
  std::optional<size_t> Value;
  size_t Mask;
  /// When the loop goes through the bits of the second operand.
  Term Swaps;
  Summands Kind;
  /// Whether it goes on from the sum of the loop before, or else from its least
  /// member.
  bool Continues;
};

/// One visit to the header of a loop in a sample run.
struct Snapshot {
  unsigned Run, Iterations;
  SmallVector<uint64_t, 8> State;
};

/// The partial sum of an accumulator at a loop's header.
struct PartialSum {
  SymbolicWord First, Now, Next;
  /// The multiplicands.
  std::array<Term, 2> Addends;
  /// What it is once no partial product is left, and when that is so of Now and
  /// of Next.
  SymbolicWord Total;
  SymbolicBool IsDone, WillBeDone;
};

struct LoopFacts {
  const VerificationCondition::Visit *Entry, *Hypothesis, *Next;
  std::vector<Snapshot> Snapshots;
  unsigned MostIterations = 0;
  /// For each variable.
  std::vector<std::optional<Progress>> Progresses;
  std::vector<Accumulator> Accumulators;
};

class InvariantProof {
public:
  InvariantProof(Theory &T, const Trial &Given, KernelFunction::Call Called)
      : T(T), Given(Given), C(std::move(Called)), SoFar(Given.L) {}

  bool guess();
  void state(std::shared_ptr<const Lemma> OnRealRuns);

private:
  /// What is known of one sample run.
  struct Run {
    Factors<MachineWord> Operands;
    llvm::DenseSet<Term> TrueOrders;
    /// The last partial sum of the loops guessed so far.
    MachineWord Total;
  };

  SymbolicWord getWord(Term Of) const { return {&T.Terms, Of}; }
  SymbolicBool getBool(Term Of) const { return {&T.Terms, Of}; }
  void findOrders(ArrayRef<Term> Roots);
  bool sampleRuns();
  void guessProgress(LoopFacts &Loop);
  unsigned countMisses(const LoopFacts &Loop, const Accumulator &Sum,
                       unsigned Enough, bool RecordsTotals = false);
  void guessAccumulators(LoopFacts &Loop, bool FollowsAnother);
  SymbolicTnum getTnum(const Accumulator &Sum, ArrayRef<Term> State) const;
  SymbolicBool hasProgressed(const LoopFacts &Loop, ArrayRef<Term> State,
                             SymbolicWord Iterations) const;
  SymbolicBool holdsSums(const LoopFacts &Loop, ArrayRef<Term> State,
                         ArrayRef<PartialSum> Sums,
                         SymbolicWord PartialSum::*When) const;
  PartialSum makePartialSum(const LoopFacts &Loop, const Accumulator &Sum,
                            SymbolicWord Iterations);
  bool returnsFromItsEnd(const LoopFacts &Loop) const;
  void conclude(const LemmaBuilder &Premises, const Twine &Name,
                const Twine &Statement, SymbolicBool Claim);
  void stateLoop(const LoopFacts &Loop, const Twine &Suffix);

  Theory &T;
  const Trial &Given;
  KernelFunction::Call C;
  std::optional<Factors<SymbolicWord>> Operands;
  std::vector<LoopFacts> Loops;
  /// The conditions on which the operands may have been swapped.
  std::vector<Term> Orders;
  std::vector<Run> Runs;

  std::shared_ptr<const Lemma> Replay;
  /// Assumes the invariants of the loops that have been stated.
  LemmaBuilder SoFar;
  /// What those give once they are done, and the last of their sums.
  SmallVector<SymbolicBool> AtExit;
  std::optional<PartialSum> LastSum;
};
} // namespace

template <typename Word>
static Word advance(Progress How, Word First, Word Iterations) {
  Word K = Iterations.zextOrTrunc(First.getWidth());
  switch (How) {
  case Progress::Stays:
    return First;
  case Progress::Halves:
    return First.lshr(K);
  case Progress::Doubles:
    return First.shl(K);
  case Progress::HalvesSigned:
    return First.ashr(K);
  case Progress::CountsUp:
    return First + K;
  case Progress::CountsDown:
    return First - K;
  }
  llvm_unreachable("unknown progress");
}

/// The sum of the first \p K partial products of `X * Y`.
static MachineWord sumPartialProducts(MachineWord X, MachineWord Y,
                                      MachineWord K) {
  return X * Y - X.lshr(K) * Y.shl(K);
}

void InvariantProof::findOrders(ArrayRef<Term> Roots) {
  Orders = {T.Terms.getBool(false), T.Terms.getBool(true)};
  llvm::DenseSet<Term> Changing;
  for (const VerificationCondition::Visit &Header : C.VC.Hypotheses) {
    Changing.insert(Header.State.begin(), Header.State.end());
    Changing.insert(Header.Condition);
  }
  std::vector<Term> Parts = collectSubterms(Roots);
  for (Term Part : Parts)
    if (llvm::any_of(Part->operands(),
                     [&](Term Operand) { return Changing.contains(Operand); }))
      Changing.insert(Part);
  // The last choices come first, as the earlier ones only lead to their
  // conditions.
  for (Term Part : llvm::reverse(Parts)) {
    if (!Part->is(Op::Ite) || Changing.contains(Part->getOperand(0)) ||
        Part->getSort() != Sort::getBits(KernelWidth))
      continue;
    if (Orders.size() < MaxOrders &&
        !llvm::is_contained(Orders, Part->getOperand(0)))
      llvm::append_values(Orders, Part->getOperand(0),
                          T.Terms.negate(Part->getOperand(0)));
  }
}

/// Runs each loop by evaluating its step again and again.
bool InvariantProof::sampleRuns() {
  SmallVector<Term> Roots{Operands->X.T, Operands->Y.T, Operands->LowX.T,
                          Operands->LowY.T};
  for (const VerificationCondition::Visit &V :
       llvm::concat<VerificationCondition::Visit>(C.VC.Obligations,
                                                  C.VC.Hypotheses)) {
    Roots.append(V.State.begin(), V.State.end());
    Roots.push_back(V.Condition);
  }
  findOrders(Roots);
  Roots.append(Orders.begin(), Orders.end());
  Sampler Values(Given.L.getDraft(), Roots);
  if (!Values.canEvaluate())
    return false;

  auto Read = [&](SymbolicWord X) {
    return MachineWord(KernelWidth, Values.get(X.T));
  };
  for (unsigned Number = 0; Number < NumSampleRuns; ++Number) {
    Values.draw();
    for (LoopFacts &Loop : Loops) {
      const VerificationCondition::Visit *Arrival = Loop.Entry;
      for (unsigned K = 0; Values.get(Arrival->Condition);
           ++K, Arrival = Loop.Next) {
        if (K > MaxIterations)
          return false;
        Snapshot &Now = Loop.Snapshots.emplace_back(Snapshot{Number, K});
        for (Term Variable : Arrival->State)
          Now.State.push_back(Values.get(Variable));
        for (auto [Variable, Value] :
             llvm::zip_equal(Loop.Hypothesis->State, Now.State))
          Values.set(Variable, Value);
        Values.set(Loop.Hypothesis->Condition, true);
        Values.evaluate();
        Loop.MostIterations = std::max(Loop.MostIterations, K);
      }
    }
    Runs.push_back({{Read(Operands->X), Read(Operands->Y), Read(Operands->LowX),
                     Read(Operands->LowY)},
                    llvm::DenseSet<Term>(),
                    {KernelWidth, 0}});
    for (Term Order : Orders)
      if (Values.get(Order))
        Runs.back().TrueOrders.insert(Order);
  }
  return true;
}

void InvariantProof::guessProgress(LoopFacts &Loop) {
  for (auto [Index, Variable] : llvm::enumerate(Loop.Hypothesis->State)) {
    std::optional<Progress> &Guess = Loop.Progresses.emplace_back();
    Sort S = Variable->getSort();
    if (!S.isBits() || S.getWidth() < 8 || S.getWidth() > KernelWidth)
      continue;
    for (int How = 0; !Guess && How <= static_cast<int>(Progress::CountsDown);
         ++How) {
      auto Fits = [&, Index = Index](const Snapshot &Now) {
        MachineWord First(S.getWidth(), (&Now - Now.Iterations)->State[Index]);
        return advance(Progress(How), First, {KernelWidth, Now.Iterations}) ==
               First.constant(Now.State[Index]);
      };
      if (llvm::all_of(Loop.Snapshots, Fits))
        Guess = Progress(How);
    }
  }
}

/// The sample runs in which \p Sum fails, up to \p Enough.
unsigned InvariantProof::countMisses(const LoopFacts &Loop,
                                     const Accumulator &Sum, unsigned Enough,
                                     bool RecordsTotals) {
  llvm::SmallDenseSet<unsigned> Missed;
  auto GetTnum = [&](const Snapshot &At) {
    return Tnum{{KernelWidth, Sum.Value ? At.State[*Sum.Value] : 0},
                {KernelWidth, At.State[Sum.Mask]}};
  };
  MachineWord Start(KernelWidth, 0);
  for (const Snapshot &Now : Loop.Snapshots) {
    Run &Sample = Runs[Now.Run];
    if (Now.Iterations == 0)
      Start = Sum.Continues ? Sample.Total : GetTnum(Now).getLow();
    auto [X, Y, U, V] =
        Sample.Operands.swapIf(Sample.TrueOrders.contains(Sum.Swaps))
            .get(Sum.Kind);
    MachineWord K(KernelWidth, Now.Iterations);
    MachineWord Partial =
        Start + sumPartialProducts(X, Y, K) - sumPartialProducts(U, V, K);
    if (!GetTnum(Now).contains(Partial))
      Missed.insert(Now.Run);
    if (Missed.size() == Enough)
      break;
    if (RecordsTotals)
      Sample.Total = Partial;
  }
  return Missed.size();
}

void InvariantProof::guessAccumulators(LoopFacts &Loop, bool FollowsAnother) {
  SmallVector<std::optional<size_t>> Values;
  for (auto [Index, Variable] : llvm::enumerate(Loop.Hypothesis->State))
    if (Variable->getSort() == Sort::getBits(KernelWidth) &&
        !Loop.Progresses[Index])
      Values.push_back(Index);
  Values.push_back(std::nullopt);

  // A claim that fails in a few runs is kept if there is no better, as its
  // lemma then leads to the fault.
  for (std::optional<size_t> Mask : ArrayRef(Values).drop_back()) {
    std::optional<Accumulator> Best;
    unsigned Fewest = NumSampleRuns / 20;
    for (bool Continues : {FollowsAnother, false})
      for (std::optional<size_t> Value : Values)
        for (Summands Kind :
             {Summands::Whole, Summands::LessKnown, Summands::UnknownTimesAll,
              Summands::UnknownTimesKnown})
          for (Term Swaps : Orders) {
            Accumulator Sum{Value, *Mask, Swaps, Kind, Continues};
            if (unsigned Misses = countMisses(Loop, Sum, Fewest);
                Misses < Fewest) {
              Fewest = Misses;
              Best = Sum;
            }
          }
    if (Best)
      Loop.Accumulators.push_back(*Best);
  }
  if (!Loop.Accumulators.empty())
    countMisses(Loop, Loop.Accumulators.back(), UINT_MAX,
                /*RecordsTotals=*/true);
}

bool InvariantProof::guess() {
  const Lemma &Draft = Given.L.getDraft();
  if (!C.VC.IsComplete || Draft.Members.size() != 2 ||
      C.VC.Obligations.size() != 2 * C.VC.Hypotheses.size())
    return false;
  auto Widen = [&](Term Narrow) {
    return getWord(Narrow).zextOrTrunc(KernelWidth);
  };
  const auto &[X, OfX] = Draft.Members[0];
  const auto &[Y, OfY] = Draft.Members[1];
  Operands = {Widen(X), Widen(Y), Widen(OfX.Value), Widen(OfY.Value)};
  for (auto [Index, Header] : llvm::enumerate(C.VC.Hypotheses)) {
    Loops.push_back({&C.VC.Obligations[2 * Index], &Header,
                     &C.VC.Obligations[2 * Index + 1]});
    assert(Loops.back().Entry->Where == Header.Where &&
           Loops.back().Next->Where == Header.Where &&
           "inductive loops do not nest");
  }
  if (!sampleRuns())
    return false;
  bool HasSum = false;
  for (LoopFacts &Loop : Loops) {
    guessProgress(Loop);
    guessAccumulators(Loop, /*FollowsAnother=*/HasSum);
    HasSum |= !Loop.Accumulators.empty();
  }
  return HasSum;
}

SymbolicTnum InvariantProof::getTnum(const Accumulator &Sum,
                                     ArrayRef<Term> State) const {
  SymbolicWord Mask = getWord(State[Sum.Mask]);
  return {Sum.Value ? getWord(State[*Sum.Value]) : Mask.constant(0), Mask};
}

SymbolicBool InvariantProof::hasProgressed(const LoopFacts &Loop,
                                           ArrayRef<Term> State,
                                           SymbolicWord Iterations) const {
  SymbolicBool Holds = Iterations.ule(Iterations.constant(Loop.MostIterations));
  for (auto [How, First, Now] :
       llvm::zip_equal(Loop.Progresses, Loop.Entry->State, State))
    if (How)
      Holds =
          Holds && getWord(Now) == advance(*How, getWord(First), Iterations);
  return Holds;
}

SymbolicBool InvariantProof::holdsSums(const LoopFacts &Loop,
                                       ArrayRef<Term> State,
                                       ArrayRef<PartialSum> Sums,
                                       SymbolicWord PartialSum::*When) const {
  SymbolicBool Holds = Operands->X.boolean(true);
  for (auto [Sum, Partial] : llvm::zip_equal(Loop.Accumulators, Sums))
    Holds = Holds && getTnum(Sum, State).contains(Partial.*When);
  return Holds;
}

PartialSum InvariantProof::makePartialSum(const LoopFacts &Loop,
                                          const Accumulator &Sum,
                                          SymbolicWord Iterations) {
  Factors<SymbolicWord> Ordered = *Operands;
  if (Sum.Swaps->isTrue())
    Ordered = {Ordered.Y, Ordered.X, Ordered.LowY, Ordered.LowX};
  else if (!Sum.Swaps->isFalse())
    Ordered = Ordered.swapIf(getBool(Sum.Swaps));
  auto [X, Y, U, V] = Ordered.get(Sum.Kind);
  Ghosts Now{SoFar.anyWord("partial"), X.lshr(Iterations), Y.shl(Iterations),
             U.lshr(Iterations), V.shl(Iterations)};
  Ghosts Next = Now.getNext();

  SymbolicWord Least = getTnum(Sum, Loop.Entry->State).getLow();
  SymbolicWord Total = (Sum.Continues ? LastSum->Total : Least) + X * Y;
  auto IsDone = [&](const Ghosts &At) {
    SymbolicBool AreZero =
        (At.X.isZero() || At.Y.isZero()) && (At.U.isZero() || At.V.isZero());
    SymbolicBool IsNoneLeft = (AreZero || (At.X == At.U && At.Y == At.V)) &&
                              getBool(Loop.Hypothesis->Condition);
    return Sum.Continues ? IsNoneLeft && LastSum->IsDone : IsNoneLeft;
  };
  return {Sum.Continues ? LastSum->Now : Least,
          Now.Sum,
          Next.Sum,
          {Y.T, V.T},
          Sum.Kind == Summands::Whole ? Total : Total - U * V,
          IsDone(Now),
          IsDone(Next)};
}

/// Whether the result is made from the sum after an iteration, as in `do`.
bool InvariantProof::returnsFromItsEnd(const LoopFacts &Loop) const {
  std::vector<Term> Parts = collectSubterms(C.Result.Mask.T);
  return llvm::any_of(Loop.Accumulators, [&](const Accumulator &Sum) {
    return llvm::is_contained(Parts, Loop.Next->State[Sum.Mask]);
  });
}

void InvariantProof::conclude(const LemmaBuilder &Premises, const Twine &Name,
                              const Twine &Statement, SymbolicBool Claim) {
  Lemma L = Premises.fork(Name, Statement)
                .finish(Claim, Lemma::Failure::IsInconclusive);
  L.Negation = abstractArithmetic(T.Terms, L.Negation);
  L.IsSampled = false;
  L.Replay = Replay;
  T.Lemmas.push_back(std::move(L));
}

void InvariantProof::stateLoop(const LoopFacts &Loop, const Twine &Suffix) {
  SoFar.setWidth(llvm::bit_width(MaxIterations));
  SymbolicWord K = SoFar.anyWord("iterations").zextOrTrunc(KernelWidth);
  SoFar.setWidth(KernelWidth);
  SmallVector<PartialSum, 1> Sums;
  SmallVector<Term> Addends;
  for (const Accumulator &Sum : Loop.Accumulators)
    llvm::append_range(Addends,
                       Sums.emplace_back(makePartialSum(Loop, Sum, K)).Addends);
  conclude(SoFar, "entry" + Suffix,
           "the loop starts with no partial product in the sum",
           getBool(Loop.Entry->Condition)
               .implies(holdsSums(Loop, Loop.Entry->State, Sums,
                                  &PartialSum::First)));

  SymbolicBool IsReached = getBool(Loop.Hypothesis->Condition),
               Repeats = getBool(Loop.Next->Condition);
  SymbolicBool HasProgressed = hasProgressed(Loop, Loop.Hypothesis->State, K);
  SymbolicBool HoldsSums =
      holdsSums(Loop, Loop.Hypothesis->State, Sums, &PartialSum::Now);
  SoFar.assume(IsReached.implies(HasProgressed && HoldsSums));
  LemmaBuilder Iteration = Given.L;
  Iteration.assume(IsReached && HasProgressed);
  conclude(Iteration, "ends" + Suffix,
           "an iteration shifts and counts by one, and there is a last",
           Repeats.implies(
               hasProgressed(Loop, Loop.Next->State, K + K.constant(1))));
  if (Sums.empty())
    return;

  bool EndsLate = returnsFromItsEnd(Loop);
  SymbolicBool KeepsSums =
      holdsSums(Loop, Loop.Next->State, Sums, &PartialSum::Next);
  Iteration.assume(HoldsSums && (EndsLate ? Repeats || C.Returns : Repeats));
  conclude(Iteration, "step" + Suffix,
           "an iteration keeps the partial product in the sum", KeepsSums);
  // A solver cannot see through a barrel shifter and an adder at once.
  Lemma &Step = T.Lemmas.back();
  Step.Abstraction = abstractLeftShifts(T.Terms, Step.Negation, Addends);

  for (const PartialSum &Sum : Sums) {
    AtExit.push_back(Sum.IsDone.implies(Sum.Now == Sum.Total));
    if (EndsLate)
      AtExit.push_back((Sum.WillBeDone && C.Returns)
                           .implies(KeepsSums && Sum.Next == Sum.Total));
  }
  LastSum = Sums.back();
}

void InvariantProof::state(std::shared_ptr<const Lemma> OnRealRuns) {
  Replay = std::move(OnRealRuns);
  for (auto [Index, Loop] : llvm::enumerate(Loops))
    stateLoop(Loop, Loops.size() > 1 ? "-" + std::to_string(Index + 1) : "");
  conclude(SoFar, "defined",
           "no shift, division or index is out of range, and each loop ends",
           !C.Fails && !C.IsCut);
  for (SymbolicBool Fact : AtExit)
    SoFar.assume(Fact);
  conclude(SoFar, "exit", "the result holds the total of the partial products",
           C.Returns.implies(C.Result.contains(*Given.Needed)));
  if (std::ranges::count(T.Lemmas, "halve", &Lemma::Name))
    return;
  // These are about the words that the code computes with.
  unsigned Width = std::exchange(T.Width, KernelWidth);
  stateHalving(T);
  stateLawOfShifts(T);
  T.Width = Width;
}

bool tnum::stateByInduction(Theory &T, const KernelFunction &F,
                            const Trial &Given,
                            std::shared_ptr<const Lemma> Replay) {
  // A loop with fewer words, such as one that counts bits, is unrolled.
  SmallVector<const Loop *> Inductive;
  auto IsWord = [](const Instruction &Phi) {
    return Phi.getType() == Type::getBits(KernelWidth);
  };
  for (const Loop &L : F.loops())
    if (!L.Parent->Parent && llvm::count_if(L.Header->phis(), IsWord) >= 2)
      Inductive.push_back(&L);
  if (Inductive.empty())
    return false;
  InvariantProof Proof(T, Given, F.call(Given.Arguments, Inductive));
  if (!Proof.guess())
    return false;
  Proof.state(std::move(Replay));
  return true;
}
