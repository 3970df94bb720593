//===- Shortcuts.cpp - What can be tried before the solver ----------------===//

#include "Pair/Shortcuts.h"
#include "ts/SMT/Polynomial.h"
#include "ts/Support/Random.h"
#include "llvm/ADT/SetVector.h"
#include <set>

using namespace ts;
using namespace ts::equiv;

std::vector<Term> equiv::getConjuncts(TermBuilder &Terms, Term Formula) {
  std::vector<Term> Conjuncts;
  llvm::SetVector<Term> Parts;
  Parts.insert(Formula);
  for (size_t Next = 0; Next < Parts.size(); ++Next) {
    Term T = Parts[Next];
    if (T->is(Op::And))
      Parts.insert(T->operands().begin(), T->operands().end());
    else if (T->is(Op::Not) && T->getOperand(0)->is(Op::Or))
      for (Term Operand : T->getOperand(0)->operands())
        Parts.insert(Terms.negate(Operand));
    else
      Conjuncts.push_back(T);
  }
  return Conjuncts;
}

/// \p T, where each choice on \p Condition takes the operand \p Arm.
static Term settle(TermBuilder &Terms, Term T, Term Condition, unsigned Arm,
                   unsigned Depth) {
  if (T->is(Op::Ite) && T->getOperand(0) == Condition)
    return T->getOperand(Arm);
  if (Depth == 0 || !T->isApplication() || T->getSort().isBool() ||
      T->is(Op::Ite))
    return T;
  SmallVector<Term, 3> Operands;
  for (Term Operand : T->operands())
    Operands.push_back(settle(Terms, Operand, Condition, Arm, Depth - 1));
  return Terms.apply(T->getOp(), Operands, T->getSort());
}

Term equiv::settleNestedChoices(TermBuilder &Terms, Term Formula) {
  constexpr unsigned MaxDepth = 4;
  llvm::DenseMap<Term, Term> Settled;
  for (Term T : collectSubterms(Formula)) {
    SmallVector<Term, 3> Operands;
    for (Term Operand : T->operands())
      Operands.push_back(Settled[Operand]);
    for (unsigned Arm = 1; T->is(Op::Ite) && Arm <= 2; ++Arm)
      Operands[Arm] = settle(Terms, Operands[Arm], Operands[0], Arm, MaxDepth);
    Settled[T] = T->isApplication()
                     ? Terms.apply(T->getOp(), Operands, T->getSort())
                     : T;
  }
  return Settled[Formula];
}

Term equiv::propagateConjuncts(TermBuilder &Terms, Term Formula) {
  constexpr size_t MaxConjuncts = 48;
  std::vector<Term> Parts = getConjuncts(Terms, Formula);
  // One at a time, so that no two conjuncts vouch for each other.
  for (size_t I = 0; I < Parts.size() && Parts.size() <= MaxConjuncts; ++I) {
    Term Known = Parts[I];
    Substitution Use(Terms);
    Use.set(Known->is(Op::Not) ? Known->getOperand(0) : Known,
            Terms.getBool(!Known->is(Op::Not)));
    for (size_t Which = 0; Known->is(Op::Eq) && Which < 2; ++Which)
      if (Term A = Known->getOperand(Which), B = Known->getOperand(1 - Which);
          A->isVariable() && !llvm::is_contained(collectVariables(B), A)) {
        Use.set(A, B);
        break;
      }
    if (!Known->isConstant())
      for (Term &Other : Parts)
        Other = &Other == &Parts[I] ? Other : Use(Other);
  }
  return Terms.conjoin(Parts);
}

Term equiv::normalizeArithmetic(TermBuilder &Terms, Term Formula) {
  auto IsSum = [](Term T) {
    return T->is(Op::Add) || T->is(Op::Sub) || T->is(Op::Neg) || T->is(Op::Mul);
  };
  std::vector<Term> Subterms = collectSubterms(Formula);
  std::set<std::tuple<Op, Term, Term>> Quotients;
  llvm::DenseSet<Term> Outermost;
  for (Term T : Subterms) {
    if (T->is(Op::Div) || T->is(Op::UDiv))
      Quotients.emplace(T->getOp(), T->getOperand(0), T->getOperand(1));
    if (!IsSum(T))
      Outermost.insert(T->operands().begin(), T->operands().end());
  }
  Substitution Normal(Terms);
  for (Term T : Subterms) {
    Term New = Normal(T);
    if (Op Division = T->is(Op::Rem) ? Op::Div : Op::UDiv;
        (T->is(Op::Rem) || T->is(Op::URem)) &&
        Quotients.contains({Division, T->getOperand(0), T->getOperand(1)})) {
      Term A = Normal(T->getOperand(0)), B = Normal(T->getOperand(1));
      New = Terms.sub(A, Terms.mul(Terms.apply(Division, {A, B}), B));
    }
    if (IsSum(New) && Outermost.contains(T))
      if (std::optional<Polynomial> Expanded = Polynomial::expand(New))
        New = Expanded->toTerm(Terms, T->getSort());
    Normal.set(T, New);
  }
  return Normal(Formula);
}

std::optional<Valuation>
equiv::guessModel(Term Formula, ArrayRef<Term> Subterms, uint64_t Seed) {
  constexpr size_t MaxGuesses = 48, MaxWork = 30000;
  std::vector<Term> Variables;
  std::vector<BigInt> Numbers{0};
  for (Term T : Subterms)
    if (T->isVariable())
      Variables.push_back(T);
    else if (T->isConstant() && T->getSort().isIntegral())
      Numbers.push_back(T->getValue());
  if (llvm::any_of(Variables, [](Term V) { return V->getSort().isArray(); }))
    return std::nullopt;

  Random Dice(Seed);
  size_t NumGuesses = std::min(MaxGuesses, MaxWork / Subterms.size());
  for (size_t Guess = 0; Guess < (Variables.empty() ? 1 : NumGuesses);
       ++Guess) {
    std::vector<BigInt> Values;
    for (Term Variable : Variables) {
      Sort S = Variable->getSort();
      uint64_t Way = Dice.below(Guess < NumGuesses / 2 ? 3 : 5);
      BigInt Number =
          S.isBool() ? Dice.oneIn(2)
          : Way == 0 ? BigInt(Dice.between(-4, 20))
          : Way == 1 && !Values.empty()
              ? Dice.pick(Values) + Dice.between(-1, 1)
          : Way < 3 || S.isInt() ? Dice.pick(Numbers) + Dice.between(-1, 1)
          : Way == 3             ? BigInt::fromUnsigned(Dice.next())
                     : (BigInt(1) << (S.getWidth() - 1)) + Dice.between(-2, 1);
      Values.push_back(normalize(S, Number));
    }
    if (Valuation Model(Variables, Values);
        Model.holds(Formula) && Model.isExact())
      return Model;
  }
  return std::nullopt;
}
