//===- Range.cpp - What bounds say about one sum --------------------------===//

#include "Model/Range.h"

using namespace ts;
using namespace ts::trace;

std::optional<Range::Comparison> Range::match(Algebra &Values, Term Conjunct) {
  bool IsNegated = Conjunct->is(Op::Not);
  Term Atom = IsNegated ? Conjunct->getOperand(0) : Conjunct;
  if ((!Atom->is(Op::Eq) && !Atom->is(Op::Le)) ||
      Atom->getOperand(0)->getSort().isBool())
    return std::nullopt;
  LinearSum Sum;
  Sum.add(Atom->getOperand(0), 1);
  Sum.add(Atom->getOperand(1), -1);
  if (Sum.Atoms.empty())
    return std::nullopt;
  Sum.makePrimitive();
  bool IsFlipped = Sum.Atoms.begin()->second.isNegative();
  Sum.scale(IsFlipped ? -1 : 1);

  Op Relation = IsNegated ? Op::Ne : Op::Eq;
  if (Atom->is(Op::Le))
    Relation = IsFlipped ? (IsNegated ? Op::Lt : Op::Ge)
                         : (IsNegated ? Op::Gt : Op::Le);
  Rational Limit = -std::exchange(Sum.Constant, 0);
  Sort S = Sum.hasOnlyIntegerAtoms() ? Sort::getInt() : Sort::getReal();
  return Comparison{Values.build(S, std::move(Sum)), Relation, Limit};
}

void Range::restrict(Op Relation, const Rational &Limit) {
  bool IsStrict = Relation == Op::Lt || Relation == Op::Gt;
  if (Relation == Op::Ne) {
    if (Limit.isInteger() || !Subject->getSort().isInt())
      Excluded.insert(Limit);
  } else {
    if (Relation != Op::Lt && Relation != Op::Le &&
        (!Lower || Limit > Lower->Limit || (Limit == Lower->Limit && IsStrict)))
      Lower = {Limit, IsStrict};
    if (Relation != Op::Gt && Relation != Op::Ge &&
        (!Upper || Limit < Upper->Limit || (Limit == Upper->Limit && IsStrict)))
      Upper = {Limit, IsStrict};
  }
  tighten();
}

/// Moves each bound of an integer to the nearest value that is allowed.
void Range::tighten() {
  auto MoveInwards = [&](Bound &B, int Direction) {
    B.IsStrict |= Excluded.erase(B.Limit);
    if (!Subject->getSort().isInt())
      return;
    if (!B.Limit.isInteger())
      B = {B.Limit.floor() + (Direction > 0), false};
    while (std::exchange(B.IsStrict, false) || Excluded.erase(B.Limit))
      B.Limit = B.Limit + Direction;
  };
  if (Lower) {
    MoveInwards(*Lower, 1);
    Excluded.erase(Excluded.begin(), Excluded.lower_bound(Lower->Limit));
  }
  if (Upper) {
    MoveInwards(*Upper, -1);
    Excluded.erase(Excluded.upper_bound(Upper->Limit), Excluded.end());
  }
}

bool Range::isEmpty() const {
  if (!Lower || !Upper)
    return false;
  return Lower->IsStrict || Upper->IsStrict ? Lower->Limit >= Upper->Limit
                                            : Lower->Limit > Upper->Limit;
}

void Range::describe(Algebra &Values, SmallVectorImpl<Term> &Conjuncts) const {
  auto Add = [&](Op Relation, const Rational &Limit) {
    Conjuncts.push_back(Values.apply(Relation, Subject, Values.getReal(Limit)));
  };
  if (Lower && Upper && Lower->Limit == Upper->Limit)
    return Add(Op::Eq, Lower->Limit);
  if (Lower)
    Add(Lower->IsStrict ? Op::Gt : Op::Ge, Lower->Limit);
  if (Upper)
    Add(Upper->IsStrict ? Op::Lt : Op::Le, Upper->Limit);
  for (const Rational &Value : Excluded)
    Add(Op::Ne, Value);
}
