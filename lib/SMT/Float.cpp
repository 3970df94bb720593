//===- Float.cpp - Floating-point numbers, held as their bits -------------===//

#include "ts/SMT/Float.h"
#include "llvm/ADT/APFloat.h"
#include "llvm/ADT/APSInt.h"
#include "llvm/ADT/SmallString.h"
#include <charconv>
#include <cmath>

using namespace ts;
using llvm::APFloat;
using llvm::APInt;

static const llvm::fltSemantics *findSemantics(Sort S) {
  switch (S.isBits() ? S.getWidth() : 0) {
  case 16:
    return &APFloat::IEEEhalf();
  case 32:
    return &APFloat::IEEEsingle();
  case 64:
    return &APFloat::IEEEdouble();
  case 80:
    return &APFloat::x87DoubleExtended();
  case 128:
    return &APFloat::IEEEquad();
  default:
    return nullptr;
  }
}

bool FloatFormat::fits(Sort S) { return findSemantics(S) != nullptr; }

FloatFormat::FloatFormat(Sort S)
    : Width(S.getWidth()),
      Precision(APFloat::semanticsPrecision(*findSemantics(S))) {
  ExponentBits = Width - Precision - hasLeadingBit();
}

BigInt FloatFormat::getLeastNormal() const {
  return BigInt(hasLeadingBit() ? 3 : 1) << getFractionBits();
}

BigInt FloatFormat::getInfinity() const {
  return getSignBit() - (BigInt(1) << getFractionBits());
}

BigInt FloatFormat::getNaN() const {
  return getInfinity() + (BigInt(1) << (getFractionBits() - 1));
}

static APInt toAPInt(Sort S, const BigInt &Value) {
  if (Value.isSmall())
    return APInt(64, Value.getSmall()).sextOrTrunc(S.getWidth());
  return APInt(S.getWidth(), Value.wrapUnsigned(S.getWidth()).toString(), 10);
}

BigInt ts::toBigInt(const APInt &Bits) {
  if (Bits.isSignedIntN(64))
    return Bits.getSExtValue();
  llvm::SmallString<48> Digits;
  Bits.toStringSigned(Digits);
  return BigInt::parse(Digits).value_or(0);
}

static APFloat toAPFloat(Sort S, const BigInt &Value) {
  APInt Bits = toAPInt(S, Value);
  // The exponent implies that bit, and the solver does not see it.
  if (FloatFormat Format(S); Format.hasLeadingBit())
    Bits.setBitVal(
        Format.getFractionBits(),
        !Bits.extractBits(Format.ExponentBits, Format.Precision).isZero());
  return {*findSemantics(S), Bits};
}

BigInt ts::evaluateOnFloats(Op O, Sort Result, Sort Operand, const BigInt &A,
                            const BigInt &B) {
  constexpr auto Nearest = APFloat::rmNearestTiesToEven;
  APFloat X =
      O == Op::IToF ? APFloat(*findSemantics(Result)) : toAPFloat(Operand, A);
  bool IsExact = false;
  switch (O) {
  case Op::FAdd:
    X.add(toAPFloat(Operand, B), Nearest);
    break;
  case Op::FSub:
    X.subtract(toAPFloat(Operand, B), Nearest);
    break;
  case Op::FMul:
    X.multiply(toAPFloat(Operand, B), Nearest);
    break;
  case Op::FDiv:
    X.divide(toAPFloat(Operand, B), Nearest);
    break;
  case Op::FSqrt:
    // APFloat has none, and IEEE 754 makes the machine's exact.
    X = Result.getWidth() == 32 ? APFloat(std::sqrt(X.convertToFloat()))
                                : APFloat(std::sqrt(X.convertToDouble()));
    break;
  case Op::FResize:
    X.convert(*findSemantics(Result), Nearest, &IsExact);
    break;
  case Op::IToF:
    X.convertFromAPInt(toAPInt(Operand, A), /*IsSigned=*/true, Nearest);
    break;
  default:
    assert(O == Op::FToI && "not an operation on floats");
    llvm::APSInt Whole(Result.getWidth(), /*isUnsigned=*/false);
    bool Fits = X.convertToInteger(Whole, APFloat::rmTowardZero, &IsExact) !=
                APFloat::opInvalidOp;
    return toBigInt(Fits ? APInt(Whole)
                         : APInt::getSignedMinValue(Result.getWidth()));
  }
  return X.isNaN() ? FloatFormat(Result).getNaN()
                   : toBigInt(X.bitcastToAPInt());
}

std::string ts::formatFloat(Sort S, const BigInt &Bits) {
  APFloat X = toAPFloat(S, Bits);
  if (S.getWidth() == 32 || S.getWidth() == 64) {
    std::array<char, 32> Text;
    return {
        Text.data(),
        S.getWidth() == 32
            ? std::to_chars(Text.begin(), Text.end(), X.convertToFloat()).ptr
            : std::to_chars(Text.begin(), Text.end(), X.convertToDouble()).ptr};
  }
  llvm::SmallString<48> Text;
  X.toString(Text);
  return Text.str().str();
}
