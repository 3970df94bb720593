//===- Polynomial.cpp - Terms as sums of monomials ------------------------===//

#include "ts/SMT/Polynomial.h"

using namespace ts;

static constexpr size_t MaxMonomials = 256, MaxDegree = 12, MaxSubterms = 2048;

static bool isOlder(Term A, Term B) { return A->precedes(B); }

bool Polynomial::MonomialOrder::operator()(const Monomial &A,
                                           const Monomial &B) const {
  if (A.size() != B.size())
    return A.size() > B.size();
  return std::lexicographical_compare(A.begin(), A.end(), B.begin(), B.end(),
                                      isOlder);
}

void Polynomial::add(Monomial Factors, const BigInt &Coefficient) {
  llvm::sort(Factors, isOlder);
  auto Entry = Coefficients.try_emplace(std::move(Factors)).first;
  Entry->second += Coefficient;
  if (Entry->second.isZero())
    Coefficients.erase(Entry);
}

Polynomial::Monomial Polynomial::multiply(const Monomial &A,
                                          const Monomial &B) {
  Monomial Product;
  std::ranges::merge(A, B, std::back_inserter(Product), isOlder);
  return Product;
}

void Polynomial::addMultiple(const Polynomial &Other, const BigInt &Factor) {
  for (const auto &[Factors, Coefficient] : Other.Coefficients)
    add(Factors, Coefficient * Factor);
}

Polynomial Polynomial::operator*(const Polynomial &Other) const {
  Polynomial Product;
  for (const auto &[Left, A] : Coefficients)
    for (const auto &[Right, B] : Other.Coefficients)
      Product.add(multiply(Left, Right), A * B);
  return Product;
}

BigInt Polynomial::makePrimitive() {
  BigInt Divisor;
  for (const auto &[Factors, Coefficient] : Coefficients)
    Divisor = BigInt::gcd(Divisor, Coefficient);
  for (auto &[Factors, Coefficient] : Coefficients)
    Coefficient = Coefficient / Divisor;
  return Divisor;
}

BigInt Polynomial::evaluate(function_ref<BigInt(Term)> ValueOf) const {
  BigInt Total;
  for (const auto &[Factors, Coefficient] : Coefficients) {
    BigInt Product = Coefficient;
    for (Term Factor : Factors)
      Product *= ValueOf(Factor);
    Total += Product;
  }
  return Total;
}

BigInt Polynomial::getCoefficient(const Monomial &Factors) const {
  auto Found = Coefficients.find(Factors);
  return Found == Coefficients.end() ? BigInt() : Found->second;
}

bool ts::isRingOperation(Term T) {
  return T->is(Op::Add) || T->is(Op::Sub) || T->is(Op::Neg) || T->is(Op::Mul);
}

Polynomial ts::combine(Op O, const Polynomial &A, const Polynomial &B) {
  if (O == Op::Mul)
    return A * B;
  Polynomial Result = O == Op::Neg ? Polynomial() : A;
  Result.addMultiple(B, O == Op::Add ? 1 : -1);
  return Result;
}

std::optional<Polynomial> Polynomial::expand(Term Root) {
  llvm::DenseMap<Term, Polynomial> Expanded;
  bool IsTooLarge = false;
  auto IsDone = [&](Term T) {
    if (IsTooLarge || Expanded.contains(T))
      return true;
    if (T->isConstant())
      Expanded[T].add({}, T->getValue());
    else if (!isRingOperation(T))
      Expanded[T].add({T}, 1);
    return !isRingOperation(T);
  };
  visitBottomUp(Root, IsDone, [&](Term T) {
    if (IsTooLarge)
      return;
    Polynomial P = combine(T->getOp(), Expanded.at(T->operands().front()),
                           Expanded.at(T->operands().back()));
    IsTooLarge = P.Coefficients.size() > MaxMonomials ||
                 Expanded.size() > MaxSubterms ||
                 llvm::any_of(P.Coefficients, [](const auto &Entry) {
                   return Entry.first.size() > MaxDegree ||
                          Entry.second.bitLength() > 1024;
                 });
    Expanded[T] = std::move(P);
  });
  if (IsTooLarge)
    return std::nullopt;
  return std::move(Expanded[Root]);
}

Term Polynomial::toTerm(TermBuilder &Terms, Sort S) const {
  Term Sum = Terms.getConstant(S, 0);
  for (const auto &[Factors, Coefficient] : Coefficients) {
    Term Product = Terms.getConstant(S, 1);
    for (Term Factor : Factors)
      Product = Terms.mul(Product, Factor);
    Sum = Terms.add(Sum, Terms.mul(Product, Coefficient));
  }
  return Sum;
}

Term Polynomial::compareWithZero(TermBuilder &Terms, Op O, Sort S) const {
  Polynomial Left, Right;
  for (const auto &[Factors, Coefficient] : Coefficients)
    (Coefficient.isNegative() ? Right : Left).add(Factors, Coefficient.abs());
  return Terms.apply(O, {Left.toTerm(Terms, S), Right.toTerm(Terms, S)});
}

/// Expands `Difference O 0`, splitting on at most \p Splits nested choices.
static Term expandComparison(TermBuilder &Terms, Op O, Term Difference,
                             unsigned Splits) {
  Sort S = Difference->getSort();
  std::optional<Polynomial> P = Polynomial::expand(Difference);
  if (!P)
    return Terms.apply(O, {Difference, Terms.getConstant(S, 0)});
  for (const auto &[Factors, Coefficient] : P->getCoefficients())
    for (Term Factor : Factors) {
      if (!Splits || !Factor->is(Op::Ite))
        continue;
      auto Assuming = [&](bool Holds) {
        Substitution Decide(Terms);
        Decide.set(Factor->getOperand(0), Terms.getBool(Holds));
        return expandComparison(Terms, O, Decide(Difference), Splits - 1);
      };
      Term Then = Assuming(true);
      return Terms.ite(Factor->getOperand(0), Then, Assuming(false));
    }
  return P->compareWithZero(Terms, O, S);
}

Term ts::expandProducts(TermBuilder &Terms, Term Formula) {
  constexpr unsigned MaxSplits = 3;
  std::vector<Term> Subterms = collectSubterms(Formula);
  if (Subterms.size() > 8 * MaxSubterms)
    return Formula;

  llvm::DenseSet<Term> HasProduct;
  Substitution Expand(Terms);
  for (Term T : Subterms) {
    bool IsProduct = T->is(Op::Mul) && !T->getOperand(1)->isConstant();
    if (!IsProduct && llvm::none_of(T->operands(), [&](Term Operand) {
          return HasProduct.contains(Operand);
        }))
      continue;
    if (!T->getSort().isBool())
      HasProduct.insert(T);
    else if ((T->is(Op::Eq) && !T->getOperand(0)->getSort().isArray()) ||
             (T->is(Op::Le) && T->getOperand(0)->getSort().isInt()))
      Expand.set(T, expandComparison(
                        Terms, T->getOp(),
                        Expand(Terms.sub(T->getOperand(0), T->getOperand(1))),
                        MaxSplits));
  }
  return Expand(Formula);
}
