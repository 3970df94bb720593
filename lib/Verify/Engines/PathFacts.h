//===- PathFacts.h - What the branches of a path have shown -----*- C++ -*-===//
#ifndef TS_LIB_VERIFY_ENGINES_PATHFACTS_H
#define TS_LIB_VERIFY_ENGINES_PATHFACTS_H

// Most branches of a parser or a state machine test one input against
// constants. Such an input is an atom, and a path keeps the set of values that
// it may still have, which takes no solver. Other tests are kept as formulas.

#include "ts/Domains/Range.h"
#include "ts/SMT/Solver.h"
#include "ts/SMT/Term.h"
#include <map>
#include <set>

namespace ts {
/// Closed ranges in order, no two adjacent. Equal sets are one object.
using ValueSet = std::vector<std::pair<int64_t, int64_t>>;

/// May allow more than the path does, but never less.
struct PathFacts {
  /// In the order of the atoms' ids.
  SmallVector<std::pair<Term, const ValueSet *>, 2> Sets;
  SmallVector<Term, 0> Formulas;
};

class PathReasoner {
public:
  /// A bit for each variable. Several may share one.
  using Mask = uint64_t;

  PathReasoner(TermBuilder &Terms, SolverContext &Solvers, Deadline Limit)
      : Terms(Terms), Solvers(Solvers), Limit(Limit) {}

  Mask getVariables(Term T) { return getSupport(T).Variables; }
  /// The one value that \p T can have, if its atom shows that.
  std::optional<BigInt> findValue(const PathFacts &Known, Term T);

  /// The atom within which all the variables of \p T lie, or null.
  Term getAtom(Term T) { return getSupport(T).Atom; }
  /// Holds every value that \p T can have. Null stands for all of its sort.
  const ValueSet *findValues(const PathFacts &Known, Term T);

  using Visitor = function_ref<void(PathFacts, bool Holds)>;
  /// Divides \p Known into cases that each decide \p Condition.
  void split(PathFacts Known, Term Condition, Visitor Visit);
  bool isPossible(const PathFacts &Known);
  /// Keeps what bears on \p Live. \returns all the variables that are left.
  Mask project(PathFacts &Known, Mask Live);
  /// Facts that allow all that either allows. Both have the same formulas.
  PathFacts join(const PathFacts &A, const PathFacts &B);
  /// A formula for the facts about \p Variables, and those that they bear on.
  Term describe(PathFacts Known, Mask Variables);

  uint64_t NumQueries = 0;

private:
  struct Support {
    Mask Variables = 0;
    /// Set if all its variables lie within this one atom.
    Term Atom = nullptr;
    bool IsKnown = false;
  };
  struct Halves {
    const ValueSet *IfFalse, *IfTrue;
  };

  const Support &getSupport(Term T);
  const ValueSet *intern(ValueSet Ranges);
  const ValueSet *getSet(const PathFacts &Known, Term Atom);
  std::optional<std::set<int64_t>> findBreaks(Term Condition, Term Atom);
  std::optional<Halves> divide(Term Condition, Term Atom, const ValueSet *Set);
  Range findRange(const PathFacts &Known, Term T);
  void splitByFormula(const PathFacts &Known, Term Condition, Visitor Visit);
  bool isPossible(const PathFacts &Known, Mask Variables);

  TermBuilder &Terms;
  SolverContext &Solvers;
  Deadline Limit;
  std::optional<Solver> Prover;
  /// By the id of the term.
  std::vector<Support> Supports;
  unsigned NumVariables = 0;
  std::set<ValueSet> Sets;
  llvm::DenseMap<std::pair<Term, const ValueSet *>, std::optional<Halves>>
      Divisions;
  llvm::DenseMap<std::pair<Term, const ValueSet *>, const ValueSet *> Images;
  llvm::DenseMap<Term, bool> Answers;
};
} // namespace ts

#endif // TS_LIB_VERIFY_ENGINES_PATHFACTS_H
