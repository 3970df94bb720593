//===- Domain.cpp - What is known of both states at a node ----------------===//

#include "Proof/Domain.h"

#include "ts/SMT/ArrayValue.h"
#include "ts/SMT/Polynomial.h"
#include "llvm/ADT/MapVector.h"

using namespace ts;
using namespace ts::equiv;

void Domain::openUp() {
  clear();
  IsReached = true;
}

/// Splits the classes of equal variables by their entries in \p State.
template <typename T> bool Domain::split(ArrayRef<T> State) {
  TermBuilder &Terms = P.get().Terms;
  bool IsFirst = !std::exchange(IsReached, true), Changed = IsFirst;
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
  constexpr size_t MinPoints = 32;
  Valuation Values(variables(), State);
  if (!split(ArrayRef(State)) &&
      llvm::all_of(
          Definitions,
          [&](auto D) { return Values(D.first) == Values(D.second); }) &&
      llvm::all_of(Constraints, [&](Term C) { return Values.holds(C); }) &&
      !(IsSample && Level == Richness::Everything &&
        Points.size() < MinPoints && !llvm::is_contained(Points, State)))
    return false;
  Points.push_back(State);
  AtPoints.push_back(std::move(Values));
  rebuild();
  return true;
}

void Domain::keepFirst(ArrayRef<Term> Candidates) {
  for (Term Candidate : Candidates)
    if (llvm::all_of(AtPoints,
                     [&](Valuation &V) { return V.holds(Candidate); }))
      return Constraints.push_back(Candidate);
}

Equations Domain::fit(ArrayRef<Term> Columns) {
  std::vector<Point> Rows;
  for (Valuation &Values : AtPoints)
    Rows.push_back(Values(Columns));
  return fitEquations(P.get().Terms, Columns, Rows);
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
  TermBuilder &Terms = P.get().Terms;
  auto WithProducts = [&](ArrayRef<Term> Factors) {
    std::vector<Term> Columns = Factors;
    for (size_t I = 0; I < Factors.size(); ++I)
      for (size_t J = 0; J <= I; ++J)
        Columns.push_back(Terms.mul(Factors[I], Factors[J]));
    return Columns;
  };
  if (Free.front()->getSort().isInt())
    return llvm::append_range(Constraints, fit(WithProducts(Free)).Unsolved);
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
        Constraints.push_back(Terms.eq(Defined, Definition));
        Free = Others;
      }
  }
}

void Domain::findEquations(ArrayRef<size_t> Group) {
  constexpr size_t MaxColumns = 40, MaxQuadratic = 6;
  std::vector<Term> Columns;
  for (size_t Index : Group.take_back(MaxColumns))
    Columns.push_back(variables()[Index]);
  Equations Linear = fit(Columns);
  llvm::append_range(Definitions, Linear.Solved);
  llvm::append_range(Constraints, Linear.Unsolved);
  for (auto [Variable, Definition] : Linear.Solved)
    std::erase(Columns, Variable);
  if (Level == Richness::Everything && !Columns.empty() &&
      Columns.size() <= MaxQuadratic &&
      (P.get().Multiplies || Columns.front()->getSort().isInt()))
    findProducts(std::move(Columns));
}

/// Finds the arrays that differ from an earlier one in just a few cells.
void Domain::findCellDifferences(ArrayRef<size_t> Group) {
  constexpr size_t MaxCells = 4;
  TermBuilder &Terms = P.get().Terms;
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
      Definitions.emplace_back(Array, Patched);
      return true;
    };
    if (llvm::none_of(llvm::reverse(Free), IsNear))
      Free.push_back(Index);
  }
}

/// The tightest of the programs' limits, and their neighbours, on each side.
void Domain::findBounds(size_t Index) {
  constexpr size_t MaxLimits = 6;
  TermBuilder &Terms = P.get().Terms;
  Term X = variables()[Index];
  std::vector<BigInt> Limits = P.get().getLimits();
  std::ranges::sort(Limits, {}, &BigInt::abs);
  std::set<BigInt> Marks;
  for (const BigInt &Limit : ArrayRef(Limits).take_front(MaxLimits))
    for (int Offset : {-1, 0, 1})
      Marks.insert(normalize(X->getSort(), Limit + Offset));

  auto [Least, Most] = std::ranges::minmax_element(
      Points, {}, [&](const Point &State) { return State[Index]; });
  if (auto Above = Marks.lower_bound((*Most)[Index]); Above != Marks.end())
    Constraints.push_back(Terms.le(X, Terms.getConstant(X->getSort(), *Above)));
  if (auto Past = Marks.upper_bound((*Least)[Index]); Past != Marks.begin())
    Constraints.push_back(
        Terms.le(Terms.getConstant(X->getSort(), *--Past), X));
}

void Domain::findOrders(ArrayRef<size_t> Group) {
  constexpr size_t MaxOrdered = 10;
  TermBuilder &Terms = P.get().Terms;
  llvm::SetVector<size_t> Chosen;
  for (auto [Index, Leader] : llvm::enumerate(Leaders))
    if ((Level == Richness::Everything || Words.IsCompared[Index]) &&
        Chosen.size() < MaxOrdered && llvm::binary_search(Group, Leader))
      Chosen.insert(Leader);
  for (size_t I : Chosen) {
    findBounds(I);
    for (size_t J : Chosen) {
      Term X = variables()[I], Y = variables()[J];
      if (I == J)
        continue;
      keepFirst(
          {Terms.lt(X, Y), Terms.le(X, Y), Terms.le(Terms.add(X, -1), Y)});
      if (P.get().ComparesUnsigned && X->getSort().isBits())
        keepFirst({Terms.apply(Op::ULt, {X, Y}), Terms.apply(Op::ULe, {X, Y})});
    }
  }
}

void Domain::rebuild() {
  Definitions.clear();
  Constraints.clear();
  llvm::MapVector<uint32_t, std::vector<size_t>> Groups;
  for (auto [Index, Variable] : llvm::enumerate(variables()))
    if (!Constants[Index] && Leaders[Index] == Index)
      Groups[Variable->getSort().getKey()].push_back(Index);
  if (Level > Richness::Equalities) {
    for (ArrayRef<size_t> Group : llvm::make_second_range(Groups)) {
      Sort S = variables()[Group.front()]->getSort();
      if (S.isArray())
        findCellDifferences(Group);
      if (!S.isIntegral())
        continue;
      findEquations(Group);
      findOrders(Group);
    }
    for (Term Test : Words.Tests)
      keepFirst({Test, P.get().Terms.negate(Test)});
    for (Term Guess : Words.Guesses)
      keepFirst(Guess);
  }
  for (auto [Index, Variable] : llvm::enumerate(variables()))
    if (Constants[Index] || Leaders[Index] != Index)
      Definitions.emplace_back(Variable, Constants[Index]
                                             ? Constants[Index]
                                             : variables()[Leaders[Index]]);
}

Substitution Domain::getSolution() const {
  llvm::DenseMap<Term, Term> Solved;
  Substitution Solution(P.get().Terms);
  for (auto [Variable, Definition] : Definitions) {
    Term Known = Solved.lookup(Definition);
    Solution.set(Variable, Solved[Variable] = Known ? Known : Definition);
  }
  return Solution;
}

Term Domain::getConstraint() const {
  TermBuilder &Terms = P.get().Terms;
  return IsReached ? getSolution()(Terms.conjoin(Constraints))
                   : Terms.getBool(false);
}

Term Domain::unify(Term T) const {
  std::vector<Term> Renamed = variables();
  for (size_t I = 0; I < Leaders.size(); ++I)
    for (size_t J = 0; J < I; ++J)
      if (Leaders[I] == Leaders[J] &&
          variables()[I]->getName().drop_back() == variables()[J]->getName())
        Renamed[I] = variables()[J];
  return P.get().Logic.substitute(T, variables(), Renamed);
}

Term Domain::covers(ArrayRef<Term> State) const {
  TermBuilder &Terms = P.get().Terms;
  if (!IsReached)
    return Terms.getBool(false);
  Substitution Insert(Terms);
  for (auto [Variable, Held] : llvm::zip_equal(variables(), State))
    Insert.set(Variable, Held);
  std::vector<Term> Parts;
  for (auto [Variable, Definition] : Definitions)
    Parts.push_back(P.get().Logic.equal(Insert(Variable), Insert(Definition)));
  for (Term Constraint : Constraints)
    if (Term Fact = Insert(Constraint); Fact->is(Op::Eq))
      Parts.push_back(
          P.get().Logic.equal(Fact->getOperand(0), Fact->getOperand(1)));
    else
      Parts.push_back(Fact);
  return Terms.conjoin(Parts);
}

std::vector<Term> Domain::getFacts() const {
  std::vector<Term> Facts;
  for (auto [Variable, Definition] : Definitions)
    Facts.push_back(P.get().Terms.eq(Variable, Definition));
  llvm::append_range(Facts, Constraints);
  return Facts;
}
