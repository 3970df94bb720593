//===- ProductSolver.cpp - Products, by linear reasoning ------------------===//

// Incremental linearisation (Cimatti, Griggio, Irfan, Roveri and Sebastiani,
// 2018). Each monomial becomes a variable. A model that gets some of them wrong
// is refuted by a product of two facts that hold in it: from `i < n` and
// `price >= 0` follows `i * price + price <= n * price`. Where no such product
// helps, the tangent planes at the model do.

#include "ProductSolver.h"
#include "ts/SMT/Implicant.h"

using namespace ts;
using Product = Polyhedron::Product;

bool ProductSolver::suits(ArrayRef<Term> Formulas) {
  constexpr size_t MaxSize = 20000;
  std::vector<Term> All = collectSubterms(Formulas);
  return All.size() <= MaxSize && llvm::any_of(All, isIntegerProduct) &&
         llvm::none_of(All, [](Term T) {
           Sort S = T->getSort();
           return S.isReal() || S.isBits() || S.isArray();
         });
}

Term ProductSolver::hideProducts(Term Root) {
  visitBottomUp(
      Root, [&](Term T) { return !Hidden.insert(T).second; },
      [&](Term T) {
        if (isIntegerProduct(T))
          Hide.set(T, Terms.createVariable(T->getSort(), "product"));
      });
  return Hide(Root);
}

BigInt ProductSolver::evaluate(Term Expanded) {
  Term Value = (*Model)(hideProducts(Expanded));
  return Value->isConstant() ? Value->getValue() : BigInt();
}

/// A monomial that Z3 has not seen has its true value.
BigInt ProductSolver::evaluate(const Polynomial &Sum) {
  BigInt Total;
  for (const auto &[Factors, Coefficient] : Sum.getCoefficients()) {
    Term Whole = Terms.getInt(1);
    BigInt Value = 1;
    for (Term Factor : Factors) {
      Whole = Terms.mul(Whole, Factor);
      Value *= evaluate(Factor);
    }
    auto Seen = Values.find(hideProducts(Whole));
    Total += Coefficient * (Seen == Values.end() ? Value : Seen->second);
  }
  return Total;
}

BigInt ProductSolver::getValue(Term T) {
  Term Expanded = Expander.expand(T);
  if (!Expanded)
    return {};
  // The monomials that no formula has are free to be right.
  for (Term Part : collectSubterms(Expanded))
    if (isIntegerProduct(Part) && !Values.contains(hideProducts(Part)))
      Values.try_emplace(hideProducts(Part), evaluate(Part->getOperand(0)) *
                                                 evaluate(Part->getOperand(1)));
  return evaluate(Expanded);
}

/// Keeps the last model unless there is a new one.
Satisfiability ProductSolver::solve(uint64_t Budget) {
  Satisfiability Answer = Backend.check(Budget);
  if (Answer != Satisfiability::Sat)
    return Answer;
  Values.clear();
  for (Term Variable : collectVariables(Backend.getFormulas()))
    Values[Variable] = Backend.getValue(Variable);
  Model.emplace(Terms, [this](Term Variable) {
    return Terms.getConstant(Variable->getSort(), Values.lookup(Variable));
  });
  return Answer;
}

/// If \p Formula also holds with the true products, makes that the model.
bool ProductSolver::isRealModel(Term Formula) {
  if (!(*Model)(Formula)->isTrue())
    return false;
  for (Term T : collectSubterms(Formula))
    if (isIntegerProduct(T))
      Values[hideProducts(T)] = (*Model)(T)->getValue();
  Model.emplace(Terms, [this](Term Variable) {
    return Terms.getConstant(Variable->getSort(), Values.lookup(Variable));
  });
  return true;
}

/// With all but one factor of each monomial fixed, the problem is linear.
bool ProductSolver::solveWithFixedFactors(Term Formula, uint64_t Budget) {
  llvm::DenseSet<Term> Fixed;
  SmallVector<Term> Equations;
  for (Term T : collectSubterms(Formula)) {
    if (!isIntegerProduct(T))
      continue;
    Term Pinned = T->getOperand(0), Free = T->getOperand(1);
    if (Fixed.contains(Free) || isIntegerProduct(Pinned))
      std::swap(Pinned, Free);
    Fixed.insert(Pinned);
    Term Value = Terms.getInt(evaluate(Pinned));
    llvm::append_values(Equations, Terms.eq(Pinned, Value),
                        Terms.eq(T, Terms.mul(Free, Value)));
  }
  Backend.push();
  Backend.add(hideProducts(Terms.conjoin(Equations)));
  bool IsSolved = solve(Budget) == Satisfiability::Sat && isRealModel(Formula);
  Backend.pop();
  return IsSolved;
}

/// `Sign * (Factors - Value) >= 0`.
static Polyhedron::Fact makeBound(const Polynomial::Monomial &Factors, int Sign,
                                  const BigInt &Value) {
  Polyhedron::Fact Bound;
  Bound.Sum.add(Factors, Sign);
  Bound.Sum.add({}, Value * -Sign);
  return Bound;
}

void ProductSolver::findBrokenTangents(const Polyhedron::MonomialSet &Monomials,
                                       std::vector<Product> &Broken) {
  for (const Polynomial::Monomial &Whole : Monomials) {
    Polynomial::Monomial First(Whole.begin(), Whole.end() - 1),
        Last{Whole.back()};
    BigInt X = evaluate(makeBound(First, 1, 0).Sum), Y = evaluate(Last[0]);
    for (int Left : {1, -1})
      for (int Right : {1, -1}) {
        Product Plane{makeBound(First, Left, X), makeBound(Last, Right, Y)};
        Plane.Sum = Plane.Left.Sum * Plane.Right.Sum;
        if (evaluate(Plane.Sum).isNegative())
          Broken.push_back(std::move(Plane));
      }
  }
}

std::vector<Product> ProductSolver::findBrokenProducts(Term Formula) {
  constexpr unsigned MaxNew = 2, MaxLemmas = 24, WorkPerProduct = 12;
  Implicant Case([this](Term T) { return evaluate(T); });
  Case.explain(Formula);
  Polyhedron::MonomialSet Own = Case.Facts.getProductMonomials(), Known = Own;
  for (const Product &Lemma : Lemmas)
    for (const auto &[Factors, Coefficient] : Lemma.Sum.getCoefficients())
      if (Factors.size() > 1)
        Known.insert(Factors);

  Case.Facts.project(Known);
  for (const Polynomial::Monomial &Factors : Known)
    for (Term Factor : Factors) {
      int Sign = evaluate(Factor).sign();
      Case.Facts.add(makeBound({Factor}, Sign ? Sign : 1, 0));
    }
  std::vector<Product> Broken = Case.Facts.findProducts(Known, MaxNew);
  Owner.charge(WorkPerProduct * Broken.size());
  std::erase_if(Broken, [&](const Product &P) {
    int Sign = evaluate(P.Sum).sign();
    return P.Left.IsEquation ? Sign == 0 : Sign >= 0;
  });

  auto Rank = [](const Product &P) {
    return std::tuple(P.NumNew, !P.Left.IsEquation,
                      P.Sum.getCoefficients().size());
  };
  llvm::stable_sort(Broken, [&](const Product &A, const Product &B) {
    return Rank(A) < Rank(B);
  });
  // New monomials make more to get wrong, so they are a second resort.
  bool NeedsMore = Broken.empty() || Broken.front().NumNew > 0;
  if (!NeedsMore)
    std::erase_if(Broken, [](const Product &P) { return P.NumNew > 0; });
  Broken.resize(
      std::min<size_t>(Broken.size(), NeedsMore ? MaxLemmas / 3 : MaxLemmas));
  if (NeedsMore)
    findBrokenTangents(Own, Broken);
  return Broken;
}

void ProductSolver::learn(Product Lemma) {
  auto Holds = [&](const Polynomial &Sum, bool IsEquation) {
    Term Value = Sum.toTerm(Terms, Sort::getInt());
    return Terms.apply(IsEquation ? Op::Eq : Op::Le, {Terms.getInt(0), Value});
  };
  bool IsEquation = Lemma.Left.IsEquation;
  Term Premise = Holds(Lemma.Left.Sum, IsEquation);
  if (!IsEquation)
    Premise = Terms.conjoin(Premise, Holds(Lemma.Right.Sum, false));
  Backend.add(
      hideProducts(Terms.implies(Premise, Holds(Lemma.Sum, IsEquation))));
  Lemmas.push_back(std::move(Lemma));
}

Satisfiability ProductSolver::refine(Term Formula, uint64_t Budget) {
  constexpr uint64_t BudgetPerRound = 2500, MostRounds = 100;
  uint64_t Rounds =
      Budget ? std::min(Budget / BudgetPerRound + 1, MostRounds) : MostRounds;
  Backend.add(hideProducts(Formula));
  Work Start = Owner.getWork(), MaxWork = 20000 + Budget / 8;
  for (uint64_t Round = 1;
       Round <= Rounds && (!Budget || Owner.getWork() - Start < MaxWork);
       ++Round) {
    // The first query is as hard as a linear one; the others add little to it.
    uint64_t Share = Round == 1 || !Budget ? Budget : Budget / 2 + 1;
    if (Satisfiability Answer = solve(Share); Answer != Satisfiability::Sat)
      return Answer;
    if (isRealModel(Formula) ||
        (llvm::isPowerOf2_64(Round) && solveWithFixedFactors(Formula, Share)))
      return Satisfiability::Sat;
    std::vector<Product> Broken = findBrokenProducts(Formula);
    if (Broken.empty())
      break;
    for (Product &Lemma : Broken)
      learn(std::move(Lemma));
  }
  return Satisfiability::Unknown;
}

Satisfiability ProductSolver::check(ArrayRef<Term> Formulas, uint64_t Budget) {
  constexpr uint64_t OperationsPerUnit = 5;
  Model.reset();
  Lemmas.clear();

  SmallVector<Term> Expanded;
  for (Term Formula : Formulas)
    Expanded.push_back(Expander.expand(Formula));
  Satisfiability Answer = Satisfiability::Unknown;
  if (!llvm::is_contained(Expanded, nullptr)) {
    Backend.push();
    Answer = refine(Terms.conjoin(Expanded), Budget);
    Backend.pop();
  }
  Owner.charge(Terms.takeNumOperations() / OperationsPerUnit);
  return Answer;
}

std::vector<ProductLemma> ProductSolver::getLemmas(TermBuilder &Target) {
  Substitution Back(
      Target, [&](Term Variable) { return Expander.getOriginal(Variable); });
  std::vector<ProductLemma> Result;
  for (const Product &Lemma : Lemmas)
    Result.push_back({Back(Lemma.Left.Sum.toTerm(Terms, Sort::getInt())),
                      Back(Lemma.Right.Sum.toTerm(Terms, Sort::getInt())),
                      Lemma.Left.IsEquation});
  return Result;
}
