//===- Houdini.cpp - The largest inductive set of guesses -----------------===//

// Flanagan and Leino, 2001, with two additions. A loop does not depend on those
// after it, so they are settled in order. And equations that one state breaks
// give way to their combinations that it keeps, which is the join of Karr's
// domain: so `h == 0` and `s + 60 * m == t`, true of every short run of a
// clock, become `s + 60 * m + 3600 * h == t`.

#include "ts/Infer/Houdini.h"
#include "ts/SMT/Polynomial.h"

using namespace ts;
using llvm::BitVector;

static constexpr size_t MaxCoefficientBits = 32;

static std::vector<Invariant> join(ArrayRef<Invariant> A,
                                   ArrayRef<Invariant> B) {
  std::vector<Invariant> Both = A.vec();
  llvm::append_range(Both, B);
  return Both;
}

Houdini::Houdini(Problem &P, ArrayRef<LoopPlan> Plans,
                 ArrayRef<Invariant> Given, ArrayRef<Invariant> Candidates,
                 Budget B, bool WantsSurvivors)
    : P(P),
      Queries(P, Plans, join(Given, Candidates),
              B.scale(2000) + 4 * P.getFunction().getNumIds(), B.forSolver()),
      MaxCost(4 * B.forSolver() +
              (WantsSurvivors ? 30000 : 6000) * P.loops().size()),
      WantsSurvivors(WantsSurvivors) {
  if (!Queries.isUsable())
    return;
  for (const Invariant &I : Given)
    add(I);
  size_t NumGiven = Alive.size();
  for (const Invariant &I : Candidates)
    add(I);
  Supposed.reset(NumGiven, Alive.size());
  Open.reset();
}

void Houdini::add(Invariant I) {
  if (I.Formula->isTrue() || !Seen.insert({I.Where, I.Formula}).second)
    return;
  Queries.add(I);
  for (BitVector *Set : {&Alive, &Supposed, &Open})
    Set->push_back(true);
}

/// Opens the candidates of the first nests of loops that have any left.
void Houdini::openNextLoops() {
  constexpr size_t Enough = 40;
  std::map<unsigned, SmallVector<unsigned>> OfNest;
  for (unsigned I : Alive.set_bits())
    if (!Supposed[I])
      OfNest[getOutermost(*Queries.getAll()[I].Where).Index].push_back(I);
  for (auto Nest = OfNest.begin();
       Nest != OfNest.end() && Open.count() < Enough; ++Nest)
    for (unsigned I : Nest->second)
      Open.set(I);
  Supposed |= Open;
}

/// The difference of the sides, if \p Formula equates sums of variables'
/// products.
static std::optional<Polynomial> readEquation(TermBuilder &Terms,
                                              Term Formula) {
  if (!Formula->is(Op::Eq) || !Formula->getOperand(0)->getSort().isInt() ||
      llvm::any_of(collectSubterms(Formula->operands()), [](Term T) {
        return T->isApplication() && !isRingOperation(T);
      }))
    return std::nullopt;
  return Polynomial::expand(
      Terms.sub(Formula->getOperand(0), Formula->getOperand(1)));
}

void Houdini::combineEquations(const InductionQueries::Visit &V,
                               ArrayRef<unsigned> Broken) {
  TermBuilder &Terms = P.getTerms();
  SmallVector<std::pair<Polynomial, BigInt>, 2> Errors;
  for (unsigned I : Broken)
    if (auto Sum = readEquation(Terms, Queries.getAll()[I].Formula))
      Errors.emplace_back(*Sum, Queries.evaluate(Queries.instantiate(
                                    V, Sum->toTerm(Terms, Sort::getInt()))));
  llvm::stable_sort(Errors, [](const auto &A, const auto &B) {
    return A.first.getCoefficients().size() < B.first.getCoefficients().size();
  });
  for (const auto &[Sum, Error] : llvm::drop_begin(Errors, !Errors.empty())) {
    const auto &[Pivot, PivotError] = Errors.front();
    Polynomial Kept;
    Kept.addMultiple(Sum, PivotError);
    Kept.addMultiple(Pivot, -Error);
    Kept.makePrimitive();
    if (llvm::all_of(Kept.getCoefficients(), [](const auto &Summand) {
          return Summand.second.bitLength() <= MaxCoefficientBits;
        }))
      add({V.Where, Kept.compareWithZero(Terms, Op::Eq, Sort::getInt())});
  }
}

/// Drops those of \p Checked that the model breaks. \returns whether any.
bool Houdini::dropBroken(BitVector Checked) {
  bool HasDropped = false;
  for (const InductionQueries::Visit &V : Queries.getVC().Obligations) {
    SmallVector<unsigned> Broken;
    for (unsigned I : Checked.set_bits())
      if (const Invariant &Candidate = Queries.getAll()[I];
          Candidate.Where == V.Where && Queries.holds(V.Condition) &&
          !Queries.holds(Queries.instantiate(V, Candidate.Formula)))
        Broken.push_back(I);
    for (unsigned I : Broken)
      for (BitVector *Set : {&Alive, &Supposed, &Open, &Checked})
        Set->reset(I);
    HasDropped |= !Broken.empty();
    combineEquations(V, Broken);
    Checked.resize(Alive.size(), true);
  }
  IsStable &= !HasDropped;
  return HasDropped;
}

void Houdini::checkSingly(unsigned Index) {
  BitVector One(Alive.size());
  One.set(Index);
  Satisfiability Answer = Queries.findBreach(Supposed, One);
  if (Answer == Satisfiability::Unsat ||
      (Answer == Satisfiability::Sat && dropBroken(Open)))
    return;
  for (BitVector *Set : {&Alive, &Supposed, &Open})
    Set->reset(Index);
  IsStable = false;
  WasCutShort = true;
}

/// \returns whether the open candidates are proved.
bool Houdini::checkTogether() {
  Satisfiability Answer = Queries.findBreach(Supposed, Open);
  if (Answer == Satisfiability::Unsat)
    return true;
  if (Answer == Satisfiability::Unknown || !dropBroken(Open)) {
    llvm::append_range(Singles, Open.set_bits());
    IsStable = true;
  }
  return false;
}

bool Houdini::step() {
  constexpr unsigned StepsPerProbe = 12;
  if (!Queries.isUsable() || Queries.getCost() >= MaxCost)
    return false;
  if (NumSteps++ % StepsPerProbe == 0 && !WantsSurvivors) {
    Satisfiability Fails = Queries.findFailure(Alive);
    return Fails == Satisfiability::Unsat ||
           (Fails == Satisfiability::Unknown && NumSteps > 1);
  }

  if (Open.none())
    openNextLoops();
  if (Open.none()) {
    Satisfiability Fails = Queries.findFailure(Alive);
    ProvesSafety = Fails == Satisfiability::Unsat;
    WasCutShort |= Fails == Satisfiability::Unknown;
    Survivors = Queries.select(Alive);
    return false;
  }
  // What is too hard together is taken singly, and dropped if it stays so.
  if (!Singles.empty()) {
    if (Open[Singles.front()])
      checkSingly(Singles.front());
    Singles.pop_front();
  } else if (std::exchange(IsStable, false) || checkTogether()) {
    Open.reset();
  }
  return true;
}

/// Shrinks \p Set until it is inductive. \returns false on failing to.
static bool shrinkToInductive(InductionQueries &Queries, BitVector &Set,
                              uint64_t MaxCost) {
  while (Queries.getCost() < MaxCost) {
    if (Satisfiability Answer = Queries.findBreach(Set, Set);
        Answer != Satisfiability::Sat)
      return Answer == Satisfiability::Unsat;
    for (const InductionQueries::Visit &V : Queries.getVC().Obligations)
      for (auto [Index, I] : llvm::enumerate(Queries.getAll()))
        if (Set[Index] && I.Where == V.Where && Queries.holds(V.Condition) &&
            !Queries.holds(Queries.instantiate(V, I.Formula)))
          Set.reset(Index);
  }
  return false;
}

Proof ts::minimizeProof(Problem &P, const Proof &Claim, uint64_t SolverBudget) {
  constexpr uint64_t MaxSize = 1 << 16, MaxQueries = 600;
  if (Claim.Invariants.empty())
    return Claim;
  // The longest are the first to go, but an equality says more than its size.
  auto Weight = [](const Invariant &I) {
    return collectSubterms(I.Formula).size() - (I.Formula->is(Op::Eq) ? 2 : 0) +
           (I.Formula->is(Op::Or) ? 2 : 0);
  };
  std::vector<Invariant> All = Claim.Invariants;
  llvm::stable_sort(All, [&](const Invariant &A, const Invariant &B) {
    return Weight(A) > Weight(B);
  });
  InductionQueries Queries(P, Claim.Plans, All, MaxSize, SolverBudget);
  if (!Queries.isUsable())
    return Claim;
  for (const Invariant &I : All)
    Queries.add(I);
  BitVector Needed(All.size(), true);
  uint64_t MaxCost = 1000 * MaxQueries + 2 * SolverBudget;
  for (size_t Chunk = llvm::bit_ceil(All.size()); Chunk > 0; Chunk /= 2)
    for (size_t First = 0; First < All.size() && Queries.getCost() < MaxCost;
         First += Chunk) {
      BitVector Fewer =
          BitVector(Needed).reset(First, std::min(First + Chunk, All.size()));
      if (Fewer != Needed &&
          Queries.findFailure(Fewer) == Satisfiability::Unsat &&
          shrinkToInductive(Queries, Fewer, MaxCost) &&
          Queries.findFailure(Fewer) == Satisfiability::Unsat)
        Needed = Fewer;
    }
  Proof Lean = Claim;
  Lean.Invariants = Queries.select(Needed);
  std::ranges::reverse(Lean.Invariants);
  return Lean;
}
