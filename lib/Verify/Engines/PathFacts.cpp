//===- PathFacts.cpp - What the branches of a path have shown -------------===//

#include "Engines/PathFacts.h"
#include "ts/SMT/Valuation.h"

using namespace ts;

/// A set of no more values than this is divided by trying each.
static constexpr uint64_t MaxTried = 256;

static bool isSmall(const ValueSet &Set) {
  uint64_t Count = 0;
  for (auto [Low, High] : Set)
    Count += std::min(uint64_t(High) - Low, MaxTried) + 1;
  return Count <= MaxTried;
}

auto PathReasoner::getSupport(Term Root) -> const Support & {
  if (Root->getId() < Supports.size() && Supports[Root->getId()].IsKnown)
    return Supports[Root->getId()];
  Supports.resize(Terms.getNumTerms());
  auto Find = [&](Term T) {
    Support &Own = Supports[T->getId()] = {.IsKnown = true};
    bool HasMany = false;
    for (Term Operand : T->operands()) {
      const Support &Part = Supports[Operand->getId()];
      HasMany |=
          Part.Variables && (!Part.Atom || (Own.Atom && Own.Atom != Part.Atom));
      Own.Atom = Part.Atom ? Part.Atom : Own.Atom;
      Own.Variables |= Part.Variables;
    }
    if (T->isVariable())
      Own.Variables = Mask(1) << NumVariables++ % 64;
    // A byte of an input is taken apart from the rest of it.
    bool IsAtom = T->isVariable() ||
                  (T->is(Op::Read) && T->getOperand(0)->isVariable() &&
                   T->getOperand(1)->isConstant()) ||
                  (T->is(Op::Trunc) && T->getOperand(0) == Own.Atom &&
                   T->getSort().getWidth() == 8);
    if (IsAtom || HasMany)
      Own.Atom =
          IsAtom && !T->getSort().isArray() && T->getSort().getWidth() <= 64
              ? T
              : nullptr;
  };
  visitBottomUp(
      Root, [&](Term T) { return Supports[T->getId()].IsKnown; }, Find);
  return Supports[Root->getId()];
}

const ValueSet *PathReasoner::intern(ValueSet Ranges) {
  llvm::sort(Ranges);
  ValueSet Merged;
  for (auto [Low, High] : Ranges)
    if (!Merged.empty() &&
        (Low == INT64_MIN || Low - 1 <= Merged.back().second))
      Merged.back().second = std::max(Merged.back().second, High);
    else
      Merged.emplace_back(Low, High);
  return &*Sets.insert(std::move(Merged)).first;
}

static auto findAtom(auto &Known, Term Atom) {
  return llvm::partition_point(Known.Sets, [&](const auto &Entry) {
    return Entry.first->getId() < Atom->getId();
  });
}

const ValueSet *PathReasoner::getSet(const PathFacts &Known, Term Atom) {
  if (const auto *Found = findAtom(Known, Atom);
      Found != Known.Sets.end() && Found->first == Atom)
    return Found->second;
  unsigned Width = Atom->getSort().getWidth();
  return Width ? intern({{llvm::minIntN(Width), llvm::maxIntN(Width)}})
               : intern({{0, 1}});
}

namespace {
/// A term of one atom, made ready to be evaluated at many values of that.
class UnaryFunction {
public:
  UnaryFunction(Term Root, Term Atom, SolverContext &Solvers);
  UnaryFunction(const UnaryFunction &) = delete;
  ~UnaryFunction() { Solvers.charge(1 + NumOperations / 64); }
  const BigInt &operator()(int64_t Argument);

private:
  SolverContext &Solvers;
  /// Operands come first, and the atom before them all.
  SmallVector<Term> Steps;
  SmallVector<SmallVector<unsigned, 3>> Operands;
  SmallVector<BigInt> Values;
  uint64_t NumOperations = 0;
};
} // namespace

UnaryFunction::UnaryFunction(Term Root, Term Atom, SolverContext &Solvers)
    : Solvers(Solvers), Steps{Atom}, Operands(1), Values(1) {
  llvm::SmallDenseMap<Term, unsigned, 16> Positions{{Atom, 0}};
  visitBottomUp(
      Root, [&](Term T) { return Positions.contains(T); },
      [&](Term T) {
        Positions[T] = Steps.size();
        Steps.push_back(T);
        Values.push_back(T->isConstant() ? T->getValue() : BigInt());
        for (auto &Own = Operands.emplace_back(); Term Operand : T->operands())
          Own.push_back(Positions.at(Operand));
      });
}

const BigInt &UnaryFunction::operator()(int64_t Argument) {
  Values.front() = Argument;
  for (auto [T, Own, Value] : llvm::zip_equal(Steps, Operands, Values))
    if (!Own.empty()) {
      std::optional<BigInt> Result =
          evaluateApplication(T, [&](size_t Index) -> const BigInt & {
            return Values[Own[Index]];
          });
      assert(Result && "only unbounded integers have a limit");
      Value = std::move(Result).value_or(0);
    }
  NumOperations += Steps.size();
  return Values.back();
}

std::optional<BigInt> PathReasoner::findValue(const PathFacts &Known, Term T) {
  Term Atom = getSupport(T).Atom;
  const auto *Found = Atom ? findAtom(Known, Atom) : Known.Sets.end();
  if (Found == Known.Sets.end() || Found->first != Atom ||
      Found->second->front().first != Found->second->back().second)
    return std::nullopt;
  return UnaryFunction(T, Atom, Solvers)(Found->second->front().first);
}

Range PathReasoner::findRange(const PathFacts &Known, Term Root) {
  llvm::SmallDenseMap<Term, Range, 16> Ranges;
  auto IsDone = [&](Term T) {
    constexpr size_t MaxTerms = 200;
    if (Ranges.contains(T))
      return true;
    Sort S = T->getSort();
    if (getAtom(T) == T)
      Ranges[T] = Interval(getSet(Known, T)->front().first,
                           getSet(Known, T)->back().second);
    else if (T->isConstant() && !S.isArray())
      Ranges[T] = Range::of(T->getValue());
    else if (!T->isApplication() || T->is(Op::Read) ||
             T->getOperand(0)->getSort().isArray() || Ranges.size() > MaxTerms)
      Ranges[T] = Range::getFull(S);
    return Ranges.contains(T);
  };
  visitBottomUp(Root, IsDone, [&](Term T) {
    Sort S = T->getSort(), Operand = T->getOperand(0)->getSort();
    Range Result = Ranges.at(T->getOperand(0)),
          Last = Ranges.at(T->operands().back());
    if (T->is(Op::Ite))
      Result = Result.isSingle()
                   ? Ranges.at(T->getOperand(Result.getSingle() ? 1 : 2))
                   : Last.join(Ranges.at(T->getOperand(1)), S);
    else
      for (Term Next : T->operands().drop_front(T->operands().size() > 1))
        Result = Range::apply(T->getOp(), S, Operand, Result, Ranges.at(Next));
    Ranges[T] = Result;
  });
  Solvers.charge(1 + Ranges.size() / 8);
  return Ranges.at(Root);
}

const ValueSet *PathReasoner::findValues(const PathFacts &Known, Term T) {
  Sort S = T->getSort();
  if (S.isArray() || S.getWidth() > 64)
    return nullptr;
  Term Atom = getAtom(T);
  const ValueSet *Given = Atom ? getSet(Known, Atom) : nullptr;
  if (Atom == T)
    return Given;
  if (!Given || !isSmall(*Given)) {
    Interval Bounds = findRange(Known, T).meet(Range::getFull(S)).getBounds();
    return Bounds.isEmpty() ? nullptr
                            : intern({{Bounds.getLow(), Bounds.getHigh()}});
  }
  const ValueSet *&Image = Images[{T, Given}];
  if (Image)
    return Image;
  ValueSet Found;
  UnaryFunction ValueAt(T, Atom, Solvers);
  for (auto [Low, High] : *Given)
    for (uint64_t Step = 0; Step <= uint64_t(High) - Low; ++Step) {
      int64_t Value = ValueAt(Low + int64_t(Step)).getSmall();
      Found.emplace_back(Value, Value);
    }
  return Image = intern(std::move(Found));
}

/// Where \p Condition may change, if it only compares the atom with constants.
std::optional<std::set<int64_t>> PathReasoner::findBreaks(Term Condition,
                                                          Term Atom) {
  unsigned Width = Atom->getSort().getWidth();
  // The terms that are the atom plus a constant, perhaps extended.
  llvm::DenseMap<Term, BigInt> Offsets{{Atom, 0}};
  std::set<int64_t> Breaks;
  for (Term T : collectSubterms(Condition)) {
    const Term *Moving = llvm::find_if(
        T->operands(), [&](Term Operand) { return Offsets.contains(Operand); });
    if (Moving == T->operands().end())
      continue;
    BigInt Offset = Offsets.at(*Moving);
    Term Other = T->operands().front() == *Moving ? T->operands().back()
                                                  : T->operands().front();
    if (T->is(Op::ZExt) || T->is(Op::SExt))
      Offsets[T] = Offset;
    else if (T->is(Op::Add) && *Moving == Atom && Other->isConstant())
      Offsets[T] = Other->getValue();
    else if (isComparison(T->getOp()) && Other->isConstant())
      for (const BigInt &At : {Other->getValue(), Other->getValue() + 1,
                               BigInt(), BigInt(llvm::minIntN(Width))})
        Breaks.insert((At - Offset).wrapSigned(Width).getSmall());
    else
      return std::nullopt;
  }
  return Breaks;
}

auto PathReasoner::divide(Term Condition, Term Atom, const ValueSet *Set)
    -> std::optional<Halves> {
  if (auto Known = Divisions.find({Condition, Set}); Known != Divisions.end())
    return Known->second;
  std::optional<std::set<int64_t>> Breaks =
      Atom->getSort().isBool() ? std::nullopt : findBreaks(Condition, Atom);
  if (!Breaks && !isSmall(*Set))
    return Divisions[{Condition, Set}] = std::nullopt;

  std::array<ValueSet, 2> ByTruth;
  UnaryFunction TruthAt(Condition, Atom, Solvers);
  for (auto [Low, High] : *Set)
    for (int64_t Start = Low;;) {
      int64_t End = Start;
      if (Breaks) {
        auto Next = Breaks->upper_bound(Start);
        End = Next == Breaks->end() ? High : std::min(High, *Next - 1);
      }
      ByTruth[!TruthAt(Start).isZero()].emplace_back(Start, End);
      if (End == High)
        break;
      Start = End + 1;
    }
  return Divisions[{Condition, Set}] =
             Halves{intern(ByTruth[0]), intern(ByTruth[1])};
}

/// Whether \p Formulas have a chain of comparisons from \p Low up to \p High.
static bool ordersAbove(ArrayRef<Term> Formulas, Term Low, Term High,
                        bool Strictly) {
  SmallVector<std::pair<Term, bool>, 16> Reached{{Low, !Strictly}};
  for (size_t Next = 0; Next < Reached.size(); ++Next)
    for (auto [From, Suffices] = Reached[Next]; Term Formula : Formulas) {
      bool IsStrict = Formula->is(Op::Not);
      Term Test = IsStrict ? Formula->getOperand(0) : Formula;
      if (!Test->is(Op::Le) || Test->getOperand(IsStrict) != From)
        continue;
      std::pair To(Test->getOperand(!IsStrict), Suffices || IsStrict);
      if (To == std::pair(High, true))
        return true;
      if (!llvm::is_contained(Reached, To))
        Reached.push_back(To);
    }
  return false;
}

void PathReasoner::splitByFormula(const PathFacts &Known, Term Condition,
                                  Visitor Visit) {
  assert(Condition->isApplication() && "a Boolean variable is an atom");
  Term Cases[] = {Terms.negate(Condition), Condition},
       First = Condition->operands().front(),
       Last = Condition->operands().back();
  for (bool Holds : {false, true})
    if (llvm::is_contained(Known.Formulas, Cases[Holds]) ||
        (Condition->is(Op::Le) &&
         ordersAbove(Known.Formulas, Holds ? First : Last, Holds ? Last : First,
                     !Holds)))
      return Visit(Known, Holds);
  if (Range Truth = findRange(Known, Condition); Truth.isSingle())
    return Visit(Known, Truth.getSingle() != 0);
  // Sorting tests little else than the order of its inputs.
  bool IsOpen = Condition->is(Op::Le) && getSupport(First).Atom == First &&
                getSupport(Last).Atom == Last;
  for (bool Holds : {false, true}) {
    PathFacts More = Known;
    More.Formulas.push_back(Cases[Holds]);
    if (!IsOpen && !isPossible(More, getVariables(Condition))) {
      if (!Holds)
        return Visit(Known, true);
      continue;
    }
    Visit(std::move(More), Holds);
  }
}

void PathReasoner::split(PathFacts Known, Term Condition, Visitor Visit) {
  if (Condition->isConstant())
    return Visit(std::move(Known), Condition->isTrue());
  if (Condition->is(Op::Not))
    return split(
        std::move(Known), Condition->getOperand(0),
        [&](PathFacts Case, bool Holds) { Visit(std::move(Case), !Holds); });

  Term Atom = getSupport(Condition).Atom;
  if (std::optional<Halves> Parts =
          Atom ? divide(Condition, Atom, getSet(Known, Atom)) : std::nullopt) {
    if (Parts->IfFalse->empty() || Parts->IfTrue->empty())
      return Visit(std::move(Known), Parts->IfFalse->empty());
    Mask Own = getVariables(Atom);
    bool IsTied = llvm::any_of(Known.Formulas, [&](Term Formula) {
      return getVariables(Formula) & Own;
    });
    auto *Entry = findAtom(Known, Atom);
    if (Entry == Known.Sets.end() || Entry->first != Atom)
      Entry = Known.Sets.insert(Entry, {Atom, nullptr});
    for (bool Holds : {false, true})
      if (Entry->second = Holds ? Parts->IfTrue : Parts->IfFalse;
          !IsTied || isPossible(Known, Own))
        Visit(Known, Holds);
    return;
  }
  // An operand at a time, as each may be about one atom.
  constexpr size_t MaxOperands = 16;
  if ((!Condition->is(Op::And) && !Condition->is(Op::Or)) ||
      Condition->operands().size() > MaxOperands)
    return splitByFormula(Known, Condition, Visit);
  bool Settles = Condition->is(Op::Or);
  ArrayRef<Term> Rest = Condition->operands().drop_front();
  split(std::move(Known), Condition->getOperand(0),
        [&](PathFacts Case, bool Holds) {
          if (Holds == Settles)
            Visit(std::move(Case), Holds);
          else
            split(std::move(Case),
                  Settles ? Terms.disjoin(Rest) : Terms.conjoin(Rest), Visit);
        });
}

auto PathReasoner::project(PathFacts &Known, Mask Live) -> Mask {
  for (Mask Before = 0; std::exchange(Before, Live) != Live;)
    for (Term Formula : Known.Formulas)
      if (getVariables(Formula) & Live)
        Live |= getVariables(Formula);
  llvm::erase_if(Known.Formulas,
                 [&](Term Formula) { return !(getVariables(Formula) & Live); });
  llvm::erase_if(Known.Sets, [&](const auto &Entry) {
    return !(getVariables(Entry.first) & Live);
  });
  return Live;
}

PathFacts PathReasoner::join(const PathFacts &A, const PathFacts &B) {
  assert(A.Formulas == B.Formulas && "only sets can be joined");
  PathFacts Both{.Formulas = A.Formulas};
  for (auto [Atom, Set] : A.Sets) {
    const auto *Other = findAtom(B, Atom);
    if (Other == B.Sets.end() || Other->first != Atom)
      continue;
    if (Other->second != Set) {
      ValueSet Ranges = *Set;
      llvm::append_range(Ranges, *Other->second);
      Set = intern(std::move(Ranges));
    }
    Both.Sets.emplace_back(Atom, Set);
  }
  return Both;
}

Term PathReasoner::describe(PathFacts Known, Mask Variables) {
  project(Known, Variables);
  for (auto [Atom, Set] : Known.Sets) {
    SmallVector<Term> Ranges;
    for (auto [Low, High] : *Set) {
      Term Least = Terms.getConstant(Atom->getSort(), Low),
           Most = Terms.getConstant(Atom->getSort(), High);
      Ranges.push_back(
          Low == High ? Terms.eq(Atom, Least)
          : Atom->getSort().isBool()
              ? Terms.getBool(true)
              : Terms.conjoin(Terms.le(Least, Atom), Terms.le(Atom, Most)));
    }
    Known.Formulas.push_back(Terms.disjoin(Ranges));
  }
  return Terms.conjoin(Known.Formulas);
}

bool PathReasoner::isPossible(const PathFacts &Known, Mask Variables) {
  constexpr uint64_t SolverBudget = 200000, CostOfUnknown = 100;
  Term Formula = describe(Known, Variables);
  auto [Answer, IsNew] = Answers.try_emplace(Formula);
  if (IsNew) {
    Satisfiability Found = (Prover ? *Prover : Prover.emplace(Solvers, Limit))
                               .check(SolverBudget, Formula);
    NumQueries += Found == Satisfiability::Unknown ? CostOfUnknown : 1;
    Answer->second = Found != Satisfiability::Unsat;
  }
  return Answer->second;
}

bool PathReasoner::isPossible(const PathFacts &Known) {
  return isPossible(Known, ~Mask(0));
}
