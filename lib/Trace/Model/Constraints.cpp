//===- Constraints.cpp - Keep path conditions small, and decide them ------===//

#include "Model/Constraints.h"
#include "llvm/ADT/MapVector.h"

using namespace ts;
using namespace ts::trace;

/// A few seconds at most, so that one hard guard leaves time for other paths.
static constexpr uint64_t QueryBudget = 20'000'000;

static void sortAndUnique(Conjunction &Conjuncts) {
  llvm::sort(Conjuncts, LinearSum::ById());
  Conjuncts.erase(llvm::unique(Conjuncts), Conjuncts.end());
}

ArrayRef<Term> Constraints::getSymbols(Term T) {
  if (!Algebra::isSymbolic(T))
    return {};
  auto [Entry, IsNew] = SymbolsOf.try_emplace(T);
  if (IsNew)
    Entry->second = Lists.get(collectVariables(T));
  return Entry->second.items();
}

/// Moves out the conjuncts that a chain of shared symbols ties to \p Symbols.
Conjunction Constraints::takeConnected(Conjunction &Path,
                                       llvm::DenseSet<Term> Symbols) {
  Conjunction Taken;
  size_t Before;
  do {
    Before = Taken.size();
    llvm::erase_if(Path, [&](Term Conjunct) {
      ArrayRef<Term> Own = getSymbols(Conjunct);
      if (llvm::none_of(Own, [&](Term S) { return Symbols.contains(S); }))
        return false;
      Symbols.insert(Own.begin(), Own.end());
      Taken.push_back(Conjunct);
      return true;
    });
    // Chains run along the order of creation, one way or the other.
    std::reverse(Path.begin(), Path.end());
  } while (Taken.size() > Before);
  return Taken;
}

/// Splits conjunctions and merges the bounds on each sum.
/// \returns false on a contradiction.
bool Constraints::normalize(Conjunction &Conjuncts) {
  Conjunction Pending = std::exchange(Conjuncts, {});
  llvm::MapVector<Term, Range> Ranges;
  llvm::SmallDenseSet<Term, 16> Seen;
  while (!Pending.empty()) {
    Term T = Pending.pop_back_val();
    if (T->isFalse())
      return false;
    if (T->isTrue() || !Seen.insert(T).second)
      continue;
    if (T->is(Op::And)) {
      llvm::append_range(Pending, T->operands());
    } else if (T->is(Op::Not) && T->getOperand(0)->is(Op::Or)) {
      for (Term Operand : T->getOperand(0)->operands())
        Pending.push_back(Values.negate(Operand));
    } else if (std::optional<Range::Comparison> C = Range::match(Values, T)) {
      Ranges.try_emplace(C->Subject, C->Subject)
          .first->second.restrict(C->Relation, C->Limit);
    } else {
      Conjuncts.push_back(T);
    }
  }
  for (const auto &[Subject, Allowed] : Ranges) {
    if (Allowed.isEmpty())
      return false;
    Allowed.describe(Values, Conjuncts);
  }
  return true;
}

/// The symbols of the primitive \p Sum whose choice alone can give it any value
/// of its sort.
SmallVector<Term, 2> Constraints::findAdjustable(const LinearSum &Sum) {
  SmallVector<Term, 2> Symbols;
  bool IsInteger = Sum.hasOnlyIntegerAtoms();
  for (const auto &[Atom, Coefficient] : Sum.Atoms)
    if (Atom->isVariable() &&
        (Atom->getSort().isReal() ||
         (IsInteger && Coefficient.getNumerator().abs() == 1)))
      Symbols.push_back(Atom);
  for (const auto &[Atom, Coefficient] : Sum.Atoms)
    if (!Atom->isVariable())
      for (Term Inner : getSymbols(Atom))
        llvm::erase(Symbols, Inner);
  return Symbols;
}

/// A symbol and its value, if \p Conjunct says exactly that.
std::optional<std::pair<Term, Term>> Constraints::solve(Term Conjunct) {
  if (Conjunct->isVariable())
    return std::pair(Conjunct, Values.getBool(true));
  if (Conjunct->is(Op::Not) && Conjunct->getOperand(0)->isVariable())
    return std::pair(Conjunct->getOperand(0), Values.getBool(false));
  std::optional<Range::Comparison> Equation = Range::match(Values, Conjunct);
  if (!Equation || Equation->Relation != Op::Eq)
    return std::nullopt;
  LinearSum Sum;
  Sum.add(Equation->Subject, 1);
  SmallVector<Term, 2> Symbols = findAdjustable(Sum);
  if (Symbols.empty())
    return std::nullopt;
  Term Newest = Symbols.back();
  Sum.Constant = -Equation->Limit;
  Sum.scale(-1 / Sum.Atoms[Newest]);
  Sum.Atoms.erase(Newest);
  return std::pair(Newest, Values.build(Newest->getSort(), std::move(Sum)));
}

bool Constraints::eliminateOne(Conjunction &Conjuncts, Bindings &Solved) {
  for (Term Conjunct : Conjuncts) {
    std::optional<std::pair<Term, Term>> Solution = solve(Conjunct);
    if (!Solution)
      continue;
    Bindings Step{{Solution->first, Solution->second}};
    for (Term &Other : Conjuncts)
      Other = Values.substitute(Other, Step);
    for (auto &[Symbol, Value] : Solved)
      Value = Values.substitute(Value, Step);
    Solved.insert(*Solution);
    return true;
  }
  return false;
}

/// Drops the bounds on each sum that can be made to meet them by a symbol which
/// occurs nowhere else and is not in \p Fixed. No range may be empty.
void Constraints::dropAdjustable(Conjunction &Conjuncts,
                                 const llvm::DenseSet<Term> &Fixed) {
  llvm::MapVector<Term, Conjunction> BySubject;
  for (Term Conjunct : Conjuncts) {
    std::optional<Range::Comparison> C = Range::match(Values, Conjunct);
    BySubject[C ? C->Subject : Conjunct].push_back(Conjunct);
  }
  llvm::SmallDenseMap<Term, unsigned, 16> Uses;
  for (const auto &[Subject, Group] : BySubject)
    for (Term Symbol : getSymbols(Subject))
      ++Uses[Symbol];
  auto IsAdjustable = [&](Term Subject) {
    auto IsFree = [&](Term S) { return Uses[S] == 1 && !Fixed.contains(S); };
    if (Subject->getSort().isBool() ||
        llvm::none_of(getSymbols(Subject), IsFree))
      return false;
    LinearSum Sum;
    Sum.add(Subject, 1);
    return llvm::any_of(findAdjustable(Sum), IsFree);
  };
  for (bool HasDropped = true; std::exchange(HasDropped, false);)
    for (auto &[Subject, Group] : BySubject)
      if (!Group.empty() && IsAdjustable(Subject)) {
        Group.clear();
        HasDropped = true;
        for (Term Symbol : getSymbols(Subject))
          --Uses[Symbol];
      }
  Conjuncts.clear();
  for (const auto &[Subject, Group] : BySubject)
    Conjuncts.append(Group);
}

Satisfiability Constraints::ask(Conjunction Conjuncts) {
  dropAdjustable(Conjuncts, {});
  if (Conjuncts.empty())
    return Satisfiability::Sat;
  sortAndUnique(Conjuncts);
  auto [Entry, IsNew] = Answers.try_emplace(Lists.get(Conjuncts).items());
  if (IsNew) {
    Solver Z3(Context, Limit);
    for (Term Conjunct : Conjuncts)
      Z3.add(Conjunct);
    Entry->second = Z3.check(QueryBudget);
  }
  return Entry->second;
}

Satisfiability Constraints::conjoin(Conjunction &Path, ArrayRef<Term> Added,
                                    Bindings &Solved) {
  llvm::DenseSet<Term> Symbols;
  for (Term Conjunct : Added)
    for (Term Symbol : getSymbols(Conjunct))
      Symbols.insert(Symbol);
  Conjunction Affected = takeConnected(Path, std::move(Symbols));
  llvm::append_range(Affected, Added);
  do
    if (!normalize(Affected))
      return Satisfiability::Unsat;
  while (eliminateOne(Affected, Solved));
  Path.append(Affected);
  sortAndUnique(Path);
  return ask(std::move(Affected));
}

Satisfiability Constraints::check(ArrayRef<Term> Path, ArrayRef<Term> Added) {
  Conjunction Copy(Path);
  Bindings Solved;
  return conjoin(Copy, Added, Solved);
}

void Constraints::forget(Conjunction &Path, const llvm::DenseSet<Term> &Live) {
  Path = takeConnected(Path, Live);
  dropAdjustable(Path, Live);
  sortAndUnique(Path);
}

std::optional<Rational> Constraints::findValue(ArrayRef<Term> Path,
                                               Term Symbol) {
  Solver Z3(Context, Limit);
  for (Term Conjunct : Path)
    Z3.add(Conjunct);
  if (Z3.check(QueryBudget) != Satisfiability::Sat)
    return std::nullopt;
  if (std::optional<std::pair<BigInt, BigInt>> Value = Z3.getRational(Symbol))
    return Rational(Value->first, Value->second);
  return std::nullopt;
}
