//===- Float.h - Floating point, as processors have it ----------*- C++ -*-===//
#ifndef TS_FRONTEND_MACHINE_FLOAT_H
#define TS_FRONTEND_MACHINE_FLOAT_H

// These are built on the IR's operations, and are exact for a processor that
// rounds to nearest and keeps subnormal numbers, but for which NaN they give.

#include "ts/Frontend/Machine/Expr.h"

namespace ts::machine {
/// Of two IEEE 754 numbers, exactly one of these holds.
struct FloatOrder {
  Expr Less, Greater, Equal, Unordered;
};
enum class Rounding : uint8_t { ToEven, Up, Down, ToZero, TiesAway };

FloatOrder compareFloats(Expr A, Expr B);
Expr isNaN(Expr A);
Expr negateFloat(Expr A);
Expr clearFloatSign(Expr A);
Expr copyFloatSign(Expr Magnitude, Expr Sign);
/// Two to the power \p Exponent, in the format of \p Like.
Expr getPowerOfTwo(Expr Like, int Exponent);
/// The bits of a float of \p Width for ARM's immediate of eight bits.
uint64_t expandFloatImmediate(unsigned Bits, unsigned Width);

Expr squareRoot(Expr A);
Expr resizeFloat(Expr A, unsigned Width);
/// A * B + C, rounded once, to \p Width.
Expr multiplyAndAdd(Expr A, Expr B, Expr C, unsigned Width);
/// The greater or the less, with -0 below +0. With \p SkipsNaN, a number wins
/// over a quiet NaN.
Expr selectExtreme(Expr A, Expr B, bool IsMaximum, bool SkipsNaN);
/// A whole number, as a float.
Expr roundFloat(Expr A, Rounding Mode);
Expr convertToFloat(Expr Integer, bool IsSigned, unsigned Width);
/// What does not fit gives the nearest number that does, and a NaN gives 0.
Expr convertToInteger(Expr A, bool IsSigned, unsigned Width,
                      Rounding Mode = Rounding::ToZero);
} // namespace ts::machine

#endif // TS_FRONTEND_MACHINE_FLOAT_H
