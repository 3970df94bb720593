//===- Candidates.cpp - Guessing invariants -------------------------------===//

#include "ts/Infer/Candidates.h"
#include "Claims.h"
#include "ts/Infer/Equalities.h"
#include "ts/Infer/Facts.h"
#include <set>

using namespace ts;
using Rows = Samples::Rows;

static constexpr size_t MaxPaired = 8, MaxGuards = 20, MaxCandidates = 400,
                        MaxPerGuard = 30, FewValues = 4;

namespace {
/// Proposes what holds on some rows of the samples, most promising first.
class Guesser {
public:
  Guesser(TermBuilder &Terms, const LoopView &View, Samples &States,
          ArrayRef<BigInt> Constants);
  std::vector<Term> guessLinear(Rows Chosen, bool IsGuarded);
  std::vector<Term> guessNonlinear(Rows Chosen, unsigned MaxDegree);
  std::vector<Term> guessStated();
  std::vector<Term> findGuards();

private:
  std::vector<Term> findBands(ArrayRef<Term> Literals);
  void propose(Term Formula);
  void proposeEqualities(unsigned MaxDegree);
  void proposeComparison(Term Comparison);
  void proposeBound(Term Lower, Term Upper);
  void proposeCongruence(Term T);
  void proposeRate(LoopView::Changing A, LoopView::Changing B);
  void proposePair(Term A, Term B);
  Term zeroLike(Term T) { return Terms.getConstant(T->getSort(), 0); }

  TermBuilder &Terms;
  const LoopView &View;
  Samples &States;
  ArrayRef<BigInt> Constants;
  std::vector<LoopView::Changing> Numbers;
  std::vector<Term> Flags;

  Rows Where;
  /// Under a guard, samples are few and only a snug bound is worth a try.
  bool IsStrict = false;
  bool ComparesUnsigned =
      llvm::any_of(View.Comparisons, [](Term T) { return T->is(Op::ULe); });
  llvm::SmallSetVector<Term, 32> Proposed;
};
} // namespace

Guesser::Guesser(TermBuilder &Terms, const LoopView &View, Samples &States,
                 ArrayRef<BigInt> Constants)
    : Terms(Terms), View(View), States(States), Constants(Constants) {
  for (LoopView::Changing Phi : View.Phis)
    if (Phi.Now->getSort().isIntegral())
      Numbers.push_back(Phi);
  llvm::copy_if(View.Variables, std::back_inserter(Flags),
                [](Term V) { return V->getSort().isBool(); });
}

void Guesser::propose(Term Formula) {
  if (!Formula->isConstant() && States.holds(Formula, Where))
    Proposed.insert(Formula);
}

void Guesser::proposeEqualities(unsigned MaxDegree) {
  SmallVector<Sort, 2> Done;
  for (LoopView::Changing Phi : Numbers) {
    if (llvm::is_contained(Done, Phi.Now->getSort()))
      continue;
    // The phis come last, so that each equation gives one in terms of the rest.
    SmallVector<Term> Unknowns;
    for (Term V : llvm::reverse(View.Variables))
      // Any few values are the roots of some polynomial, which says nothing.
      if (V->getSort() == Phi.Now->getSort() &&
          (MaxDegree == 1 || States.getDistinctValues(V).size() > FewValues))
        Unknowns.push_back(V);
    std::stable_partition(Unknowns.begin(), Unknowns.end(), [&](Term V) {
      return llvm::none_of(Numbers,
                           [&](LoopView::Changing N) { return N.Now == V; });
    });
    size_t NumHolding = 0;
    for (Term Equality :
         fitEqualities(Terms, States, Where, Unknowns, MaxDegree))
      if (MaxDegree == 1 || isNonlinear(Equality)) {
        propose(Equality);
        NumHolding += Proposed.contains(Equality);
      }
    // Words that have wrapped may keep equations that the integers do not.
    if (MaxDegree == 1 && !IsStrict && Phi.Now->getSort().isBits())
      if (Equations Modular = findAffineHull(Terms, States, Where, Unknowns);
          Modular.Solved.size() > NumHolding)
        for (auto [Variable, Definition] : Modular.Solved)
          propose(Terms.eq(Variable, Definition));
    Done.push_back(Phi.Now->getSort());
  }
}

SmallVector<Term> ts::guessBounds(TermBuilder &Terms, Samples &States,
                                  const Rows &Where, Term Lower, Term Upper,
                                  ArrayRef<BigInt> Constants, bool IsSnug) {
  if (Where.empty())
    return {};
  const Samples::Column &Low = States[Lower], &High = States[Upper];
  BigInt Excess = Low[Where[0]] - High[Where[0]];
  for (unsigned Row : Where)
    Excess = std::max(Excess, Low[Row] - High[Row]);

  // A constant bound on one side is the negation of an offset on the other.
  int Sign = Lower->isConstant() ? -1 : 1;
  const BigInt *Above = llvm::lower_bound(Constants, Excess * Sign - 1);
  bool IsNearConstant = Above != Constants.end() && *Above <= Excess * Sign + 1;
  std::set<BigInt> Offsets;
  if (Excess.abs() <= 2 || IsNearConstant)
    Offsets.insert(Excess);
  if (Excess < 0)
    Offsets.insert({Excess < -2 ? -1 : 0, 0});
  // Samples seldom reach a limit that is far away.
  const BigInt *Next = Sign > 0 ? llvm::upper_bound(Constants, Excess)
                                : llvm::lower_bound(Constants, -Excess) - 1;
  if (!IsSnug && (Lower->isConstant() || Upper->isConstant()) &&
      Next >= Constants.begin() && Next < Constants.end())
    Offsets.insert({*Next * Sign - 1, *Next * Sign});

  SmallVector<Term> Bounds;
  for (const BigInt &C : Offsets)
    if (Term Bound = Lower->isConstant() ? Terms.le(Terms.add(Lower, -C), Upper)
                                         : Terms.le(Lower, Terms.add(Upper, C));
        States.holds(Bound, Where))
      Bounds.push_back(Bound);
  return Bounds;
}

void Guesser::proposeBound(Term Lower, Term Upper) {
  for (Term Bound :
       guessBounds(Terms, States, Where, Lower, Upper, Constants, IsStrict))
    propose(Bound);
}

void Guesser::proposeComparison(Term Comparison) {
  propose(Comparison);
  propose(Terms.negate(Comparison));
  Term A = Comparison->getOperand(0), B = Comparison->getOperand(1);
  if (!A->getSort().isIntegral())
    return;
  if (Comparison->is(Op::ULe))
    return propose(Terms.apply(Op::ULe, {B, A}));
  // A loop overshoots its bound by less than its stride.
  for (auto [Lower, Upper] : {std::pair(A, B), std::pair(B, A)}) {
    if (IsStrict && States.holds(Terms.le(Lower, Upper)))
      continue;
    size_t Before = Proposed.size();
    for (int Slack : {0, 1, 2, 3, 4, 6, 9})
      if (Proposed.size() < Before + 1 + !IsStrict && (Slack < 3 || !IsStrict))
        propose(Terms.le(Lower, Terms.add(Upper, Slack)));
  }
}

void Guesser::proposeCongruence(Term T) {
  if (Where.size() < 4)
    return;
  const Samples::Column &Values = States[T];
  BigInt Modulus;
  for (unsigned Row : Where)
    if ((Modulus = BigInt::gcd(Modulus, Values[Row] - Values[Where[0]])) == 1)
      return;
  if (Modulus > 1 && Modulus.bitLength() <= 20)
    // Only a power of two survives wrapping, so that part is tried alone too.
    for (const BigInt &Part :
         {Modulus, T->getSort().isBits() ? Modulus & -Modulus : Modulus})
      propose(makeCongruence(Terms, T, Part, Values[Where[0]]));
}

/// How fast \p A can move for each unit that \p B moves, if B moves one way.
void Guesser::proposeRate(LoopView::Changing A, LoopView::Changing B) {
  constexpr int MaxRate = 256;
  Term Moved = Terms.sub(A.Now, A.AtEntry), Clock = Terms.sub(B.Now, B.AtEntry);
  if (!States.holds(Terms.le(zeroLike(Clock), Clock), Where))
    Clock = Terms.apply(Op::Neg, Clock);
  const Samples::Column &Distance = States[Moved], &Time = States[Clock];
  std::optional<BigInt> Slowest, Fastest;
  for (unsigned Row : Where) {
    if (Time[Row].isNegative())
      return;
    if (Time[Row].isZero())
      continue;
    BigInt Rest = Distance[Row].mod(Time[Row]),
           Floor = (Distance[Row] - Rest) / Time[Row],
           Ceiling = Floor + !Rest.isZero();
    Slowest = std::min(Slowest.value_or(Floor), Floor);
    Fastest = std::max(Fastest.value_or(Ceiling), Ceiling);
  }
  if (Slowest && !Slowest->isZero() && Slowest->abs() <= MaxRate)
    propose(Terms.le(Terms.mul(Clock, *Slowest), Moved));
  if (Fastest && !Fastest->isZero() && Fastest->abs() <= MaxRate)
    propose(Terms.le(Moved, Terms.mul(Clock, *Fastest)));
}

void Guesser::proposePair(Term A, Term B) {
  if (A->getSort() != B->getSort() || isNonlinear(B))
    return;
  proposeBound(A, B);
  proposeBound(B, A);
  proposeCongruence(Terms.sub(A, B));
  if (A->getSort().isBits() && ComparesUnsigned) {
    propose(Terms.apply(Op::ULe, {A, B}));
    propose(Terms.apply(Op::ULe, {B, A}));
  }
  if (IsStrict)
    return;
  proposeBound(Terms.add(A, B), zeroLike(A));
  proposeBound(zeroLike(A), Terms.add(A, B));
}

std::vector<Term> Guesser::guessLinear(Rows Chosen, bool IsGuarded) {
  Where = std::move(Chosen);
  IsStrict = IsGuarded;
  for (Term Flag : Flags) {
    propose(Flag);
    propose(Terms.negate(Flag));
  }
  if (!Where.empty())
    proposeEqualities(1);
  for (Term Comparison : View.Comparisons)
    if (!isNonlinear(Comparison))
      proposeComparison(Comparison);
  for (LoopView::Changing A : Numbers) {
    proposeBound(A.Now, zeroLike(A.Now));
    proposeBound(zeroLike(A.Now), A.Now);
    proposeCongruence(A.Now);
  }
  ArrayRef<LoopView::Changing> Paired = ArrayRef(Numbers).take_front(MaxPaired);
  for (auto [Index, A] : llvm::enumerate(Paired)) {
    for (LoopView::Changing B : Paired.take_front(Index))
      proposePair(A.Now, B.Now);
    for (Term B : View.Fixed)
      proposePair(A.Now, B);
    for (LoopView::Changing B : Paired)
      if (!IsStrict && A.Now != B.Now && A.AtEntry && B.AtEntry &&
          A.Now->getSort() == B.Now->getSort() &&
          !isNonlinear(Terms.add(A.AtEntry, B.AtEntry)))
        proposeRate(A, B);
  }
  return ArrayRef<Term>(Proposed.takeVector()).vec();
}

std::vector<Term> Guesser::guessNonlinear(Rows Chosen, unsigned MaxDegree) {
  Where = std::move(Chosen);
  IsStrict = false;
  if (!Where.empty())
    proposeEqualities(MaxDegree);
  for (Term Comparison : View.Comparisons)
    if (isNonlinear(Comparison)) {
      propose(Comparison);
      propose(Terms.negate(Comparison));
      if (Term A = Comparison->getOperand(0), B = Comparison->getOperand(1);
          Comparison->is(Op::Le))
        propose(Terms.le(B, A));
    }
  return ArrayRef<Term>(Proposed.takeVector()).vec();
}

/// The phases between limits that are not constants, as in `n <= x < 2 * n`.
/// Only the samples tell which limit is the next.
std::vector<Term> Guesser::findBands(ArrayRef<Term> Literals) {
  std::vector<Term> Bands;
  for (LoopView::Changing Phi : Numbers) {
    SmallVector<std::pair<size_t, Term>> Ceilings;
    for (Term Literal : Literals) {
      bool IsNegated = Literal->is(Op::Not);
      Term Test = IsNegated ? Literal->getOperand(0) : Literal;
      auto Mentions = [&](unsigned Side) {
        return mentions(Test->getOperand(Side), Phi.Now);
      };
      if (Test->is(Op::Le) && Mentions(IsNegated) && !Mentions(!IsNegated) &&
          collectVariables(Test).size() > 1)
        Ceilings.emplace_back(States.getRowsWhere(Literal).size(), Literal);
    }
    llvm::stable_sort(Ceilings, llvm::less_first());
    for (size_t I = 1; I < Ceilings.size(); ++I)
      if (Term Low = Ceilings[I - 1].second, High = Ceilings[I].second;
          States.holds(High, States.getRowsWhere(Low)))
        Bands.push_back(Terms.conjoin(Terms.negate(Low), High));
  }
  return Bands;
}

std::vector<Term> Guesser::guessStated() {
  Where = States.getAllRows();
  for (Term Hint : View.Hints)
    propose(Hint);
  // Authors tend to leave out that the loop's test bounds its counter.
  if (!Proposed.empty())
    for (Term Comparison : View.Comparisons)
      if (llvm::none_of(Comparison->operands(),
                        [](Term T) { return T->isApplication(); }))
        proposeComparison(Comparison);
  return ArrayRef<Term>(Proposed.takeVector()).vec();
}

std::vector<Term> Guesser::findGuards() {
  llvm::SmallSetVector<Term, 32> Guards;
  auto Add = [&](Term T) {
    if (!T->isConstant() && !isNonlinear(T) && Guards.size() < MaxGuards)
      Guards.insert(T->is(Op::Not) ? T->getOperand(0) : T);
  };
  Substitution AtEntry(Terms);
  for (LoopView::Changing Phi : View.Phis)
    if (Phi.AtEntry)
      AtEntry.set(Phi.Now, Phi.AtEntry);

  // Whether the loop runs at all, which phase it is in, and whether it has
  // begun.
  if (!View.Comparisons.empty())
    Add(AtEntry(View.Comparisons.front()));
  for (Term Flag : ArrayRef(Flags).take_front(MaxGuards / 3))
    Add(Flag);
  for (Term Comparison : ArrayRef(View.Comparisons).take_front(MaxGuards / 2))
    Add(Comparison);
  for (LoopView::Changing Phi : Numbers) {
    Samples::Column Values = States.getDistinctValues(Phi.Now);
    for (const BigInt &Value :
         Values.size() <= FewValues ? ArrayRef(Values) : ArrayRef<BigInt>())
      Add(Terms.eq(Phi.Now, Terms.getConstant(Phi.Now->getSort(), Value)));
    if (Phi.AtEntry)
      Add(Terms.eq(Phi.Now, Phi.AtEntry));
  }
  // The way that the first iteration goes often settles the way of all.
  for (Term Comparison : ArrayRef(View.Comparisons).take_front(3))
    Add(AtEntry(Comparison));
  std::vector<Term> Literals;
  for (Term Guard : Guards)
    llvm::append_values(Literals, Guard, Terms.negate(Guard));

  llvm::append_range(Literals, findBands(Literals));

  // A middle phase lies between two thresholds of one value.
  auto IsThreshold = [](Term T) {
    return T->is(Op::Le) && T->getOperand(1)->isConstant();
  };
  for (Term Low : Guards) {
    Term High = nullptr;
    for (Term Other : Guards)
      if (IsThreshold(Low) && IsThreshold(Other) &&
          Low->getOperand(0) == Other->getOperand(0) &&
          Low->getOperand(1)->getValue() < Other->getOperand(1)->getValue() &&
          (!High ||
           Other->getOperand(1)->getValue() < High->getOperand(1)->getValue()))
        High = Other;
    if (High)
      Literals.push_back(Terms.conjoin(Terms.negate(Low), High));
  }
  return Literals;
}

std::vector<Term> ts::guessInvariants(TermBuilder &Terms, const LoopView &View,
                                      Samples &States,
                                      ArrayRef<BigInt> Constants,
                                      CandidateKind Kind) {
  if (Kind == CandidateKind::Claimed)
    return guessFromClaims(Terms, View, States, Constants);
  Guesser G(Terms, View, States, Constants);
  if (Kind == CandidateKind::Stated)
    return G.guessStated();
  Rows All = States.getAllRows();
  std::vector<Term> Candidates;
  if (Kind != CandidateKind::Guarded) {
    Candidates = Kind == CandidateKind::Linear ? G.guessLinear(All, false)
                                               : G.guessNonlinear(All, 6);
    for (Term Hint : View.Hints)
      if (States.holds(Hint, All))
        Candidates.insert(Candidates.begin(), Hint);
    if (All.empty() && Kind == CandidateKind::Linear)
      Candidates.push_back(Terms.getBool(false));
    Candidates.resize(std::min(Candidates.size(), MaxCandidates));
    return Candidates;
  }

  // Guards that pick the same rows would only repeat each other's guesses.
  std::vector<Rows> Tried{All};
  for (Term Guard : G.findGuards()) {
    Rows Chosen = States.getRowsWhere(Guard);
    if (Chosen.empty())
      Candidates.push_back(Terms.negate(Guard));
    if (Chosen.empty() || llvm::count(Tried, Chosen) >= 2 ||
        Chosen.size() == All.size())
      continue;
    Tried.push_back(Chosen);
    size_t Limit = Candidates.size() + MaxPerGuard;
    for (Term Fact : G.guessLinear(std::move(Chosen), true))
      if (Candidates.size() < Limit && !States.holds(Fact, All))
        Candidates.push_back(Terms.implies(Guard, Fact));
  }
  return Candidates;
}
