//===- Domain.h - What is known of both states at a node --------*- C++ -*-===//
#ifndef TS_LIB_EQUIV_PROOF_DOMAIN_H
#define TS_LIB_EQUIV_PROOF_DOMAIN_H

#include "Pair/Pair.h"
#include "Proof/Affine.h"

namespace ts::equiv {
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
  };

  Domain(Pair &P, Vocabulary Words, Richness Level)
      : P(P), Words(std::move(Words)), Level(Level) {}

  ArrayRef<Term> variables() const { return Words.Variables; }
  bool isEmpty() const { return Leaders.empty() && !IsReached; }
  void clear() { *this = Domain(P, std::move(Words), Level); }
  /// Covers every state.
  void openUp();
  /// \returns whether it changed. It may learn from a state that \p IsSample
  /// even if that is covered.
  bool widen(const Point &State, bool IsSample);
  /// Keeps only the equalities that are plain from the terms of \p State.
  bool widen(ArrayRef<Term> State);

  /// Replaces each variable that the others determine.
  Substitution getSolution() const;
  /// What is left to assume after that.
  Term getConstraint() const;
  /// \p T with each variable replaced by the first that it equals and is named
  /// like.
  Term unify(Term T) const;
  /// Whether \p State is covered.
  Term covers(ArrayRef<Term> State) const;
  /// All that is known, over variables().
  std::vector<Term> getFacts() const;

private:
  template <typename T> bool split(ArrayRef<T> State);
  void rebuild();
  Equations fit(ArrayRef<Term> Columns);
  void findEquations(ArrayRef<size_t> Group);
  void findProducts(std::vector<Term> Free);
  void findCellDifferences(ArrayRef<size_t> Group);
  void findOrders(ArrayRef<size_t> Group);
  void findBounds(size_t Index);
  /// Keeps the first of \p Candidates that holds on every point.
  void keepFirst(ArrayRef<Term> Candidates);

  std::reference_wrapper<Pair> P;
  Vocabulary Words;
  Richness Level;
  bool IsReached = false;

  /// For each variable, the first that it equals, and its constant or null.
  std::vector<size_t> Leaders;
  std::vector<Term> Constants;
  /// The states that made it grow.
  std::vector<Point> Points;
  std::vector<Valuation> AtPoints;
  /// A later definition may use an earlier one's variable, but not the reverse.
  std::vector<std::pair<Term, Term>> Definitions;
  std::vector<Term> Constraints;
};
} // namespace ts::equiv

#endif // TS_LIB_EQUIV_PROOF_DOMAIN_H
