//===- ValuePicker.h - Random values that meet a path condition -*- C++ -*-===//
#ifndef TS_LIB_TRACE_SEARCH_VALUEPICKER_H
#define TS_LIB_TRACE_SEARCH_VALUEPICKER_H

#include "Model/Semantics.h"
#include "ts/Support/Random.h"

namespace ts::trace {
/// Draws on the model's constants and their neighbours, since those are what
/// its guards tell apart.
class ValuePicker {
public:
  ValuePicker(Semantics &Rules, Random &Dice);

  Rational pickDelay();
  /// Makes each of \p Wanted a constant that a log can spell, and narrows \p S
  /// to match. \returns false if it found no such values.
  bool fix(State &S, ArrayRef<Term *> Wanted);

private:
  Term guess(Type Ty);
  bool fixSymbol(Term Symbol);
  bool tryValue(Term Symbol, Term Value);

  Semantics &Rules;
  Random &Dice;
  std::vector<Rational> Numbers{1};
  std::vector<StringRef> Strings;
  /// While fixing: the conditions so far, and the same in solved form.
  Conjunction Conditions, Path;
  Bindings Solved;
};
} // namespace ts::trace

#endif // TS_LIB_TRACE_SEARCH_VALUEPICKER_H
