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
                                          E.word(ExtraBias + 1) - Exponent);
  Expr IsTooSmall =
      ult(Exponent, ExtraBias - 22) & ne(clearFloatSign(Double), 0);
  return E.unlessOpen(IsTooSmall,
                      choose(ule(Exponent, ExtraBias), Small, Normal), "stfs",
                      Double);
}

static void setFloatResult(PPCEmitter &E, Expr Result) {
  E.write(FirstFloat + E.number(0), Result);
}

static void addFunction(Rules &Table, const Twine &Opcode, const Twine &Name,
                        unsigned Arity) {
  Table.add(Opcode, [Name = Name.str(), Arity](PPCEmitter &E) {
    SmallVector<Expr, 3> Arguments;
    for (unsigned I = 1; I <= Arity; ++I)
      Arguments.push_back(E.getFloat(I));
    setFloatResult(E, E.apply(Name, 64, Arguments));
  });
}

// The record forms copy the status register, which is not modelled.
void addFloatRules(Rules &Table) {
  Table.add("FMR", [](PPCEmitter &E) { setFloatResult(E, E.getFloat(1)); });
  Table.add("FNEGS", [](PPCEmitter &E) {
    setFloatResult(E, negateFloat(E.getFloat(1)));
  });
  Table.add("FABSS", [](PPCEmitter &E) {
    setFloatResult(E, clearFloatSign(E.getFloat(1)));
  });
  Table.add("FNABSS", [](PPCEmitter &E) {
    setFloatResult(E, E.getFloat(1) | INT64_MIN);
  });
  Table.add("FCMPUS FCMPOS", [](PPCEmitter &E) {
    FloatOrder Order = compareFloats(E.getFloat(1), E.getFloat(2));
    E.setField(E.number(0),
               {Order.Less, Order.Greater, Order.Equal, Order.Unordered});
  });
  Table.add("FSELS", [](PPCEmitter &E) {
    FloatOrder Order = compareFloats(E.getFloat(1), E.constant(64, 0));
    setFloatResult(
        E, choose(Order.Greater | Order.Equal, E.getFloat(2), E.getFloat(3)));
  });
  for (StringRef Name :
       {"fadd", "fsub", "fmul", "fdiv", "fmadd", "fmsub", "fnmadd", "fnmsub"}) {
    unsigned Arity = Name.size() == 4 ? 2 : 3;
    addFunction(Table, Name.upper(), Name + ".f64", Arity);
    addFunction(Table, Name.upper() + "S", Name + ".rounded", Arity);
  }
  addFunction(Table, "FRSP", "fconvert.rounded", 1);
  addFunction(Table, "FCTIWZ", "fctiwz.f64", 1);
}
} // namespace ts::machine::ppc
