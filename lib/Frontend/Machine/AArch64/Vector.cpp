//===- Vector.cpp - Integer arithmetic on vectors -------------------------===//

// Compilers use these for small loops, and to work on neighbouring fields.

#include "AArch64.h"
#include <bit>
#include <numeric>

namespace ts::machine::aarch64 {
using LaneRule = std::function<Expr(Expr, Expr)>;

static unsigned getLaneWidth(const A64Emitter &E) {
  return 8 << E.field(22, 2);
}
static bool isSigned(const A64Emitter &E) { return !E.field(29, 1); }

/// The scalar forms have one lane.
static Lanes getLanes(A64Emitter &E, Field F, unsigned Width) {
  return E.getVector(E.number(F), Width,
                     E.field(28, 1) ? Width : E.getVectorWidth());
}
static Lanes getLanes(A64Emitter &E, Field F) {
  return getLanes(E, F, getLaneWidth(E));
}

/// The lower or the upper half, with each lane made twice as wide.
static Lanes getWidened(A64Emitter &E, Field F, unsigned Width) {
  Lanes Half = regroup(E.getLane(E.number(F), 64, E.field(30, 1)), Width);
  return mapLanes(Half,
                  [&](Expr A) { return extend(A, 2 * Width, isSigned(E)); });
}

/// Cuts each lane to half its width, for the lower or the upper half.
static void setNarrowed(A64Emitter &E, ArrayRef<Expr> Wide) {
  Expr Half = concatenate(
      mapLanes(Wide, [](Expr A) { return resize(A, A.getWidth() / 2); }));
  if (E.field(30, 1))
    E.setLane(E.number(Rd), 1, Half);
  else
    E.setScalar(Half);
}

static void addLanewise(Rules &Table, const Twine &Names,
                        const LaneRule &Compute) {
  Table.add(Names, [Compute](A64Emitter &E) {
    E.setVector(E.number(Rd),
                zipLanes(getLanes(E, Rn), getLanes(E, Rm), Compute));
  });
}

static void addOnOne(Rules &Table, const Twine &Names,
                     const std::function<Expr(Expr)> &Compute) {
  Table.add(Names, [Compute](A64Emitter &E) {
    E.setVector(E.number(Rd), mapLanes(getLanes(E, Rn), Compute));
  });
}

/// The forms that combine neighbouring lanes, and all the lanes.
static void addReductions(Rules &Table, const Twine &Name, StringRef Pairwise,
                          const LaneRule &Compute) {
  Table.add(Name + "P" + Pairwise, [Compute](A64Emitter &E) {
    Lanes Both = joinLanes(getLanes(E, Rn), getLanes(E, Rm)), Result;
    for (size_t I = 0; I < Both.size(); I += 2)
      Result.push_back(Compute(Both[I], Both[I + 1]));
    E.setVector(E.number(Rd), Result);
  });
  Table.add(Name + "Vv{8i8,16i8,4i16,8i16,4i32}v", [Compute](A64Emitter &E) {
    Lanes All = getLanes(E, Rn);
    E.setScalar(std::accumulate(All.begin() + 1, All.end(), All[0], Compute));
  });
}

static Expr add(Expr A, Expr B) { return A + B; }

static Expr combineBitwise(unsigned Kind, Expr Old, Expr A, Expr B) {
  switch (Kind) {
  case 0:
    return A & B;
  case 1:
    return A & ~B;
  case 2:
    return A | B;
  case 3:
    return A | ~B;
  case 4:
    return A ^ B;
  case 5:
    return selectBits(Old, A, B);
  default:
    return Kind == 6 ? selectBits(B, A, Old) : selectBits(B, Old, A);
  }
}

static void addVectorBitRules(Rules &Table) {
  Table.add("{AND,BIC,ORR,ORN,EOR,BSL,BIT,BIF}v{8,16}i8", [](A64Emitter &E) {
    unsigned Kind = E.field(29, 1) << 2 | E.field(22, 2);
    Lanes A = getLanes(E, Rn, 64), B = getLanes(E, Rm, 64);
    Lanes Result = Kind > 4 ? getLanes(E, Rd, 64) : A;
    for (auto [Half, X, Y] : llvm::zip(Result, A, B))
      Half = combineBitwise(Kind, Half, X, Y);
    E.setVector(E.number(Rd), Result);
  });
  Table.add("NOTv{8,16}i8", [](A64Emitter &E) {
    E.setVector(E.number(Rd),
                mapLanes(getLanes(E, Rn, 64), [](Expr A) { return ~A; }));
  });
  addOnOne(Table, "CNTv{8,16}i8", countOnes);
  addOnOne(Table, "CLZ" + NarrowLanes, countLeadingZeros);
}

static void addVectorComparisonRules(Rules &Table) {
  for (auto [Name, O] : {std::pair{"CMEQ", Op::Eq},
                         {"CMGT", Op::Lt},
                         {"CMGE", Op::Le},
                         {"CMHI", Op::ULt},
                         {"CMHS", Op::ULe}})
    addLanewise(Table, Name + AllLanesOrOne,
                [O = O](Expr A, Expr B) { return spread(emit(O, B, A), A); });
  addLanewise(Table, "CMTST" + AllLanesOrOne,
              [](Expr A, Expr B) { return spread(ne(A & B, 0), A); });
  for (auto [Name, O] : {std::pair{"CMEQ", Op::Eq},
                         {"CMGT", Op::Gt},
                         {"CMGE", Op::Ge},
                         {"CMLT", Op::Lt},
                         {"CMLE", Op::Le}})
    addOnOne(Table, Name + AllLanesOrOne + "rz",
             [O = O](Expr A) { return spread(emit(O, A, 0), A); });
  for (StringRef Name : {"SMAX", "SMIN", "UMAX", "UMIN"}) {
    LaneRule Select = [Name](Expr A, Expr B) {
      return selectInteger(A, B, Name.ends_with("MAX"), Name[0] == 'S');
    };
    addLanewise(Table, Name + NarrowLanes, Select);
    addReductions(Table, Name, NarrowLanes, Select);
  }
}

static void accumulateLanes(A64Emitter &E, ArrayRef<Expr> Old,
                            ArrayRef<Expr> Terms, bool Subtracts) {
  E.setVector(E.number(Rd), zipLanes(Old, Terms, [&](Expr A, Expr B) {
                return Subtracts ? A - B : A + B;
              }));
}

static void addVectorSumRules(Rules &Table) {
  auto Multiply = [](Expr A, Expr B) { return A * B; };
  addLanewise(Table, "ADD" + AllLanesOrOne, add);
  addLanewise(Table, "SUB" + AllLanesOrOne,
              [](Expr A, Expr B) { return A - B; });
  addLanewise(Table, "MUL" + NarrowLanes, Multiply);
  addOnOne(Table, "NEG" + AllLanesOrOne, [](Expr A) { return A.like(0) - A; });
  addOnOne(Table, "ABS" + AllLanesOrOne,
           [](Expr A) { return choose(lt(A, 0), A.like(0) - A, A); });
  addReductions(Table, "ADD", AllLanes, add);
  Table.add("ADDPv2i64p", [](A64Emitter &E) {
    Lanes Pair = E.getVector(E.number(Rn), 64, 128);
    E.setScalar(Pair[0] + Pair[1]);
  });
  Table.add("ML{A,S}" + NarrowLanes, [=](A64Emitter &E) {
    accumulateLanes(E, getLanes(E, Rd),
                    zipLanes(getLanes(E, Rn), getLanes(E, Rm), Multiply),
                    E.field(29, 1));
  });

  constexpr StringRef Widening = "v{8i8_v8i16,16i8_v8i16,4i16_v4i32,8i16_v4i32,"
                                 "2i32_v2i64,4i32_v2i64}";
  Table.add("{S,U}{ADD,SUB}{L,W}" + Widening, [](A64Emitter &E) {
    unsigned Width = getLaneWidth(E);
    Lanes A = E.field(12, 1) ? E.getVector(E.number(Rn), 2 * Width, 128)
                             : getWidened(E, Rn, Width);
    accumulateLanes(E, A, getWidened(E, Rm, Width), E.field(13, 1));
  });
  Table.add("{S,U}{MULL,MLAL,MLSL}" + Widening, [=](A64Emitter &E) {
    unsigned Width = getLaneWidth(E);
    Lanes Products =
        zipLanes(getWidened(E, Rn, Width), getWidened(E, Rm, Width), Multiply);
    if (E.field(14, 1))
      return E.setVector(E.number(Rd), Products);
    accumulateLanes(E, E.getVector(E.number(Rd), 2 * Width, 128), Products,
                    E.field(13, 1));
  });
  Table.add("{S,U}ADDLVv{8i8,16i8,4i16,8i16,4i32}v", [](A64Emitter &E) {
    Expr Sum = E.constant(2 * getLaneWidth(E), 0);
    for (Expr Lane : getLanes(E, Rn))
      Sum = Sum + extend(Lane, Sum.getWidth(), isSigned(E));
    E.setScalar(Sum);
  });
  Table.add("XTN" + NarrowLanes, [](A64Emitter &E) {
    setNarrowed(E, E.getVector(E.number(Rn), 2 * getLaneWidth(E), 128));
  });
}

namespace {
/// The highest bit that is set gives the size, and those below it the amount.
struct ShiftAmount {
  explicit ShiftAmount(const A64Emitter &E)
      : Width(std::bit_floor(E.field(16, 7))), Left(E.field(16, 7) - Width),
        Right(Width - Left) {}
  unsigned Width, Left, Right;
};
} // namespace

static void addVectorShiftRules(Rules &Table) {
  auto Add = [&](const Twine &Stem, const Rules::Rule &R) {
    Table.add(Stem + AllLanes + "_shift " + Stem + "d", R);
  };
  Add("SHL", [](A64Emitter &E) {
    ShiftAmount By(E);
    E.setVector(E.number(Rd), mapLanes(getLanes(E, Rn, By.Width),
                                       [&](Expr A) { return A << By.Left; }));
  });
  Add("{S,U}{SHR,SRA}", [](A64Emitter &E) {
    ShiftAmount By(E);
    Lanes Shifted = mapLanes(getLanes(E, Rn, By.Width), [&](Expr A) {
      return emit(isSigned(E) ? Op::AShr : Op::LShr, A, By.Right);
    });
    if (E.field(12, 1))
      Shifted = zipLanes(getLanes(E, Rd, By.Width), Shifted, add);
    E.setVector(E.number(Rd), Shifted);
  });
  Table.add("{S,U}SHLL" + NarrowLanes + "_shift", [](A64Emitter &E) {
    ShiftAmount By(E);
    E.setVector(E.number(Rd), mapLanes(getWidened(E, Rn, By.Width),
                                       [&](Expr A) { return A << By.Left; }));
  });
  Table.add("SHRN" + NarrowLanes + "_shift", [](A64Emitter &E) {
    ShiftAmount By(E);
    setNarrowed(E, mapLanes(E.getVector(E.number(Rn), 2 * By.Width, 128),
                            [&](Expr A) { return lshr(A, By.Right); }));
  });
  // The low byte is the amount, and a negative one shifts to the right.
  for (Op Right : {Op::AShr, Op::LShr})
    addLanewise(
        Table, (Right == Op::AShr ? "SSHL" : "USHL") + AllLanesOrOne,
        [Right](Expr A, Expr B) {
          Expr By = extend(resize(B, 8), A.getWidth(), /*IsSigned=*/true);
          return choose(lt(By, 0), emit(Right, A, By.like(0) - By), A << By);
        });
}

void addVectorRules(Rules &Table) {
  addVectorBitRules(Table);
  addVectorComparisonRules(Table);
  addVectorSumRules(Table);
  addVectorShiftRules(Table);
}
} // namespace ts::machine::aarch64
