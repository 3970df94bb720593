//===- Shuffle.cpp - Vector constants, and moves between lanes ------------===//

#include "AArch64.h"

namespace ts::machine::aarch64 {
/// Half of a vector, from eight bits and a mode that says where they go.
static uint64_t expandImmediate(const A64Emitter &E) {
  constexpr uint64_t InWords = 0x1'00000001, InHalves = 0x0001'0001'0001'0001;
  uint64_t Bits = E.field(16, 3) << 5 | E.field(5, 5);
  unsigned Mode = E.field(12, 4);
  bool IsWide = E.field(29, 1);
  if (Mode < 8)
    return InWords * (Bits << 8 * (Mode / 2));
  if (Mode < 12)
    return InHalves * (Bits << 8 * (Mode / 2 % 2));
  if (Mode < 14)
    return InWords * (((Bits + 1) << 8 * (Mode - 11)) - 1);
  if (Mode == 15)
    return IsWide ? expandFloatImmediate(Bits, 64)
                  : InWords * expandFloatImmediate(Bits, 32);
  uint64_t Bytes = 0;
  for (unsigned I = 0; I < 8; ++I)
    Bytes |= (!IsWide ? Bits : Bits >> I & 1 ? 0xff : 0) << 8 * I;
  return Bytes;
}

static void fill(A64Emitter &E, Expr Lane) {
  E.setVector(E.number(Rd), Lanes(E.getVectorWidth() / Lane.getWidth(), Lane));
}

static void addImmediateRules(Rules &Table) {
  Table.add("MOVI{D,v2d_ns,v8b_ns,v16b_ns} FMOVv{2f32,4f32,2f64}_ns "
            "MOVIv{4i16,8i16,2i32,4i32,2s_msl,4s_msl}",
            [](A64Emitter &E) { fill(E, E.word(expandImmediate(E))); });
  Table.add("MVNIv{4i16,8i16,2i32,4i32,2s_msl,4s_msl}",
            [](A64Emitter &E) { fill(E, E.word(~expandImmediate(E))); });
  Table.add("{ORR,BIC}v{4i16,8i16,2i32,4i32}", [](A64Emitter &E) {
    uint64_t Bits = expandImmediate(E);
    Lanes Old = E.getVector(E.number(Rd), 64, E.getVectorWidth());
    E.setVector(E.number(Rd), mapLanes(Old, [&](Expr Half) {
                  return E.field(29, 1) ? Half & ~Bits : Half | Bits;
                }));
  });
}

namespace {
/// The lowest bit that is set gives the size, and those above it the index.
struct Element {
  explicit Element(const A64Emitter &E)
      : Scale(llvm::countr_zero(E.field(16, 5))), Width(8 << Scale),
        Index(E.field(16, 5) >> (Scale + 1)) {}
  Expr get(A64Emitter &E) const {
    return E.getLane(E.number(Rn), Width, Index);
  }

  unsigned Scale, Width, Index;
};
} // namespace

static void addElementRules(Rules &Table) {
  Table.add("DUP" + AllLanes + "gpr",
            [](A64Emitter &E) { fill(E, E.get(Rn, Element(E).Width)); });
  Table.add("DUP" + AllLanes + "lane",
            [](A64Emitter &E) { fill(E, Element(E).get(E)); });
  Table.add("DUPi{8,16,32,64}",
            [](A64Emitter &E) { E.setScalar(Element(E).get(E)); });
  Table.add("INSvi{8,16,32,64}{gpr,lane}", [](A64Emitter &E) {
    Element To(E);
    E.setLane(E.number(Rd), To.Index,
              E.field(29, 1) ? E.getLane(E.number(Rn), To.Width,
                                         E.field(11, 4) >> To.Scale)
                             : E.get(Rn, To.Width));
  });
  Table.add("UMOVvi{8,16,32,64}{,_idx0}",
            [](A64Emitter &E) { E.set(Rd, Element(E).get(E)); });
  Table.add("SMOVvi{8to32,8to64,16to32,16to64,32to64}{,_idx0}",
            [](A64Emitter &E) {
              E.set(Rd, extend(Element(E).get(E), E.getVectorWidth() / 2,
                               /*IsSigned=*/true));
            });
}

static Lanes getWhole(A64Emitter &E, Field F, unsigned LaneWidth) {
  return E.getVector(E.number(F), LaneWidth, E.getVectorWidth());
}

static void liftPermutation(A64Emitter &E) {
  constexpr unsigned Unzip = 1, Transpose = 2;
  unsigned Width = 8 << E.field(22, 2), Part = E.field(14, 1);
  Lanes Both = joinLanes(getWhole(E, Rn, Width), getWhole(E, Rm, Width)),
        Result;
  unsigned Count = Both.size() / 2, Kind = E.field(12, 2);
  for (unsigned I = 0; I < Count; ++I) {
    unsigned Source = I % 2 * Count;
    Result.push_back(Kind == Unzip ? Both[2 * I + Part]
                     : Kind == Transpose
                         ? Both[Source + I - I % 2 + Part]
                         : Both[Source + (Part * Count + I) / 2]);
  }
  E.setVector(E.number(Rd), Result);
}

static void liftExtraction(A64Emitter &E) {
  unsigned Skipped = 8 * E.field(11, 4), Width = Skipped % 64 ? 8 : 64;
  E.require(Skipped < E.getVectorWidth());
  Lanes Both = joinLanes(getWhole(E, Rn, Width), getWhole(E, Rm, Width));
  E.setVector(E.number(Rd),
              ArrayRef(Both).slice(Skipped % E.getVectorWidth() / Width,
                                   Both.size() / 2));
}

static void liftTableLookup(A64Emitter &E) {
  Lanes Bytes;
  for (unsigned I = 0; I <= E.field(13, 2); ++I)
    llvm::append_range(Bytes, E.getVector(E.number(Rn) + I, 8, 128));
  E.setVector(E.number(Rd), mapLanes(getWhole(E, Rm, 8), [&](Expr Index) {
                return lookUp(Bytes, Index, Index.like(0));
              }));
}

void addShuffleRules(Rules &Table) {
  addImmediateRules(Table);
  addElementRules(Table);
  Table.add("{ZIP,UZP,TRN}{1,2}" + AllLanes, liftPermutation);
  Table.add("EXTv{8,16}i8", liftExtraction);
  Table.add("TBLv{8,16}i8{One,Two,Three,Four}", liftTableLookup);
  Table.add("REV16v{8,16}i8 REV32v{8i8,16i8,4i16,8i16} REV64" + NarrowLanes,
            [](A64Emitter &E) {
              unsigned Width = 8 << E.field(22, 2);
              unsigned Group = E.field(12, 1) ? 16 : E.field(29, 1) ? 32 : 64;
              Lanes From = getWhole(E, Rn, Width), Result;
              for (size_t I = 0; I < From.size(); ++I)
                Result.push_back(From[I ^ (Group / Width - 1)]);
              E.setVector(E.number(Rd), Result);
            });
}
} // namespace ts::machine::aarch64
