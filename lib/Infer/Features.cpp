//===- Features.cpp - What a ranking function is made of ------------------===//

#include "ts/Infer/Features.h"
#include "Expresser.h"
#include "ts/SMT/Polynomial.h"

using namespace ts;
using TermSet = llvm::SmallSetVector<Term, 16>;

static constexpr size_t MaxVariables = 32, MaxPieces = 10, MaxProducts = 32;

namespace {
/// The features of one loop.
struct LoopFeatures {
  TermSet Variables, Pieces, Products;
  /// Those that this loop or an outer one tests, and those that it changes.
  TermSet Counters, Changing;
};

class FeatureFinder {
public:
  FeatureFinder(Problem &P, const LoopView &View, LoopFeatures &Found)
      : P(P), Terms(P.getTerms()), View(View), Found(Found) {}
  void addVariables(const llvm::DenseSet<Term> &Related);
  void addLogarithms(const BigInt &Largest);
  void addPieces();
  void addProducts();

private:
  Term widen(Term T) {
    return T->getSort().isBits() ? Terms.apply(Op::SExt, T, Sort::getInt()) : T;
  }
  std::optional<Polynomial> expandWide(Term T);
  void addPositivePart(Term T);
  void addLogarithm(Term T, const BigInt &Base, const BigInt &Largest);

  Problem &P;
  TermBuilder &Terms;
  const LoopView &View;
  LoopFeatures &Found;
};
} // namespace

/// \p T over the integers, as if nothing wrapped.
std::optional<Polynomial> FeatureFinder::expandWide(Term T) {
  std::optional<Polynomial> Narrow = Polynomial::expand(T);
  if (!Narrow)
    return std::nullopt;
  Polynomial Wide;
  for (const auto &[Factors, Coefficient] : Narrow->getCoefficients()) {
    Polynomial::Monomial Widened;
    for (Term Factor : Factors)
      Widened.push_back(widen(Factor));
    Wide.add(Widened, Coefficient);
  }
  return Wide;
}

/// An input that is only ever tested by itself has no part in any sum.
void FeatureFinder::addVariables(const llvm::DenseSet<Term> &Related) {
  Expresser Names(P, *View.Where);
  for (const Value *V : View.State)
    if (Term T = V->getType().isIntegral() ? Names.express(V) : nullptr)
      for (Term Variable : collectVariables(T))
        if (Variable->getSort().isIntegral() && Related.contains(Variable) &&
            Found.Variables.size() < MaxVariables)
          Found.Variables.insert(widen(Variable));
}

void FeatureFinder::addPositivePart(Term T) {
  std::optional<Polynomial> Sum = expandWide(T);
  if (!Sum || !View.changes(T) || Found.Pieces.size() >= MaxPieces ||
      isNonlinear(T) || Sum->getCoefficients().empty())
    return;
  // The negative part differs only by a linear term.
  Polynomial Signed;
  Signed.addMultiple(*Sum, Sum->getCoefficients().begin()->second.sign());
  Term Whole = Signed.toTerm(Terms, Sort::getInt());
  Term Zero = Terms.getInt(0);
  Found.Pieces.insert(Terms.ite(Terms.le(Whole, Zero), Zero, Whole));
}

/// A table, which is linear and needs no new operation.
void FeatureFinder::addLogarithm(Term T, const BigInt &Base,
                                 const BigInt &Largest) {
  constexpr size_t MaxBits = 128;
  Term Count = Terms.getInt(0);
  for (BigInt Power = 1;
       Power <= Largest * Base && Power.bitLength() <= MaxBits; Power *= Base)
    Count = Terms.add(Count, Terms.ite(Terms.le(Terms.getInt(Power), widen(T)),
                                       Terms.getInt(1), Terms.getInt(0)));
  Found.Pieces.insert(Count);
}

/// The constant by which \p Next multiplies or divides \p Now; or zero.
static BigInt findRatio(Term Now, Term Next) {
  for (Term T : collectSubterms(Next)) {
    if (T->operands().size() != 2 || T->getOperand(0) != Now ||
        !T->getOperand(1)->isConstant())
      continue;
    if (T->is(Op::Div) || T->is(Op::UDiv) || T->is(Op::EDiv))
      return T->getOperand(1)->getValue();
    if (T->is(Op::LShr) && T->getOperand(1)->getValue() > 0)
      return evaluate(Op::Shl, T->getSort(), T->getSort(), 1,
                      T->getOperand(1)->getValue());
  }
  std::optional<Polynomial> Sum = Polynomial::expand(Next);
  return Sum ? Sum->getCoefficient({Now}) : BigInt();
}

void FeatureFinder::addLogarithms(const BigInt &Largest) {
  for (ArrayRef<Term> Values : View.Next)
    for (auto [Phi, Next] : llvm::zip_equal(View.Phis, Values))
      if (Phi.Now->getSort().isIntegral())
        if (BigInt Ratio = findRatio(Phi.Now, Next); Ratio > 1)
          addLogarithm(Phi.Now, Ratio, Largest);
}

void FeatureFinder::addPieces() {
  // The last iteration must still have a whole stride to go.
  for (Term Distance : View.Distances) {
    SmallVector<Term, 2> Strides = View.getStrides(Terms, Distance);
    for (Term Stride : Strides)
      addPositivePart(Terms.add(Terms.sub(Distance, Stride), -1));
    if (Strides.size() != 1 || !Strides[0]->isConstant())
      addPositivePart(Distance);
  }
  for (Term Distance : View.Tests)
    addPositivePart(Distance);
}

void FeatureFinder::addProducts() {
  auto Add = [&](Polynomial::Monomial Factors) {
    Polynomial Product;
    Product.add(std::move(Factors), 1);
    if (Found.Products.size() < MaxProducts)
      Found.Products.insert(Product.toTerm(Terms, Sort::getInt()));
  };
  for (Term Condition : View.Conditions)
    if (Condition->operands().size() == 2 &&
        Condition->getOperand(0)->getSort().isIntegral())
      if (std::optional<Polynomial> Sum = expandWide(
              Terms.sub(Condition->getOperand(0), Condition->getOperand(1))))
        for (const auto &[Factors, Coefficient] : Sum->getCoefficients())
          if (Factors.size() > 1)
            Add(Factors);

  for (Term Variable : collectVariables(View.Distances))
    if (View.changes(Variable) && Variable->getSort().isIntegral())
      Found.Counters.insert(widen(Variable));
  for (LoopView::Changing Phi : View.Phis)
    Found.Changing.insert(widen(Phi.Now));
  for (Term Counter : Found.Counters)
    for (Term Other : Found.Variables)
      if (Found.Counters.contains(Other) || !Found.Changing.contains(Other))
        Add({Counter, Other});
}

std::vector<std::vector<Term>> ts::findFeatures(Problem &P,
                                                ArrayRef<LoopView> Views,
                                                FeatureKind Kind,
                                                const BigInt &Largest) {
  llvm::DenseSet<Term> Related;
  for (const LoopView &View : Views) {
    std::vector<Term> Roots = View.Conditions;
    for (auto [Now, AtEntry] : View.Phis)
      llvm::append_values(Roots, Now, AtEntry ? AtEntry : Now);
    for (ArrayRef<Term> Values : View.Next)
      llvm::append_range(Roots, Values);
    for (Term Variable : collectVariables(Roots))
      Related.insert(Variable);
  }

  std::vector<LoopFeatures> Found(P.loops().size());
  std::vector<std::vector<Term>> Features(P.loops().size());
  for (const LoopView &View : Views) {
    const Loop &L = *View.Where;
    LoopFeatures &Own = Found[L.Index];
    // What an outer or earlier loop has counted is carried through this one.
    if (L.Parent->Parent)
      Own = Found[L.Parent->Index];
    for (const Loop &Earlier : P.loops().take_front(L.Index))
      if (P.getNest().getCFG().dominates(Earlier.Header, L.Header))
        for (Term Product : Found[Earlier.Index].Products)
          if (Own.Products.size() < MaxProducts / 2)
            Own.Products.insert(Product);

    FeatureFinder Finder(P, View, Own);
    Finder.addVariables(Related);
    Finder.addLogarithms(Largest);
    if (Kind >= FeatureKind::Piecewise)
      Finder.addPieces();
    if (Kind >= FeatureKind::Products)
      Finder.addProducts();
    Features[L.Index].push_back(P.getTerms().getInt(1));
    for (const TermSet *Part : {&Own.Variables, &Own.Pieces, &Own.Products})
      llvm::append_range(Features[L.Index], *Part);
  }
  return Features;
}
