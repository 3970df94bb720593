//===- Equations.cpp - Solving wrapping equations by hand -----------------===//

#include "ts/SMT/Equations.h"
#include "ts/SMT/Polynomial.h"
#include "llvm/ADT/PointerIntPair.h"
#include "llvm/ADT/SetVector.h"

using namespace ts;

namespace {
/// `Difference == 0`, wherever the premises hold.
struct Equation {
  Term Difference;
  SmallVector<Term, 4> Premises;
};

/// Gaussian elimination, of the variables that occur alone and with a factor of
/// one.
class Eliminator {
public:
  explicit Eliminator(TermBuilder &Terms) : Terms(Terms) {}
  void suppose(Term Equality);
  /// \returns null if nothing is gained.
  Term simplify(Term Equality);

private:
  struct Solution {
    Substitution Replace;
    SmallVector<Term, 4> Premises;
  };
  Equation reduce(Term Equality);
  Term match(Term Equality, const Equation &Goal);

  TermBuilder &Terms;
  std::vector<Solution> Solutions;
  /// The non-linear equalities that were supposed, and gave no solution.
  SmallVector<Term, 4> Unsolved;
};
} // namespace

static Term getDifference(TermBuilder &Terms, Term Equality) {
  return Terms.sub(Equality->getOperand(0), Equality->getOperand(1));
}

Equation Eliminator::reduce(Term Equality) {
  Equation E{getDifference(Terms, Equality)};
  for (Solution &S : Solutions)
    if (Term Next = S.Replace(E.Difference);
        Next != std::exchange(E.Difference, Next))
      for (Term Premise : S.Premises)
        if (!llvm::is_contained(E.Premises, Premise))
          E.Premises.push_back(Premise);
  return E;
}

void Eliminator::suppose(Term Equality) {
  constexpr size_t MaxSolutions = 12;
  // One that fixes a variable is likely to hold only on some branch.
  if (Solutions.size() == MaxSolutions || collectVariables(Equality).size() < 2)
    return;
  Equation E = reduce(Equality);
  std::optional<Polynomial> Sum = Polynomial::expand(E.Difference);
  if (!Sum)
    return;
  Sort S = E.Difference->getSort();
  // The newest variables come last, and are the ones that a loop changes.
  for (const auto &[Factors, Coefficient] :
       llvm::reverse(Sum->getCoefficients())) {
    if (Factors.size() != 1 || !Factors[0]->isVariable() ||
        Coefficient.abs() != 1)
      continue;
    Polynomial Others = *Sum;
    Others.add(Factors, -Coefficient);
    Term Rest = Others.toTerm(Terms, S);
    if (llvm::is_contained(collectVariables(Rest), Factors[0]))
      continue;
    E.Premises.push_back(Equality);
    Solutions.push_back({Substitution(Terms), E.Premises});
    return Solutions.back().Replace.set(Factors[0],
                                        Terms.mul(Rest, -Coefficient));
  }
  if (Unsolved.size() < MaxSolutions && isNonlinear(Equality))
    Unsolved.push_back(Equality);
}

/// \returns premises under which \p Goal is one of the unsolved, or null.
Term Eliminator::match(Term Equality, const Equation &Goal) {
  for (Term Known : Unsolved) {
    Equation E = reduce(Known);
    if (Known == Equality ||
        E.Difference->getSort() != Goal.Difference->getSort())
      continue;
    for (Op O : {Op::Add, Op::Sub})
      if (std::optional<Polynomial> Rest = Polynomial::expand(
              Terms.apply(O, {Goal.Difference, E.Difference}));
          Rest && Rest->compareWithZero(Terms, Op::Eq, E.Difference->getSort())
                      ->isTrue())
        return Terms.conjoin(
            {Known, Terms.conjoin(E.Premises), Terms.conjoin(Goal.Premises)});
  }
  return nullptr;
}

Term Eliminator::simplify(Term Equality) {
  Equation E = reduce(Equality);
  if (Term Premises = isNonlinear(Equality) ? match(Equality, E) : nullptr)
    return Terms.disjoin(Premises, Equality);
  if (E.Premises.empty() || llvm::is_contained(E.Premises, Equality))
    return nullptr;
  std::optional<Polynomial> Before = Polynomial::expand(
                                getDifference(Terms, Equality)),
                            After = Polynomial::expand(E.Difference);
  if (!Before || !After ||
      After->getCoefficients().size() > Before->getCoefficients().size())
    return nullptr;
  return Terms.ite(
      Terms.conjoin(E.Premises),
      After->compareWithZero(Terms, Op::Eq, E.Difference->getSort()), Equality);
}

Term ts::reduceEquations(TermBuilder &Terms, Term Formula) {
  constexpr size_t MaxEquations = 48;
  // Each part of the formula's skeleton, and whether it should be true.
  llvm::SetVector<llvm::PointerIntPair<Term, 1, bool>> Parts;
  std::vector<Term> Supposed, Denied;
  Parts.insert({Formula, true});
  for (size_t Next = 0; Next < Parts.size(); ++Next) {
    auto [T, Holds] = Parts[Next];
    if (T->is(Op::And) || T->is(Op::Or) || T->is(Op::Not))
      for (Term Operand : T->operands())
        Parts.insert({Operand, Holds != T->is(Op::Not)});
    else if (T->is(Op::Eq) && T->getOperand(0)->getSort().isBits())
      (Holds ? Supposed : Denied).push_back(T);
  }
  // A loop that counts up to a limit ends with two bounds that meet.
  if (llvm::any_of(Denied, isNonlinear))
    for (auto [T, Holds] : Parts)
      if (Holds && T->is(Op::Le) && T->getOperand(0)->getSort().isBits() &&
          Parts.contains({Terms.le(T->getOperand(1), T->getOperand(0)), true}))
        Supposed.push_back(Terms.eq(T->getOperand(0), T->getOperand(1)));
  std::erase_if(Supposed, [](Term T) { return !T->is(Op::Eq); });
  if (Supposed.empty() || Denied.empty())
    return Formula;

  // What a branch tests is both supposed and denied, so it is tried last.
  std::ranges::stable_partition(
      Supposed, [&](Term T) { return !Parts.contains({T, false}); });
  Eliminator Known(Terms);
  for (Term Equality : ArrayRef(Supposed).take_front(MaxEquations))
    Known.suppose(Equality);
  Substitution Simplify(Terms);
  for (Term Equality : ArrayRef(Denied).take_front(MaxEquations))
    if (Term Simpler = Known.simplify(Equality))
      Simplify.set(Equality, Simpler);
  return Simplify(Formula);
}
