//===- Arithmetic.cpp - Operations on general registers -------------------===//

#include "AArch64.h"
#include <bit>

namespace ts::machine::aarch64 {
static uint64_t getLowMask(unsigned Bits) {
  return llvm::maskTrailingOnes<uint64_t>(Bits);
}

/// \p Kind is as shifts encode it.
static Expr shift(Expr A, unsigned Kind, ExprOrNumber Amount) {
  static constexpr Op Shifts[] = {Op::Shl, Op::LShr, Op::AShr};
  return Kind == 3 ? rotateRight(A, Amount) : emit(Shifts[Kind], A, Amount);
}

static Expr getShifted(A64Emitter &E) {
  return shift(E.get(Rm), E.field(22, 2), E.field(10, 6));
}

static bool subtracts(const A64Emitter &E) { return E.field(30, 1); }

static Flags getSumFlags(A64Emitter &E, Expr Result, Expr A, Expr B,
                         Expr CarryIn) {
  return Flags::ofDifference(Result, A, subtracts(E) ? B : ~B, CarryIn);
}

static void liftSum(A64Emitter &E, Expr A, Expr B, bool MayWriteSP,
                    bool Carries = false) {
  unsigned Width = E.getWidth();
  Expr CarryIn = Carries ? E.read(Carry) : E.truth(subtracts(E));
  Expr Result = subtracts(E) ? A - B - extend(~CarryIn, Width)
                             : A + B + extend(CarryIn, Width);
  bool SetsFlags = E.field(29, 1);
  if (SetsFlags)
    getSumFlags(E, Result, A, B, CarryIn).write(E, FirstFlag);
  if (MayWriteSP && !SetsFlags)
    E.setOrSP(Rd, Result);
  else
    E.set(Rd, Result);
}

static void addSumRules(Rules &Table) {
  Table.add("{ADD,SUB}{,S}{W,X}ri", [](A64Emitter &E) {
    Expr A = E.getOrSP(Rn, E.getWidth());
    liftSum(E, A, A.like(E.field(10, 12) << 12 * E.field(22, 1)),
            /*MayWriteSP=*/true);
  });
  Table.add("{ADD,SUB}{,S}{W,X}rs", [](A64Emitter &E) {
    liftSum(E, E.get(Rn), getShifted(E), /*MayWriteSP=*/false);
  });
  Table.add("{ADD,SUB}{,S}{Wrx,Xrx,Xrx64}", [](A64Emitter &E) {
    liftSum(E, E.getOrSP(Rn, E.getWidth()),
            E.getExtended(E.getWidth()) << E.field(10, 3), /*MayWriteSP=*/true);
  });
  Table.add("{ADC,SBC}{,S}{W,X}r", [](A64Emitter &E) {
    liftSum(E, E.get(Rn), E.get(Rm), /*MayWriteSP=*/false, /*Carries=*/true);
  });
  Table.add("CCM{P,N}{W,X}{i,r}", [](A64Emitter &E) {
    Expr A = E.get(Rn), B = E.field(11, 1) ? A.like(E.number(Rm)) : E.get(Rm);
    E.setFlagsConditionally(getSumFlags(E, subtracts(E) ? A - B : A + B, A, B,
                                        E.truth(subtracts(E))));
  });
  Table.add("ADR ADRP", [](A64Emitter &E) {
    uint64_t Distance = E.signedField(5, 19) * 4 + E.field(29, 2);
    uint64_t Here = E.I.At.Address;
    E.set(Rd, E.word(E.field(31, 1) ? ((Here >> 12) + Distance) << 12
                                    : Here + Distance));
  });
}

/// A run of ones, rotated within an element that fills the register.
static uint64_t decodeBitMask(const A64Emitter &E) {
  unsigned Size = std::bit_floor(E.field(22, 1) << 6 | (~E.field(10, 6) & 63));
  unsigned Rotation = E.field(16, 6) % Size;
  uint64_t Element = getLowMask(E.field(10, 6) % Size + 1);
  for (unsigned Filled = Size; Filled < 64; Filled *= 2)
    Element |= Element << Filled;
  return std::rotr(Element, static_cast<int>(Rotation));
}

static void liftLogic(A64Emitter &E, Expr B, bool MayWriteSP) {
  static constexpr Op Operations[] = {Op::And, Op::Or, Op::Xor, Op::And};
  Expr Result = emit(Operations[E.field(29, 2)], E.get(Rn), B);
  bool SetsFlags = E.field(29, 2) == 3;
  if (SetsFlags) {
    Expr IsNegative = lt(Result, 0);
    Flags{IsNegative, eq(Result, 0), E.truth(false), IsNegative}.write(
        E, FirstFlag);
  }
  if (MayWriteSP && !SetsFlags)
    E.setOrSP(Rd, Result);
  else
    E.set(Rd, Result);
}

static void liftWideMove(A64Emitter &E) {
  unsigned Low = 16 * E.field(21, 2);
  Expr Bits = E.constant(E.getWidth(), uint64_t(E.field(5, 16)) << Low);
  if (E.field(29, 2) == 3)
    E.set(Rd, merge(E.get(Rd), Bits, uint64_t(0xffff) << Low));
  else
    E.set(Rd, E.field(30, 1) ? Bits : ~Bits);
}

/// The \p Size bits of \p A from \p Low on, extended to its width.
static Expr extractField(Expr A, unsigned Low, unsigned Size, bool IsSigned) {
  unsigned Width = A.getWidth();
  if (Low + Size == Width)
    return IsSigned ? ashr(A, Low) : lshr(A, Low);
  if (Size == 8 || Size == 16 || Size == 32)
    return extend(resize(lshr(A, Low), Size), Width, IsSigned);
  return IsSigned ? ashr(A << (Width - Low - Size), Width - Size)
                  : lshr(A, Low) & getLowMask(Size);
}

/// A field moves either to the bottom or from there. Shifts and extensions are
/// spelled so, and come out as what they are.
static void liftBitField(A64Emitter &E) {
  unsigned Width = E.getWidth(), Rotation = E.field(16, 6),
           Top = E.field(10, 6);
  unsigned From = Top >= Rotation ? Rotation : 0;
  unsigned To = Top >= Rotation ? 0 : Width - Rotation, Size = Top + 1 - From;
  Expr A = E.get(Rn);
  if (E.field(29, 2) == 1)
    return E.set(Rd,
                 merge(E.get(Rd), lshr(A, From) << To, getLowMask(Size) << To));
  bool IsShift = From == 0 && To + Size == Width;
  E.set(Rd, (IsShift ? A : extractField(A, From, Size, E.field(29, 2) == 0))
                << To);
}

static void addBitRules(Rules &Table) {
  Table.add("{AND,ORR,EOR,ANDS}{W,X}ri", [](A64Emitter &E) {
    liftLogic(E, E.constant(E.getWidth(), decodeBitMask(E)),
              /*MayWriteSP=*/true);
  });
  Table.add("{AND,ANDS,BIC,BICS,ORR,ORN,EOR,EON}{W,X}rs", [](A64Emitter &E) {
    Expr B = getShifted(E);
    liftLogic(E, E.field(21, 1) ? ~B : B, /*MayWriteSP=*/false);
  });
  Table.add("MOV{Z,N,K}{W,X}i", liftWideMove);
  Table.add("{S,U,}BFM{W,X}ri", liftBitField);
  Table.add("EXTR{W,X}rri", [](A64Emitter &E) {
    Expr Low = lshr(E.get(Rm), E.field(10, 6));
    E.set(Rd, Low | E.get(Rn) << (E.getWidth() - E.field(10, 6)));
  });
  Table.add("{LSL,LSR,ASR,ROR}V{W,X}r", [](A64Emitter &E) {
    E.set(Rd, shift(E.get(Rn), E.field(10, 2), E.get(Rm) & (E.getWidth() - 1)));
  });
  Table.add("RBIT{W,X}r",
            [](A64Emitter &E) { E.set(Rd, reverseBits(E.get(Rn))); });
  Table.add("{REV,REV16}{W,X}r REV32Xr", [](A64Emitter &E) {
    Lanes Parts = regroup(E.get(Rn), 8 << E.field(10, 2));
    E.set(Rd, concatenate(mapLanes(Parts, reverseBytes)));
  });
  Table.add("CLZ{W,X}r",
            [](A64Emitter &E) { E.set(Rd, countLeadingZeros(E.get(Rn))); });
  Table.add("CLS{W,X}r", [](A64Emitter &E) {
    Expr A = E.get(Rn);
    E.set(Rd, countLeadingZeros(A ^ ashr(A, E.getWidth() - 1)) - 1);
  });
}

static void accumulate(A64Emitter &E, Expr Product) {
  E.set(Rd, emit(E.field(15, 1) ? Op::Sub : Op::Add, E.get(Ra), Product));
}

static void addProductRules(Rules &Table) {
  Table.add("M{ADD,SUB}{W,X}rrr",
            [](A64Emitter &E) { accumulate(E, E.get(Rn) * E.get(Rm)); });
  Table.add("{S,U}M{ADD,SUB}Lrrr", [](A64Emitter &E) {
    accumulate(E, multiplyWide(E.get(Rn, 32), E.get(Rm, 32), !E.field(23, 1)));
  });
  Table.add("{S,U}MULHrr", [](A64Emitter &E) {
    E.require(E.number(Ra) == SP);
    E.set(Rd,
          extract(multiplyWide(E.get(Rn), E.get(Rm), !E.field(23, 1)), 64, 64));
  });
  Table.add("{S,U}DIV{W,X}r", [](A64Emitter &E) {
    Expr Divisor = E.get(Rm);
    Expr Quotient =
        emit(E.field(10, 1) ? Op::Div : Op::UDiv, E.get(Rn), Divisor);
    E.set(Rd, choose(ne(Divisor, 0), Quotient, 0));
  });
}

void addArithmeticRules(Rules &Table) {
  addSumRules(Table);
  addBitRules(Table);
  addProductRules(Table);
  Table.add("CS{EL,INC,INV,NEG}{W,X}r", [](A64Emitter &E) {
    Expr Holds = E.test(E.field(12, 4)), Other = E.get(Rm);
    bool Inverts = E.field(30, 1), Increments = E.field(10, 1);
    if (Inverts)
      Other = Increments ? Other.like(0) - Other : ~Other;
    else
      Other = Other + Increments;
    E.set(Rd, choose(Holds, E.get(Rn), Other));
  });
}
} // namespace ts::machine::aarch64
