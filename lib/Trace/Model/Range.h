//===- Range.h - What bounds say about one sum ------------------*- C++ -*-===//
#ifndef TS_LIB_TRACE_MODEL_RANGE_H
#define TS_LIB_TRACE_MODEL_RANGE_H

#include "Model/Algebra.h"
#include <set>

namespace ts::trace {
/// The values that comparisons with constants leave to a sum of atoms.
class Range {
public:
  /// `Subject Relation Limit`, where the subject is primitive, has no constant
  /// part and starts with a positive coefficient.
  struct Comparison {
    Term Subject;
    Op Relation;
    Rational Limit;
  };
  /// \p Conjunct as a comparison, if it compares numbers.
  static std::optional<Comparison> match(Algebra &Values, Term Conjunct);

  explicit Range(Term Subject) : Subject(Subject) {}

  void restrict(Op Relation, const Rational &Limit);
  bool isEmpty() const;
  /// Appends the fewest comparisons that say the same. It must not be empty.
  void describe(Algebra &Values, SmallVectorImpl<Term> &Conjuncts) const;

private:
  struct Bound {
    Rational Limit;
    bool IsStrict;
  };
  void tighten();

  Term Subject;
  std::optional<Bound> Lower, Upper;
  /// All lie strictly between the bounds.
  std::set<Rational> Excluded;
};
} // namespace ts::trace

#endif // TS_LIB_TRACE_MODEL_RANGE_H
