//===- Media.cpp - Products, bit fields and packed numbers ----------------===//

#include "ARM.h"
#include "llvm/ADT/bit.h"

namespace ts::machine::arm {
/// The first two operands, of which the low one is first.
static void setPair(ARMEmitter &E, Expr Wide) {
  E.require(E.number(0) != E.number(1));
  E.set(0, extract(Wide, 0, 32));
  E.set(1, extract(Wide, 32, 32));
  E.updateSignAndZero(Wide);
}

static void setProduct(ARMEmitter &E, Expr Result) {
  E.set(0, Result);
  E.updateSignAndZero(Result);
}

static void liftLongProduct(ARMEmitter &E, bool IsSigned, bool Accumulates) {
  Expr A = E.get(2), B = E.get(3), Wide = multiplyWide(A, B, IsSigned);
  setPair(E, Accumulates ? Wide + concatenate({E.get(0), E.get(1)}) : Wide);
}

static void addProductRules(Rules &Table) {
  Table.add("MUL tMUL t2MUL",
            [](ARMEmitter &E) { setProduct(E, E.get(1) * E.get(2)); });
  addWithThumb(Table, "MLA", [](ARMEmitter &E) {
    setProduct(E, E.get(1) * E.get(2) + E.get(3));
  });
  addWithThumb(Table, "MLS",
               [](ARMEmitter &E) { E.set(0, E.get(3) - E.get(1) * E.get(2)); });
  addWithThumb(Table, "UMAAL", [](ARMEmitter &E) {
    setPair(E, multiplyWide(E.get(2), E.get(3), /*IsSigned=*/false) +
                   extend(E.get(0), 64) + extend(E.get(1), 64));
  });
  for (bool IsSigned : {false, true}) {
    StringRef Sign = IsSigned ? "S" : "U";
    for (bool Accumulates : {false, true})
      addWithThumb(
          Table, Sign + (Accumulates ? "MLAL" : "MULL"),
          [=](ARMEmitter &E) { liftLongProduct(E, IsSigned, Accumulates); });
    addWithThumb(Table, Sign + "DIV", [=](ARMEmitter &E) {
      Expr Divisor = E.get(2);
      E.set(0,
            choose(ne(Divisor, 0),
                   emit(IsSigned ? Op::Div : Op::UDiv, E.get(1), Divisor), 0));
    });
  }
  for (bool Rounds : {false, true})
    for (StringRef Name : {"SMMUL", "SMMLA", "SMMLS"})
      addWithThumb(Table, Name + (Rounds ? "R" : ""), [=](ARMEmitter &E) {
        Expr Wide = multiplyWide(E.get(1), E.get(2), /*IsSigned=*/true);
        if (Name != "SMMUL")
          Wide = emit(Name == "SMMLA" ? Op::Add : Op::Sub,
                      extend(E.get(3), 64) << 32, Wide);
        E.set(0, extract(Wide + (Rounds ? 0x80000000 : 0), 32, 32));
      });
}

/// \p Which is 'B' for the bottom and 'T' for the top.
static Expr getHalf(ARMEmitter &E, unsigned Index, char Which) {
  return extend(extract(E.get(Index), Which == 'T' ? 16 : 0, 16), 32,
                /*IsSigned=*/true);
}

// The Q flag that some of these set is left out, as reading it is unsupported.
static void addHalfProductRules(Rules &Table) {
  for (StringRef Halves : {"BB", "BT", "TB", "TT", "WB", "WT"}) {
    auto Product = [Halves](ARMEmitter &E, unsigned At) {
      Expr Second = getHalf(E, At + 1, Halves[1]);
      if (Halves[0] == 'W')
        return extract(multiplyWide(E.get(At), Second, /*IsSigned=*/true), 16,
                       32);
      return getHalf(E, At, Halves[0]) * Second;
    };
    addWithThumb(Table, "SMUL" + Halves,
                 [=](ARMEmitter &E) { E.set(0, Product(E, 1)); });
    addWithThumb(Table, "SMLA" + Halves,
                 [=](ARMEmitter &E) { E.set(0, Product(E, 1) + E.get(3)); });
    if (Halves[0] != 'W')
      addWithThumb(Table, "SMLAL" + Halves, [=](ARMEmitter &E) {
        setPair(E, extend(Product(E, 2), 64, /*IsSigned=*/true) +
                       concatenate({E.get(0), E.get(1)}));
      });
  }
  for (StringRef Second : {"BT", "TB"}) {
    StringRef Suffix = Second == "TB" ? "X" : "";
    auto Sum = [Second](ARMEmitter &E, unsigned At, unsigned Width) {
      auto Term = [&](char Own, char Other) {
        return extend(getHalf(E, At, Own) * getHalf(E, At + 1, Other), Width,
                      /*IsSigned=*/true);
      };
      return Term('B', Second[0]) + Term('T', Second[1]);
    };
    addWithThumb(Table, "SMUAD" + Suffix,
                 [=](ARMEmitter &E) { E.set(0, Sum(E, 1, 32)); });
    addWithThumb(Table, "SMLAD" + Suffix,
                 [=](ARMEmitter &E) { E.set(0, Sum(E, 1, 32) + E.get(3)); });
    addWithThumb(Table, "SMLALD" + Suffix, [=](ARMEmitter &E) {
      setPair(E, Sum(E, 2, 64) + concatenate({E.get(0), E.get(1)}));
    });
  }
}

/// The register at \p At, rotated by the bytes that follow it, if any.
static Expr getRotated(ARMEmitter &E, unsigned At) {
  return rotateRight(E.get(At),
                     E.Operands.size() > At + 1 ? 8 * E.number(At + 1) : 0);
}

static void addExtensionRules(Rules &Table, bool IsSigned) {
  StringRef Sign = IsSigned ? "S" : "U";
  for (unsigned Width : {8, 16}) {
    StringRef Size = Width == 8 ? "B" : "H";
    auto Extended = [=](ARMEmitter &E, unsigned At) {
      return extend(extract(getRotated(E, At), 0, Width), 32, IsSigned);
    };
    Rules::Rule Plain = [=](ARMEmitter &E) { E.set(0, Extended(E, 1)); };
    addWithThumb(Table, Sign + "XT" + Size, Plain);
    Table.add("t" + Sign + "XT" + Size, Plain);
    addWithThumb(Table, Sign + "XTA" + Size,
                 [=](ARMEmitter &E) { E.set(0, E.get(1) + Extended(E, 2)); });
  }
  addWithThumb(Table, Sign + "XTB16", [=](ARMEmitter &E) {
    Expr A = getRotated(E, 1);
    E.set(0, concatenate({extend(extract(A, 0, 8), 16, IsSigned),
                          extend(extract(A, 16, 8), 16, IsSigned)}));
  });
  addWithThumb(Table, Sign + "BFX", [=](ARMEmitter &E) {
    unsigned Low = E.number(2), Width = E.number(3) + 1;
    E.require(Low + Width <= 32);
    E.set(0, extend(extract(E.get(1), Low, Width), 32, IsSigned));
  });
}

static void addBitRules(Rules &Table) {
  // The operand is the mask of the bits that stay.
  addWithThumb(Table, "BFC",
               [](ARMEmitter &E) { E.set(0, E.get(1) & E.number(2)); });
  addWithThumb(Table, "BFI", [](ARMEmitter &E) {
    uint32_t Field = ~E.number(3);
    E.set(0, merge(E.get(1), E.get(2) << llvm::countr_zero(Field), Field));
  });
  addWithThumb(Table, "CLZ",
               [](ARMEmitter &E) { E.set(0, countLeadingZeros(E.get(1))); });
  addWithThumb(Table, "RBIT",
               [](ARMEmitter &E) { E.set(0, reverseBits(E.get(1))); });
  Table.add("REV tREV t2REV",
            [](ARMEmitter &E) { E.set(0, reverseBytes(E.get(1))); });
  Table.add("REV16 tREV16 t2REV16", [](ARMEmitter &E) {
    E.set(0, rotateRight(reverseBytes(E.get(1)), 16));
  });
  Table.add("REVSH tREVSH t2REVSH", [](ARMEmitter &E) {
    E.set(0, extend(reverseBytes(extract(E.get(1), 0, 16)), 32,
                    /*IsSigned=*/true));
  });
  addWithThumb(Table, "PKHBT", [](ARMEmitter &E) {
    E.set(0, merge(E.get(1), E.get(2) << E.number(3), 0xffff0000));
  });
  addWithThumb(Table, "PKHTB", [](ARMEmitter &E) {
    E.set(0,
          merge(E.get(1), E.shiftByConstant(E.get(2), Shift::ASR, E.number(3)),
                0xffff));
  });
}

/// Brings the signed number \p A into the range of \p Width bits.
static Expr saturate(Expr A, unsigned Width, bool IsSigned) {
  int64_t Limit = int64_t(1) << (Width - IsSigned);
  Expr Low = A.like(IsSigned ? -Limit : 0), High = A.like(Limit - 1);
  return choose(lt(A, Low), Low, choose(lt(High, A), High, A));
}

/// Adds or subtracts lane by lane. It either saturates or sets the GE flags.
static void liftLanes(ARMEmitter &E, Op O, unsigned Width, bool IsSigned,
                      bool Saturates) {
  Expr A = E.get(1), B = E.get(2);
  SmallVector<Expr, 4> Lanes;
  for (unsigned Low = 0; Low < 32; Low += Width) {
    Expr Exact = emit(O, extend(extract(A, Low, Width), 32, IsSigned),
                      extend(extract(B, Low, Width), 32, IsSigned));
    Lanes.push_back(extract(
        Saturates ? saturate(Exact, Width, IsSigned) : Exact, 0, Width));
    if (Saturates)
      continue;
    Expr Flag = ~lt(Exact, O == Op::Add && !IsSigned ? 1 << Width : 0);
    for (unsigned Bit = Low; Bit < Low + Width; Bit += 8)
      E.write(FirstGE + Bit / 8, Flag);
  }
  E.set(0, concatenate(Lanes));
}

static void addSaturationRules(Rules &Table, bool IsSigned) {
  addWithThumb(Table, IsSigned ? "SSAT" : "USAT", [=](ARMEmitter &E) {
    unsigned How = E.number(3);
    Expr A = E.shiftByConstant(E.get(2), How & 32 ? Shift::ASR : Shift::LSL,
                               How & 31);
    E.set(0, saturate(A, E.number(1) + IsSigned, IsSigned));
  });
  for (Op O : {Op::Add, Op::Sub}) {
    StringRef Name = O == Op::Add ? "ADD" : "SUB";
    for (unsigned Width : {8, 16})
      for (bool Saturates : {false, true}) {
        StringRef Prefix =
            Saturates ? (IsSigned ? "Q" : "UQ") : (IsSigned ? "S" : "U");
        addWithThumb(Table, Prefix + Name + Twine(Width), [=](ARMEmitter &E) {
          liftLanes(E, O, Width, IsSigned, Saturates);
        });
      }
    if (IsSigned)
      addWithThumb(Table, "Q" + Name, [=](ARMEmitter &E) {
        Expr Exact = emit(O, extend(E.get(1), 64, IsSigned),
                          extend(E.get(2), 64, IsSigned));
        E.set(0, extract(saturate(Exact, 32, IsSigned), 0, 32));
      });
  }
}

void addMediaRules(Rules &Table) {
  addProductRules(Table);
  addHalfProductRules(Table);
  addBitRules(Table);
  for (bool IsSigned : {false, true}) {
    addExtensionRules(Table, IsSigned);
    addSaturationRules(Table, IsSigned);
  }
  addWithThumb(Table, "SEL", [](ARMEmitter &E) {
    Expr A = E.get(1), B = E.get(2);
    SmallVector<Expr, 4> Bytes;
    for (unsigned I = 0; I < 4; ++I)
      Bytes.push_back(choose(E.read(FirstGE + I), extract(A, 8 * I, 8),
                             extract(B, 8 * I, 8)));
    E.set(0, concatenate(Bytes));
  });
}
} // namespace ts::machine::arm
