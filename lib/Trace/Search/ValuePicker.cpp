//===- ValuePicker.cpp - Random values that meet a path condition ---------===//

#include "Search/ValuePicker.h"

using namespace ts;
using namespace ts::trace;

static constexpr unsigned GuessesPerSymbol = 12;

ValuePicker::ValuePicker(Semantics &Rules, Random &Dice)
    : Rules(Rules), Dice(Dice) {
  for (const Literal &Constant : Rules.M.Constants)
    if (Constant.Ty == Type::String)
      Strings.push_back(Constant.String);
    else if (isNumeric(Constant.Ty))
      Numbers.push_back(Constant.Number);
}

Rational ValuePicker::pickDelay() {
  static constexpr int Tenths[] = {0, 1, 1, 1, 2, 2, 5, 10, 11};
  Rational Scale = Dice.pick(Numbers);
  return Scale * Rational(Dice.pick(Tenths), 10);
}

Term ValuePicker::guess(Type Ty) {
  Algebra &Values = Rules.Values;
  if (Ty == Type::Bool)
    return Values.getBool(Dice.oneIn(2));
  if (Ty == Type::String)
    return Values.getString(!Strings.empty() && Dice.oneIn(2)
                                ? Dice.pick(Strings).str()
                                : "s" + std::to_string(Dice.below(100)));
  Rational Base = Dice.pick(Numbers);
  int64_t Offset = Dice.oneIn(2) ? Dice.between(-2, 2) : Dice.between(-20, 100);
  if (Ty == Type::Integer)
    return Values.getNumber(Sort::getInt(), Base.floor() + Offset);
  return Values.getReal(Base + Rational(Offset, 10));
}

bool ValuePicker::tryValue(Term Symbol, Term Value) {
  Term Equation = Rules.Values.apply(Op::Eq, Symbol, Value);
  Conjunction NewPath = Path;
  Bindings NewSolved = Solved;
  if (Rules.Solver.conjoin(NewPath, Equation, NewSolved) != Satisfiability::Sat)
    return false;
  Conditions.push_back(Equation);
  Path = std::move(NewPath);
  Solved = std::move(NewSolved);
  return true;
}

bool ValuePicker::fixSymbol(Term Symbol) {
  Type Ty = Rules.Values.getTypeOfSymbol(Symbol);
  for (unsigned I = 0; I < GuessesPerSymbol; ++I)
    if (tryValue(Symbol, guess(Ty)))
      return true;
  if (!isNumeric(Ty))
    return false;
  std::optional<Rational> Value = Rules.Solver.findValue(Path, Symbol);
  return Value &&
         tryValue(Symbol, Rules.Values.getNumber(Symbol->getSort(), *Value));
}

bool ValuePicker::fix(State &S, ArrayRef<Term *> Wanted) {
  Conditions.assign(S.Path.begin(), S.Path.end());
  Path.clear();
  Solved.clear();
  if (Rules.Solver.conjoin(Path, Conditions, Solved) != Satisfiability::Sat)
    return false;
  for (Term *Value : Wanted) {
    while (
        Algebra::isSymbolic(*Value = Rules.Values.substitute(*Value, Solved)))
      if (!fixSymbol(Rules.Solver.getSymbols(*Value).front()))
        return false;
    if (Rational Fixed = *Algebra::asConstant(*Value);
        !Fixed.isInteger() && !Fixed.toDecimal())
      return false;
  }
  S.Path = {};
  return Rules.assume(S, Conditions) == Satisfiability::Sat &&
         !Rules.Values.takeOverflow();
}
