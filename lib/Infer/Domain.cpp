//===- Domain.cpp - Invariants that grow with the states shown ------------===//

// Variables fall into classes of equal ones, which only ever split. Over one
// variable of each class, the richer facts are chosen afresh from all the
// states that have been kept, whenever one arrives that is not covered.

#include "ts/Infer/Domain.h"

#include "ts/Infer/Candidates.h"
#include "ts/SMT/ArrayValue.h"
#include "ts/SMT/Polynomial.h"
#include "ts/SMT/Valuation.h"
#include "llvm/ADT/MapVector.h"

using namespace ts;

void Domain::clear() {
  Known = {Words.Variables};
  Leaders.clear();
  Constants.clear();
  Points.clear();
  States = {};
}

void Domain::openUp() {
  clear();
  Known.IsEmpty = false;
}

/// Splits the classes of equal variables by their entries in \p State.
template <typename T> bool Domain::split(ArrayRef<T> State) {
  bool IsFirst = std::exchange(Known.IsEmpty, false), Changed = IsFirst;
  Leaders.resize(State.size());
  Constants.resize(State.size());
  std::map<std::tuple<size_t, uint32_t, T>, size_t> Classes;
  for (auto [Index, Variable] : llvm::enumerate(variables())) {
    Sort S = Variable->getSort();
    size_t Leader =
        Classes.try_emplace({Leaders[Index], S.getKey(), State[Index]}, Index)
            .first->second;
    Changed |= std::exchange(Leaders[Index], Leader) != Leader;
    if (!IsFirst && !Constants[Index])
      continue;
    Term Now;
    if constexpr (std::is_same_v<T, Term>)
      Now = State[Index]->isConstant() ? State[Index] : nullptr;
    else
      Now = Terms.getConstant(S, State[Index]);
    Changed |= Now != Constants[Index];
    Constants[Index] = IsFirst || Now == Constants[Index] ? Now : nullptr;
  }
  return Changed;
}

bool Domain::widen(ArrayRef<Term> State) {
  assert(Level == Richness::Equalities && "other facts need points");
  bool Changed = split(State);
  if (Changed)
    rebuild();
  return Changed;
}

bool Domain::widen(const Point &State, bool IsSample) {
  // Few points are on some quadric, whatever the code does.
  constexpr size_t MinPoints = 32;
  Valuation Values(variables(), State);
  bool IsCovered =
      !split(ArrayRef(State)) &&
      llvm::all_of(
          Known.Definitions,
          [&](auto D) { return Values(D.first) == Values(D.second); }) &&
      llvm::all_of(Known.Constraints, [&](Term C) { return Values.holds(C); });
  if (IsCovered && (!IsSample || llvm::is_contained(Points, State)))
    return false;
  Points.push_back(State);
  States.add(variables(), State);
  if (IsCovered && (Level != Richness::Everything || Points.size() > MinPoints))
    return false;
  rebuild();
  return true;
}

void Domain::keepFirst(ArrayRef<Term> Candidates) {
  for (Term Candidate : Candidates)
    if (States.holds(Candidate))
      return Known.Constraints.push_back(Candidate);
}

/// Whether \p T is short and has small coefficients, unlike an accident of a
/// few points.
static bool isPlausible(Term T) {
  constexpr size_t MaxMonomials = 5;
  constexpr int64_t Small = 1 << 8;
  std::optional<Polynomial> Expanded = Polynomial::expand(T);
  return Expanded && Expanded->getCoefficients().size() <= MaxMonomials &&
         llvm::all_of(Expanded->getCoefficients(), [&](const auto &Entry) {
           return Entry.first.empty() ||
                  normalize(T->getSort(), Entry.second).abs() < Small;
         });
}

void Domain::findProducts(std::vector<Term> Free) {
  auto WithProducts = [&](ArrayRef<Term> Factors) {
    std::vector<Term> Columns = Factors;
    for (size_t I = 0; I < Factors.size(); ++I)
      for (size_t J = 0; J <= I; ++J)
        Columns.push_back(Terms.mul(Factors[I], Factors[J]));
    return Columns;
  };
  if (Free.front()->getSort().isInt())
    return llvm::append_range(Known.Constraints,
                              fit(WithProducts(Free)).Unsolved);
  // Words obey many quadratic equations by parity alone, so only those that
  // define a variable are kept.
  for (size_t I = Free.size(); I-- > 0 && Free.size() > 1;) {
    Term Defined = Free[I];
    std::vector<Term> Others = Free;
    Others.erase(Others.begin() + I);
    std::vector<Term> Columns = WithProducts(Others);
    Columns.push_back(Defined);
    if (Points.size() < Others.size() + 3)
      continue;
    for (auto [Variable, Definition] : fit(Columns).Solved)
      if (Variable == Defined && isPlausible(Definition)) {
        Known.Constraints.push_back(Terms.eq(Defined, Definition));
        Free = Others;
      }
  }
}

/// The 32-bit counters as the code extends them, if \p S has 64 bits. They are
/// in terms of the variables that their group has left free.
std::vector<Term> Domain::widenCounters(Sort S) {
  constexpr size_t MaxCounters = 4;
  if (S != Sort::getBits(64) || Words.Extensions.empty())
    return {};
  Substitution Solve = Known.getSolution(Terms);
  llvm::SetVector<Term> Counters;
  for (auto [Index, Leader] : llvm::enumerate(Leaders))
    if (Words.IsCompared[Index] && !Constants[Index] &&
        Counters.size() < MaxCounters &&
        variables()[Index]->getSort() == Sort::getBits(32))
      Counters.insert(Solve(variables()[Leader]));
  std::vector<Term> Wide;
  for (Op Extension : Words.Extensions)
    for (Term Counter : Counters)
      Wide.push_back(Terms.apply(Extension, Counter, S));
  return Wide;
}

void Domain::findEquations(ArrayRef<size_t> Group) {
  constexpr size_t MaxColumns = 40, MaxQuadratic = 6;
  std::vector<Term> Columns =
      widenCounters(variables()[Group.front()]->getSort());
  for (size_t Index : Group.take_back(MaxColumns))
    Columns.push_back(variables()[Index]);
  Equations Linear = fit(Columns);
  // How the counters relate is for their own group to say.
  std::erase_if(Linear.Solved, [](auto D) { return !D.first->isVariable(); });
  std::erase_if(Columns, [](Term T) { return !T->isVariable(); });
  llvm::append_range(Known.Definitions, Linear.Solved);
  llvm::append_range(Known.Constraints, Linear.Unsolved);
  for (auto [Variable, Definition] : Linear.Solved)
    std::erase(Columns, Variable);
  if (Level == Richness::Everything && !Columns.empty() &&
      Columns.size() <= MaxQuadratic &&
      (Words.Multiplies || Columns.front()->getSort().isInt()))
    findProducts(std::move(Columns));
}

/// Finds the arrays that differ from an earlier one in just a few cells.
void Domain::findCellDifferences(ArrayRef<size_t> Group) {
  constexpr size_t MaxCells = 4;
  SmallVector<size_t> Free;
  for (size_t Index : Group) {
    Term Array = variables()[Index];
    auto IsNear = [&](size_t Base) {
      std::set<int64_t> Cells;
      for (const Point &State : Points) {
        ArrayValue A = ArrayValue::unpack(State[Base]),
                   B = ArrayValue::unpack(State[Index]);
        if (A.Default != B.Default)
          return false;
        llvm::append_range(A.Elements, B.Elements);
        for (int64_t Cell : llvm::make_first_range(A.Elements))
          if (readElement(State[Base], Cell) != readElement(State[Index], Cell))
            Cells.insert(Cell);
      }
      if (Cells.size() > MaxCells)
        return false;
      Term Patched = variables()[Base];
      for (int64_t Cell : Cells) {
        Term At = Terms.getConstant(Array->getSort().getIndex(), Cell);
        Patched = Terms.apply(
            Op::Write, {Patched, At, Terms.apply(Op::Read, {Array, At})});
      }
      Known.Definitions.emplace_back(Array, Patched);
      return true;
    };
    if (llvm::none_of(llvm::reverse(Free), IsNear))
      Free.push_back(Index);
  }
}

void Domain::findOrders(ArrayRef<size_t> Group) {
  constexpr size_t MaxOrdered = 10;
  llvm::SetVector<size_t> Chosen;
  for (auto [Index, Leader] : llvm::enumerate(Leaders))
    if ((Level == Richness::Everything || Words.IsCompared[Index]) &&
        Chosen.size() < MaxOrdered && llvm::binary_search(Group, Leader))
      Chosen.insert(Leader);
  for (size_t I : Chosen) {
    Term X = variables()[I], Zero = Terms.getConstant(X->getSort(), 0);
    for (auto [Lower, Upper] : {std::pair(X, Zero), std::pair(Zero, X)})
      keepFirst(guessBounds(Terms, States, States.getAllRows(), Lower, Upper,
                            Words.Limits, /*IsSnug=*/false));
    for (size_t J : Chosen) {
      Term Y = variables()[J];
      if (I == J)
        continue;
      keepFirst(
          {Terms.lt(X, Y), Terms.le(X, Y), Terms.le(Terms.add(X, -1), Y)});
      if (Words.ComparesUnsigned && X->getSort().isBits())
        keepFirst({Terms.apply(Op::ULt, {X, Y}), Terms.apply(Op::ULe, {X, Y})});
    }
  }
}

void Domain::rebuild() {
  Known.Definitions.clear();
  Known.Constraints.clear();
  llvm::MapVector<uint32_t, std::vector<size_t>> Groups;
  // Counters come before the addresses that they may define.
  if (!Words.Extensions.empty())
    Groups[Sort::getBits(32).getKey()];
  for (auto [Index, Variable] : llvm::enumerate(variables()))
    if (!Constants[Index] && Leaders[Index] == Index)
      Groups[Variable->getSort().getKey()].push_back(Index);
  if (Level > Richness::Equalities) {
    for (ArrayRef<size_t> Group : llvm::make_second_range(Groups)) {
      if (Group.empty())
        continue;
      Sort S = variables()[Group.front()]->getSort();
      if (S.isArray())
        findCellDifferences(Group);
      if (!S.isIntegral())
        continue;
      findEquations(Group);
      findOrders(Group);
    }
    for (Term Test : Words.Tests)
      keepFirst({Test, Terms.negate(Test)});
    for (Term Guess : Words.Guesses)
      keepFirst(Guess);
  }
  for (auto [Index, Variable] : llvm::enumerate(variables()))
    if (Constants[Index] || Leaders[Index] != Index)
      Known.Definitions.emplace_back(
          Variable,
          Constants[Index] ? Constants[Index] : variables()[Leaders[Index]]);
}

void Domain::guessFromSamples(ArrayRef<BigInt> Numbers) {
  if (States.size() == 0 || Level == Richness::Equalities)
    return;
  LoopView View{.Comparisons = Words.Tests};
  std::erase_if(View.Comparisons, [](Term T) { return !T->isApplication(); });
  for (Substitution Solve = Known.getSolution(Terms); Term V : variables())
    if (Solve(V) == V)
      View.Phis.push_back({View.Variables.emplace_back(V), nullptr});
  for (CandidateKind Kind : {CandidateKind::Nonlinear, CandidateKind::Linear})
    llvm::append_range(Words.Guesses,
                       guessInvariants(Terms, View, States, Numbers, Kind));
  rebuild();
}
