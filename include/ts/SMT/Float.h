//===- Float.h - Floating-point numbers, held as their bits -----*- C++ -*-===//
#ifndef TS_SMT_FLOAT_H
#define TS_SMT_FLOAT_H

// A float is an `iN`, so memory, unions and the abstract domains need no more
// cases. Only arithmetic and conversion are operations of their own: order,
// sign and class are read from the bits. All round to nearest, ties to even,
// and give one quiet NaN.

#include "ts/SMT/Operation.h"

namespace llvm {
class APInt;
} // namespace llvm

namespace ts {
/// IEEE 754's binary format of 16, 32, 64 or 128 bits, or the x87's of 80.
struct FloatFormat {
  static bool fits(Sort S);
  explicit FloatFormat(Sort S);

  /// The x87 stores the leading bit of the significand.
  bool hasLeadingBit() const { return Width == 80; }
  unsigned getFractionBits() const { return Precision - 1; }
  BigInt getSignBit() const { return BigInt(1) << (Width - 1); }
  BigInt getLeastNormal() const;
  BigInt getInfinity() const;
  BigInt getNaN() const;

  unsigned Width, ExponentBits, Precision;
};

/// The part of evaluate() for the operations on floats. `ftoi` rounds towards
/// zero, and gives the least number for what does not fit.
BigInt evaluateOnFloats(Op O, Sort Result, Sort Operand, const BigInt &A,
                        const BigInt &B);
/// With as many digits as it takes to read it back.
std::string formatFloat(Sort S, const BigInt &Bits);
/// The signed reading of \p Bits.
BigInt toBigInt(const llvm::APInt &Bits);
} // namespace ts

#endif // TS_SMT_FLOAT_H
