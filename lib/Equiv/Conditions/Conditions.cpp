//===- Conditions.cpp - On which inputs do the sides agree? ---------------===//

#include "Conditions/Conditions.h"
#include "Conditions/Fields.h"
#include "Conditions/Simplify.h"
#include "Search.h"
#include "llvm/Support/SaveAndRestore.h"

using namespace ts;
using namespace ts::equiv;

namespace {
/// The runs up to some depth.
struct Unrolling {
  /// They pass every `assume`; they end within the depth; they show no
  /// difference.
  Term Valid, Ends, Agrees;
  SlicePlan Plan;
  /// One that differs.
  const Scenario *Witness;
};
} // namespace

/// Makes \p Found conditional, if \p Proof has proved the sides equivalent
/// under
/// \p Condition and a run is found inside that.
static bool stateCondition(Pair &P, Replayer &Judge, const Unrolling &Runs,
                           Term Condition, Result Proof, Result &Found) {
  if (Proof.Answer != Verdict::Equivalent)
    return false;
  constexpr uint64_t Fuel = 1 << 20;
  TermBuilder &Terms = P.Terms;
  Term Inside = Terms.conjoin({Runs.Valid, Runs.Ends, Condition});
  Valuation Model;
  if (P.Logic.check(Inside, &Model) != Satisfiability::Sat)
    return false;
  Scenario Given = Scenario::read(P, Inside, Model);
  if (Judge.replay(Given, Fuel) != Replayer::Agree)
    return false;
  Judge.shrink(Given, Fuel, Replayer::Agree, Inside);

  bool IsModelled = llvm::none_of(collectSubterms(Runs.Agrees), [](Term T) {
    return T->isCall() && T->getCallee().IsOpaque;
  });
  Proof.Difference = std::move(Found.Difference);
  Found = std::move(Proof);
  Found.Answer = Verdict::Conditional;
  Found.Agreement = Judge.describe(Given, Fuel);
  Found.Conditions.push_back(
      {P.format(nameFields(P, *Runs.Witness, Condition)), "the entry",
       IsModelled && P.Logic.isUnsatisfiable(Terms.conjoin(
                         {Runs.Valid, Runs.Agrees, Terms.negate(Condition)}))});
  return true;
}

/// The same, for a condition that only \p Runs meet.
static bool stateByUnrolling(Pair &P, Replayer &Judge, const Unrolling &Runs,
                             Term Condition, Result &Found) {
  Product Unrolled(P, Strategy::unrolling(Runs.Plan, Condition),
                   /*IsShown=*/true);
  std::optional<Trouble> Flaw;
  return stateCondition(
      P, Judge, Runs, Condition,
      checkProof(PairProof::byUnrolling(Unrolled), Judge, Flaw), Found);
}

/// The runs in which one side ends while the other is still at work. A new
/// check of a length leads to this long before a difference shows.
static Term endsEarly(TermBuilder &Terms, const Step &Taken) {
  SmallVector<Term> Ways;
  for (Side S : BothSides)
    if (const Slice::Exit *End = Taken.Slices[S].findEnd())
      Ways.push_back(Terms.conjoin(End->Guard, Taken.Slices[other(S)].Beyond));
  return Terms.disjoin(Ways);
}

/// The runs that go as \p Run does at a test that only \p S makes: the first
/// after which all runs are in \p Parts, or else the last. Null if there is
/// none.
static Term findOwnBranch(Pair &P, const Step &Taken, Side S, Term Parts,
                          Valuation &Run) {
  constexpr unsigned MaxQueries = 4;
  TermBuilder &Terms = P.Terms;
  llvm::DenseSet<std::pair<Term, Term>> Shared;
  for (const Slice::Branch &B : Taken.Slices[other(S)].Branches)
    Shared.insert({B.IsMet, B.Condition});
  Term Way = nullptr;
  unsigned NumQueries = 0;
  for (const Slice::Branch &B : Taken.Slices[S].Branches) {
    if (B.Condition->isConstant() || Shared.contains({B.IsMet, B.Condition}) ||
        !Run.holds(B.IsMet))
      continue;
    Way = Terms.conjoin(B.IsMet, Run.holds(B.Condition)
                                     ? B.Condition
                                     : Terms.negate(B.Condition));
    if (NumQueries++ < MaxQueries &&
        P.Logic.isUnsatisfiable(
            Terms.conjoin({Taken.IsValid, Way, Terms.negate(Parts)})))
      break;
  }
  return Way;
}

/// A patch often adds or removes a few tests. This is the condition that those
/// of \p S keep a run out of \p Parts; or false, if they are not enough.
static Term passesOwnTests(Pair &P, const Step &Taken, Side S, Term Parts,
                           Valuation Run) {
  constexpr unsigned MaxTests = 4;
  TermBuilder &Terms = P.Terms;
  Term Passes = Terms.getBool(true);
  for (unsigned Count = 0; Count < MaxTests; ++Count) {
    Term Excluded = findOwnBranch(P, Taken, S, Parts, Run);
    if (!Excluded)
      break;
    Passes = Terms.conjoin(Passes, Terms.negate(Excluded));
    // If the solver gives up, the proof will tell.
    if (P.Logic.check(Terms.conjoin({Taken.IsValid, Passes, Parts}), &Run) !=
        Satisfiability::Sat)
      return simplify(P, Passes, Taken.IsValid);
  }
  return Terms.getBool(false);
}

static size_t countShownTerms(Pair &P, Term Condition) {
  llvm::DenseSet<Term> Seen;
  visitBottomUp(
      Condition,
      [&](Term T) {
        return Seen.contains(T) ||
               (T->getSort().isArray() && P.findFirstMemory(T));
      },
      [&](Term T) { Seen.insert(T); });
  return Seen.size();
}

static std::vector<Term> collectTerms(const Slice &Part) {
  std::vector<Term> Roots;
  for (const Slice::Branch &B : Part.Branches)
    Roots.push_back(B.Condition);
  for (const Event &E : Part.Events)
    llvm::append_range(Roots, E.Data);
  for (const Slice::Exit &E : Part.Exits)
    llvm::copy_if(E.State, std::back_inserter(Roots), [](Term T) { return T; });
  return collectSubterms(Roots);
}

/// The first tests that only \p S makes, each as it holds on \p Run. A patch
/// for one case of one field is no more than such a test.
static std::vector<Term> findOwnTests(Pair &P, const Step &Taken, Side S,
                                      Valuation &Run) {
  constexpr size_t MaxOfEachKind = 2;
  const Slice &Own = Taken.Slices[S], &Other = Taken.Slices[other(S)];
  std::vector<Term> Theirs = collectTerms(Other), Tests;
  llvm::DenseSet<Term> Known(Theirs.begin(), Theirs.end()), AfterTest;
  auto Add = [&](Term Test) {
    AfterTest.insert(Test);
    Tests.push_back(Run.holds(Test) ? Test : P.Terms.negate(Test));
  };
  auto GetAtom = [](Term Test) {
    return Test->is(Op::Not) ? Test->getOperand(0) : Test;
  };
  // A side may repeat a test, where the other has a new one.
  llvm::DenseSet<Term> Met;
  llvm::DenseMap<Term, int> Unmatched;
  for (const Slice::Branch &B : Other.Branches) {
    Met.insert(B.IsMet);
    ++Unmatched[GetAtom(B.Condition)];
  }
  for (const Slice::Branch &B : Own.Branches)
    if (--Unmatched[GetAtom(B.Condition)] < 0 && Tests.size() < MaxOfEachKind &&
        !B.Condition->isConstant() && Met.contains(B.IsMet) &&
        Run.holds(B.IsMet))
      Add(B.Condition);
  // A test may also choose a value, without a branch.
  for (Term Part : collectSubterms(Tests))
    Known.insert(Part);
  size_t Limit = Tests.size() + MaxOfEachKind;
  for (Term T : collectTerms(Own))
    if (llvm::any_of(T->operands(),
                     [&](Term Part) { return AfterTest.contains(Part); }))
      AfterTest.insert(T);
    else if (T->isApplication() && isComparison(T->getOp()) &&
             !Known.contains(T) && Tests.size() < Limit)
      Add(T);
  return Tests;
}

/// Adds where \p Array was written, and \returns what it started as; or null,
/// if that is not one array.
static Term findWrites(Term Array, llvm::SetVector<Term> &Indices) {
  Term First = nullptr;
  llvm::SetVector<Term> Seen;
  Seen.insert(Array);
  for (size_t Next = 0; Next < Seen.size(); ++Next) {
    Term T = Seen[Next];
    if (T->is(Op::Write)) {
      Indices.insert(T->getOperand(1));
      Seen.insert(T->getOperand(0));
    } else if (T->is(Op::Ite)) {
      Seen.insert(T->operands().begin() + 1, T->operands().end());
    } else if (std::exchange(First, T)) {
      return nullptr;
    }
  }
  return First;
}

/// Two arrays that started as one are equal if they are where either was
/// written, which people can read.
static Term compareByElements(TermBuilder &Terms, Term Formula) {
  constexpr size_t MaxIndices = 128;
  Substitution Expand(Terms);
  for (Term T : collectSubterms(Formula)) {
    if (!T->is(Op::Eq) || !T->getOperand(0)->getSort().isArray())
      continue;
    llvm::SetVector<Term> Indices;
    Term First = findWrites(T->getOperand(0), Indices);
    if (!First || First != findWrites(T->getOperand(1), Indices) ||
        Indices.size() > MaxIndices)
      continue;
    SmallVector<Term> Parts;
    for (Term Index : Indices)
      Parts.push_back(
          Terms.eq(Terms.apply(Op::Read, {T->getOperand(0), Index}),
                   Terms.apply(Op::Read, {T->getOperand(1), Index})));
    Expand.set(T, Terms.conjoin(Parts));
  }
  return Expand(Formula);
}

/// Replaces each read at a fixed place by a choice of what was written there.
static Term resolveReads(TermBuilder &Terms, Term Formula) {
  llvm::DenseMap<std::pair<Term, Term>, Term> Known;
  auto Resolve = [&](auto &Self, Term Array, Term Index) -> Term {
    while (Array->is(Op::Write) && Array->getOperand(1)->isConstant() &&
           Array->getOperand(1) != Index)
      Array = Array->getOperand(0);
    if (!Array->is(Op::Ite))
      return Terms.apply(Op::Read, {Array, Index});
    if (Term Value = Known.lookup({Array, Index}))
      return Value;
    Term Value = Terms.apply(
        Op::Ite, {Array->getOperand(0), Self(Self, Array->getOperand(1), Index),
                  Self(Self, Array->getOperand(2), Index)});
    return Known[{Array, Index}] = Value;
  };
  Substitution Resolved(Terms);
  for (Term T : collectSubterms(Formula))
    if (T->is(Op::Read) && T->getOperand(1)->isConstant() &&
        T->getOperand(0)->is(Op::Ite))
      Resolved.set(
          T, Resolved(Resolve(Resolve, T->getOperand(0), T->getOperand(1))));
  return Resolved(Formula);
}

void equiv::inferCondition(Pair &P, Replayer &Judge, Scenario Witness,
                           Result &Found) {
  constexpr unsigned MaxDepth = 64, GuessRounds = 1, GuardRounds = 3;
  constexpr uint64_t Budget = 4000000, MaxInstructions = 1 << 18;
  constexpr size_t MaxReadable = 100, MaxFallback = 24, MaxSimplified = 600,
                   MaxExact = 2000;
  TermBuilder &Terms = P.Terms;
  std::optional<std::pair<Unrolling, Term>> Fallback;
  Deadline Whole = P.Logic.Limit;
  P.Logic.Limit = shortenDeadline(Whole, 0.8);
  llvm::DenseSet<Term> Tried;
  for (unsigned Depth = 2; Depth <= MaxDepth && !P.Logic.Limit.hasPassed();
       Depth *= 2) {
    P.Logic.Budget = Budget;
    Step Taken =
        executeBounded(P, Depth, MaxInstructions, {.IsQuantifierFree = true});
    if (!Taken.isComplete())
      break;
    Term Beyond = Taken.goesBeyond();
    Unrolling Runs{
        Taken.IsValid, Terms.negate(Beyond),
        compareByElements(Terms, Terms.negate(Terms.disjoin(
                                     Taken.Differs, Taken.meetsObstacle()))),
        SlicePlan::bounded(Depth, MaxInstructions), &Witness};
    auto Proves = [&](Term Guess, unsigned Rounds,
                      std::vector<Term> Suspects = {}) {
      if (Guess->isFalse() || countShownTerms(P, Guess) > MaxReadable ||
          Witness.evaluate(P).holds(Guess) || !Tried.insert(Guess).second)
        return false;
      llvm::SaveAndRestore Limit(P.Logic.Limit,
                                 shortenDeadline(P.Logic.Limit, 0.5));
      Result Proof = Search(P, Judge, Guess, std::move(Suspects)).run(Rounds);
      P.Logic.Budget = Budget;
      return stateCondition(P, Judge, Runs, Guess, std::move(Proof), Found);
    };
    auto ProvesOwnTest = [&] {
      Valuation Run = Witness.evaluate(P);
      std::vector<Term> Tests = findOwnTests(P, Taken, Patched, Run);
      llvm::append_range(Tests, findOwnTests(P, Taken, Original, Run));
      for (Term Test : Tests) {
        Term Fails = Terms.negate(Test);
        if (Proves(specialise(P, Fails, Run), GuardRounds, Tests) ||
            Proves(resolveReads(Terms, Fails), GuardRounds, Tests))
          return true;
      }
      return false;
    };
    if (Depth == 2 && collectSubterms(Runs.Agrees).size() > MaxExact &&
        ProvesOwnTest())
      return;
    // The exact condition may lie deep, or be too large to read.
    if (Depth == 2 && (Witness.evaluate(P).holds(Runs.Agrees) ||
                       collectSubterms(Runs.Agrees).size() > MaxSimplified))
      for (Side S : {Patched, Original})
        if (Proves(passesOwnTests(P, Taken, S,
                                  Terms.disjoin(Terms.negate(Runs.Agrees),
                                                endsEarly(Terms, Taken)),
                                  Witness.evaluate(P)),
                   GuardRounds))
          return;

    if (P.Logic.isUnsatisfiable(Terms.conjoin(Runs.Valid, Beyond))) {
      Term Exact = simplify(P, Runs.Agrees, Runs.Valid);
      P.Logic.Limit = Whole;
      if (Exact->isFalse())
        Found.NoCondition = "the sides differ on every input";
      if (stateByUnrolling(P, Judge, Runs, Exact, Found))
        Found.Conditions.back().IsExact &= Taken.meetsObstacle()->isFalse();
      else if (!Exact->isFalse())
        ProvesOwnTest();
      return;
    }

    // What tells the short runs apart is a guess at what tells all runs apart.
    Term Guess = simplify(
        P, Runs.Agrees,
        Terms.conjoin(Runs.Valid, Terms.disjoin(Runs.Ends, Taken.Differs)));
    if (collectSubterms(Guess).size() > MaxReadable) {
      if (ProvesOwnTest())
        return;
      break;
    }
    if (Proves(Guess, GuessRounds))
      return;
    Term Short = simplify(P, Terms.conjoin(Runs.Ends, Runs.Agrees), Runs.Valid);
    if (collectSubterms(Short).size() <= (Fallback ? MaxFallback : MaxReadable))
      Fallback = {Runs, Short};
  }

  P.Logic.Limit = Whole;
  if (Fallback)
    stateByUnrolling(P, Judge, Fallback->first, Fallback->second, Found);
}
