//===- Expr.cpp - A notation for what machine code does -------------------===//

#include "ts/Frontend/Machine/Expr.h"

namespace ts::machine {
Expr testBit(Expr A, unsigned Index) {
  return Index == A.getWidth() - 1 ? lt(A, 0) : ne(A & int64_t(1) << Index, 0);
}

Expr merge(Expr Old, Expr New, uint64_t Mask) {
  return (Old & ~Mask) | (New & Mask);
}

Expr rotateRight(Expr A, ExprOrNumber Amount) {
  Expr By = Amount.like(A);
  if (By.is(0) || By.is(A.getWidth()))
    return A;
  return lshr(A, By) | A << (A.like(A.getWidth()) - By);
}

Expr reverseBytes(Expr A) {
  SmallVector<Expr, 8> Bytes;
  for (unsigned End = A.getWidth(); End; End -= 8)
    Bytes.push_back(extract(A, End - 8, 8));
  return concatenate(Bytes);
}

/// The lower of each two neighbouring groups of \p Bits.
static uint64_t selectLowerGroups(unsigned Bits) {
  return UINT64_MAX / ((uint64_t(1) << Bits) + 1);
}

Expr reverseBits(Expr A) {
  for (unsigned Bits = 1; Bits < A.getWidth(); Bits *= 2) {
    uint64_t Lower = selectLowerGroups(Bits);
    A = (lshr(A, Bits) & Lower) | (A & Lower) << Bits;
  }
  return A;
}

Expr countLeadingZeros(Expr A) {
  unsigned Width = A.getWidth();
  Expr Count = A.like(0), Rest = A;
  for (unsigned Step = Width / 2; Step; Step /= 2) {
    Expr IsClear = ult(Rest, uint64_t(1) << (Width - Step));
    Count = Count | choose(IsClear, A.like(Step), 0);
    if (Step > 1)
      Rest = choose(IsClear, Rest << Step, Rest);
  }
  return choose(eq(A, 0), A.like(Width), Count);
}

Expr countOnes(Expr A) {
  for (unsigned Bits = 1; Bits < A.getWidth(); Bits *= 2) {
    uint64_t Lower = selectLowerGroups(Bits);
    A = (A & Lower) + (lshr(A, Bits) & Lower);
  }
  return A;
}

Expr multiplyWide(Expr A, Expr B, bool IsSigned) {
  unsigned Width = 2 * A.getWidth();
  Expr Wide = extend(A, Width, IsSigned);
  return Wide * extend(B, Width, IsSigned);
}
} // namespace ts::machine
