//===- Rotate.cpp - Shifts, rotations and counts of bits ------------------===//

#include "PPC.h"

namespace ts::machine::ppc {
/// From bit \p First to bit \p Last, counted from the top, and wrapping around.
static uint64_t makeMask(unsigned First, unsigned Last) {
  uint64_t From = UINT64_MAX >> First, To = UINT64_MAX << (63 - Last);
  return First <= Last ? From & To : From | To;
}

/// Leaves out the half of the rotation that \p Mask hides, so that the shifts
/// which this encodes come out as shifts.
static Expr rotateAndMask(Expr A, unsigned Amount, uint64_t Mask) {
  unsigned Width = A.getWidth();
  uint64_t All = llvm::maskTrailingOnes<uint64_t>(Width);
  uint64_t Upper = All << Amount & All, Lower = All & ~Upper;
  Mask &= All;
  // This scales an unsigned word, whose bounds should not get lost in a mask.
  if (Width == 64 && Amount < 32 && Mask == uint64_t(UINT32_MAX) << Amount)
    return extend(resize(A, 32), 64) << Amount;
  if (!(Mask & Lower))
    return (A << Amount) & (Mask == Upper ? All : Mask);
  if (!(Mask & Upper))
    return lshr(A, Width - Amount) & (Mask == Lower ? All : Mask);
  return rotateRight(A, Width - Amount) & Mask;
}

static uint64_t getWordMask(const PPCEmitter &E) {
  return makeMask(32 + E.field(6, 5), 32 + E.field(1, 5));
}

/// A word rotates as if it filled both halves of a register of 64 bits.
static Expr rotateWord(PPCEmitter &E, Expr Amount) {
  Expr A = resize(E.read(E.field(21, 5)), 32);
  uint64_t Mask = getWordMask(E);
  auto Rotate = [&](uint64_t Kept) {
    if (const auto *Known = dyn_cast<Constant>(Amount.V))
      return rotateAndMask(A, Known->getValue().getSmall(), Kept);
    return rotateRight(A, A.like(32) - Amount) & Kept;
  };
  if (E.Target.WordBits == 32 || Mask >> 32 == 0)
    return extend(Rotate(Mask), E.Target.WordBits);
  return concatenate({Rotate(Mask), Rotate(Mask >> 32)});
}

static void liftArithmeticShift(PPCEmitter &E, Expr A, Expr Amount) {
  E.write(Carry, lt(A, 0) & ne(A & ~(A.like(-1) << Amount), 0));
  E.setResult(extend(ashr(A, Amount), E.Target.WordBits, /*IsSigned=*/true));
}

/// \p Size is W or D, for operands of \p Width.
static void addShiftRules(Rules &Table, StringRef Size, unsigned Width) {
  auto GetAmount = [Width](PPCEmitter &E) {
    return E.get(2, Width) & (2 * Width - 1);
  };
  Table.add("SL" + Size + "{,_rec}", [=](PPCEmitter &E) {
    E.setResult(E.get(1, Width) << GetAmount(E));
  });
  Table.add("SR" + Size + "{,_rec}", [=](PPCEmitter &E) {
    E.setResult(lshr(E.get(1, Width), GetAmount(E)));
  });
  Table.add("SRA" + Size + "{,_rec}", [=](PPCEmitter &E) {
    liftArithmeticShift(E, E.get(1, Width), GetAmount(E));
  });
  Table.add("SRA" + Size + "I{,_rec}", [=](PPCEmitter &E) {
    liftArithmeticShift(E, E.get(1, Width), E.constant(Width, E.number(2)));
  });
  Table.add("CNTLZ" + Size + "{,_rec}", [=](PPCEmitter &E) {
    E.setResult(countLeadingZeros(E.get(1, Width)));
  });
}

static void addDoublewordRules(Rules &Table) {
  addShiftRules(Table, "D", 64);
  Table.add("RLDICL{,_rec}", [](PPCEmitter &E) {
    E.setResult(
        rotateAndMask(E.get(1), E.number(2), makeMask(E.number(3), 63)));
  });
  Table.add("RLDICR{,_rec}", [](PPCEmitter &E) {
    E.setResult(rotateAndMask(E.get(1), E.number(2), makeMask(0, E.number(3))));
  });
  Table.add("RLDIC{,_rec}", [](PPCEmitter &E) {
    E.setResult(rotateAndMask(E.get(1), E.number(2),
                              makeMask(E.number(3), 63 - E.number(2))));
  });
  Table.add("RLDIMI{,_rec}", [](PPCEmitter &E) {
    uint64_t Mask = makeMask(E.number(4), 63 - E.number(3));
    E.setResult((E.get(1) & ~Mask) |
                rotateAndMask(E.get(2), E.number(3), Mask));
  });
  Table.add("RLDC{L,R}{,_rec}", [](PPCEmitter &E) {
    E.setResult(
        rotateRight(E.get(1), E.word(64) - (E.get(2) & 63)) &
        (E.field(1, 1) ? makeMask(0, E.number(3)) : makeMask(E.number(3), 63)));
  });
  Table.add("EXTSWSLI{,_rec}", [](PPCEmitter &E) {
    E.setResult(extend(E.get(1, 32), 64, /*IsSigned=*/true) << E.number(2));
  });
  for (auto [Size, Width] : {std::pair{"B", 8u}, {"W", 32u}, {"D", 64u}}) {
    Table.add("POPCNT" + Twine(Size), [Width = Width](PPCEmitter &E) {
      E.setResult(concatenate(mapLanes(regroup(E.get(1), Width), countOnes)));
    });
    if (Width > 8)
      Table.add("CNTTZ" + Twine(Size) + "{,_rec}",
                [Width = Width](PPCEmitter &E) {
                  E.setResult(countLeadingZeros(reverseBits(E.get(1, Width))));
                });
  }
}

void addRotateRules(Rules &Table, unsigned WordBits) {
  addShiftRules(Table, "W", 32);
  Table.add("RLWINM{,_rec}", [](PPCEmitter &E) {
    E.setResult(rotateWord(E, E.constant(32, E.field(11, 5))));
  });
  Table.add("RLWIMI{,_rec}", [](PPCEmitter &E) {
    Expr Kept = E.get(1) & ~getWordMask(E);
    E.setResult(Kept | rotateWord(E, E.constant(32, E.field(11, 5))));
  });
  Table.add("RLWNM{,_rec}", [](PPCEmitter &E) {
    E.setResult(rotateWord(E, E.get(2, 32) & 31));
  });
  if (WordBits == 64)
    addDoublewordRules(Table);
}
} // namespace ts::machine::ppc
