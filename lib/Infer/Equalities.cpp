//===- Equalities.cpp - Equations that fit the samples --------------------===//

#include "ts/Infer/Equalities.h"
#include "ModularHull.h"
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

/// Stops once \p Patience rows in a row have brought nothing new.
static std::vector<LinearSpace::Vector>
solve(ArrayRef<Monomial> Monomials, ArrayRef<const Samples::Column *> Columns,
      const Samples::Rows &Where, size_t Patience, uint64_t &NumOperations) {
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

Equations ts::findAffineHull(TermBuilder &Terms, Samples &States,
                             const Samples::Rows &Where,
                             ArrayRef<Term> Columns) {
  Sort S = Columns.front()->getSort();
  SmallVector<const Samples::Column *> Values;
  std::vector<Monomial> Monomials{{}};
  for (Term Column : Columns) {
    Monomials.push_back({unsigned(Values.size())});
    Values.push_back(&States[Column]);
  }
  Equations Result;
  // The first entry of a row is its constant, and a pivot of 0 is none.
  auto Add = [&](const auto &Row, size_t Pivot) {
    // A pivot is 1 or -1, and the rest goes to the other side.
    BigInt Sign = Pivot ? -BigInt(Row[Pivot]) : 1;
    Term Sum = Terms.getConstant(S, Sign * Row[0]);
    for (size_t I = 1; I < Row.size(); ++I)
      if (I != Pivot)
        Sum = Terms.add(Sum, Terms.mul(Columns[I - 1], Sign * Row[I]));
    if (Pivot)
      Result.Solved.emplace_back(Columns[Pivot - 1], Sum);
    else
      Result.Unsolved.push_back(Terms.eq(Sum, Terms.getConstant(S, 0)));
  };

  if (S.isInt()) {
    for (const LinearSpace::Vector &Row :
         solve(Monomials, Values, Where, Where.size(), States.NumOperations)) {
      size_t Last = Row.size() - 1;
      while (Row[Last].isZero())
        --Last;
      if (llvm::all_of(Row, [](const BigInt &X) { return X.isSmall(); }))
        Add(Row,
            Row[Last].abs() == 1 && Columns[Last - 1]->isVariable() ? Last : 0);
    }
  } else if (S.getWidth() > 1 && S.getWidth() <= 64) {
    ModularHull Hull(Columns.size() + 1, S.getWidth());
    for (unsigned Row : Where) {
      ModularHull::Row Words{1};
      for (const Samples::Column *Column : Values)
        Words.push_back((*Column)[Row].getSmall());
      Hull.add(Words);
    }
    for (auto [Index, Pivot] : llvm::enumerate(Hull.solve()))
      Add(Hull.Rows[Index], Pivot);
  }
  return Result;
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
         solve(Monomials, Columns, Chosen, /*Patience=*/60,
               States.NumOperations)) {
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
