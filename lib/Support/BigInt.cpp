//===- BigInt.cpp - Unbounded integers ------------------------------------===//

#include "ts/Support/BigInt.h"
#include "llvm/ADT/Hashing.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/MathExtras.h"
#include "llvm/Support/raw_ostream.h"
#include <bit>
#include <charconv>
#include <gmp.h>
#include <numeric>

using namespace ts;

static_assert(sizeof(long) == 8 && GMP_NUMB_BITS == 64,
              "a small value must be one GMP limb");

static uint64_t magnitude(int64_t Value) {
  return Value < 0 ? 0 - static_cast<uint64_t>(Value) : Value;
}

struct BigInt::Storage {
  Storage() { mpz_init(Number); }
  Storage(const Storage &) = delete;
  ~Storage() { mpz_clear(Number); }

  mpz_t Number;
  std::unique_ptr<const Box> Contents;
  size_t Owners = 1;
};

/// Presents any BigInt to GMP, without allocating.
class BigInt::View {
public:
  explicit View(const BigInt &Value)
      : Limb(magnitude(Value.Small)),
        Number(Value.Large ? Value.Large->Number
                           : mpz_roinit_n(Inline, &Limb, Value.sign())) {
    assert(Value.isNumber() && "a box takes no arithmetic");
  }
  operator mpz_srcptr() const { return Number; }

private:
  mp_limb_t Limb;
  mpz_t Inline;
  mpz_srcptr Number;
};

void BigInt::retain() const { ++Large->Owners; }

void BigInt::release() {
  if (--Large->Owners == 0)
    delete Large;
  Large = nullptr;
}

BigInt BigInt::adopt(Storage *Number) {
  BigInt Result;
  if (mpz_fits_slong_p(Number->Number)) {
    Result.Small = mpz_get_si(Number->Number);
    delete Number;
  } else {
    Result.Small = mpz_sgn(Number->Number);
    Result.Large = Number;
  }
  return Result;
}

BigInt BigInt::box(std::unique_ptr<const Box> Contents) {
  BigInt Result = 1;
  Result.Large = new Storage;
  Result.Large->Contents = std::move(Contents);
  return Result;
}

const BigInt::Box *BigInt::getBox() const {
  return Large ? Large->Contents.get() : nullptr;
}

BigInt BigInt::compute(Operation Op, const BigInt &A, const BigInt &B) {
  static constexpr void (*Functions[])(mpz_ptr, mpz_srcptr, mpz_srcptr) = {
      mpz_add, mpz_sub, mpz_mul, mpz_tdiv_q, mpz_tdiv_r,
      mpz_and, mpz_ior, mpz_xor, mpz_gcd};
  auto *Result = new Storage;
  Functions[static_cast<int>(Op)](Result->Number, View(A), View(B));
  return adopt(Result);
}

int BigInt::compare(const BigInt &A, const BigInt &B) {
  const Box *Left = A.getBox(), *Right = B.getBox();
  if (!Left && !Right)
    return mpz_cmp(View(A), View(B));
  if (!Left || !Right)
    return Left ? 1 : -1;
  std::strong_ordering Order =
      Left == Right ? std::strong_ordering::equal : Left->compare(*Right);
  return (Order > 0) - (Order < 0);
}

std::optional<BigInt> BigInt::parse(StringRef Text) {
  StringRef Digits = Text.drop_front(Text.starts_with("-"));
  if (Digits.empty() || !llvm::all_of(Digits, llvm::isDigit))
    return std::nullopt;
  if (int64_t Value;
      std::from_chars(Text.begin(), Text.end(), Value).ec == std::errc())
    return Value;
  auto *Result = new Storage;
  mpz_set_str(Result->Number, Text.str().c_str(), 10);
  return adopt(Result);
}

BigInt BigInt::fromUnsigned(uint64_t Value) {
  return BigInt(static_cast<int64_t>(Value)).wrapUnsigned(64);
}

std::string BigInt::toString() const {
  if (isSmall())
    return std::to_string(Small);
  std::string Text(mpz_sizeinbase(View(*this), 10) + 2, '\0');
  mpz_get_str(Text.data(), 10, Large->Number);
  Text.resize(Text.find('\0'));
  return Text;
}

size_t BigInt::bitLength() const {
  if (const Box *Contents = getBox())
    return Contents->getSizeInBits();
  return Large ? mpz_sizeinbase(Large->Number, 2)
               : std::bit_width(magnitude(Small));
}

size_t BigInt::hash() const {
  if (isSmall())
    return Small;
  if (const Box *Contents = getBox())
    return Contents->hash();
  const mp_limb_t *Limbs = mpz_limbs_read(Large->Number);
  return llvm::hash_combine_range(Limbs, Limbs + mpz_size(Large->Number)) +
         Small;
}

BigInt BigInt::operator<<(unsigned Bits) const {
  if (Bits < 63)
    return *this * (int64_t(1) << Bits);
  auto *Result = new Storage;
  mpz_mul_2exp(Result->Number, View(*this), Bits);
  return adopt(Result);
}

BigInt BigInt::operator>>(unsigned Bits) const {
  if (isSmall())
    return Small >> std::min(Bits, 63U);
  auto *Result = new Storage;
  mpz_fdiv_q_2exp(Result->Number, View(*this), Bits);
  return adopt(Result);
}

BigInt BigInt::mod(const BigInt &Divisor) const {
  BigInt Remainder = *this % Divisor;
  return Remainder.isNegative() ? Remainder + Divisor.abs() : Remainder;
}

BigInt BigInt::gcd(const BigInt &A, const BigInt &B) {
  if (bothSmall(A, B))
    return fromUnsigned(std::gcd(magnitude(A.Small), magnitude(B.Small)));
  return compute(Operation::Gcd, A, B);
}

BigInt BigInt::wrapUnsigned(unsigned Width) const {
  if (isSmall() && Width < 64)
    return static_cast<int64_t>(Small &
                                llvm::maskTrailingOnes<uint64_t>(Width));
  if (isSmall() && Small >= 0)
    return *this;
  auto *Result = new Storage;
  mpz_fdiv_r_2exp(Result->Number, View(*this), Width);
  return adopt(Result);
}

BigInt BigInt::wrapSigned(unsigned Width) const {
  if (isSmall())
    return Width < 64 ? llvm::SignExtend64(Small, Width) : Small;
  BigInt Low = wrapUnsigned(Width);
  return Low.bitLength() == Width ? Low - (BigInt(1) << Width) : Low;
}

raw_ostream &ts::operator<<(raw_ostream &OS, const BigInt &Value) {
  return Value.isSmall() ? OS << Value.getSmall() : OS << Value.toString();
}
