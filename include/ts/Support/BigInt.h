//===- BigInt.h - Unbounded integers ----------------------------*- C++ -*-===//
#ifndef TS_SUPPORT_BIGINT_H
#define TS_SUPPORT_BIGINT_H

#include "ts/Support/LLVM.h"
#include <compare>
#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <utility>

namespace ts {
/// An integer of any size. Those that fit in 64 bits are held inline; the rest
/// are GMP numbers, which copies share without locking.
///
/// Registers, constants and witnesses keep their values in one, so in place of
/// a number it may own a Box. That can be copied, compared and hashed, and
/// takes no arithmetic.
class BigInt {
public:
  /// An immutable value that is no number. All boxes are of one class.
  class Box {
  public:
    virtual ~Box() = default;
    virtual std::strong_ordering compare(const Box &Other) const = 0;
    virtual size_t hash() const = 0;
    virtual size_t getSizeInBits() const = 0;
  };

  BigInt() = default;
  BigInt(int64_t Value) : Small(Value) {}
  BigInt(const BigInt &Other) : Small(Other.Small), Large(Other.Large) {
    if (Large)
      retain();
  }
  BigInt(BigInt &&Other) noexcept
      : Small(Other.Small), Large(std::exchange(Other.Large, nullptr)) {}
  BigInt &operator=(const BigInt &Other) {
    if (this == &Other)
      return *this;
    if (Large || Other.Large) [[unlikely]]
      return *this = BigInt(Other);
    Small = Other.Small;
    return *this;
  }
  BigInt &operator=(BigInt &&Other) noexcept {
    std::swap(Small, Other.Small);
    std::swap(Large, Other.Large);
    return *this;
  }
  BigInt &operator=(int64_t Value) {
    if (Large) [[unlikely]]
      release();
    Small = Value;
    return *this;
  }
  ~BigInt() {
    if (Large)
      release();
  }

  /// Reads decimal digits after an optional minus sign, and nothing else.
  static std::optional<BigInt> parse(StringRef Text);
  static BigInt fromUnsigned(uint64_t Value);
  std::string toString() const;

  /// It comes after every number in the order.
  static BigInt box(std::unique_ptr<const Box> Contents);
  /// Null for a number.
  const Box *getBox() const;
  bool isNumber() const { return isSmall() || !getBox(); }

  bool isSmall() const { return !Large; }
  /// The value, which must be small.
  int64_t getSmall() const {
    assert(isSmall());
    return Small;
  }
  bool isZero() const { return Small == 0; }
  bool isNegative() const { return Small < 0; }
  int sign() const { return (Small > 0) - (Small < 0); }
  /// The number of bits in the magnitude, which is 0 for zero; or in the box.
  size_t bitLength() const;
  size_t hash() const;

  BigInt abs() const { return isNegative() ? -*this : *this; }
  BigInt operator-() const { return BigInt() - *this; }
  friend BigInt operator+(const BigInt &A, const BigInt &B) {
    int64_t R;
    if (bothSmall(A, B) && !__builtin_add_overflow(A.Small, B.Small, &R))
      return R;
    return compute(Operation::Add, A, B);
  }
  friend BigInt operator-(const BigInt &A, const BigInt &B) {
    int64_t R;
    if (bothSmall(A, B) && !__builtin_sub_overflow(A.Small, B.Small, &R))
      return R;
    return compute(Operation::Sub, A, B);
  }
  friend BigInt operator*(const BigInt &A, const BigInt &B) {
    int64_t R;
    if (bothSmall(A, B) && !__builtin_mul_overflow(A.Small, B.Small, &R))
      return R;
    return compute(Operation::Mul, A, B);
  }
  /// Rounds towards zero, as in C. \p B must not be zero.
  friend BigInt operator/(const BigInt &A, const BigInt &B) {
    return bothSmall(A, B) && B.Small != -1 ? BigInt(A.Small / B.Small)
                                            : compute(Operation::Div, A, B);
  }
  /// Has the sign of \p A, as in C. \p B must not be zero.
  friend BigInt operator%(const BigInt &A, const BigInt &B) {
    return bothSmall(A, B) && B.Small != -1 ? BigInt(A.Small % B.Small)
                                            : compute(Operation::Rem, A, B);
  }
  friend BigInt operator&(const BigInt &A, const BigInt &B) {
    return bothSmall(A, B) ? BigInt(A.Small & B.Small)
                           : compute(Operation::And, A, B);
  }
  friend BigInt operator|(const BigInt &A, const BigInt &B) {
    return bothSmall(A, B) ? BigInt(A.Small | B.Small)
                           : compute(Operation::Or, A, B);
  }
  friend BigInt operator^(const BigInt &A, const BigInt &B) {
    return bothSmall(A, B) ? BigInt(A.Small ^ B.Small)
                           : compute(Operation::Xor, A, B);
  }
  BigInt operator<<(unsigned Bits) const;
  /// Rounds down.
  BigInt operator>>(unsigned Bits) const;
  BigInt &operator+=(const BigInt &B) { return *this = *this + B; }
  BigInt &operator-=(const BigInt &B) { return *this = *this - B; }
  BigInt &operator*=(const BigInt &B) { return *this = *this * B; }

  /// The remainder that is never negative. \p Divisor must not be zero.
  BigInt mod(const BigInt &Divisor) const;
  static BigInt gcd(const BigInt &A, const BigInt &B);
  /// The low \p Width bits, read as two's complement.
  BigInt wrapSigned(unsigned Width) const;
  /// The low \p Width bits, read as a natural number.
  BigInt wrapUnsigned(unsigned Width) const;

  friend bool operator==(const BigInt &A, const BigInt &B) {
    return bothSmall(A, B) ? A.Small == B.Small : compare(A, B) == 0;
  }
  friend std::strong_ordering operator<=>(const BigInt &A, const BigInt &B) {
    return bothSmall(A, B) ? A.Small <=> B.Small : compare(A, B) <=> 0;
  }

private:
  struct Storage;
  class View;
  enum class Operation { Add, Sub, Mul, Div, Rem, And, Or, Xor, Gcd };

  static bool bothSmall(const BigInt &A, const BigInt &B) {
    return !A.Large && !B.Large;
  }
  static BigInt compute(Operation Op, const BigInt &A, const BigInt &B);
  static int compare(const BigInt &A, const BigInt &B);
  static BigInt adopt(Storage *Number);
  void retain() const;
  void release();

  /// The value, or only its sign if Large is set.
  int64_t Small = 0;
  Storage *Large = nullptr;
};

raw_ostream &operator<<(raw_ostream &OS, const BigInt &Value);
} // namespace ts

#endif // TS_SUPPORT_BIGINT_H
