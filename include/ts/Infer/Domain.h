//===- Domain.h - Invariants that grow with the states shown ----*- C++ -*-===//
#ifndef TS_INFER_DOMAIN_H
#define TS_INFER_DOMAIN_H

#include "ts/Infer/Conjunction.h"
#include "ts/Infer/Equalities.h"

namespace ts {
/// Which facts a domain looks for. Each level includes those before it.
enum class Richness : uint8_t {
  /// Variables that are equal, or constant.
  Equalities,
  /// Affine equations; bounds and orders on the variables that are compared.
  Linear,
  /// Bounds and orders on every variable; quadratic equations.
  Everything
};

/// The strongest of its candidate facts that cover the states shown to it. It
/// starts with no state at all.
class Domain {
public:
  using Point = std::vector<BigInt>;
  struct Vocabulary {
    std::vector<Term> Variables;
    std::vector<bool> IsCompared;
    /// Conditions that may be always true, or always false.
    std::vector<Term> Tests;
    /// Facts that may always hold.
    std::vector<Term> Guesses;
    /// What the code compares with, in ascending order, and what else it does.
    std::vector<BigInt> Limits;
    bool Multiplies = false, ComparesUnsigned = false;
    /// The ways in which a 32-bit counter may be part of a 64-bit address.
    std::vector<Op> Extensions;
  };

  Domain(TermBuilder &Terms, Vocabulary Words, Richness Level)
      : Terms(Terms), Words(std::move(Words)), Level(Level) {
    clear();
  }

  const Conjunction &get() const { return Known; }
  ArrayRef<Term> variables() const { return Words.Variables; }
  bool isEmpty() const { return Known.IsEmpty; }
  void clear();
  /// Covers every state.
  void openUp();
  /// \returns whether it changed. A state that \p IsSample is kept even if it
  /// is covered.
  bool widen(const Point &State, bool IsSample);
  /// Keeps only the equalities that are plain from the terms of \p State.
  bool widen(ArrayRef<Term> State);

  /// Adds the candidates that Candidates.h makes of the states so far. Widening
  /// then sorts them out, as Houdini does.
  void guessFromSamples(ArrayRef<BigInt> Constants);

private:
  template <typename T> bool split(ArrayRef<T> State);
  void rebuild();
  Equations fit(ArrayRef<Term> Columns) {
    return findAffineHull(Terms, States, States.getAllRows(), Columns);
  }
  std::vector<Term> widenCounters(Sort S);
  void findEquations(ArrayRef<size_t> Group);
  void findProducts(std::vector<Term> Free);
  void findCellDifferences(ArrayRef<size_t> Group);
  void findOrders(ArrayRef<size_t> Group);

  /// Keeps the first of \p Candidates that holds on every point.
  void keepFirst(ArrayRef<Term> Candidates);

  TermBuilder &Terms;
  Vocabulary Words;
  Richness Level;
  Conjunction Known;

  /// For each variable, the first that it equals, and its constant or null.
  std::vector<size_t> Leaders;
  std::vector<Term> Constants;
  /// The states that made it grow.
  std::vector<Point> Points;
  Samples States;
};
} // namespace ts

#endif // TS_INFER_DOMAIN_H
