//===- Float.cpp - Floating point -----------------------------------------===//

#include "AArch64.h"

namespace ts::machine::aarch64 {
static unsigned getPrecision(const A64Emitter &E) {
  return E.field(22, 1) ? 64 : 32;
}

/// One lane, or all of them in the form for vectors.
static Lanes getFloats(A64Emitter &E, Field F) {
  bool IsScalar = E.field(28, 1);
  return E.getVector(E.number(F), getPrecision(E),
                     IsScalar ? getPrecision(E) : E.getVectorWidth());
}

static Expr getFloat(A64Emitter &E, Field F) {
  return E.getScalar(F, getPrecision(E));
}

/// Rm; or in a form by element, one lane of it as often as it is needed.
static Lanes getSecondFloats(A64Emitter &E, size_t Count) {
  if (!E.Opcode.ends_with("_indexed"))
    return getFloats(E, Rm);
  unsigned Index = E.field(11, 1) << 1 | E.field(21, 1);
  return Lanes(
      Count, E.getLane(E.number(Rm), getPrecision(E), Index >> E.field(22, 1)));
}

static void addUnary(Rules &Table, const Twine &Names,
                     const std::function<Expr(Expr)> &Compute) {
  Table.add(Names, [Compute](A64Emitter &E) {
    E.setVector(E.number(Rd), mapLanes(getFloats(E, Rn), Compute));
  });
}

static void addBinary(Rules &Table, const Twine &Names,
                      const std::function<Expr(Expr, Expr)> &Compute) {
  Table.add(Names, [Compute](A64Emitter &E) {
    Lanes A = getFloats(E, Rn);
    E.setVector(E.number(Rd),
                zipLanes(A, getSecondFloats(E, A.size()), Compute));
  });
}

static constexpr StringRef UnaryForms = "{Sr,Dr,v2f32,v4f32,v2f64}",
                           BinaryForms = "{Srr,Drr,v2f32,v4f32,v2f64}",
                           ByElement = "v{1i32,1i64,2i32,4i32,2i64}_indexed";

static void addFloatArithmeticRules(Rules &Table) {
  addUnary(Table, "FMOV{S,D}r", [](Expr A) { return A; });
  addUnary(Table, "FNEG" + UnaryForms, negateFloat);
  addUnary(Table, "FABS" + UnaryForms, clearFloatSign);
  addUnary(Table, "FSQRT" + UnaryForms, squareRoot);
  for (Op O : {Op::FAdd, Op::FSub, Op::FMul, Op::FDiv})
    addBinary(Table, getName(O).upper() + BinaryForms,
              [O](Expr A, Expr B) { return emit(O, A, B); });
  addBinary(Table, "FMUL" + ByElement,
            [](Expr A, Expr B) { return emit(Op::FMul, A, B); });
  addBinary(Table, "FNMUL{S,D}rr",
            [](Expr A, Expr B) { return negateFloat(emit(Op::FMul, A, B)); });
  addBinary(Table, "FABD{32,64,v2f32,v4f32,v2f64}", [](Expr A, Expr B) {
    return clearFloatSign(emit(Op::FSub, A, B));
  });
  for (StringRef Name : {"FMAX", "FMIN", "FMAXNM", "FMINNM"})
    addBinary(Table, Name + BinaryForms, [Name](Expr A, Expr B) {
      return selectExtreme(A, B, Name.contains('X'), Name.ends_with("NM"));
    });
  Table.add("FADDPv2i{32,64}p", [](A64Emitter &E) {
    Lanes Pair =
        E.getVector(E.number(Rn), getPrecision(E), 2 * getPrecision(E));
    E.setScalar(emit(Op::FAdd, Pair[0], Pair[1]));
  });
  Table.add("F{M,NM}{ADD,SUB}{S,D}rrr", [](A64Emitter &E) {
    Expr A = getFloat(E, Rn), B = getFloat(E, Rm), Sum = getFloat(E, Ra);
    if (E.field(21, 1) != E.field(15, 1))
      A = negateFloat(A);
    E.setScalar(multiplyAndAdd(A, B, E.field(21, 1) ? negateFloat(Sum) : Sum,
                               A.getWidth()));
  });
  Table.add("FML{A,S}v{2f32,4f32,2f64} FML{A,S}" + ByElement,
            [](A64Emitter &E) {
              Lanes Sums = getFloats(E, Rd), A = getFloats(E, Rn);
              for (auto [Sum, X, Y] :
                   llvm::zip(Sums, A, getSecondFloats(E, A.size())))
                Sum = multiplyAndAdd(E.Opcode[3] == 'S' ? negateFloat(X) : X, Y,
                                     Sum, X.getWidth());
              E.setVector(E.number(Rd), Sums);
            });
}

static void addFloatComparisonRules(Rules &Table) {
  Table.add("FCMP{,E}{S,D}r{r,i}", [](A64Emitter &E) {
    Expr A = getFloat(E, Rn);
    Flags::ofFloats(A, E.field(3, 1) ? A.like(0) : getFloat(E, Rm))
        .write(E, FirstFlag);
  });
  Table.add("FCCMP{,E}{S,D}rr", [](A64Emitter &E) {
    E.setFlagsConditionally(Flags::ofFloats(getFloat(E, Rn), getFloat(E, Rm)));
  });
  Table.add("FCSEL{S,D}rrr", [](A64Emitter &E) {
    E.setScalar(
        choose(E.test(E.field(12, 4)), getFloat(E, Rn), getFloat(E, Rm)));
  });
  for (StringRef Name : {"FCMEQ", "FCMGE", "FCMGT"})
    addBinary(Table, Name + "{32,64,v2f32,v4f32,v2f64}",
              [Name](Expr A, Expr B) {
                FloatOrder Order = compareFloats(A, B);
                return spread(Name == "FCMEQ"   ? Order.Equal
                              : Name == "FCMGT" ? Order.Greater
                                                : Order.Greater | Order.Equal,
                              A);
              });
}

/// The fixed-point forms have 64 less the bits of the fraction.
static int getFractionBits(const A64Emitter &E) {
  return E.field(21, 1) ? 0 : 64 - static_cast<int>(E.field(10, 6));
}

static Expr scale(Expr A, int Exponent) {
  return Exponent ? emit(Op::FMul, A, getPowerOfTwo(A, Exponent)) : A;
}

static void addIntegerConversionRules(Rules &Table, bool IsSigned) {
  using enum Rounding;
  constexpr StringRef InVectors = "v{1i32,1i64,2f32,4f32,2f64}";
  StringRef Sign = IsSigned ? "S" : "U";
  Table.add(Sign + "CVTF{U,S}{W,X}{S,D}ri", [=](A64Emitter &E) {
    E.setScalar(scale(convertToFloat(E.get(Rn), IsSigned, getPrecision(E)),
                      -getFractionBits(E)));
  });
  addUnary(Table, Sign + "CVTF" + InVectors,
           [=](Expr A) { return convertToFloat(A, IsSigned, A.getWidth()); });
  for (auto [Letter, Mode] : {std::pair{"N", ToEven},
                              {"P", Up},
                              {"M", Down},
                              {"Z", ToZero},
                              {"A", TiesAway}}) {
    std::string Stem = ("FCVT" + Twine(Letter) + Sign).str();
    Rules::Rule ToGeneral = [IsSigned, Mode = Mode](A64Emitter &E) {
      E.set(Rd, convertToInteger(scale(getFloat(E, Rn), getFractionBits(E)),
                                 IsSigned, E.getWidth(), Mode));
    };
    Table.add(Stem + "U{W,X}{S,D}r", ToGeneral);
    if (Mode == ToZero)
      Table.add(Stem + "S{W,X}{S,D}ri", ToGeneral);
    addUnary(Table, Stem + InVectors, [IsSigned, Mode = Mode](Expr A) {
      return convertToInteger(A, IsSigned, A.getWidth(), Mode);
    });
  }
}

static void addFloatConversionRules(Rules &Table) {
  using enum Rounding;
  for (auto [Letters, Mode] : {std::pair{"{N,I,X}", ToEven},
                               {"P", Up},
                               {"M", Down},
                               {"Z", ToZero},
                               {"A", TiesAway}})
    addUnary(Table, "FRINT" + Twine(Letters) + UnaryForms,
             [Mode = Mode](Expr A) { return roundFloat(A, Mode); });
  Table.add("FCVT{SD,DS,HS,HD,SH,DH}r", [](A64Emitter &E) {
    static constexpr unsigned Widths[] = {32, 64, 0, 16};
    E.setScalar(resizeFloat(E.getScalar(Rn, Widths[E.field(22, 2)]),
                            Widths[E.field(15, 2)]));
  });
  for (bool IsSigned : {false, true})
    addIntegerConversionRules(Table, IsSigned);
}

void addFloatRules(Rules &Table) {
  addFloatArithmeticRules(Table);
  addFloatComparisonRules(Table);
  addFloatConversionRules(Table);
  Table.add("FMOV{S,D}i", [](A64Emitter &E) {
    unsigned Width = getPrecision(E);
    E.setScalar(E.constant(Width, expandFloatImmediate(E.field(13, 8), Width)));
  });
  Table.add("FMOV{WS,XD}r", [](A64Emitter &E) { E.setScalar(E.get(Rn)); });
  Table.add("FMOV{SW,DX}r", [](A64Emitter &E) { E.set(Rd, getFloat(E, Rn)); });
  Table.add("FMOVXDHighr",
            [](A64Emitter &E) { E.setLane(E.number(Rd), 1, E.get(Rn)); });
  Table.add("FMOVDXHighr",
            [](A64Emitter &E) { E.set(Rd, E.getLane(E.number(Rn), 64, 1)); });
}
} // namespace ts::machine::aarch64
