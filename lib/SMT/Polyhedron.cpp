//===- Polyhedron.cpp - Conjunctions of inequalities ----------------------===//

// Projection is Gaussian and Fourier-Motzkin elimination. The products are
// those of Handelman's theorem, up to two factors.

#include "ts/SMT/Polyhedron.h"

using namespace ts;

bool Polyhedron::FormOrder::operator()(const Polynomial &A,
                                       const Polynomial &B) const {
  return std::ranges::lexicographical_compare(
      A.getCoefficients(), B.getCoefficients(),
      [](const auto &X, const auto &Y) {
        return X.first == Y.first
                   ? X.second < Y.second
                   : Polynomial::MonomialOrder()(X.first, Y.first);
      });
}

std::optional<Polyhedron::Fact> Polyhedron::read(Term Formula) {
  bool IsNegated = Formula->is(Op::Not);
  Term Test = IsNegated ? Formula->getOperand(0) : Formula;
  if (!(Test->is(Op::Le) || (Test->is(Op::Eq) && !IsNegated)) ||
      !Test->getOperand(0)->getSort().isIntegral())
    return std::nullopt;
  std::optional<Polynomial> Low =
                                Polynomial::expand(Test->getOperand(IsNegated)),
                            High = Polynomial::expand(
                                Test->getOperand(!IsNegated));
  if (!Low || !High)
    return std::nullopt;
  High->addMultiple(*Low, -1);
  High->add({}, IsNegated ? -1 : 0);
  return Fact{std::move(*High), Test->is(Op::Eq)};
}

bool Polyhedron::add(Fact F) {
  BigInt Constant = F.Sum.getCoefficient({});
  F.Sum.add({}, -Constant);
  BigInt Divisor = F.Sum.makePrimitive();
  if (Divisor.isZero())
    return Constant.isNegative() || (F.IsEquation && !Constant.isZero());
  int Sign = F.Sum.getCoefficients().begin()->second.sign();
  Polynomial Form;
  Form.addMultiple(F.Sum, Sign);

  // The form is an integer, so the bound can be rounded.
  BigInt Bound = (Constant - Constant.mod(Divisor)) / Divisor * -Sign;
  Bounds &Known = Forms[std::move(Form)];
  Bounds Before = Known;
  if (F.IsEquation || Sign > 0)
    Known.Low = std::max(Known.Low.value_or(Bound), Bound);
  if (F.IsEquation || Sign < 0)
    Known.High = std::min(Known.High.value_or(Bound), Bound);
  return Known.Low != Before.Low || Known.High != Before.High;
}

void Polyhedron::appendFacts(const Polynomial &Form, const Bounds &Of,
                             std::vector<Fact> &Facts) {
  if (Of.Low) {
    Facts.push_back({Form, Of.Low == Of.High});
    Facts.back().Sum.add({}, -*Of.Low);
  }
  if (Of.High && Of.Low != Of.High) {
    Facts.emplace_back().Sum.addMultiple(Form, -1);
    Facts.back().Sum.add({}, *Of.High);
  }
}

std::vector<Polyhedron::Fact> Polyhedron::getFacts() const {
  std::vector<Fact> Facts;
  for (const auto &[Form, Of] : Forms)
    appendFacts(Form, Of, Facts);
  return Facts;
}

Polyhedron::MonomialSet Polyhedron::getProductMonomials() const {
  MonomialSet Monomials;
  for (const auto &[Form, Of] : Forms)
    for (const auto &[Factors, Coefficient] : Form.getCoefficients())
      if (Factors.size() > 1)
        Monomials.insert(Factors);
  return Monomials;
}

static size_t countMonomials(const Polyhedron::Fact &F) {
  return F.Sum.getCoefficients().size();
}

/// \returns whether that was done.
bool Polyhedron::eliminate(const Monomial &Unknown) {
  auto Mentions = [&](const auto &Entry) {
    return Entry.first.getCoefficients().contains(Unknown);
  };
  std::vector<Fact> Facts;
  for (const auto &[Form, Of] : llvm::make_filter_range(Forms, Mentions))
    appendFacts(Form, Of, Facts);

  const Fact *Equation = nullptr;
  SmallVector<const Fact *> Below, Above;
  for (const Fact &F : Facts) {
    if (F.IsEquation &&
        (!Equation || countMonomials(F) < countMonomials(*Equation)))
      Equation = &F;
    (F.Sum.getCoefficient(Unknown).isNegative() ? Above : Below).push_back(&F);
  }
  constexpr size_t Slack = 2;
  if (!Equation && Below.size() * Above.size() > Facts.size() + Slack)
    return false;

  std::erase_if(Forms, Mentions);
  auto Resolve = [&](const Fact &F, const Fact &With) {
    BigInt Ours = F.Sum.getCoefficient(Unknown),
           Theirs = With.Sum.getCoefficient(Unknown);
    Fact Resolvent{{}, F.IsEquation};
    Resolvent.Sum.addMultiple(F.Sum, Theirs.abs());
    Resolvent.Sum.addMultiple(With.Sum, Ours * -Theirs.sign());
    add(std::move(Resolvent));
  };
  if (Equation) {
    for (const Fact &F : Facts)
      Resolve(F, *Equation);
    return true;
  }
  for (const Fact *Low : Below)
    for (const Fact *High : Above)
      Resolve(*Low, *High);
  return true;
}

void Polyhedron::project(const MonomialSet &Kept) {
  MonomialSet Doomed;
  for (const auto &[Form, Of] : Forms)
    for (const auto &[Factors, Coefficient] : Form.getCoefficients())
      Doomed.insert(Factors);
  for (const Monomial &Factors : Kept) {
    Doomed.erase(Factors);
    for (Term Factor : Factors)
      Doomed.erase({Factor});
  }
  // Each elimination can make others cheap.
  while (std::erase_if(Doomed,
                       [&](const Monomial &M) { return eliminate(M); }) > 0)
    ;
}

/// The ways to write \p Whole as one of its factors times the rest.
static SmallVector<std::pair<Polynomial::Monomial, Polynomial::Monomial>, 4>
splitMonomial(const Polynomial::Monomial &Whole) {
  SmallVector<std::pair<Polynomial::Monomial, Polynomial::Monomial>, 4> Splits;
  for (size_t I = 0; I < Whole.size(); ++I) {
    Polynomial::Monomial One{Whole[I]}, Rest = Whole;
    Rest.erase(Rest.begin() + I);
    Splits.emplace_back(One, Rest);
    Splits.emplace_back(Rest, One);
  }
  return Splits;
}

/// How many monomials of `A * B` are non-linear and not \p Known, counting no
/// further than \p Limit.
static unsigned countNew(const Polynomial &A, const Polynomial &B,
                         const Polyhedron::MonomialSet &Known, unsigned Limit) {
  unsigned Count = 0;
  for (const auto &[Left, X] : A.getCoefficients())
    for (const auto &[Right, Y] : B.getCoefficients())
      if (Left.size() + Right.size() > 1 &&
          !Known.contains(Polynomial::multiply(Left, Right)) &&
          ++Count == Limit)
        return Count;
  return Count;
}

std::vector<Polyhedron::Product>
Polyhedron::findProducts(const MonomialSet &Known, unsigned MaxNew) const {
  constexpr size_t MaxPerMonomial = 14, MaxProducts = 2000;
  std::vector<Fact> Facts = getFacts();
  llvm::stable_sort(Facts, [](const Fact &A, const Fact &B) {
    return countMonomials(A) < countMonomials(B);
  });
  std::map<Monomial, SmallVector<unsigned>, Polynomial::MonomialOrder> Users;
  for (auto [Index, F] : llvm::enumerate(Facts))
    for (const auto &[Factors, Coefficient] : F.Sum.getCoefficients())
      if (Users[Factors].size() < MaxPerMonomial)
        Users[Factors].push_back(Index);

  std::vector<Product> Products;
  auto Try = [&](const Fact &Left, const Fact &Right) {
    if (unsigned NumNew = countNew(Left.Sum, Right.Sum, Known, MaxNew + 1);
        NumNew <= MaxNew && Products.size() < MaxProducts)
      Products.push_back({Left, Right, Left.Sum * Right.Sum, NumNew});
  };
  llvm::DenseSet<std::pair<unsigned, unsigned>> Paired;
  std::vector<MonomialSet> Multipliers(Facts.size());
  for (const Monomial &Whole : Known)
    for (const auto &[Part, Rest] : splitMonomial(Whole))
      for (unsigned I : Users[Part]) {
        if (!Facts[I].IsEquation) {
          for (unsigned J : Users[Rest])
            if (!Facts[J].IsEquation && Paired.insert(std::minmax(I, J)).second)
              Try(Facts[I], Facts[J]);
        } else if (Multipliers[I].insert(Rest).second) {
          Fact Multiplier;
          Multiplier.Sum.add(Rest, 1);
          Try(Facts[I], Multiplier);
        }
      }
  return Products;
}
