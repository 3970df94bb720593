//===- Flags.cpp - The condition flags of ARM and AArch64 -----------------===//

#include "Flags.h"

namespace ts::machine {
Flags Flags::ofDifference(Expr Result, Expr A, Expr B, Expr NoBorrow) {
  auto Pick = [&](Op IfSet, Op IfClear, Expr X, Expr Y) {
    if (isa<Constant>(NoBorrow.V))
      return emit(NoBorrow.is(0) ? IfClear : IfSet, X, Y);
    return choose(NoBorrow, emit(IfSet, X, Y), emit(IfClear, X, Y));
  };
  Expr Zero = NoBorrow.is(1)                         ? eq(A, B)
              : NoBorrow.is(0) && isa<Constant>(B.V) ? eq(A, B + 1)
                                                     : eq(Result, 0);
  return {lt(Result, 0), Zero, Pick(Op::ULe, Op::ULt, B, A),
          Pick(Op::Lt, Op::Le, A, B)};
}

Flags Flags::ofFloats(Expr A, Expr B) {
  FloatOrder Order = compareFloats(A, B);
  return {Order.Less, Order.Equal, ~Order.Less, Order.Less | Order.Unordered};
}

void Flags::write(Emitter &E, Register First) const {
  for (Expr Each : {Negative, Zero, Carry, Less})
    E.write(First++, Each);
}

/// Conditions come in pairs, of which the odd one is the negation.
static Expr testEvenCondition(Emitter &E, Register FirstFlag, unsigned Pair) {
  Register Negative = FirstFlag, Zero = FirstFlag + 1, Carry = FirstFlag + 2,
           Less = FirstFlag + 3;
  switch (Pair) {
  case 0:
    return E.read(Zero);
  case 1:
    return E.read(Carry);
  case 2:
    return E.read(Negative);
  case 3:
    return E.read(Negative) ^ E.read(Less);
  case 4:
    return E.read(Carry) & ~E.read(Zero);
  case 5:
    return ~E.read(Less);
  default:
    return ~(E.read(Less) | E.read(Zero));
  }
}

Expr testCondition(Emitter &E, Register FirstFlag, unsigned Code) {
  constexpr unsigned Always = 14;
  if (Code >= Always)
    return E.truth(true);
  Expr Even = testEvenCondition(E, FirstFlag, Code / 2);
  return Code % 2 ? ~Even : Even;
}
} // namespace ts::machine
