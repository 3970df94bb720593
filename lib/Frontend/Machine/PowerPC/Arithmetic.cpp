//===- Arithmetic.cpp - Integer operations --------------------------------===//

#include "PPC.h"

namespace ts::machine::ppc {
/// Adds \p Name and its record form.
static void addRecording(Rules &Table, const Twine &Name,
                         const Rules::Rule &R) {
  Table.add(Name + " " + Name + "_rec", R);
}

/// Adds also the forms that track overflow.
static void addOverflowing(Rules &Table, StringRef Name, const Rules::Rule &R) {
  addRecording(Table, Name, R);
  addRecording(Table, Name + "O", R);
}

static bool tracksOverflow(const PPCEmitter &E) {
  return E.field(26, 6) == 31 && E.field(10, 1);
}

namespace {
/// Computes B + A, or B - A, where A is operand 1.
struct SumForm {
  enum Input : uint8_t { Register, Immediate, Zero, MinusOne };
  enum CarryUse : uint8_t { Keeps, Sets, Extends };

  StringRef Name;
  bool Subtracts;
  Input B;
  CarryUse Use;
};
} // namespace

static void liftSum(PPCEmitter &E, SumForm Form) {
  Expr A = E.get(1);
  Expr B = Form.B == SumForm::Register ? E.get(2)
           : Form.B == SumForm::Immediate
               ? E.signedHalf(2)
               : E.word(Form.B == SumForm::Zero ? 0 : -1);
  bool Extends = Form.Use == SumForm::Extends;
  Expr CarryIn = Extends ? E.read(Carry) : E.truth(Form.Subtracts);
  Expr Result = Form.Subtracts ? B - A - extend(~CarryIn, 32)
                               : A + B + extend(CarryIn, 32);
  if (Form.Use != SumForm::Keeps) {
    Expr Low = Form.Subtracts ? A : ~B, High = Form.Subtracts ? B : A;
    E.write(Carry, Extends
                       ? choose(CarryIn, ule(Low, High), ult(Low, High))
                       : emit(Form.Subtracts ? Op::ULe : Op::ULt, Low, High));
  }
  if (!tracksOverflow(E))
    return E.setResult(Result);
  E.setResult(Result,
              lt(((Form.Subtracts ? ~A : A) ^ Result) & (B ^ Result), 0));
}

static void addSumRules(Rules &Table) {
  using enum SumForm::Input;
  using enum SumForm::CarryUse;
  static constexpr SumForm Forms[] = {
      {"ADD4", false, Register, Keeps},
      {"ADDC", false, Register, Sets},
      {"ADDE", false, Register, Extends},
      {"ADDZE", false, Zero, Extends},
      {"ADDME", false, MinusOne, Extends},
      {"SUBF", true, Register, Keeps},
      {"SUBFC", true, Register, Sets},
      {"SUBFE", true, Register, Extends},
      {"SUBFZE", true, Zero, Extends},
      {"SUBFME", true, MinusOne, Extends},
      {"NEG", true, Zero, Keeps},
      {"ADDIC ADDIC_rec", false, Immediate, Sets},
      {"SUBFIC", true, Immediate, Sets}};
  for (SumForm Form : Forms) {
    Rules::Rule R = [Form](PPCEmitter &E) { liftSum(E, Form); };
    if (Form.B == Immediate)
      Table.add(Form.Name, R);
    else
      addOverflowing(Table, Form.Name, R);
  }
  Table.add("LI", [](PPCEmitter &E) { E.setResult(E.signedHalf(1)); });
  Table.add("LIS", [](PPCEmitter &E) { E.setResult(E.signedHalf(1) << 16); });
  Table.add("ADDI",
            [](PPCEmitter &E) { E.setResult(E.getBase(1) + E.signedHalf(2)); });
  Table.add("ADDIS", [](PPCEmitter &E) {
    E.setResult(E.getBase(1) + (E.signedHalf(2) << 16));
  });
}

static void liftDivision(PPCEmitter &E, bool IsSigned) {
  Expr A = E.get(1), B = E.get(2), Fails = eq(B, 0);
  if (IsSigned)
    Fails = Fails | (eq(A, INT32_MIN) & eq(B, -1));
  E.setResult(E.unlessOpen(Fails, emit(IsSigned ? Op::Div : Op::UDiv, A, B),
                           IsSigned ? "divw" : "divwu", {A, B}),
              tracksOverflow(E) ? Fails : Expr());
}

static void addProductRules(Rules &Table) {
  Table.add("MULLI",
            [](PPCEmitter &E) { E.setResult(E.get(1) * E.signedHalf(2)); });
  addOverflowing(Table, "MULLW", [](PPCEmitter &E) {
    Expr A = E.get(1), B = E.get(2), Result = A * B, Overflows;
    if (tracksOverflow(E))
      Overflows = ne(multiplyWide(A, B, /*IsSigned=*/true),
                     extend(Result, 64, /*IsSigned=*/true));
    E.setResult(Result, Overflows);
  });
  for (bool IsSigned : {false, true}) {
    addRecording(Table, IsSigned ? "MULHW" : "MULHWU", [=](PPCEmitter &E) {
      E.setResult(extract(multiplyWide(E.get(1), E.get(2), IsSigned), 32, 32));
    });
    addOverflowing(Table, IsSigned ? "DIVW" : "DIVWU",
                   [=](PPCEmitter &E) { liftDivision(E, IsSigned); });
  }
}

static void addLogicRules(Rules &Table) {
  for (BitwiseForm Form : BitwiseForms)
    addRecording(Table, Form.Name, [Form](PPCEmitter &E) {
      Expr A = E.get(1);
      E.setResult(Form.emit(A, E.number(1) == E.number(2) ? A : E.get(2)));
    });
  for (unsigned Shift : {0, 16})
    for (Op O : {Op::And, Op::Or, Op::Xor})
      Table.add(getName(O).upper() + (Shift ? "IS" : "I") +
                    (O == Op::And ? "_rec" : ""),
                [=](PPCEmitter &E) {
                  E.setResult(emit(O, E.get(1), E.number(2) << Shift));
                });
  for (unsigned Width : {8, 16})
    addRecording(Table, Width == 8 ? "EXTSB" : "EXTSH", [=](PPCEmitter &E) {
      E.setResult(extend(extract(E.get(1), 0, Width), 32, /*IsSigned=*/true));
    });
  addRecording(Table, "CNTLZW",
               [](PPCEmitter &E) { E.setResult(countLeadingZeros(E.get(1))); });
}

/// Operands \p At and the next are its first and last bit, from the top.
static uint32_t getMask(const PPCEmitter &E, unsigned At) {
  uint32_t From = ~0u >> E.number(At), To = ~0u << (31 - E.number(At + 1));
  return E.number(At) <= E.number(At + 1) ? From & To : From | To;
}

/// Leaves out the half of the rotation that \p Mask hides, so that the shifts
/// which this encodes come out as shifts.
static Expr rotateAndMask(Expr A, unsigned Amount, uint32_t Mask) {
  uint32_t Upper = ~0u << Amount;
  if (!(Mask & ~Upper))
    return (A << Amount) & (Mask == Upper ? ~0u : Mask);
  if (!(Mask & Upper))
    return lshr(A, 32 - Amount) & (Mask == ~Upper ? ~0u : Mask);
  return rotateRight(A, 32 - Amount) & Mask;
}

static void liftArithmeticShift(PPCEmitter &E, Expr Amount) {
  Expr A = E.get(1);
  E.write(Carry, lt(A, 0) & ne(A & ~(E.word(-1) << Amount), 0));
  E.setResult(ashr(A, Amount));
}

static void addShiftRules(Rules &Table) {
  addRecording(Table, "SLW",
               [](PPCEmitter &E) { E.setResult(E.get(1) << (E.get(2) & 63)); });
  addRecording(Table, "SRW", [](PPCEmitter &E) {
    E.setResult(lshr(E.get(1), E.get(2) & 63));
  });
  addRecording(Table, "SRAW",
               [](PPCEmitter &E) { liftArithmeticShift(E, E.get(2) & 63); });
  addRecording(Table, "SRAWI", [](PPCEmitter &E) {
    liftArithmeticShift(E, E.word(E.number(2)));
  });
  addRecording(Table, "RLWINM", [](PPCEmitter &E) {
    E.setResult(rotateAndMask(E.get(1), E.number(2), getMask(E, 3)));
  });
  addRecording(Table, "RLWIMI", [](PPCEmitter &E) {
    uint32_t Mask = getMask(E, 4);
    E.setResult((E.get(1) & ~Mask) |
                rotateAndMask(E.get(2), E.number(3), Mask));
  });
  addRecording(Table, "RLWNM", [](PPCEmitter &E) {
    E.setResult(rotateRight(E.get(1), E.word(32) - (E.get(2) & 31)) &
                getMask(E, 3));
  });
}

static void liftComparison(PPCEmitter &E, Op Less, Expr B) {
  Expr A = E.get(1);
  E.setField(E.number(0), {emit(Less, A, B), emit(Less, B, A), eq(A, B),
                           E.read(SummaryOverflow)});
}

void addArithmeticRules(Rules &Table) {
  addSumRules(Table);
  addProductRules(Table);
  addLogicRules(Table);
  addShiftRules(Table);
  Table.add("CMPW", [](PPCEmitter &E) { liftComparison(E, Op::Lt, E.get(2)); });
  Table.add("CMPLW",
            [](PPCEmitter &E) { liftComparison(E, Op::ULt, E.get(2)); });
  Table.add("CMPWI",
            [](PPCEmitter &E) { liftComparison(E, Op::Lt, E.signedHalf(2)); });
  Table.add("CMPLWI", [](PPCEmitter &E) {
    liftComparison(E, Op::ULt, E.word(E.number(2)));
  });
}
} // namespace ts::machine::ppc
