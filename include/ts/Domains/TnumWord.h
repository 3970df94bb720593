//===- TnumWord.h - The words that tnums compute with -----------*- C++ -*-===//
#ifndef TS_DOMAINS_TNUMWORD_H
#define TS_DOMAINS_TNUMWORD_H

#include "llvm/Support/MathExtras.h"
#include <algorithm>
#include <bit>
#include <utility>

namespace ts {
/// A word of 1 to 64 bits whose operations mean what they do in SMT-LIB.
/// Tristate numbers use nothing but this interface, so they also run on
/// tnum::SymbolicWord, and that is how they are proved.
class MachineWord {
public:
  using Bool = bool;
  static constexpr unsigned MaxWidth = 64;

  /// Keeps the low \p Width bits of \p Value.
  MachineWord(unsigned Width, uint64_t Value)
      : Ones(~uint64_t(0) >> (MaxWidth - Width)), Bits(Value & Ones) {}
  /// Another word of this width.
  MachineWord constant(uint64_t Value) const { return with(Value & Ones); }

  static bool boolean(bool Value) { return Value; }

  unsigned getWidth() const { return std::bit_width(Ones); }
  uint64_t getUnsigned() const { return Bits; }
  int64_t getSigned() const { return llvm::SignExtend64(Bits, getWidth()); }

  MachineWord operator~() const { return with(Bits ^ Ones); }
  MachineWord operator&(MachineWord B) const { return with(Bits & B.Bits); }
  MachineWord operator|(MachineWord B) const { return with(Bits | B.Bits); }
  MachineWord operator^(MachineWord B) const { return with(Bits ^ B.Bits); }
  MachineWord operator+(MachineWord B) const { return constant(Bits + B.Bits); }
  MachineWord operator-(MachineWord B) const { return constant(Bits - B.Bits); }
  MachineWord operator*(MachineWord B) const { return constant(Bits * B.Bits); }
  /// The upper and lower halves of the full unsigned product.
  std::pair<MachineWord, MachineWord> multiplyWide(MachineWord B) const {
    __uint128_t Product = static_cast<__uint128_t>(Bits) * B.Bits;
    return {constant(Product >> getWidth()), constant(Product)};
  }

  MachineWord shl(MachineWord By) const {
    return constant(By.Bits < MaxWidth ? Bits << By.Bits : 0);
  }
  MachineWord lshr(MachineWord By) const {
    return with(By.Bits < MaxWidth ? Bits >> By.Bits : 0);
  }
  MachineWord ashr(MachineWord By) const {
    return constant(getSigned() >> std::min<uint64_t>(By.Bits, MaxWidth - 1));
  }
  MachineWord zextOrTrunc(unsigned Width) const { return {Width, Bits}; }
  MachineWord sextOrTrunc(unsigned Width) const {
    return {Width, static_cast<uint64_t>(getSigned())};
  }

  bool isZero() const { return Bits == 0; }
  bool operator==(MachineWord B) const { return Bits == B.Bits; }
  bool ule(MachineWord B) const { return Bits <= B.Bits; }

  static MachineWord select(bool If, MachineWord Then, MachineWord Else) {
    return Then.with(If ? Then.Bits : Else.Bits);
  }
  static bool select(bool If, bool Then, bool Else) { return If ? Then : Else; }
  /// Whether a loop may stop early because of \p Condition.
  static bool isCertain(bool Condition) { return Condition; }

private:
  MachineWord with(uint64_t Value) const {
    MachineWord Result = *this;
    Result.Bits = Value;
    return Result;
  }

  uint64_t Ones, Bits;
};
} // namespace ts

#endif // TS_DOMAINS_TNUMWORD_H
