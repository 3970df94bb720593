//===- Transition.cpp - A stretch of a run, for many states ---------------===//

// A cycle is accelerated by guessing and checking. Newton's forward differences
// over its first rounds give a polynomial X(n) for each variable, and the guess
// stands if one more round takes X(n) to X(n + 1), as an identity. A guard
// holds in every round if it is monotonic and holds at its lower end; that it
// is monotonic is in turn a guard, of a lower degree. This is the calculus of
// Frohn, "A Calculus for Modular Loop Acceleration", TACAS 2020.

#include "ts/Interpreter/Transition.h"

using namespace ts;
using UpdateMap = Transition::UpdateMap;

static constexpr size_t MaxGuards = 256;

static RationalPolynomial getCount() {
  return RationalPolynomial::of(MachineState::Count);
}

/// What \p Value is once \p Updates are made, in terms of the state before.
static RationalPolynomial after(const UpdateMap &Updates,
                                const RationalPolynomial &Value) {
  return Value.substitute([&](MachineState::Variable V) {
    auto Found = Updates.find(V);
    return Found == Updates.end() ? nullptr : &Found->second;
  });
}

static RationalPolynomial atRound(const RationalPolynomial &Value,
                                  const RationalPolynomial &Round) {
  return Value.substitute(MachineState::Count, Round);
}

static ArrayRef<RationalPolynomial::Summand>
withoutConstant(const RationalPolynomial &P) {
  return P.summands().drop_while(
      [](const RationalPolynomial::Summand &S) { return S.Factors.empty(); });
}

bool Guard::holdsIn(const MachineState &State) const {
  BigInt Numerator = Value.evaluateNumerator(State);
  return Is == NonNegative ? !Numerator.isNegative()
                           : (Numerator % Value.getDenominator()).isZero();
}

void Transition::require(Guard::Kind Is, RationalPolynomial Value) {
  if (Is == Guard::NonNegative)
    Value = Value * Value.getDenominator();
  else if (Value.getDenominator() == 1)
    return;
  Guard New{Is, std::move(Value)};
  IsVoid |= New.Value.isLost() || Guards.size() == MaxGuards;
  if (IsVoid || New.Value.isConstant()) {
    IsVoid = IsVoid || !New.holdsIn({});
    return;
  }
  for (Guard &Old : Guards) {
    if (Old == New)
      return;
    if (Is != Guard::NonNegative || Old.Is != Is ||
        withoutConstant(Old.Value) != withoutConstant(New.Value))
      continue;
    if (!Guard{Is, New.Value - Old.Value}.holdsIn({}))
      Old = std::move(New);
    return;
  }
  Guards.push_back(std::move(New));
}

void Transition::assign(Variable V, RationalPolynomial Value) {
  IsVoid |= Value.isLost();
  if (Value == RationalPolynomial::of(V))
    Updates.erase(V);
  else
    Updates[V] = std::move(Value);
}

void Transition::noteAccess(unsigned Global) {
  auto *Place = llvm::lower_bound(Accessed, Global);
  if (Place == Accessed.end() || *Place != Global)
    Accessed.insert(Place, Global);
}

SmallVector<Transition::Variable> Transition::collectReads() const {
  SmallVector<Variable> Reads;
  auto Collect = [&](const RationalPolynomial &P) {
    for (const RationalPolynomial::Summand &S : P.summands())
      llvm::append_range(Reads, S.Factors);
  };
  for (const Guard &G : Guards)
    Collect(G.Value);
  for (const auto &[V, Value] : Updates)
    Collect(Value);
  llvm::sort(Reads);
  Reads.erase(llvm::unique(Reads), Reads.end());
  return Reads;
}

Transition Transition::then(const Transition &Next) const {
  Transition Both = *this;
  Both.To = Next.To;
  Both.IsWatched |= Next.IsWatched;
  Both.IsVoid |= Next.IsVoid || To != Next.From;
  if (Both.IsVoid)
    return Both;
  for (const Guard &G : Next.Guards)
    Both.require(G.Is, after(Updates, G.Value));
  for (const auto &[V, Value] : Next.Updates)
    Both.assign(V, after(Updates, Value));
  for (unsigned Global : Next.Accessed)
    Both.noteAccess(Global);
  return Both;
}

Transition Transition::repeated(const RationalPolynomial &Times) const {
  Transition Result{From, To, {}, {}, Accessed, IsWatched, IsVoid};
  Result.require(Guard::Whole, Times);
  for (const Guard &G : Guards)
    Result.require(G.Is, atRound(G.Value, Times));
  for (const auto &[V, Value] : Updates)
    Result.assign(V, atRound(Value, Times));
  return Result;
}

/// The state after \p Start and then MachineState::Count times \p Round, if
/// that is a polynomial.
static std::optional<UpdateMap> findClosedForm(const UpdateMap &Start,
                                               const UpdateMap &Round) {
  constexpr int64_t MaxOrder = 5;
  UpdateMap Closed;
  for (const auto &[V, Next] : Round) {
    RationalPolynomial Difference = RationalPolynomial::of(V), Binomial = 1;
    for (int64_t Order = 0;; ++Order) {
      RationalPolynomial Initial = after(Start, Difference);
      if (Order > 0 && Difference == 0)
        break;
      Closed[V] = Closed[V] + Binomial * Initial;
      if (Order == MaxOrder || Closed[V].isLost())
        break;
      Difference = after(Round, Difference) - Difference;
      Binomial = Binomial * (getCount() - Order) / (Order + 1);
    }
  }
  for (const auto &[V, Next] : Round)
    if (after(Closed, Next) != atRound(Closed[V], getCount() + 1))
      return std::nullopt;
  return Closed;
}

/// Adds guards to \p T under which \p G holds in each round below the count.
static void requireThroughout(Transition &T, const Guard &G,
                              const MachineState &State) {
  int64_t Degree = G.Value.getDegreeIn(MachineState::Count);
  if (Degree == 0 || G.Is == Guard::Whole) {
    // A polynomial that is whole at so many places in a row always is.
    for (int64_t Round = 0; Round <= Degree; ++Round)
      T.require(G.Is, atRound(G.Value, Round));
    return;
  }
  RationalPolynomial Slope = atRound(G.Value, getCount() + 1) - G.Value;
  bool Falls = atRound(Slope, 0).evaluateNumerator(State).isNegative();
  requireThroughout(T, {G.Is, Falls ? -Slope : Slope}, State);
  T.require(G.Is, atRound(G.Value, Falls ? getCount() - 1 : 0));
}

Transition Transition::accelerate(const MachineState &State) const {
  // A variable that is overwritten needs a round to settle, and its copy two.
  constexpr unsigned MaxSettling = 2;
  Transition Result{
      From, From, {}, {}, Accessed, IsWatched, IsVoid || From != To};
  for (unsigned Settling = 0; Settling <= MaxSettling && !Result.IsVoid;
       ++Settling) {
    std::optional<UpdateMap> Closed = findClosedForm(Result.Updates, Updates);
    if (!Closed) {
      Result = Result.then(*this);
      continue;
    }
    Result.require(Guard::NonNegative, getCount() - (Settling ? 0 : 1));
    for (const Guard &G : Guards)
      requireThroughout(Result, {G.Is, after(*Closed, G.Value)}, State);
    Result.Updates.clear();
    for (auto &[V, Value] : *Closed)
      Result.assign(V, std::move(Value));
    return Settling ? Result.repeated(getCount() - 1) : Result;
  }
  Result.IsVoid = true;
  return Result;
}
