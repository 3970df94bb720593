//===- TnumTransfer.cpp - The IR's operations on tnums --------------------===//

#include "ts/Domains/TnumTransfer.h"
#include "ts/Domains/TnumMultiply.h"

using namespace ts;

/// The bits below the lowest one of \p X; all of them for zero.
static MachineWord bitsBelow(MachineWord X) { return ~X & (X - X.constant(1)); }

/// The highest bit of \p X and all below it.
static MachineWord bitsUpTo(MachineWord X) {
  return Tnum::range(X.constant(0), X).Mask;
}

static Tnum keepOnly(Tnum A, MachineWord Bits) {
  return Tnum::blur(A.Value, A.Mask | ~Bits);
}

static bool isNatural(Tnum A) { return A.getHigh().getSigned() >= 0; }

/// A remainder differs from the dividend by a multiple of the divisor.
static Tnum keepBitsOfRemainder(Tnum A, Tnum Divisor) {
  return keepOnly(A, bitsBelow(Divisor.getHigh()));
}

static Tnum divideUnsigned(Tnum A, Tnum B) {
  uint64_t Least = B.getLow().getUnsigned(),
           Greatest = B.getHigh().getUnsigned();
  if (Least == 0)
    return A.getFull();
  if (Least == Greatest && std::has_single_bit(Least))
    return A.lshr(A.Value.constant(std::countr_zero(Least)));
  return Tnum::range(A.Value.constant(A.getLow().getUnsigned() / Greatest),
                     A.Value.constant(A.getHigh().getUnsigned() / Least));
}

static Tnum remainderUnsigned(Tnum A, Tnum B) {
  MachineWord Greatest = A.getHigh();
  if (!B.getLow().isZero() && B.getHigh().ule(Greatest))
    Greatest = B.getHigh() - Greatest.constant(1);
  return keepBitsOfRemainder(A, B).meet(Tnum::subsetsOf(bitsUpTo(Greatest)));
}

Tnum ts::applyToBits(Op O, unsigned Width, Tnum A, Tnum B) {
  bool IsConstant = B.Mask.isZero();
  switch (O) {
  case Op::Not:
    return ~A;
  case Op::And:
    return A & B;
  case Op::Or:
    return A | B;
  case Op::Xor:
    return A ^ B;
  case Op::Neg:
    return -A;
  case Op::Add:
    return A + B;
  case Op::Sub:
    return A - B;
  case Op::Mul:
    return multiply(A, B);
  case Op::Div:
    return isNatural(A) && isNatural(B) ? divideUnsigned(A, B) : A.getFull();
  case Op::Rem:
    return isNatural(A) && isNatural(B) ? remainderUnsigned(A, B)
                                        : keepBitsOfRemainder(A, B);
  case Op::UDiv:
    return divideUnsigned(A, B);
  case Op::URem:
    return remainderUnsigned(A, B);
  case Op::Shl:
    return IsConstant ? A.shl(B.Value) : A.shl(B);
  case Op::LShr:
    return IsConstant ? A.lshr(B.Value) : A.lshr(B);
  case Op::AShr:
    return IsConstant ? A.ashr(B.Value) : A.ashr(B);
  case Op::SExt:
    return A.sextOrTrunc(Width);
  case Op::ZExt:
  case Op::Trunc:
    return A.zextOrTrunc(Width);
  default:
    llvm_unreachable("not an operation from words to words");
  }
}

Tnum ts::invertOnBits(Op O, Tnum Result, Tnum Other) {
  MachineWord All = Other.getFull().Mask, Count = Other.Value;
  Tnum Resized = Result.zextOrTrunc(Other.getWidth());
  switch (O) {
  case Op::And:
    return keepOnly(Result, Result.Value | Other.Value);
  case Op::Or:
    return keepOnly(Result, ~(Result.getHigh() & Other.getHigh()));
  case Op::Xor:
    return Result ^ Other;
  case Op::Rem:
  case Op::URem:
    return keepBitsOfRemainder(Result, Other);
  case Op::Shl:
    return Other.Mask.isZero() ? keepOnly(Result.lshr(Count), All.lshr(Count))
                               : Other.getFull();
  case Op::LShr:
  case Op::AShr:
    return Other.Mask.isZero() ? keepOnly(Result.shl(Count), All.shl(Count))
                               : Other.getFull();
  case Op::ZExt:
  case Op::SExt:
    return Resized;
  case Op::Trunc:
    return keepOnly(Resized,
                    Result.getFull().Mask.zextOrTrunc(Other.getWidth()));
  default:
    return Other.getFull();
  }
}

Tnum ts::widenBits(Tnum Old, Tnum Next) {
  Tnum Both = Old.join(Next);
  MachineWord One = Old.Mask.constant(1), New = Both.Mask & ~Old.Mask;
  return keepOnly(Both, bitsBelow(New & Old.Mask.shl(One)) &
                            ~bitsUpTo(New & Old.Mask.lshr(One)));
}

std::optional<int64_t> ts::findMemberAbove(Tnum A, int64_t Bound) {
  // With the sign flipped, signed order is unsigned order.
  MachineWord Sign(64, uint64_t(1) << 63), From = MachineWord(64, Bound) ^ Sign;
  assert(A.getWidth() == 64 && !A.isEmpty());
  A = A ^ Tnum::of(Sign);
  if (A.contains(From))
    return Bound;
  // A greater member shares a prefix with the bound, and then has a 1 for its
  // 0. The longest prefix, which must end by the first clash, gives the least.
  MachineWord TooLow =
      bitsUpTo((From ^ A.Value) & ~A.Mask).lshr(From.constant(1));
  MachineWord Raisable = ~From & A.getHigh() & ~TooLow;
  if (Raisable.isZero())
    return std::nullopt;
  MachineWord Rest = bitsBelow(Raisable);
  return ((((From & ~Rest) + Rest + From.constant(1)) | (A.Value & Rest)) ^
          Sign)
      .getSigned();
}

std::optional<int64_t> ts::findMemberBelow(Tnum A, int64_t Bound) {
  std::optional<int64_t> Mirrored = findMemberAbove(~A, ~Bound);
  return Mirrored ? std::optional(~*Mirrored) : std::nullopt;
}
