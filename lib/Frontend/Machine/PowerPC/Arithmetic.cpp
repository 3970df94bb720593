//===- Arithmetic.cpp - Integer operations --------------------------------===//

#include "PPC.h"

namespace ts::machine::ppc {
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
  Expr Result = Form.Subtracts ? B - A - extend(~CarryIn, A.getWidth())
                               : A + B + extend(CarryIn, A.getWidth());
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
      Table.add(Form.Name + "{,O}{,_rec}", R);
  }
  Table.add("LI", [](PPCEmitter &E) { E.setResult(E.signedHalf(1)); });
  Table.add("LIS", [](PPCEmitter &E) { E.setResult(E.signedHalf(1) << 16); });
  Table.add("ADDI",
            [](PPCEmitter &E) { E.setResult(E.getBase(1) + E.signedHalf(2)); });
  Table.add("ADDIS", [](PPCEmitter &E) {
    E.setResult(E.getBase(1) + (E.signedHalf(2) << 16));
  });
}

/// With 64 bits, the architecture leaves open the upper half of such a word,
/// and how the whole compares with zero.
static void setOpenWord(PPCEmitter &E, Expr Result, Expr Overflows = {}) {
  if (Result.getWidth() < E.Target.WordBits)
    Result = concatenate(
        {Result, E.unspecified("upper half", 32, {Result.like(0), Result})});
  E.setResult(Result, Overflows);
}

static Expr failsToDivide(Expr A, Expr B, bool IsSigned) {
  Expr Least = A.like(1) << (A.getWidth() - 1);
  return IsSigned ? eq(B, 0) | (eq(A, Least) & eq(B, -1)) : eq(B, 0);
}

/// \p Size is W or D, for operands of \p Width.
static void addProductRules(Rules &Table, StringRef Size, unsigned Width,
                            unsigned WordBits) {
  Table.add("MULL" + Size + "{,O}{,_rec}", [=](PPCEmitter &E) {
    Expr A = E.get(1, Width), B = E.get(2, Width), Overflows;
    if (tracksOverflow(E))
      Overflows = ne(multiplyWide(A, B, /*IsSigned=*/true),
                     extend(A * B, 2 * Width, /*IsSigned=*/true));
    E.setResult(Width == WordBits ? A * B
                                  : multiplyWide(A, B, /*IsSigned=*/true),
                Overflows);
  });
  StringRef Records = Width == WordBits ? "{,_rec}" : "";
  for (bool IsSigned : {false, true}) {
    std::string Kind = (Size + (IsSigned ? "" : "U")).str();
    Table.add("MULH" + Kind + Records, [=](PPCEmitter &E) {
      Expr Whole = multiplyWide(E.get(1, Width), E.get(2, Width), IsSigned);
      setOpenWord(E, extract(Whole, Width, Width));
    });
    Table.add("DIV" + Kind + "{,O}" + Records, [=](PPCEmitter &E) {
      Expr A = E.get(1, Width), B = E.get(2, Width);
      Expr Fails = failsToDivide(A, B, IsSigned);
      setOpenWord(E,
                  E.unlessOpen(Fails, emit(IsSigned ? Op::Div : Op::UDiv, A, B),
                               "div" + StringRef(Kind).lower(), {A, B}),
                  tracksOverflow(E) ? Fails : Expr());
    });
    if (WordBits == 64)
      Table.add((IsSigned ? "MODS" : "MODU") + Size, [=](PPCEmitter &E) {
        Expr A = E.get(1, Width), B = E.get(2, Width);
        Expr Rest =
            E.unlessOpen(failsToDivide(A, B, IsSigned),
                         emit(IsSigned ? Op::Rem : Op::URem, A, B),
                         "mod" + StringRef(Kind).lower(), {A.like(0), A, B});
        E.setResult(extend(Rest, 64, IsSigned));
      });
  }
}

static void addLogicRules(Rules &Table) {
  for (BitwiseForm Form : BitwiseForms)
    Table.add(Form.Name + "{,_rec}", [Form](PPCEmitter &E) {
      Expr A = E.get(1);
      E.setResult(Form.emit(A, E.number(1) == E.number(2) ? A : E.get(2)));
    });
  for (unsigned Shift : {0, 16})
    for (Op O : {Op::And, Op::Or, Op::Xor})
      Table.add(getName(O).upper() + (Shift ? "IS" : "I") +
                    (O == Op::And ? "_rec" : ""),
                [=](PPCEmitter &E) {
                  E.setResult(emit(O, E.get(1),
                                   uint64_t(E.number(2) & 0xffff) << Shift));
                });
}

static void addExtensionRule(Rules &Table, StringRef Size, unsigned Width) {
  Table.add("EXTS" + Size + "{,_rec}", [Width](PPCEmitter &E) {
    E.setResult(extend(E.get(1, Width), E.Target.WordBits, /*IsSigned=*/true));
  });
}

static void addComparisonRules(Rules &Table, StringRef Size, unsigned Width) {
  Table.add("CMP{,L}" + Size + "{,I}", [Width](PPCEmitter &E) {
    bool IsSigned = !E.Opcode.contains('L');
    Op Less = IsSigned ? Op::Lt : Op::ULt;
    Expr A = E.get(1, Width);
    Expr B = !E.Opcode.ends_with("I") ? E.get(2, Width)
             : IsSigned               ? A.like(E.signedField(0, 16))
                                      : A.like(E.field(0, 16));
    E.setField(E.number(0), {emit(Less, A, B), emit(Less, B, A), eq(A, B),
                             E.read(SummaryOverflow)});
  });
}

void addArithmeticRules(Rules &Table, unsigned WordBits) {
  addSumRules(Table);
  addLogicRules(Table);
  Table.add("MULLI",
            [](PPCEmitter &E) { E.setResult(E.get(1) * E.signedHalf(2)); });
  addProductRules(Table, "W", 32, WordBits);
  addExtensionRule(Table, "B", 8);
  addExtensionRule(Table, "H", 16);
  addComparisonRules(Table, "W", 32);
  if (WordBits == 32)
    return;
  addProductRules(Table, "D", 64, WordBits);
  addExtensionRule(Table, "W", 32);
  addComparisonRules(Table, "D", 64);
  Table.add("ADDPCIS", [](PPCEmitter &E) {
    int64_t High =
        E.signedField(6, 10) * 64 + (E.field(16, 5) << 1 | E.field(0, 1));
    E.setResult(E.word(E.I.Next.Address + High * 0x10000));
  });
  Table.add("MADDLD",
            [](PPCEmitter &E) { E.setResult(E.get(1) * E.get(2) + E.get(3)); });
  Table.add("CMPB", [](PPCEmitter &E) {
    E.setResult(concatenate(
        zipLanes(regroup(E.get(1), 8), regroup(E.get(2), 8),
                 [](Expr A, Expr B) { return spread(eq(A, B), A); })));
  });
}
} // namespace ts::machine::ppc
