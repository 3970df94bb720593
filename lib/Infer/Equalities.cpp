//===- Equalities.cpp - Equations that fit the samples --------------------===//

#include "ts/Infer/Equalities.h"
#include "ts/Domains/LinearSpace.h"
#include "ts/SMT/Polynomial.h"

using namespace ts;

/// Positions among the unknowns, in ascending order.
using Monomial = SmallVector<unsigned, 4>;

static constexpr size_t MaxMonomials = 72;

/// A spread of rows with small numbers, which keep the elimination cheap and
/// have not wrapped.
static Samples::Rows chooseRows(ArrayRef<const Samples::Column *> Columns,
                                Samples::Rows Where) {
  Random Dice(3);
  for (size_t I = Where.size(); I > 1; --I)
    std::swap(Where[I - 1], Where[Dice.below(I)]);
  auto SizeClass = [&](unsigned Row) {
    size_t Bits = 0;
    for (const Samples::Column *C : Columns)
      Bits = std::max(Bits, (*C)[Row].bitLength());
    return Bits / 12;
  };
  llvm::stable_sort(Where, [&](unsigned A, unsigned B) {
    return SizeClass(A) < SizeClass(B);
  });
  return Where;
}

static std::vector<LinearSpace::Vector>
solve(ArrayRef<Monomial> Monomials, ArrayRef<const Samples::Column *> Columns,
      const Samples::Rows &Where, uint64_t &NumOperations) {
  // Once this many rows in a row bring nothing new, the rest are unlikely to.
  constexpr unsigned Patience = 60;
  LinearSpace Space(Monomials.size());
  unsigned Idle = 0;
  for (unsigned Row : Where) {
    LinearSpace::Vector Point(Monomials.size(), 1);
    for (auto [Entry, Factors] : llvm::zip_equal(Point, Monomials))
      for (unsigned Factor : Factors)
        Entry *= (*Columns[Factor])[Row];
    NumOperations += 3 * Monomials.size() * (Space.getBasis().size() + 1);
    Idle = Space.add(std::move(Point)) ? 0 : Idle + 1;
    if (Space.isEverything() || Idle == Patience)
      break;
  }
  return Space.getEquations();
}

std::vector<Term> ts::fitEqualities(TermBuilder &Terms, Samples &States,
                                    const Samples::Rows &Where,
                                    ArrayRef<Term> Unknowns,
                                    unsigned MaxDegree) {
  SmallVector<const Samples::Column *> Columns;
  for (Term Unknown : Unknowns)
    Columns.push_back(&States[Unknown]);
  Samples::Rows Chosen = chooseRows(Columns, Where);

  std::vector<Term> Equalities;
  std::vector<Monomial> Monomials{{}}, Dependent;
  for (unsigned Degree = 1; Degree <= MaxDegree; ++Degree) {
    size_t NumOld = Monomials.size();
    for (size_t Old = 0; Old < NumOld; ++Old)
      for (unsigned Next = Monomials[Old].empty() ? 0 : Monomials[Old].back();
           Monomials[Old].size() + 1 == Degree && Next < Unknowns.size();
           ++Next) {
        Monomial Longer = Monomials[Old];
        Longer.push_back(Next);
        if (llvm::none_of(Dependent, [&](const Monomial &D) {
              return std::includes(Longer.begin(), Longer.end(), D.begin(),
                                   D.end());
            }))
          Monomials.push_back(std::move(Longer));
      }
    if (Monomials.size() == NumOld || Monomials.size() > MaxMonomials ||
        (Degree > 1 && Monomials.size() + 4 > Chosen.size()))
      break;

    for (const LinearSpace::Vector &Equation :
         solve(Monomials, Columns, Chosen, States.NumOperations)) {
      Polynomial Sum;
      const Monomial *Leading = nullptr;
      bool IsPlausible = true;
      for (auto [Coefficient, Factors] : llvm::zip_equal(Equation, Monomials)) {
        if (Coefficient.isZero())
          continue;
        Leading = &Factors;
        IsPlausible &= Coefficient.bitLength() <= (Degree == 1 ? 64 : 20);
        Sum.add(
            llvm::to_vector<2>(llvm::map_range(
                Factors, [&](unsigned Factor) { return Unknowns[Factor]; })),
            Coefficient);
      }
      Dependent.push_back(*Leading);
      if (IsPlausible)
        Equalities.push_back(
            Sum.compareWithZero(Terms, Op::Eq, Unknowns.front()->getSort()));
    }
    std::erase_if(Monomials, [&](const Monomial &M) {
      return llvm::is_contained(Dependent, M);
    });
  }
  return Equalities;
}
