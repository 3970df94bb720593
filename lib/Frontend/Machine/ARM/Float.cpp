//===- Float.cpp - Floating point -----------------------------------------===//

#include "ARM.h"

namespace ts::machine::arm {
static Expr getFloat(ARMEmitter &E, unsigned Index) {
  Expr Low = E.read(E.number(Index));
  if (E.Operands[Index].NumWords == 1)
    return Low;
  return concatenate({Low, E.read(E.number(Index) + 1)});
}

static void setFloat(ARMEmitter &E, Expr Result) {
  for (unsigned I = 0; I < E.Operands[0].NumWords; ++I)
    E.write(E.number(0) + I, extract(Result, 32 * I, 32));
}

/// \p Name gets the width of the first argument added, as in "fadd.f64".
static Expr compute(ARMEmitter &E, const Twine &Name,
                    ArrayRef<Expr> Arguments) {
  return E.apply(Name + ".f" + Twine(Arguments[0].getWidth()),
                 32 * E.Operands[0].NumWords, Arguments);
}

static void addBothPrecisions(Rules &Table, const Twine &Stem,
                              const Rules::Rule &R) {
  Table.add(Stem + "S " + Stem + "D", R);
}

/// Copies operand 1 to operand 0, and lets \p Change see the word of the sign.
static void copyFloat(ARMEmitter &E, Expr (*Change)(Expr)) {
  unsigned Last = E.Operands[0].NumWords - 1;
  for (unsigned I = 0; I <= Last; ++I) {
    Expr Word = E.read(E.number(1) + I);
    E.write(E.number(0) + I, Change && I == Last ? Change(Word) : Word);
  }
}

/// Eight bits hold a sign, three of the exponent and four of the fraction.
static void liftFloatConstant(ARMEmitter &E) {
  unsigned Bits = E.number(1), Width = 32 * E.Operands[0].NumWords;
  unsigned Fraction = Width == 32 ? 23 : 52, Bias = Width == 32 ? 127 : 1023;
  uint64_t Exponent = Bias + ((Bits >> 4 & 7) ^ 4) - 3;
  setFloat(E, E.constant(Width, uint64_t(Bits >> 7) << (Width - 1) |
                                    Exponent << Fraction |
                                    uint64_t(Bits & 15) << (Fraction - 4)));
}

static void addFloatMoveRules(Rules &Table) {
  addBothPrecisions(Table, "VMOV",
                    [](ARMEmitter &E) { copyFloat(E, nullptr); });
  addBothPrecisions(Table, "VNEG",
                    [](ARMEmitter &E) { copyFloat(E, negateFloat); });
  addBothPrecisions(Table, "VABS",
                    [](ARMEmitter &E) { copyFloat(E, clearFloatSign); });
  addBothPrecisions(Table, "FCONST", liftFloatConstant);
  Table.add("VMOVSR", [](ARMEmitter &E) { E.write(E.number(0), E.get(1)); });
  Table.add("VMOVRS", [](ARMEmitter &E) { E.set(0, E.read(E.number(1))); });
  Table.add("VMOVRRD VMOVRRS", [](ARMEmitter &E) {
    E.require(E.number(0) != E.number(1));
    for (unsigned I : {0, 1})
      E.set(I, E.read(E.number(2) + I));
  });
  Table.add("VMOVDRR VMOVSRR", [](ARMEmitter &E) {
    for (unsigned I : {0, 1})
      E.write(E.number(0) + I, E.get(3 - E.Operands[0].NumWords + I));
  });
  Table.add("VGETLNi32",
            [](ARMEmitter &E) { E.set(0, E.read(E.number(1) + E.number(2))); });
  Table.add("VSETLNi32", [](ARMEmitter &E) {
    E.write(E.number(0) + E.number(3), E.get(2));
  });
}

static void addFloatComparisonRules(Rules &Table) {
  Table.add("VCMPS VCMPD VCMPES VCMPED VCMPZS VCMPZD VCMPEZS VCMPEZD",
            [](ARMEmitter &E) {
              Expr A = getFloat(E, 0);
              FloatOrder Order = compareFloats(
                  A, E.Operands.size() > 1 ? getFloat(E, 1) : A.like(0));
              Register Flag = FirstFloatFlag;
              for (Expr Each : {Order.Less, Order.Equal, ~Order.Less,
                                Order.Less | Order.Unordered})
                E.write(Flag++, Each);
            });
  Table.add("FMSTAT", [](ARMEmitter &E) {
    for (unsigned I = 0; I < 4; ++I)
      E.write(Negative + I, E.read(FirstFloatFlag + I));
  });
}

static void liftAccumulation(ARMEmitter &E, bool IsFused, bool NegatesSum,
                             bool NegatesProduct) {
  Expr Sum = getFloat(E, 1), A = getFloat(E, 2), B = getFloat(E, 3);
  if (NegatesSum)
    Sum = negateFloat(Sum);
  if (IsFused)
    return setFloat(
        E, compute(E, "fmadd", {NegatesProduct ? negateFloat(A) : A, B, Sum}));
  Expr Product = compute(E, "fmul", {A, B});
  setFloat(E, compute(E, "fadd",
                      {Sum, NegatesProduct ? negateFloat(Product) : Product}));
}

static void addFloatArithmeticRules(Rules &Table) {
  for (auto [Stem, Name] : {std::pair{"VADD", "fadd"},
                            {"VSUB", "fsub"},
                            {"VMUL", "fmul"},
                            {"VDIV", "fdiv"}})
    addBothPrecisions(Table, Stem, [Name = Name](ARMEmitter &E) {
      setFloat(E, compute(E, Name, {getFloat(E, 1), getFloat(E, 2)}));
    });
  addBothPrecisions(Table, "VNMUL", [](ARMEmitter &E) {
    setFloat(E,
             negateFloat(compute(E, "fmul", {getFloat(E, 1), getFloat(E, 2)})));
  });
  for (StringRef Stem :
       {"VMLA", "VMLS", "VNMLA", "VNMLS", "VFMA", "VFMS", "VFNMA", "VFNMS"})
    addBothPrecisions(Table, Stem, [Stem](ARMEmitter &E) {
      bool Negates = Stem.contains('N');
      liftAccumulation(E, Stem.contains('F'), Negates,
                       Negates != Stem.ends_with("S"));
    });
  for (auto [Names, Name] : {std::pair{"VSQRTS VSQRTD", "fsqrt"},
                             {"VCVTDS VCVTSD", "fconvert"},
                             {"VTOSIZS VTOSIZD", "fptosi"},
                             {"VTOUIZS VTOUIZD", "fptoui"}})
    Table.add(Names, [Name = Name](ARMEmitter &E) {
      setFloat(E, compute(E, Name, getFloat(E, 1)));
    });
  for (auto [Stem, Name] :
       {std::pair{"VSITO", "sitofp.f"}, {"VUITO", "uitofp.f"}})
    addBothPrecisions(Table, Stem, [Name = Name](ARMEmitter &E) {
      unsigned Width = 32 * E.Operands[0].NumWords;
      setFloat(E, E.apply(Name + Twine(Width), Width, getFloat(E, 1)));
    });
}

void addFloatRules(Rules &Table) {
  addFloatMoveRules(Table);
  addFloatComparisonRules(Table);
  addFloatArithmeticRules(Table);
}
} // namespace ts::machine::arm
