//===- Generalizer.h - States that forget where their values came from *- C++
//-*-===//
#ifndef TS_LIB_VERIFY_ENGINES_GENERALIZER_H
#define TS_LIB_VERIFY_ENGINES_GENERALIZER_H

// A decoder leaves each input byte in a place that depends on the path, so its
// states never recur as terms. With one variable for each place, and a set of
// values for each variable, they do. What is lost is how the values relate.

#include "Engines/PathFacts.h"

namespace ts {
class Generalizer {
public:
  Generalizer(TermBuilder &Terms, PathReasoner &Reasoner)
      : Terms(Terms), Reasoner(Reasoner) {}

  /// Replaces those of \p Values that are not null, and \p Known with them. The
  /// first \p NumChanging are the phis of the loop numbered \p Loop.
  /// \returns each new variable, with the old term that it stands for.
  SmallVector<std::pair<Term, Term>> generalize(unsigned Loop,
                                                MutableArrayRef<Term> Values,
                                                size_t NumChanging,
                                                PathFacts &Known);

private:
  Term generalizeArray(Term Old, Term Variable, const PathFacts &Known,
                       PathFacts &Result);

  TermBuilder &Terms;
  PathReasoner &Reasoner;
  /// By loop, position and copy.
  llvm::DenseMap<std::tuple<unsigned, unsigned, unsigned>, Term> Variables;
};
} // namespace ts

#endif // TS_LIB_VERIFY_ENGINES_GENERALIZER_H
