//===- ExactLeap.cpp - Acceleration that a proof can rest on --------------===//

// A search for a run may take any trend on trust, since the run is replayed.
// Here a trend is kept only if it is exact, and the number of passes only if
// the loop's test is proved to hold on each of them.

#include "Trend.h"
#include "ts/SMT/Polynomial.h"
#include "ts/SMT/Simplify.h"
#include "ts/VCGen/Acceleration.h"

using namespace ts;

namespace {
class LoopSolver {
public:
  LoopSolver(TermBuilder &Terms, const Iteration &Pass, ArrayRef<Term> Start);
  std::optional<std::vector<Term>> solve(Term Context,
                                         function_ref<bool(Term)> Refutes);

private:
  /// The positions of the variables in \p T.
  SmallVector<size_t> getUses(Term T) const;
  Term countPasses(Term Test);
  Term findForm(size_t Index);
  Term nameRecurrence(size_t Index);

  TermBuilder &Terms;
  const Iteration &Pass;
  ArrayRef<Term> Start;
  Substitution AtFirst{Terms, Pass.Variables, Start}, AtSecond{Terms};
  /// A variable. On words it has no sign.
  Term Passes = nullptr;
  /// The value of each variable after that many; or the variable, if that is
  /// not yet known.
  std::vector<Term> Forms;
};
} // namespace

/// Owns the functions of this file, so that they clash with no program's.
static constexpr char LeapSymbols = 0;

/// N * (N - 1) / 2, where \p N is taken without a sign and the product does not
/// wrap.
static Term countPairs(TermBuilder &Terms, Term N) {
  Symbol Pairs{"pairs", N->getSort(), &LeapSymbols};
  Pairs.Fold = [](TermBuilder &Builder, ArrayRef<Term> Arguments) -> Term {
    Sort S = Arguments[0]->getSort();
    if (!Arguments[0]->isConstant())
      return nullptr;
    const BigInt &Held = Arguments[0]->getValue();
    BigInt Count = S.isInt() ? Held : Held.wrapUnsigned(S.getWidth());
    return Builder.getConstant(S, (Count * (Count - 1)) >> 1);
  };
  Pairs.Axiom = [](TermBuilder &Builder, Term Call) {
    Term Count = Call->getOperand(0);
    return Builder.eq(Builder.mul(Call, 2),
                      Builder.mul(Count, Builder.add(Count, -1)));
  };
  return Terms.call(Terms.getSymbol(Pairs, N->getSort()), N);
}

LoopSolver::LoopSolver(TermBuilder &Terms, const Iteration &Pass,
                       ArrayRef<Term> Start)
    : Terms(Terms), Pass(Pass), Start(Start) {
  for (auto [Variable, Next, First] :
       llvm::zip_equal(Pass.Variables, Pass.Next, Start)) {
    AtSecond.set(Variable, AtFirst(Next));
    Forms.push_back(Next == Variable ? First : Variable);
  }
}

SmallVector<size_t> LoopSolver::getUses(Term T) const {
  SmallVector<size_t> Uses;
  for (Term Variable : collectVariables(T))
    if (auto Found = llvm::find(Pass.Variables, Variable);
        Found != Pass.Variables.end())
      Uses.push_back(Found - Pass.Variables.begin());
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
  Term Later = Substitution(Terms, Pass.Variables, Pass.Next)(Gap);
  std::optional<Polynomial> Change = Polynomial::expand(
      Substitution(Terms, Pass.Variables, Forms)(Terms.sub(Gap, Later)));
  Term Fall = Change ? Change->toTerm(Terms, S) : nullptr;
  if (!Fall || !Fall->isConstant())
    return nullptr;
  if (Test->is(Op::Eq))
    return IsNegated && Fall->getValue().abs() == 1
               ? Terms.mul(AtFirst(Gap), Fall)
               : nullptr;
  if (Fall->getValue().sign() <= 0)
    return nullptr;
  return Terms.add(
      Terms.apply(S.isInt() ? Op::Div : Op::UDiv,
                  {Terms.add(AtFirst(Gap), -int(IsNegated)), Fall}),
      1);
}

/// Null unless the forms that are known lead to one.
Term LoopSolver::findForm(size_t Index) {
  Substitution Later(Terms, Pass.Variables, Forms);
  Term Next = Pass.Next[Index];
  Sort S = Next->getSort(), Counter = Passes->getSort();
  // One that is overwritten has what the last pass gave it.
  if (llvm::all_of(getUses(Next), [&](size_t Use) {
        return Forms[Use] != Pass.Variables[Use];
      }))
    return Terms.ite(
        Terms.eq(Passes, Terms.getConstant(Counter, 0)), Start[Index],
        Substitution(Terms, Passes, Terms.add(Passes, -1))(Later(Next)));

  // Half a product needs more bits of its factors than a narrower word keeps.
  if (S != Counter &&
      !(S.isBits() && Counter.isBits() && S.getWidth() > Counter.getWidth()))
    return nullptr;
  Term Count = S == Counter ? Passes : Terms.apply(Op::ZExt, Passes, S);
  Trend Course(Terms, Pass.Variables[Index], Next, AtFirst, AtSecond);
  if (!Course.holdsAt(Count, Later))
    return nullptr;
  return Terms.add(Start[Index],
                   Course.getGain(Count, countPairs(Terms, Count)));
}

/// The function is told apart by the updates of all that the variable depends
/// on, with those variables known only by the order in which they turn up.
Term LoopSolver::nameRecurrence(size_t Index) {
  auto Call = [&](const Symbol &Wanted, ArrayRef<Term> Arguments) {
    return Terms.call(Terms.getSymbol(Wanted, getSorts(Arguments)), Arguments);
  };
  llvm::SetVector<size_t> Cone;
  Cone.insert(Index);
  Substitution Anonymous(Terms);
  std::vector<Term> Arguments, Updates;
  for (size_t Next = 0; Next < Cone.size(); ++Next) {
    for (size_t Use : getUses(Pass.Next[Cone[Next]]))
      Cone.insert(Use);
    Term Variable = Pass.Variables[Cone[Next]];
    Anonymous.set(Variable, Call({"variable" + std::to_string(Next),
                                  Variable->getSort(), &LeapSymbols},
                                 {}));
    Arguments.push_back(Start[Cone[Next]]);
  }
  for (size_t Member : Cone)
    Updates.push_back(Anonymous(Pass.Next[Member]));
  Arguments.push_back(Passes);
  Sort S = Start[Index]->getSort();
  return Call({"loop", S, Call({"updates", S, &LeapSymbols}, Updates)},
              Arguments);
}

std::optional<std::vector<Term>>
LoopSolver::solve(Term Context, function_ref<bool(Term)> Refutes) {
  auto IsBelow = [&](Term A, Term B) {
    return Terms.apply(A->getSort().isInt() ? Op::Lt : Op::ULt, {A, B});
  };
  Term Count = nullptr, Enters = AtFirst(Pass.Repeats);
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
      !Refutes(Terms.conjoin(Enters, IsBelow(Count, Zero))))
    Enters = Terms.conjoin(Enters, Terms.le(Zero, Count));

  for (bool Changed = true; std::exchange(Changed, false);)
    for (auto [Index, Variable] : llvm::enumerate(Pass.Variables))
      if (Term Form = Forms[Index] == Variable ? findForm(Index) : nullptr) {
        Forms[Index] = Form;
        Changed = true;
      }
  for (auto [Index, Variable] : llvm::enumerate(Pass.Variables))
    if (Forms[Index] == Variable)
      Forms[Index] = nameRecurrence(Index);

  // The count was only a guess.
  Term GoesOn = Substitution(Terms, Pass.Variables, Forms)(Pass.Repeats);
  if (!Refutes(
          Terms.conjoin({Context, Enters, Terms.negate(IsBelow(Passes, Zero)),
                         IsBelow(Passes, Count), Terms.negate(GoesOn)})))
    return std::nullopt;
  Substitution AtLast(Terms, Passes, Count);
  std::vector<Term> State;
  for (auto [Form, First] : llvm::zip_equal(Forms, Start))
    State.push_back(Terms.ite(Enters, AtLast(Form), First));
  return State;
}

std::optional<std::vector<Term>>
ts::leapExactly(TermBuilder &Terms, const Iteration &Pass, ArrayRef<Term> Start,
                Term Context, function_ref<bool(Term)> Refutes) {
  constexpr size_t MaxVariables = 64, MaxTerms = 400;
  if (Pass.Variables.size() > MaxVariables ||
      collectSubterms(Pass.Next).size() > MaxTerms)
    return std::nullopt;
  return LoopSolver(Terms, Pass, Start).solve(Context, Refutes);
}
