//===- Memory.cpp - Loads and stores --------------------------------------===//

#include "AArch64.h"

namespace ts::machine::aarch64 {
namespace {
struct Access {
  unsigned Bytes;
  bool IsLoad, IsVector = false;
  /// The width to which a load extends its sign, if it does.
  unsigned SignedWidth = 0;
};
} // namespace

static Lanes loadWords(A64Emitter &E, Expr Address, unsigned Bytes) {
  Lanes Words;
  for (unsigned At = 0; At < Bytes; At += 8)
    Words.push_back(E.load(Address + At, std::min(Bytes, 8u)));
  return Words;
}

static void storeEach(A64Emitter &E, Expr Address, ArrayRef<Expr> Parts) {
  for (auto [Index, Part] : llvm::enumerate(Parts))
    E.store(Address + Index * Part.getWidth() / 8, Part);
}

static void transfer(A64Emitter &E, Access A, Field Data, Expr Address) {
  unsigned Width = 8 * A.Bytes;
  if (A.IsVector && A.IsLoad)
    E.setVector(E.number(Data), loadWords(E, Address, A.Bytes));
  else if (A.IsVector)
    storeEach(E, Address,
              E.getVector(E.number(Data), std::min(Width, 64u), Width));
  else if (A.IsLoad)
    E.set(Data, extend(E.load(Address, A.Bytes), std::max(A.SignedWidth, Width),
                       /*IsSigned=*/true));
  else
    E.store(Address, E.get(Data, Width));
}

static Access decodeSingle(const A64Emitter &E) {
  unsigned Bytes = 1 << E.field(30, 2), Kind = E.field(22, 2);
  if (E.field(26, 1))
    return {Kind & 2 ? 16 : Bytes, (Kind & 1) != 0, /*IsVector=*/true};
  return {Bytes, Kind != 0, false, Kind == 2 ? 64u : Kind == 3 ? 32u : 0};
}

/// Of a pair, or of a literal.
static Access decodeWords(const A64Emitter &E, bool IsLoad) {
  unsigned Size = E.field(30, 2);
  if (E.field(26, 1))
    return {4u << Size, IsLoad, /*IsVector=*/true};
  return {E.Opcode.contains('X') ? 8u : 4u, IsLoad, false,
          E.Opcode.contains("SW") ? 64u : 0};
}

/// \p Mode is as both kinds of access encode it: 1 is after, and 3 before.
static Expr applyIndex(A64Emitter &E, unsigned Mode, int64_t Offset) {
  Expr Base = E.getOrSP(Rn), Moved = Base + Offset;
  if (Mode & 1)
    E.setOrSP(Rn, Moved);
  return Mode == 1 ? Base : Moved;
}

/// It is unpredictable to update a base that is also data.
static void requireApart(A64Emitter &E, Access A, unsigned Mode, Field Data) {
  E.require(!(Mode & 1) || A.IsVector || E.number(Rn) == SP ||
            E.number(Rn) != E.number(Data));
}

static void liftPair(A64Emitter &E) {
  Access A = decodeWords(E, E.field(22, 1));
  unsigned Mode = E.field(23, 2);
  requireApart(E, A, Mode, Rt);
  requireApart(E, A, Mode, Rt2);
  E.require(!A.IsLoad || E.number(Rt) != E.number(Rt2));
  Expr Address = applyIndex(E, Mode, E.signedField(15, 7) * A.Bytes);
  transfer(E, A, Rt, Address);
  transfer(E, A, Rt2, Address + A.Bytes);
}

static void addPlainRules(Rules &Table) {
  auto Add = [&](StringRef Stem, StringRef Forms, const Rules::Rule &R) {
    Table.add("{LD,ST}" + Stem + "{BB,HH,W,X,B,H,S,D,Q}" + Forms + " LD" +
                  Stem + "S{BW,BX,HW,HX,W}" + Forms,
              R);
  };
  Add("R", "ui", [](A64Emitter &E) {
    Access A = decodeSingle(E);
    transfer(E, A, Rt, E.getOrSP(Rn) + uint64_t(E.field(10, 12)) * A.Bytes);
  });
  Add("R", "ro{W,X}", [](A64Emitter &E) {
    Access A = decodeSingle(E);
    Expr Index = E.getExtended(64) << E.field(12, 1) * llvm::Log2_32(A.Bytes);
    transfer(E, A, Rt, E.getOrSP(Rn) + Index);
  });
  auto Unscaled = [](A64Emitter &E) {
    Access A = decodeSingle(E);
    requireApart(E, A, E.field(10, 2), Rt);
    transfer(E, A, Rt, applyIndex(E, E.field(10, 2), E.signedField(12, 9)));
  };
  Add("R", "{pre,post}", Unscaled);
  Add("UR", "i", Unscaled);
  Table.add("LDR{W,X,SW,S,D,Q}l", [](A64Emitter &E) {
    transfer(E, decodeWords(E, /*IsLoad=*/true), Rt,
             E.word(E.I.At.Address + 4 * E.signedField(5, 19)));
  });
  Table.add("{LD,ST}P{W,X,S,D,Q}{i,pre,post} LDPSW{i,pre,post} "
            "{LD,ST}NP{W,X,S,D,Q}i",
            liftPair);
}

static void liftExclusive(A64Emitter &E) {
  Access A{1u << E.field(30, 2), E.field(22, 1) != 0};
  bool IsPair = E.field(21, 1);
  if (A.IsLoad) {
    E.require(E.number(Rs) == SP &&
              (IsPair ? E.number(Rt) != E.number(Rt2) : E.number(Rt2) == SP));
    E.write(Monitor, E.truth(true));
  } else {
    // The guard has done the rest.
    E.require(E.number(Rs) != E.number(Rt) && E.number(Rs) != E.number(Rn) &&
              (IsPair ? E.number(Rs) != E.number(Rt2) : E.number(Rt2) == SP));
    E.set(Rs, E.word(0));
  }
  transfer(E, A, Rt, E.getOrSP(Rn));
  if (IsPair)
    transfer(E, A, Rt2, E.getOrSP(Rn) + A.Bytes);
}

static Expr combineAtomically(const A64Emitter &E, Expr Old, Expr Given) {
  if (E.field(15, 1))
    return Given;
  switch (E.field(12, 3)) {
  case 0:
    return Old + Given;
  case 1:
    return Old & ~Given;
  case 2:
    return Old ^ Given;
  default:
    return Old | Given;
  }
}

// One thread sees nothing of the order that these impose.
static void addAtomicRules(Rules &Table) {
  Table.add("{LDAR,STLR,LDAPR}{B,H,W,X}", [](A64Emitter &E) {
    transfer(E, {1u << E.field(30, 2), E.Opcode.starts_with("LD")}, Rt,
             E.getOrSP(Rn));
  });
  Table.add("{LD,LDA,ST,STL}X{RB,RH,RW,RX,PW,PX}", liftExclusive);
  Table.add("{SWP,LDADD,LDCLR,LDEOR,LDSET}"
            "{,A,L,AL}{B,H,W,X}",
            [](A64Emitter &E) {
              Expr Address = E.getOrSP(Rn);
              Expr Old = E.load(Address, 1 << E.field(30, 2));
              E.store(Address,
                      combineAtomically(E, Old, E.get(Rs, Old.getWidth())));
              E.set(Rt, Old);
            });
  // A comparison that fails may write back what it read.
  Table.add("CAS{,A,L,AL}{B,H,W,X}", [](A64Emitter &E) {
    Expr Address = E.getOrSP(Rn), Old = E.load(Address, 1 << E.field(30, 2));
    Expr Agrees = eq(Old, E.get(Rs, Old.getWidth()));
    E.store(Address, choose(Agrees, E.get(Rt, Old.getWidth()), Old));
    E.set(Rs, Old);
  });
}

/// The base of a structure, which may then grow by \p Bytes or by a register.
static Expr getStructureBase(A64Emitter &E, unsigned Bytes) {
  Expr Base = E.getOrSP(Rn);
  if (E.field(23, 1))
    E.setOrSP(Rn, Base + (E.number(Rm) == SP ? E.word(Bytes) : E.get(Rm, 64)));
  return Base;
}

/// \p Count registers lie one after another, or with their lanes in turn.
static void liftStructures(A64Emitter &E, unsigned Count, bool Interleaves) {
  unsigned Width = E.getVectorWidth(), First = E.number(Rt);
  unsigned LaneWidth = Interleaves ? 8 << E.field(10, 2) : 64;
  unsigned NumLanes = Width / LaneWidth, Bytes = Count * Width / 8;
  auto Locate = [&](unsigned R, unsigned Lane) {
    return Interleaves ? Lane * Count + R : R * NumLanes + Lane;
  };
  Expr Base = getStructureBase(E, Bytes);
  bool IsLoad = E.field(22, 1);
  Lanes Memory = IsLoad ? regroup(loadWords(E, Base, Bytes), LaneWidth)
                        : Lanes(size_t(Count) * NumLanes);
  for (unsigned R = 0; R < Count; ++R) {
    Lanes Loaded;
    for (unsigned Lane = 0; Lane < NumLanes; ++Lane)
      if (IsLoad)
        Loaded.push_back(Memory[Locate(R, Lane)]);
      else
        Memory[Locate(R, Lane)] = E.getLane(First + R, LaneWidth, Lane);
    if (IsLoad)
      E.setVector(First + R, Loaded);
  }
  if (!IsLoad)
    storeEach(E, Base, regroup(Memory, 64));
}

static void addStructureRules(Rules &Table) {
  unsigned Count = 0;
  for (StringRef Many : {"One", "Two", "Three", "Four"}) {
    ++Count;
    Table.add("{LD,ST}1" + Many + "v{8b,16b,4h,8h,2s,4s,1d,2d}{,_POST}",
              [Count](A64Emitter &E) { liftStructures(E, Count, false); });
    if (Count > 1)
      Table.add("{LD,ST}" + Twine(Count) + Many +
                    "v{8b,16b,4h,8h,2s,4s,2d}{,_POST}",
                [Count](A64Emitter &E) { liftStructures(E, Count, true); });
  }
  for (unsigned Bytes : {1, 2, 4, 8})
    Table.add("{LD,ST}1i" + Twine(8 * Bytes) + "{,_POST}", [=](A64Emitter &E) {
      unsigned Index = (E.field(30, 1) << 3 | E.field(10, 3)) / Bytes;
      Expr Base = getStructureBase(E, Bytes);
      if (E.field(22, 1))
        E.setLane(E.number(Rt), Index, E.load(Base, Bytes));
      else
        E.store(Base, E.getLane(E.number(Rt), 8 * Bytes, Index));
    });
  Table.add("LD1Rv{8b,16b,4h,8h,2s,4s,1d,2d}{,_POST}", [](A64Emitter &E) {
    unsigned Bytes = 1 << E.field(10, 2);
    Expr Lane = E.load(getStructureBase(E, Bytes), Bytes);
    E.setVector(E.number(Rt), Lanes(E.getVectorWidth() / 8 / Bytes, Lane));
  });
}

void addMemoryRules(Rules &Table) {
  addPlainRules(Table);
  addAtomicRules(Table);
  addStructureRules(Table);
}
} // namespace ts::machine::aarch64
