//===- Float.cpp - Floating point, as processors have it ------------------===//

#include "ts/Frontend/Machine/Float.h"
#include "ts/SMT/Float.h"

namespace ts::machine {
static FloatFormat getFormat(Expr A) { return FloatFormat(A.V->getType()); }
static Expr getSignBit(Expr A) { return A.like(1) << (A.getWidth() - 1); }

static Expr getInfinity(Expr A) {
  return getSignBit(A) - (A.like(1) << getFormat(A).getFractionBits());
}

static Expr convert(Op O, Expr A, unsigned Width) {
  Type Result = Type::getBits(Width);
  if (const auto *Known = dyn_cast<Constant>(A.V))
    return {A.Builder,
            A.Builder->getConstant(Result, evaluate(O, Result, A.V->getType(),
                                                    Known->getValue(), 0))};
  return {A.Builder, A.Builder->createOp(O, A.V, Result)};
}

Expr negateFloat(Expr A) { return A ^ getSignBit(A); }
Expr clearFloatSign(Expr A) { return A & ~getSignBit(A); }
Expr isNaN(Expr A) { return ult(getInfinity(A), clearFloatSign(A)); }

Expr copyFloatSign(Expr Magnitude, Expr Sign) {
  Expr Rest = clearFloatSign(Magnitude);
  return Rest | (Sign & getSignBit(Sign));
}

Expr getPowerOfTwo(Expr Like, int Exponent) {
  FloatFormat Format = getFormat(Like);
  int Bias = (1 << (Format.ExponentBits - 1)) - 1;
  return Like.like(Bias + Exponent) << Format.getFractionBits();
}

/// It holds a sign, three bits of the exponent and four of the fraction.
uint64_t expandFloatImmediate(unsigned Bits, unsigned Width) {
  unsigned Fraction = Width == 32 ? 23 : 52, Bias = Width == 32 ? 127 : 1023;
  uint64_t Exponent = Bias + ((Bits >> 4 & 7) ^ 4) - 3;
  return uint64_t(Bits >> 7) << (Width - 1) | Exponent << Fraction |
         uint64_t(Bits & 15) << (Fraction - 4);
}

FloatOrder compareFloats(Expr A, Expr B) {
  Expr Infinity = getInfinity(A);
  Expr SizeA = clearFloatSign(A), SizeB = clearFloatSign(B);
  Expr Unordered = ult(Infinity, SizeA) | ult(Infinity, SizeB);
  // Numbers are ordered as their signed magnitudes are, and both zeros give 0.
  Expr X = choose(lt(A, 0), A.like(0) - SizeA, SizeA);
  Expr Y = choose(lt(B, 0), B.like(0) - SizeB, SizeB);
  Expr Ordered = ~Unordered;
  return {Ordered & lt(X, Y), Ordered & lt(Y, X), Ordered & eq(X, Y),
          Unordered};
}

Expr squareRoot(Expr A) { return convert(Op::FSqrt, A, A.getWidth()); }

Expr resizeFloat(Expr A, unsigned Width) {
  return A.getWidth() == Width ? A : convert(Op::FResize, A, Width);
}

// In twice the width the product is exact. The sum is rounded to odd, by the
// error that Knuth's two-sum finds, after which rounding again does no harm:
// Boldo and Melquiond, "Emulation of a FMA and correctly-rounded sums", 2008.
Expr multiplyAndAdd(Expr A, Expr B, Expr C, unsigned Width) {
  unsigned Wide = 2 * A.getWidth();
  Expr Factor = resizeFloat(A, Wide);
  Expr Product = emit(Op::FMul, Factor, resizeFloat(B, Wide));
  Expr Addend = resizeFloat(C, Wide), Sum = emit(Op::FAdd, Product, Addend);
  Expr Added = emit(Op::FSub, Sum, Product);
  Expr Lost = emit(Op::FSub, Product, emit(Op::FSub, Sum, Added));
  Expr Error = emit(Op::FAdd, Lost, emit(Op::FSub, Addend, Added));
  Expr Odd = choose(lt(Sum ^ Error, 0), Sum - 1, Sum) | 1;
  Expr Rounded = choose(eq(clearFloatSign(Error), 0), Sum, Odd);
  return resizeFloat(
      choose(ult(clearFloatSign(Sum), getInfinity(Sum)), Rounded, Sum), Width);
}

Expr selectExtreme(Expr A, Expr B, bool IsMaximum, bool SkipsNaN) {
  FloatOrder Order = compareFloats(A, B);
  Expr Extreme = choose(Order.Equal, IsMaximum ? A & B : A | B,
                        choose(IsMaximum ? Order.Greater : Order.Less, A, B));
  Expr OfNaN = emit(Op::FAdd, A, B);
  if (SkipsNaN) {
    unsigned QuietBit = getFormat(A).getFractionBits() - 1;
    OfNaN = choose(~isNaN(A) & testBit(B, QuietBit), A,
                   choose(~isNaN(B) & testBit(A, QuietBit), B, OfNaN));
  }
  return choose(Order.Unordered, OfNaN, Extreme);
}

// A carry out of the fraction goes into the exponent, as it should.
Expr roundFloat(Expr A, Rounding Mode) {
  int Bits = static_cast<int>(getFormat(A).getFractionBits());
  Expr Size = clearFloatSign(A), Zero = A.like(0);
  Expr One = getPowerOfTwo(A, 0), Half = getPowerOfTwo(A, -1);
  // The bits that are worth less than one, if any is worth more.
  Expr Mask = lshr((A.like(1) << Bits) - 1, lshr(Size - One, Bits));
  Expr Added = Zero, BecomesOne = ne(Zero, 0);
  if (Mode == Rounding::Up || Mode == Rounding::Down) {
    Expr Grows = Mode == Rounding::Up ? ~lt(A, 0) : lt(A, 0);
    Added = choose(Grows, Mask, 0);
    BecomesOne = Grows & ne(Size, 0);
  } else if (Mode == Rounding::TiesAway) {
    Added = lshr(Mask + 1, 1);
    BecomesOne = ule(Half, Size);
  } else if (Mode == Rounding::ToEven) {
    Added =
        (lshr(Mask, 1) + extend(ne(Size & (Mask + 1), 0), A.getWidth())) & Mask;
    BecomesOne = ult(Half, Size);
  }
  Expr Whole = choose(ult(Size, One), choose(BecomesOne, One, 0),
                      (Size + Added) & ~Mask);
  return copyFloatSign(choose(isNaN(A), Size | A.like(1) << (Bits - 1), Whole),
                       A);
}

Expr convertToFloat(Expr Integer, bool IsSigned, unsigned Width) {
  return convert(Op::IToF,
                 IsSigned ? Integer : extend(Integer, Integer.getWidth() + 1),
                 Width);
}

Expr convertToInteger(Expr A, bool IsSigned, unsigned Width, Rounding Mode) {
  Expr Rounded = Mode == Rounding::ToZero ? A : roundFloat(A, Mode);
  Expr Whole = resize(convert(Op::FToI, Rounded, Width + !IsSigned), Width);
  Expr Least = IsSigned ? Whole.like(1) << (Width - 1) : Whole.like(0);
  Expr Fits = ult(IsSigned ? clearFloatSign(Rounded) : Rounded,
                  getPowerOfTwo(A, static_cast<int>(Width - IsSigned)));
  Expr Saturated = choose(Fits, Whole, choose(lt(A, 0), Least, ~Least));
  return choose(isNaN(A), Whole.like(0), Saturated);
}
} // namespace ts::machine
