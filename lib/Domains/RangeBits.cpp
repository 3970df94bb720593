//===- RangeBits.cpp - The known bits in a range --------------------------===//

#include "ts/Domains/Range.h"

using namespace ts;

static constexpr unsigned Widest = MachineWord::MaxWidth;

Tnum Range::getStoredBits() const {
  return {{Widest, Bits.Ones}, {Widest, ~(Bits.Zeros | Bits.Ones)}};
}

void Range::storeBits(Tnum Known) {
  Known = Known.sextOrTrunc(Widest);
  Bits = {~Known.getHigh().getUnsigned(), Known.Value.getUnsigned()};
}

Tnum Range::getBits(Sort S) const {
  assert(hasKnownBits(S));
  unsigned Width = S.getWidth();
  Tnum Known = getStoredBits().zextOrTrunc(Width).unless(isEmpty());

  int64_t Low = std::max(Bounds.getLow(), llvm::minIntN(Width)),
          High = std::min(Bounds.getHigh(), llvm::maxIntN(Width));
  if ((Low < 0) == (High < 0))
    Known = Known.meet(
        Tnum::range(MachineWord(Width, Low), MachineWord(Width, High)));
  // The multiples of the modulus leave alone the bits below its lowest one.
  uint64_t Modulus = Steps.getModulus();
  return Known.meet(Tnum::blur(MachineWord(Width, Steps.getResidue()),
                               {Width, Modulus | -Modulus}));
}

Range Range::meet(Tnum Known) const {
  Known = Known.sextOrTrunc(Widest).meet(getStoredBits());
  if (Known.isEmpty() || isEmpty())
    return {};

  Congruence Finer = Steps;
  constexpr int LargestPower = 62;
  int64_t Power = int64_t(1) << std::min(
                      std::countr_zero(Known.Mask.getUnsigned()), LargestPower);
  Congruence LowBits = Congruence::get(Power, Known.Value.getSigned());
  if (!Steps.intersects(LowBits))
    return {};
  if (Steps.getModulus() != 0 && Power % Steps.getModulus() == 0)
    Finer = LowBits;

  // The bits and the congruence move the bounds in turn, perhaps for long.
  constexpr unsigned MaxTurns = 3;
  Range Result = *this;
  for (unsigned Turn = 0; Turn < MaxTurns; ++Turn) {
    std::optional<int64_t> Low = findMemberAbove(Known, Result.Bounds.getLow()),
                           High =
                               findMemberBelow(Known, Result.Bounds.getHigh());
    if (!Low || !High || *Low > *High)
      return {};
    Result = Range({*Low, *High}, Finer);
    if (Result.isEmpty())
      return Result;
    if (Result.Bounds == Interval(*Low, *High))
      break;
  }
  if (Result.isSingle())
    return Known.contains(MachineWord(Widest, Result.getSingle())) ? Result
                                                                   : Range();
  Result.storeBits(Known);
  return Result;
}

Range Range::applyWithBits(Op O, Sort Result, Sort Operand, const Range &A,
                           const Range &B) {
  Range Numeric = applyToNumbers(O, Result, Operand, A, B);
  if (Numeric.isEmpty() || Numeric.isSingle())
    return Numeric;
  Tnum X = A.getBits(Operand), Y = B.getBits(Operand);
  if (X.isEmpty() || Y.isEmpty())
    return {};
  if (hasKnownBits(Result))
    return Numeric.meet(applyToBits(O, Result.getWidth(), X, Y));
  if (O != Op::ULt && O != Op::ULe)
    return Numeric;
  auto Holds = [&](MachineWord Left, MachineWord Right) {
    return O == Op::ULe ? Left.ule(Right) : !Right.ule(Left);
  };
  return Interval(Holds(X.getHigh(), Y.getLow()),
                  Holds(X.getLow(), Y.getHigh()));
}
