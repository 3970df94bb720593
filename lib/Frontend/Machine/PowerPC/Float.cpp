//===- Float.cpp - Floating point -----------------------------------------===//

#include "PPC.h"

namespace ts::machine::ppc {
/// What a double's biased exponent exceeds a single's by.
constexpr int ExtraBias = 1023 - 127;

Expr widenSingle(Expr Single) {
  Expr Exponent = lshr(Single, 23) & 0xff, Fraction = Single & 0x7fffff;
  // A subnormal single is a normal double.
  Expr IsSmall = eq(Exponent, 0);
  Expr Shift = choose(IsSmall, countLeadingZeros(Fraction) - 8, 0);
  Expr Small = choose(ne(Fraction, 0), Single.like(ExtraBias + 1) - Shift, 0);
  Expr Wide = choose(IsSmall, Small,
                     choose(ne(Exponent, 0xff), Exponent + ExtraBias, 0x7ff));
  return extend(lshr(Single, 31) << 11 | Wide, 64) << 52 |
         extend((Fraction << Shift) & 0x7fffff, 64) << 29;
}

Expr narrowDouble(PPCEmitter &E, Expr Double) {
  Expr High = extract(Double, 32, 32), Bits = extract(Double, 29, 32);
  Expr Exponent = lshr(High, 20) & 0x7ff;
  Expr Normal = merge(Bits, High, 0xc0000000);
  Expr Small = (High & 0x80000000) | lshr((Bits & 0x7fffff) | 0x800000,
                                          High.like(ExtraBias + 1) - Exponent);
  Expr IsTooSmall =
      ult(Exponent, ExtraBias - 22) & ne(clearFloatSign(Double), 0);
  return E.unlessOpen(IsTooSmall,
                      choose(ule(Exponent, ExtraBias), Small, Normal), "stfs",
                      {High & 0x80000000, Double});
}

// Scalar instructions of VSX do what the older ones do, on more registers. They
// leave the low half of the result open; here it stays as it was.
static bool isScalarVSX(const PPCEmitter &E) { return E.Opcode[0] == 'X'; }

static Register findResult(const PPCEmitter &E) {
  return getHighHalf(isScalarVSX(E) ? E.getXT() : E.field(21, 5));
}
static Expr getFloatA(PPCEmitter &E) {
  return E.read(getHighHalf(isScalarVSX(E) ? E.getXA() : E.field(16, 5)));
}
static Expr getFloatB(PPCEmitter &E) {
  return E.read(getHighHalf(isScalarVSX(E) ? E.getXB() : E.field(11, 5)));
}
static Expr getFloatC(PPCEmitter &E) {
  return E.read(getHighHalf(E.field(6, 5)));
}

/// \p Result may be a single.
static void setFloat(PPCEmitter &E, Expr Result) {
  E.write(findResult(E),
          Result.getWidth() == 32 ? widenSingle(Result) : Result);
}

static void addOnB(Rules &Table, const Twine &Names,
                   const std::function<Expr(Expr)> &Compute) {
  Table.add(Names,
            [Compute](PPCEmitter &E) { setFloat(E, Compute(getFloatB(E))); });
}

static void liftMultiplyAndAdd(PPCEmitter &E, unsigned Width) {
  Expr A = getFloatA(E), Addend = getFloatB(E);
  Expr Factor = isScalarVSX(E) ? E.read(findResult(E)) : getFloatC(E);
  // In the A forms of VSX, the result's register is the addend.
  if (isScalarVSX(E) && !E.field(6, 1))
    std::swap(Addend, Factor);
  Expr Result = multiplyAndAdd(
      A, Factor, E.Opcode.contains("SUB") ? negateFloat(Addend) : Addend,
      Width);
  setFloat(E, E.Opcode.contains("NM") ? negateFloat(Result) : Result);
}

/// Rounding twice does no harm to the operations on two singles.
static void addPrecisionRules(Rules &Table, unsigned Width, bool HasVSX) {
  auto Spell = [&](StringRef Stem, StringRef FormsOfVSX = "") {
    std::string Names = ("F" + Stem + (Width == 32 ? "S" : "")).str();
    if (HasVSX)
      Names += (" XS" + Stem + FormsOfVSX + (Width == 32 ? "SP" : "DP")).str();
    return Names;
  };
  for (Op O : {Op::FAdd, Op::FSub, Op::FMul, Op::FDiv})
    Table.add(Spell(getName(O).drop_front().upper()), [=](PPCEmitter &E) {
      Expr B = O == Op::FMul && !isScalarVSX(E) ? getFloatC(E) : getFloatB(E);
      setFloat(E, resizeFloat(emit(O, getFloatA(E), B), Width));
    });
  Table.add(Spell("{M,NM}{ADD,SUB}", "{A,M}"),
            [Width](PPCEmitter &E) { liftMultiplyAndAdd(E, Width); });
  if (HasVSX)
    addOnB(Table, Spell("SQRT"),
           [Width](Expr B) { return resizeFloat(squareRoot(B), Width); });
}

/// A NaN gives the least number. A word leaves the rest of its register open.
static void addToInteger(Rules &Table, const Twine &Names, bool IsSigned,
                         unsigned Width, Rounding Mode = Rounding::ToZero) {
  Table.add(Names, [=](PPCEmitter &E) {
    Expr B = getFloatB(E), Whole = convertToInteger(B, IsSigned, Width, Mode);
    if (IsSigned)
      Whole = choose(isNaN(B), Whole.like(1) << (Width - 1), Whole);
    if (Width == 32)
      Whole = concatenate(
          {Whole, E.unspecified("upper half of a float", 32, {Whole, B})});
    E.write(findResult(E), Whole);
  });
}

/// The conversions of VSX that keep a single as such, in the top word.
static void addPackedSingleRules(Rules &Table) {
  addOnB(Table, "XSCVSPDPN", [](Expr B) { return extract(B, 32, 32); });
  addOnB(Table, "XSCVSPDP",
         [](Expr B) { return resizeFloat(extract(B, 32, 32), 64); });
  Table.add("XSCVDPSPN", [](PPCEmitter &E) {
    Expr Single = narrowDouble(E, getFloatB(E));
    setFloat(E, concatenate({Single, Single}));
  });
}

static void addWideFloatRules(Rules &Table) {
  using enum Rounding;
  addOnB(Table, "XSNEGDP", negateFloat);
  addOnB(Table, "XSABSDP", clearFloatSign);
  addOnB(Table, "XSNABSDP", [](Expr B) { return B | INT64_MIN; });
  addOnB(Table, "XSRSP", [](Expr B) { return resizeFloat(B, 32); });
  Table.add("FCPSGNS XSCPSGNDP", [](PPCEmitter &E) {
    setFloat(E, copyFloatSign(getFloatB(E), getFloatA(E)));
  });
  Table.add("XS{MAX,MIN}DP", [](PPCEmitter &E) {
    setFloat(E, selectExtreme(getFloatA(E), getFloatB(E),
                              E.Opcode.contains("MAX"), /*SkipsNaN=*/true));
  });
  for (auto [Names, Mode] : {std::pair{"FRINS XSRDPI", TiesAway},
                             {"FRIZS XSRDPIZ", ToZero},
                             {"FRIPS XSRDPIP", Up},
                             {"FRIMS XSRDPIM", Down},
                             {"XSRDPIC", ToEven}})
    addOnB(Table, Names, [Mode = Mode](Expr B) { return roundFloat(B, Mode); });
  for (auto [Names, IsSigned, Width] :
       {std::tuple{"FCFID XSCVSXDDP", true, 64u},
        {"FCFIDS XSCVSXDSP", true, 32u},
        {"FCFIDU XSCVUXDDP", false, 64u},
        {"FCFIDUS XSCVUXDSP", false, 32u}})
    addOnB(Table, Names, [IsSigned = IsSigned, Width = Width](Expr B) {
      return convertToFloat(B, IsSigned, Width);
    });
  addToInteger(Table, "XSCVDPSXWS", /*IsSigned=*/true, 32);
  addToInteger(Table, "FCTIWUZ XSCVDPUXWS", /*IsSigned=*/false, 32);
  addToInteger(Table, "FCTIDZ XSCVDPSXDS", /*IsSigned=*/true, 64);
  addToInteger(Table, "FCTIDUZ XSCVDPUXDS", /*IsSigned=*/false, 64);
  addToInteger(Table, "FCTID", /*IsSigned=*/true, 64, ToEven);
  addPackedSingleRules(Table);
  Table.add("MTVSR{D,WA,WZ}", [](PPCEmitter &E) {
    Expr Moved = E.get(1, E.Opcode.contains('W') ? 32 : 64);
    E.write(getHighHalf(E.getXT()), extend(Moved, 64, E.Opcode.back() == 'A'));
  });
  Table.add("MFVSR{D,WZ}", [](PPCEmitter &E) {
    E.setResult(resize(E.read(getHighHalf(E.getXT())),
                       E.Opcode.contains('W') ? 32 : 64));
  });
}

// The record forms copy the status register, which is not modelled.
void addFloatRules(Rules &Table, unsigned WordBits) {
  bool HasVSX = WordBits == 64;
  addOnB(Table, "FMR", [](Expr B) { return B; });
  addOnB(Table, "FNEGS", negateFloat);
  addOnB(Table, "FABSS", clearFloatSign);
  addOnB(Table, "FNABSS", [](Expr B) { return B | INT64_MIN; });
  addOnB(Table, "FRSP", [](Expr B) { return resizeFloat(B, 32); });
  Table.add(
      HasVSX ? "FCMP{U,O}S XSCMP{U,O}DP" : "FCMP{U,O}S", [](PPCEmitter &E) {
        FloatOrder Order = compareFloats(getFloatA(E), getFloatB(E));
        E.setField(E.number(0),
                   {Order.Less, Order.Greater, Order.Equal, Order.Unordered});
      });
  Table.add("FSELS", [](PPCEmitter &E) {
    FloatOrder Order = compareFloats(getFloatA(E), E.constant(64, 0));
    setFloat(E,
             choose(Order.Greater | Order.Equal, getFloatC(E), getFloatB(E)));
  });
  for (unsigned Width : {32, 64})
    addPrecisionRules(Table, Width, HasVSX);
  addToInteger(Table, "FCTIWZ", /*IsSigned=*/true, 32);
  addToInteger(Table, "FCTIW", /*IsSigned=*/true, 32, Rounding::ToEven);
  if (HasVSX)
    addWideFloatRules(Table);
}
} // namespace ts::machine::ppc
