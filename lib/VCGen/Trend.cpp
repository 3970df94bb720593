//===- Trend.cpp - How a variable moves in a loop -------------------------===//

#include "Trend.h"
#include "ts/SMT/Polynomial.h"

using namespace ts;

/// `After - Before`, with what cancels gone even from under a choice.
static Term subtract(TermBuilder &Terms, Term After, Term Before,
                     unsigned &CasesLeft) {
  if (After->is(Op::Ite) && After != Before && CasesLeft > 0) {
    --CasesLeft;
    Term Test = After->getOperand(0);
    bool SplitsToo = Before->is(Op::Ite) && Before->getOperand(0) == Test;
    auto Given = [&](unsigned Arm) {
      return subtract(Terms, After->getOperand(Arm),
                      SplitsToo ? Before->getOperand(Arm) : Before, CasesLeft);
    };
    Term Then = Given(1);
    return Terms.ite(Test, Then, Given(2));
  }
  Term Plain = Terms.sub(After, Before);
  std::optional<Polynomial> Sum = Polynomial::expand(Plain);
  if (!Sum)
    return Plain;
  // What is left of Before may cancel within a choice that is added.
  for (const auto &[Factors, Coefficient] : Sum->getCoefficients())
    if (Factors.size() == 1 && Factors[0]->is(Op::Ite) && Coefficient == 1 &&
        Sum->getCoefficient({Before}) == -1 && CasesLeft > 0 &&
        mentions(Factors[0]->getOperand(1), Before)) {
      Term Choice = Factors[0];
      Sum->add({Choice}, -1);
      Sum->add({Before}, 1);
      Term Others = Sum->toTerm(Terms, After->getSort());
      return Terms.add(subtract(Terms, Choice, Before, CasesLeft), Others);
    }
  return Sum->toTerm(Terms, After->getSort());
}

static Term subtract(TermBuilder &Terms, Term After, Term Before) {
  unsigned CasesLeft = 32;
  return subtract(Terms, After, Before, CasesLeft);
}

/// `Count * Step`, kept linear if the step is made of choices among constants.
static Term scale(TermBuilder &Terms, Term Count, Term Step,
                  unsigned Splits = 4) {
  if (Splits == 0 || !(Step->is(Op::Ite) || Step->is(Op::Add)))
    return Terms.mul(Count, Step);
  Term First =
      scale(Terms, Count, Step->operands().drop_back().back(), Splits - 1);
  Term Second = scale(Terms, Count, Step->operands().back(), Splits - 1);
  return Step->is(Op::Add) ? Terms.add(First, Second)
                           : Terms.ite(Step->getOperand(0), First, Second);
}

Trend::Trend(TermBuilder &Terms, Term Variable, Term Next,
             Substitution &AtFirst, Substitution &AtSecond)
    : Step(subtract(Terms, Next, Variable)), Slope(AtFirst(Step)),
      Bend(subtract(Terms, AtSecond(Step), Slope)), Terms(Terms) {}

Term Trend::getGain(Term Count, Term Pairs) const {
  return Terms.add(scale(Terms, Count, Slope), scale(Terms, Pairs, Bend));
}

Term Trend::getStep(Term Count) const {
  return Terms.add(Slope, scale(Terms, Count, Bend));
}

bool Trend::holdsAt(Term Count, Substitution &Later) const {
  Term Rise = subtract(Terms, Later(Step), Slope),
       Error = subtract(Terms, Rise, scale(Terms, Count, Bend));
  return Error->isConstant() && Error->getValue().isZero();
}
