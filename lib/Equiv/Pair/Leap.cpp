//===- Leap.cpp - Many iterations of a silent loop at once ----------------===//

#include "Pair/Leap.h"
#include "Pair/Rewrite.h"
#include "Pair/Shortcuts.h"
#include "ts/SMT/Polynomial.h"
#include "llvm/ADT/SetVector.h"

using namespace ts;
using namespace ts::equiv;

namespace {
class LoopSolver {
public:
  LoopSolver(Oracle &Logic, const Iteration &Pass, ArrayRef<Term> Start);
  std::optional<std::vector<Term>> solve(Term Context);

private:
  /// \p T in the state after Passes, as far as that is known.
  Term later(Term T) { return Logic.substitute(T, Pass.Variables, Forms); }
  Term atStart(Term T) { return Logic.substitute(T, Pass.Variables, Start); }
  /// The positions of the variables in \p T.
  SmallVector<size_t> getUses(Term T) const;
  Term countPasses(Term Test);
  Term getIncrement(Term Next, size_t Index);
  Term sumUp(Term Increment);
  Term findForm(size_t Index);
  Term nameRecurrence(size_t Index);

  Oracle &Logic;
  TermBuilder &Terms = Logic.Terms;
  const Iteration &Pass;
  ArrayRef<Term> Start;
  llvm::DenseMap<Term, size_t> Positions;
  /// A variable. On words it has no sign.
  Term Passes = nullptr;
  /// The value of each variable after that many; or the variable, if that is
  /// not yet known.
  std::vector<Term> Forms;
};
} // namespace

LoopSolver::LoopSolver(Oracle &Logic, const Iteration &Pass,
                       ArrayRef<Term> Start)
    : Logic(Logic), Pass(Pass), Start(Start) {
  for (auto [Index, Variable] : llvm::enumerate(Pass.Variables)) {
    Positions[Variable] = Index;
    Forms.push_back(Pass.Next[Index] == Variable ? Start[Index] : Variable);
  }
}

SmallVector<size_t> LoopSolver::getUses(Term T) const {
  SmallVector<size_t> Uses;
  for (Term Part : Logic.collect(T))
    if (auto Found = Positions.find(Part); Found != Positions.end())
      Uses.push_back(Found->second);
  return Uses;
}

/// A guess at how often \p Test holds if it does at the start, or null.
Term LoopSolver::countPasses(Term Test) {
  bool IsNegated = Test->is(Op::Not);
  Test = IsNegated ? Test->getOperand(0) : Test;
  if (!Test->isApplication() || !isComparison(Test->getOp()) ||
      !Test->getOperand(0)->getSort().isIntegral())
    return nullptr;
  Term Gap =
      Terms.sub(Test->getOperand(!IsNegated), Test->getOperand(IsNegated));
  Sort S = Gap->getSort();
  std::optional<Polynomial> Change = Polynomial::expand(
      later(Terms.sub(Gap, Logic.substitute(Gap, Pass.Variables, Pass.Next))));
  Term Fall = Change ? Change->toTerm(Terms, S) : nullptr;
  if (!Fall || !Fall->isConstant())
    return nullptr;
  if (Test->is(Op::Eq))
    return IsNegated && Fall->getValue().abs() == 1
               ? Terms.mul(atStart(Gap), Fall)
               : nullptr;
  if (Fall->getValue().sign() <= 0)
    return nullptr;
  return Terms.add(
      applyRewriting(Terms, S.isInt() ? Op::Div : Op::UDiv,
                     {Terms.add(atStart(Gap), -int(IsNegated)), Fall}),
      1);
}

/// What \p Next adds to the variable at \p Index; null if it does anything else
/// with it.
Term LoopSolver::getIncrement(Term Next, size_t Index) {
  auto Uses = [&](Term T) { return llvm::is_contained(getUses(T), Index); };
  if (Next == Pass.Variables[Index])
    return Terms.getConstant(Next->getSort(), 0);
  if (Next->is(Op::Ite) && !Uses(Next->getOperand(0))) {
    Term Then = getIncrement(Next->getOperand(1), Index),
         Else = Then ? getIncrement(Next->getOperand(2), Index) : nullptr;
    return Else ? Terms.ite(Next->getOperand(0), Then, Else) : nullptr;
  }
  for (size_t Which = 0; Next->is(Op::Add) && Which < 2; ++Which)
    if (Term Rest = Next->getOperand(Which); !Uses(Rest)) {
      Term Inner = getIncrement(Next->getOperand(1 - Which), Index);
      return Inner ? Terms.add(Inner, Rest) : nullptr;
    }
  return nullptr;
}

/// The sum of \p Increment over the passes so far, if it is linear in their
/// number. Otherwise null.
Term LoopSolver::sumUp(Term Increment) {
  Sort S = Increment->getSort(), Counter = Passes->getSort();
  // Half a product needs more bits of its factors than a narrower word keeps.
  if (S != Counter &&
      !(S.isBits() && Counter.isBits() && S.getWidth() > Counter.getWidth()))
    return nullptr;
  Term Count = S == Counter ? Passes : Terms.apply(Op::ZExt, Passes, S);
  std::optional<Polynomial> Expanded = Polynomial::expand(Increment);
  if (!Expanded)
    return nullptr;
  Polynomial Sum;
  for (const auto &[Monomial, Coefficient] : Expanded->getCoefficients()) {
    Polynomial::Monomial Factors = Monomial;
    auto *Rising = llvm::find(Factors, Count);
    bool Rises = Rising != Factors.end();
    if (Rises)
      Factors.erase(Rising);
    if (llvm::any_of(Factors, [&](Term T) {
          return llvm::is_contained(Logic.collect(T), Passes);
        }))
      return nullptr;
    Factors.push_back(Rises ? Logic.countPairs(Count) : Count);
    Sum.add(std::move(Factors), Coefficient);
  }
  return Sum.toTerm(Terms, S);
}

/// Null unless the forms that are known lead to one.
Term LoopSolver::findForm(size_t Index) {
  auto IsKnown = [&](Term T) {
    return llvm::all_of(getUses(T), [&](size_t Use) {
      return Forms[Use] != Pass.Variables[Use];
    });
  };
  Term Next = Pass.Next[Index];
  if (IsKnown(Next))
    return Terms.ite(
        Terms.eq(Passes, Terms.getConstant(Passes->getSort(), 0)), Start[Index],
        Logic.substitute(later(Next), Passes, Terms.add(Passes, -1)));
  Term Increment =
      Next->getSort().isIntegral() ? getIncrement(Next, Index) : nullptr;
  Term Sum =
      Increment && IsKnown(Increment) ? sumUp(later(Increment)) : nullptr;
  return Sum ? Terms.add(Start[Index], Sum) : nullptr;
}

/// The function is named after the updates of all that the variable depends on.
Term LoopSolver::nameRecurrence(size_t Index) {
  llvm::SetVector<size_t> Cone;
  Cone.insert(Index);
  std::vector<Term> Own, Shared, Arguments;
  for (size_t Next = 0; Next < Cone.size(); ++Next) {
    for (size_t Use : getUses(Pass.Next[Cone[Next]]))
      Cone.insert(Use);
    Own.push_back(Pass.Variables[Cone[Next]]);
    Shared.push_back(Logic.getPlaceholder(Own.back()->getSort(), Next));
    Arguments.push_back(Start[Cone[Next]]);
  }
  std::string Name = "loop";
  for (size_t Member : Cone)
    Name +=
        "_" + std::to_string(
                  Logic.substitute(Pass.Next[Member], Own, Shared)->getId());
  Arguments.push_back(Passes);
  return Logic.apply(
      Logic.intern({Symbol::Recurrence, Name, Own.front()->getSort()},
                   getSorts(Arguments)),
      Arguments);
}

std::optional<std::vector<Term>> LoopSolver::solve(Term Context) {
  auto IsBelow = [&](Term A, Term B) {
    return Terms.apply(A->getSort().isInt() ? Op::Lt : Op::ULt, {A, B});
  };
  Term Count = nullptr, Enters = atStart(Pass.Repeats);
  for (Term Test : getConjuncts(Terms, Pass.Repeats))
    if (Term Own = countPasses(Test);
        Own && (!Count || Own->getSort() == Count->getSort()))
      Count = Count ? Terms.ite(IsBelow(Own, Count), Own, Count) : Own;
  if (!Count)
    return std::nullopt;
  Term Zero = Terms.getConstant(Count->getSort(), 0);
  Passes = Terms.createVariable(Count->getSort(), "passes");
  // A counter may have started past the value that would stop it.
  if (Count->getSort().isInt() &&
      !Logic.isUnsatisfiable(Terms.conjoin(Enters, IsBelow(Count, Zero))))
    Enters = Terms.conjoin(Enters, Terms.le(Zero, Count));

  for (bool Changed = true; std::exchange(Changed, false);)
    for (auto [Index, Variable] : llvm::enumerate(Pass.Variables))
      if (Term Form = Forms[Index] == Variable ? findForm(Index) : nullptr)
        Forms[Index] = Form, Changed = true;
  for (auto [Index, Variable] : llvm::enumerate(Pass.Variables))
    if (Forms[Index] == Variable)
      Forms[Index] = nameRecurrence(Index);

  // The count was only a guess.
  if (!Logic.isUnsatisfiable(Terms.conjoin(
          {Context, Enters, Terms.negate(IsBelow(Passes, Zero)),
           IsBelow(Passes, Count), Terms.negate(later(Pass.Repeats))})))
    return std::nullopt;
  std::vector<Term> State;
  for (auto [Form, First] : llvm::zip_equal(Forms, Start))
    State.push_back(
        Terms.ite(Enters, Logic.substitute(Form, Passes, Count), First));
  return State;
}

std::optional<std::vector<Term>> equiv::leap(Oracle &Logic,
                                             const Iteration &Pass,
                                             ArrayRef<Term> Start,
                                             Term Context) {
  constexpr size_t MaxVariables = 64, MaxTerms = 400;
  if (Pass.Variables.size() > MaxVariables ||
      collectSubterms(Pass.Next).size() > MaxTerms)
    return std::nullopt;
  return LoopSolver(Logic, Pass, Start).solve(Context);
}
