//===- Vector.cpp - AltiVec and VSX ---------------------------------------===//

// The manual numbers elements from the top, and Lanes from the bottom.

#include "PPC.h"

namespace ts::machine::ppc {
using LaneRule = std::function<Expr(Expr, Expr)>;

static Lanes getVector(PPCEmitter &E, unsigned Number, unsigned Width) {
  return regroup({E.read(getLowHalf(Number)), E.read(getHighHalf(Number))},
                 Width);
}

static void setVector(PPCEmitter &E, unsigned Number, ArrayRef<Expr> Result) {
  Lanes Halves = regroup(Result, 64);
  E.write(getLowHalf(Number), Halves[0]);
  E.write(getHighHalf(Number), Halves[1]);
}

/// The operands, of an instruction of VSX or else of AltiVec.
static bool isVSX(const PPCEmitter &E) { return E.field(26, 6) != 4; }
static Lanes getA(PPCEmitter &E, unsigned Width) {
  return getVector(E, isVSX(E) ? E.getXA() : 32 + E.field(16, 5), Width);
}
static Lanes getB(PPCEmitter &E, unsigned Width) {
  return getVector(E, isVSX(E) ? E.getXB() : 32 + E.field(11, 5), Width);
}
static Lanes getC(PPCEmitter &E, unsigned Width) {
  return getVector(E, (isVSX(E) ? E.field(3, 1) : 1) << 5 | E.field(6, 5),
                   Width);
}
static void setT(PPCEmitter &E, ArrayRef<Expr> Result) {
  setVector(E, isVSX(E) ? E.getXT() : 32 + E.field(21, 5), Result);
}
static void splat(PPCEmitter &E, Expr Lane) {
  setT(E, Lanes(128 / Lane.getWidth(), Lane));
}

/// Elements of \p Width lie in memory in the manual's order. One of 128 bits is
/// moved as two halves.
static void transferVector(PPCEmitter &E, bool IsLoad, unsigned Number,
                           Expr Address, unsigned Width) {
  bool IsLowFirst = Width == 128 && !E.Target.IsBigEndian;
  Width = std::min(Width, 64u);
  Lanes Data = IsLoad ? Lanes(128 / Width) : getVector(E, Number, Width);
  for (size_t I = 0; I < Data.size(); ++I) {
    Expr &Lane = Data[IsLowFirst ? I : Data.size() - 1 - I];
    if (IsLoad)
      Lane = E.load(Address + I * Width / 8, Width / 8);
    else
      E.store(Address + I * Width / 8, Lane);
  }
  if (IsLoad)
    setVector(E, Number, Data);
}

static void addVectorMemoryRules(Rules &Table) {
  for (bool IsLoad : {false, true}) {
    StringRef Verb = IsLoad ? "L" : "ST";
    for (auto [Name, Width] :
         {std::pair{"XVD2X", 64u}, {"XVW4X", 32u}, {"XVX", 128u}})
      Table.add(Verb + Name, [IsLoad, Width = Width](PPCEmitter &E) {
        transferVector(E, IsLoad, E.getXT(), E.getAddress(true), Width);
      });
    Table.add(Verb + "VX{,L}", [IsLoad](PPCEmitter &E) {
      transferVector(E, IsLoad, 32 + E.field(21, 5), E.getAddress(true) & -16,
                     128);
    });
    Table.add(Verb + "XV", [IsLoad](PPCEmitter &E) {
      transferVector(E, IsLoad, E.field(3, 1) << 5 | E.field(21, 5),
                     E.getAddress(/*IsIndexed=*/false, 4), 128);
    });
  }
  Table.add("LXVDSX",
            [](PPCEmitter &E) { splat(E, E.load(E.getAddress(true), 8)); });
  Table.add("LVS{L,R}", [](PPCEmitter &E) {
    Expr Offset = resize(E.getAddress(/*IsIndexed=*/true), 8) & 15;
    Expr First = E.field(6, 1) ? Offset.like(16) - Offset : Offset;
    Lanes Indices;
    for (unsigned I = 16; I--;)
      Indices.push_back(First + I);
    setVector(E, 32 + E.field(21, 5), Indices);
  });
}

/// Sixteen bytes of A and B, from element \p First of \p Width on.
static void shiftPair(PPCEmitter &E, unsigned First, unsigned Width) {
  if (First * Width % 64 == 0)
    std::tie(First, Width) = std::pair(First * Width / 64, 64);
  Lanes Both = joinLanes(getB(E, Width), getA(E, Width));
  setT(E, ArrayRef(Both).drop_back(First).take_back(128 / Width));
}

static void merge(PPCEmitter &E, unsigned Width, bool IsHigh) {
  Lanes Both = interleave(getB(E, Width), getA(E, Width));
  setT(E, ArrayRef(Both).slice(IsHigh ? 128 / Width : 0, 128 / Width));
}

static void addPermutationRules(Rules &Table) {
  Table.add("XXPERMDI", [](PPCEmitter &E) {
    setT(E, {getB(E, 64)[!E.field(8, 1)], getA(E, 64)[!E.field(9, 1)]});
  });
  Table.add("XXSLDWI", [](PPCEmitter &E) { shiftPair(E, E.field(8, 2), 32); });
  Table.add("VSLDOI", [](PPCEmitter &E) { shiftPair(E, E.field(6, 4), 8); });
  Table.add("XXSPLTW",
            [](PPCEmitter &E) { splat(E, getB(E, 32)[3 - E.field(16, 2)]); });
  Table.add("XXSPLTIB",
            [](PPCEmitter &E) { splat(E, E.constant(8, E.field(11, 8))); });
  Table.add("XXMRG{H,L}W", [](PPCEmitter &E) { merge(E, 32, !E.field(8, 1)); });
  Table.add("VPERM", [](PPCEmitter &E) {
    Lanes Both = joinLanes(getB(E, 8), getA(E, 8));
    setT(E, mapLanes(getC(E, 8), [&](Expr Index) {
           return lookUp(Both, ~Index & 31, Both[0]);
         }));
  });
  Table.add("MTVSRDD", [](PPCEmitter &E) {
    setT(E, {E.read(E.field(11, 5)),
             E.field(16, 5) ? E.read(E.field(16, 5)) : E.word(0)});
  });
  Table.add("MTVSRWS", [](PPCEmitter &E) {
    splat(E, resize(E.read(E.field(16, 5)), 32));
  });
  Table.add("MFVSRLD",
            [](PPCEmitter &E) { E.setResult(E.read(getLowHalf(E.getXT()))); });
}

static void addLanewise(Rules &Table, const Twine &Names, unsigned Width,
                        const LaneRule &Compute) {
  Table.add(Names, [=](PPCEmitter &E) {
    setT(E, zipLanes(getA(E, Width), getB(E, Width), Compute));
  });
}

static void liftVectorComparison(PPCEmitter &E, unsigned Width, Op O) {
  Expr All = E.truth(true), None = All;
  setT(E, zipLanes(getA(E, Width), getB(E, Width), [&](Expr A, Expr B) {
         Expr Holds = emit(O, B, A);
         All = All & Holds;
         None = None & ~Holds;
         return spread(Holds, A);
       }));
  if (E.field(10, 1))
    E.setField(6, {All, E.truth(false), None, E.truth(false)});
}

/// \p Size is B, H, W or D, for elements of \p Width.
static void addElementRules(Rules &Table, StringRef Size, unsigned Width) {
  addLanewise(Table, "VADDU" + Size + "M", Width,
              [](Expr A, Expr B) { return A + B; });
  addLanewise(Table, "VSUBU" + Size + "M", Width,
              [](Expr A, Expr B) { return A - B; });
  for (auto [Name, O] :
       {std::pair{"VSL", Op::Shl}, {"VSR", Op::LShr}, {"VSRA", Op::AShr}})
    addLanewise(Table, Name + Size, Width, [O = O](Expr A, Expr B) {
      return emit(O, A, B & (A.getWidth() - 1));
    });
  addLanewise(Table, "VRL" + Size, Width, [Width](Expr A, Expr B) {
    return rotateRight(A, A.like(Width) - (B & (Width - 1)));
  });
  for (StringRef Name : {"VMAXS", "VMINS", "VMAXU", "VMINU"})
    addLanewise(Table, Name + Size, Width, [Name](Expr A, Expr B) {
      return selectInteger(A, B, Name.contains('X'), Name.back() == 'S');
    });
  for (auto [Name, O] : {std::pair{"VCMPEQU", Op::Eq},
                         {"VCMPGTS", Op::Lt},
                         {"VCMPGTU", Op::ULt}})
    Table.add(Name + Size + "{,_rec}", [Width, O = O](PPCEmitter &E) {
      liftVectorComparison(E, Width, O);
    });
  if (Width > 8)
    Table.add("VPKU" + Size + "UM", [Width](PPCEmitter &E) {
      setT(E, mapLanes(joinLanes(getB(E, Width), getA(E, Width)),
                       [&](Expr A) { return resize(A, Width / 2); }));
    });
  if (Width == 64)
    return;
  Table.add("VSPLTIS" + Size, [Width](PPCEmitter &E) {
    splat(E, E.constant(Width, E.signedField(16, 5)));
  });
  Table.add("VSPLT" + Size, [Width](PPCEmitter &E) {
    Lanes From = getB(E, Width);
    E.require(E.field(16, 5) < From.size());
    splat(E, From[~E.field(16, 5) % From.size()]);
  });
  Table.add("VMRG{H,L}" + Size,
            [Width](PPCEmitter &E) { merge(E, Width, !E.field(8, 1)); });
  Table.add("VUPK{H,L}S" + Size, [Width](PPCEmitter &E) {
    setT(E, mapLanes(regroup(getB(E, 64)[!E.field(7, 1)], Width), [&](Expr A) {
           return extend(A, 2 * Width, /*IsSigned=*/true);
         }));
  });
}

static void addVectorProductRules(Rules &Table) {
  addLanewise(Table, "VMULUWM", 32, [](Expr A, Expr B) { return A * B; });
  Table.add("VMLADDUHM", [](PPCEmitter &E) {
    Lanes Sums = getC(E, 16);
    for (auto [Sum, A, B] : llvm::zip(Sums, getA(E, 16), getB(E, 16)))
      Sum = Sum + A * B;
    setT(E, Sums);
  });
  // The even element of a pair is the upper one.
  for (auto [Size, Width] : {std::pair{"B", 8u}, {"H", 16u}, {"W", 32u}})
    for (StringRef Name : {"VMULES", "VMULOS", "VMULEU", "VMULOU"})
      addLanewise(Table, Name + Size, 2 * Width, [Name](Expr A, Expr B) {
        unsigned Half = A.getWidth() / 2, Low = Name[4] == 'E' ? Half : 0;
        return multiplyWide(extract(A, Low, Half), extract(B, Low, Half),
                            Name.back() == 'S');
      });
}

static void addVectorFloatRules(Rules &Table) {
  for (auto [Size, Width] : {std::pair{"SP", 32u}, {"DP", 64u}})
    for (Op O : {Op::FAdd, Op::FSub, Op::FMul, Op::FDiv})
      addLanewise(Table, "XV" + getName(O).drop_front().upper() + Size, Width,
                  [O](Expr A, Expr B) { return emit(O, A, B); });
  // Compilers make small constants with these.
  Table.add("XVCV{S,U}XWDP", [](PPCEmitter &E) {
    setT(E, mapLanes(getB(E, 64), [&](Expr Half) {
           return convertToFloat(extract(Half, 32, 32), E.field(6, 1), 64);
         }));
  });
}

void addVectorRules(Rules &Table) {
  addVectorMemoryRules(Table);
  addPermutationRules(Table);
  for (auto [Size, Width] :
       {std::pair{"B", 8u}, {"H", 16u}, {"W", 32u}, {"D", 64u}})
    addElementRules(Table, Size, Width);
  addVectorProductRules(Table);
  addVectorFloatRules(Table);
  for (BitwiseForm Form : BitwiseForms)
    addLanewise(Table, "{V,XXL}" + Form.Name, 64,
                [Form](Expr A, Expr B) { return Form.emit(A, B); });
  Table.add("VSEL XXSEL", [](PPCEmitter &E) {
    Lanes A = getA(E, 64), B = getB(E, 64), Mask = getC(E, 64);
    setT(E, {selectBits(Mask[0], B[0], A[0]), selectBits(Mask[1], B[1], A[1])});
  });
}
} // namespace ts::machine::ppc
