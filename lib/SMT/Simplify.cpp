//===- Simplify.cpp - Rewrites of whole formulas --------------------------===//

#include "ts/SMT/Simplify.h"
#include "ts/SMT/Polynomial.h"
#include "llvm/ADT/SetVector.h"
#include <set>

using namespace ts;

Term ts::equate(TermBuilder &Terms, Term A, Term B) {
  Term Plain = Terms.eq(A, B);
  if (Plain->isConstant() || !A->getSort().isIntegral())
    return Plain;
  std::optional<Polynomial> Gap = Polynomial::expand(Terms.sub(A, B));
  if (!Gap)
    return Plain;
  Term Rest = Gap->toTerm(Terms, A->getSort());
  return Rest->isConstant() ? Terms.getBool(Rest->getValue().isZero()) : Plain;
}

Term ts::equate(TermBuilder &Terms, ArrayRef<Term> A, ArrayRef<Term> B) {
  SmallVector<Term> Parts;
  for (auto [X, Y] : llvm::zip_equal(A, B))
    Parts.push_back(equate(Terms, X, Y));
  return Terms.conjoin(Parts);
}

std::vector<Term> ts::getConjuncts(TermBuilder &Terms, Term Formula) {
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

/// An equivalent formula, in which a choice has settled those just below it
/// that have the same condition.
static Term settleNestedChoices(TermBuilder &Terms, Term Formula) {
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

/// An equivalent formula, in which each conjunct has been used to simplify the
/// others. That brings out identities of polynomials, which solvers miss.
static Term propagateConjuncts(TermBuilder &Terms, Term Formula) {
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
          A->isVariable() && !mentions(B, A)) {
        Use.set(A, B);
        break;
      }
    if (!Known->isConstant())
      for (Term &Other : Parts)
        Other = &Other == &Parts[I] ? Other : Use(Other);
  }
  return Terms.conjoin(Parts);
}

/// An equivalent formula, in which sums and products that are equal as
/// polynomials are the same term. A remainder is written in terms of its
/// quotient, if \p Formula holds that too.
static Term normalizeArithmetic(TermBuilder &Terms, Term Formula) {
  std::vector<Term> Subterms = collectSubterms(Formula);
  std::set<std::tuple<Op, Term, Term>> Quotients;
  llvm::DenseSet<Term> Outermost;
  for (Term T : Subterms) {
    if (T->is(Op::Div) || T->is(Op::UDiv))
      Quotients.emplace(T->getOp(), T->getOperand(0), T->getOperand(1));
    if (!isRingOperation(T))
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
    if (isRingOperation(New) && Outermost.contains(T))
      if (std::optional<Polynomial> Expanded = Polynomial::expand(New))
        New = Expanded->toTerm(Terms, T->getSort());
    Normal.set(T, New);
  }
  return Normal(Formula);
}

static size_t countProducts(Term Root) {
  return llvm::count_if(collectSubterms(Root), [](Term T) {
    return T->is(Op::Mul) && !T->getOperand(1)->isConstant();
  });
}

Term ts::simplifyQuery(TermBuilder &Terms, Term Formula) {
  constexpr size_t MaxNormalized = 2000, Large = 300;
  std::vector<Term> Subterms = collectSubterms(Formula);
  // The normal form suits the solver less, so it is only asked for an identity.
  if (Subterms.size() <= MaxNormalized &&
      llvm::any_of(Subterms, [](Term T) { return T->is(Op::Mul); }) &&
      propagateConjuncts(Terms, normalizeArithmetic(Terms, Formula))->isFalse())
    return Terms.getBool(false);
  if (isNonlinear(Formula)) {
    Term Expanded = expandProducts(Terms, propagateConjuncts(Terms, Formula));
    // Expanded words make larger circuits, unless terms have cancelled.
    if (llvm::any_of(Subterms, [](Term T) { return T->getSort().isInt(); }) ||
        countProducts(Expanded) < countProducts(Formula))
      Formula = Expanded;
  }
  // A large formula often has two halves that differ only where it cannot
  // matter.
  if (Subterms.size() > Large)
    Formula = settleNestedChoices(Terms, propagateConjuncts(Terms, Formula));
  return Formula;
}
