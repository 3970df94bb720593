//===- Oracle.cpp - Terms, uninterpreted functions and queries ------------===//

#include "Pair/Oracle.h"
#include "Pair/Shortcuts.h"
#include "ts/SMT/ArrayRemover.h"
#include "ts/SMT/ArrayValue.h"
#include "ts/SMT/Polynomial.h"
#include "ts/Support/Limits.h"
#include "llvm/ADT/MapVector.h"

using namespace ts;
using namespace ts::equiv;

BigInt Valuation::compute(Term T) {
  if (T->isConstant())
    return T->getValue();
  if (T->isVariable())
    return Lookup ? Lookup(T, *this) : BigInt();
  auto At = [&](size_t I) -> const BigInt & {
    return Known.find(T->getOperand(I))->second;
  };
  size_t Last = T->operands().size() - 1;
  if (T->is(Op::Ite))
    return At(At(0).isZero() ? 2 : 1);
  if (T->is(Op::Write)) {
    std::optional<BigInt> Written = writeElement(At(0), At(1), At(2));
    IsExact &= Written.has_value();
    return Written.value_or(0);
  }
  if (T->is(Op::Mul) &&
      At(0).bitLength() + At(1).bitLength() > limits::NumberBits) {
    IsExact = false;
    return 0;
  }
  BigInt Result = At(0);
  for (size_t I = std::min<size_t>(Last, 1); I <= Last; ++I)
    Result = evaluate(T->getOp(), T->getSort(), T->getOperand(0)->getSort(),
                      Result, At(I));
  return Result;
}

BigInt Valuation::operator()(Term Root) {
  visitBottomUp(
      Root, [&](Term T) { return Known.contains(T); },
      [&](Term T) { set(T, compute(T)); });
  return Known.find(Root)->second;
}

std::vector<BigInt> Valuation::operator()(ArrayRef<Term> Roots) {
  std::vector<BigInt> Values;
  for (Term T : Roots)
    Values.push_back((*this)(T));
  return Values;
}

const Symbol &Oracle::intern(Symbol Function, ArrayRef<Sort> Parameters) {
  std::string Signature =
      std::to_string(Function.Is) + Function.Result.getName();
  for (Sort S : Parameters)
    Signature += "," + S.getName();
  return Symbols
      .try_emplace({Function.Owner, Signature + " " + Function.Name}, Function)
      .first->second;
}

SmallVector<Sort> equiv::getSorts(ArrayRef<Term> Terms) {
  return llvm::to_vector(
      llvm::map_range(Terms, [](Term T) { return T->getSort(); }));
}

Term Oracle::countPairs(Term N) {
  return apply(intern({Symbol::Pairs, "pairs", N->getSort()}, N->getSort()), N);
}

Term Oracle::getPlaceholder(Sort S, size_t Position) {
  Term &Known = Placeholders[{S.getKey(), Position}];
  return Known = Known ? Known : Terms.createVariable(S, "placeholder");
}

Term Oracle::apply(const Symbol &Function, ArrayRef<Term> Arguments) {
  if (Sort S = Function.Result;
      Function.Is == Symbol::Pairs && Arguments[0]->isConstant()) {
    BigInt N = S.isInt() ? Arguments[0]->getValue()
                         : Arguments[0]->getValue().wrapUnsigned(S.getWidth());
    return Terms.getConstant(S, normalize(S, (N * (N - 1)) >> 1));
  }
  auto &[Variable, Meaning] = Applied[{&Function, Arguments.vec()}];
  if (!Variable) {
    Variable = Terms.createVariable(Function.Result, Function.Name);
    Meaning = {&Function, Arguments.vec()};
    Applications[Variable] = &Meaning;
  }
  return Variable;
}

std::vector<Term> Oracle::collect(Term Root) const {
  std::vector<Term> Found, Roots{Root};
  llvm::DenseSet<Term> Seen;
  for (size_t Next = 0; Next < Roots.size(); ++Next)
    visitBottomUp(
        Roots[Next], [&](Term T) { return Seen.contains(T); },
        [&](Term T) {
          Seen.insert(Found.emplace_back(T));
          if (const Application *A = getApplication(T))
            llvm::append_range(Roots, A->Arguments);
        });
  return Found;
}

Term Oracle::substitute(Term Root, ArrayRef<Term> From, ArrayRef<Term> To) {
  if (Root->isConstant())
    return Root;
  Substitution Replace(Terms);
  for (auto [Variable, Held] : llvm::zip_equal(From, To))
    Replace.set(Variable, Held);
  // An application is younger than its arguments.
  std::vector<Term> Parts = collect(Root);
  std::ranges::sort(Parts, {}, &TermNode::getId);
  for (Term T : Parts)
    if (const Application *A = getApplication(T)) {
      std::vector<Term> Arguments = A->Arguments;
      for (Term &Argument : Arguments)
        Argument = Replace(Argument);
      Replace.set(T, apply(*A->Function, Arguments));
    }
  return Replace(Root);
}

Term Oracle::equal(Term A, Term B) {
  Term Plain = Terms.eq(A, B);
  if (Plain->isConstant() || !A->getSort().isIntegral())
    return Plain;
  std::optional<Polynomial> Gap = Polynomial::expand(Terms.sub(A, B));
  if (!Gap)
    return Plain;
  Term Rest = Gap->toTerm(Terms, A->getSort());
  return Rest->isConstant() ? Terms.getBool(Rest->getValue().isZero()) : Plain;
}

Term Oracle::equal(ArrayRef<Term> A, ArrayRef<Term> B) {
  SmallVector<Term> Parts;
  for (auto [X, Y] : llvm::zip_equal(A, B))
    Parts.push_back(equal(X, Y));
  return Terms.conjoin(Parts);
}

Term Oracle::getAxioms(ArrayRef<Term> Subterms) {
  std::vector<Term> Axioms;
  llvm::MapVector<const Symbol *, SmallVector<Term>> Uses;
  for (Term T : Subterms) {
    const Application *A = getApplication(T);
    if (!A)
      continue;
    if (A->Function->Is == Symbol::Pairs)
      Axioms.push_back(
          Terms.eq(Terms.mul(T, 2),
                   Terms.mul(A->Arguments[0], Terms.add(A->Arguments[0], -1))));
    for (Term Earlier : Uses[A->Function])
      Axioms.push_back(
          Terms.implies(equal(A->Arguments, getApplication(Earlier)->Arguments),
                        Terms.eq(T, Earlier)));
    Uses[A->Function].push_back(T);
  }

  // A model only shows the elements that are read, so read where arrays differ.
  std::vector<Term> Parts = collectSubterms(Axioms);
  for (Term T : llvm::concat<const Term>(Subterms, ArrayRef(Parts))) {
    if (!T->is(Op::Eq) || !T->getOperand(0)->getSort().isArray())
      continue;
    Term Index =
        Terms.createVariable(T->getOperand(0)->getSort().getIndex(), "index");
    Term Left = Terms.apply(Op::Read, {T->getOperand(0), Index});
    Axioms.push_back(Terms.implies(
        Terms.eq(Left, Terms.apply(Op::Read, {T->getOperand(1), Index})), T));
  }
  return Terms.conjoin(Axioms);
}

static size_t countProducts(Term Root) {
  return llvm::count_if(collectSubterms(Root), [](Term T) {
    return T->is(Op::Mul) && !T->getOperand(1)->isConstant();
  });
}

Satisfiability Oracle::check(Term Formula, Valuation *Model) {
  if (Formula->isFalse() || Refuted.contains(Formula))
    return Satisfiability::Unsat;
  if (Limit.hasPassed())
    return Satisfiability::Unknown;
  std::vector<Term> Subterms = collect(Formula);
  Term Whole = Terms.conjoin(Formula, getAxioms(Subterms));
  auto Accept = [&](auto GetValue) {
    if (Model) {
      Model->clear();
      for (Term T : Subterms)
        if (T->isVariable())
          Model->set(T, GetValue(T));
    }
    return Satisfiability::Sat;
  };
  if (std::optional<Valuation> Guess =
          guessModel(Whole, Subterms, Formula->getId()))
    return Accept([&](Term T) { return (*Guess)(T); });
  // The normal form suits the solver less, so it is only asked for an identity.
  if (constexpr size_t MaxNormalized = 2000;
      Subterms.size() <= MaxNormalized &&
      llvm::any_of(Subterms, [](Term T) { return T->is(Op::Mul); }) &&
      propagateConjuncts(Terms, normalizeArithmetic(Terms, Whole))->isFalse())
    return Satisfiability::Unsat;
  if (isNonlinear(Whole)) {
    Term Expanded = expandProducts(Terms, propagateConjuncts(Terms, Whole));
    // Expanded words make larger circuits, unless terms have cancelled.
    if (llvm::any_of(Subterms, [](Term T) { return T->getSort().isInt(); }) ||
        countProducts(Expanded) < countProducts(Whole))
      Whole = Expanded;
  }
  // A large formula often has two halves that differ only where it cannot
  // matter.
  if (constexpr size_t Large = 300; Subterms.size() > Large)
    Whole = settleNestedChoices(Terms, propagateConjuncts(Terms, Whole));
  if (Whole->isFalse())
    return Satisfiability::Unsat;

  ArrayRemover Remover(Terms);
  if (Term Words = Remover.remove(Whole)) {
    Solver Blaster(Solvers, Limit);
    Satisfiability Answer = Blaster.check(Budget, Words);
    if (Answer == Satisfiability::Unsat)
      Refuted.insert(Formula);
    if (Answer != Satisfiability::Sat)
      return Answer;
    Valuation Found([&](Term T, Valuation &) {
      return Remover.getValue(
          T, [&](Term Word) { return Blaster.getValue(Word); });
    });
    if (Found.holds(Whole))
      return Accept([&](Term T) { return Found(T); });
  }

  Solver Decider(Solvers, Limit);
  Satisfiability Answer = Decider.check(Budget, Whole);
  if (Answer == Satisfiability::Sat)
    return Accept([&](Term T) { return Decider.getValue(T); });
  if (Answer == Satisfiability::Unsat)
    Refuted.insert(Formula);
  return Answer;
}

double equiv::getSecondsLeft(Deadline Limit) {
  return std::chrono::duration<double>(Limit.getTime() - Deadline::Clock::now())
      .count();
}

Deadline equiv::shortenDeadline(Deadline Limit, double Share) {
  return Limit.isSet() ? Deadline::after(getSecondsLeft(Limit) * Share) : Limit;
}
