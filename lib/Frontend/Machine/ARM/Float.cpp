//===- Float.cpp - Floating point -----------------------------------------===//

#include "ARM.h"

namespace ts::machine::arm {
static Expr getFloat(ARMEmitter &E, unsigned Index) {
  Expr Low = E.read(E.number(Index));
  if (E.Operands[Index].NumWords == 1)
    return Low;
  return concatenate({Low, E.read(E.number(Index) + 1)});
}

static unsigned getResultWidth(const ARMEmitter &E) {
  return 32 * E.Operands[0].NumWords;
}

static void setFloat(ARMEmitter &E, Expr Result) {
  for (unsigned I = 0; I < E.Operands[0].NumWords; ++I)
    E.write(E.number(0) + I, extract(Result, 32 * I, 32));
}

static void addBothPrecisions(Rules &Table, const Twine &Stem,
                              const Rules::Rule &R) {
  Table.add(Stem + "{S,D}", R);
}

/// Copies operand 1 to operand 0, and lets \p Change see the word of the sign.
static void copyFloat(ARMEmitter &E, Expr (*Change)(Expr)) {
  unsigned Last = E.Operands[0].NumWords - 1;
  for (unsigned I = 0; I <= Last; ++I) {
    Expr Word = E.read(E.number(1) + I);
    E.write(E.number(0) + I, Change && I == Last ? Change(Word) : Word);
  }
}

static void liftFloatConstant(ARMEmitter &E) {
  unsigned Width = getResultWidth(E);
  setFloat(E, E.constant(Width, expandFloatImmediate(E.number(1), Width)));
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
              Flags::ofFloats(A, E.Operands.size() > 1 ? getFloat(E, 1)
                                                       : A.like(0))
                  .write(E, FirstFloatFlag);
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
    return setFloat(E, multiplyAndAdd(NegatesProduct ? negateFloat(A) : A, B,
                                      Sum, A.getWidth()));
  Expr Product = emit(Op::FMul, A, B);
  setFloat(E, emit(NegatesProduct ? Op::FSub : Op::FAdd, Sum, Product));
}

static void addFloatArithmeticRules(Rules &Table) {
  for (Op O : {Op::FAdd, Op::FSub, Op::FMul, Op::FDiv})
    addBothPrecisions(Table, "V" + getName(O).drop_front().upper(),
                      [O](ARMEmitter &E) {
                        setFloat(E, emit(O, getFloat(E, 1), getFloat(E, 2)));
                      });
  addBothPrecisions(Table, "VNMUL", [](ARMEmitter &E) {
    setFloat(E, negateFloat(emit(Op::FMul, getFloat(E, 1), getFloat(E, 2))));
  });
  for (StringRef Stem :
       {"VMLA", "VMLS", "VNMLA", "VNMLS", "VFMA", "VFMS", "VFNMA", "VFNMS"})
    addBothPrecisions(Table, Stem, [Stem](ARMEmitter &E) {
      bool Negates = Stem.contains('N');
      liftAccumulation(E, Stem.contains('F'), Negates,
                       Negates != Stem.ends_with("S"));
    });
  addBothPrecisions(Table, "VSQRT", [](ARMEmitter &E) {
    setFloat(E, squareRoot(getFloat(E, 1)));
  });
}

/// Of a conversion between a float and a fixed-point word, in one register.
static Expr getScale(ARMEmitter &E, Expr Like, int Direction) {
  int Integral = static_cast<int>(E.field(0, 4) << 1 | E.field(5, 1));
  return getPowerOfTwo(Like, Direction * (32 - Integral));
}

static void addFloatConversionRules(Rules &Table) {
  Table.add("VCVTDS VCVTSD", [](ARMEmitter &E) {
    setFloat(E, resizeFloat(getFloat(E, 1), getResultWidth(E)));
  });
  for (bool IsSigned : {false, true}) {
    StringRef Sign = IsSigned ? "S" : "U";
    for (Rounding Mode : {Rounding::ToZero, Rounding::ToEven})
      addBothPrecisions(
          Table, "VTO" + Sign + (Mode == Rounding::ToZero ? "IZ" : "IR"),
          [=](ARMEmitter &E) {
            setFloat(E, convertToInteger(getFloat(E, 1), IsSigned, 32, Mode));
          });
    addBothPrecisions(Table, "V" + Sign + "ITO", [=](ARMEmitter &E) {
      setFloat(E, convertToFloat(getFloat(E, 1), IsSigned, getResultWidth(E)));
    });
    addBothPrecisions(Table, "V" + Sign + "LTO", [=](ARMEmitter &E) {
      Expr Whole =
          convertToFloat(E.read(E.number(0)), IsSigned, getResultWidth(E));
      setFloat(E, emit(Op::FMul, Whole, getScale(E, Whole, -1)));
    });
    addBothPrecisions(Table, "VTO" + Sign + "L", [=](ARMEmitter &E) {
      Expr A = getFloat(E, 0), Scaled = emit(Op::FMul, A, getScale(E, A, 1));
      setFloat(E, extend(convertToInteger(Scaled, IsSigned, 32), A.getWidth(),
                         IsSigned));
    });
  }
}

void addRoundingRules(Rules &Table) {
  using enum Rounding;
  auto Add = [&](const Twine &Stem, const Rules::Rule &R) {
    addBothPrecisions(Table, Stem, [R](ARMEmitter &E) {
      // Those that have no condition may not be in an IT block.
      E.require(E.field(28, 4) != 15 || !E.I.At.ITState);
      R(E);
    });
  };
  for (auto [Letter, Mode] : {std::pair{'A', TiesAway},
                              {'N', ToEven},
                              {'P', Up},
                              {'M', Down},
                              {'Z', ToZero},
                              {'R', ToEven},
                              {'X', ToEven}}) {
    Add("VRINT" + Twine(Letter), [Mode = Mode](ARMEmitter &E) {
      setFloat(E, roundFloat(getFloat(E, 1), Mode));
    });
    if (StringRef("ANPM").contains(Letter))
      Add("VCVT" + Twine(Letter) + "{S,U}", [Mode = Mode](ARMEmitter &E) {
        setFloat(E, convertToInteger(getFloat(E, 1), E.field(7, 1), 32, Mode));
      });
  }
  Add("VFP_V{MAX,MIN}NM", [](ARMEmitter &E) {
    setFloat(E, selectExtreme(getFloat(E, 1), getFloat(E, 2), !E.field(6, 1),
                              /*SkipsNaN=*/true));
  });
  Add("VSEL{EQ,VS,GE,GT}", [](ARMEmitter &E) {
    static constexpr unsigned Conditions[] = {0, 6, 10, 12};
    Expr Holds = testCondition(E, Negative, Conditions[E.field(20, 2)]);
    setFloat(E, choose(Holds, getFloat(E, 1), getFloat(E, 2)));
  });
}

void addFloatRules(Rules &Table) {
  addFloatMoveRules(Table);
  addFloatComparisonRules(Table);
  addFloatArithmeticRules(Table);
  addFloatConversionRules(Table);
}
} // namespace ts::machine::arm
