//===- Memory.cpp - Loads and stores --------------------------------------===//

#include "ARM.h"

namespace ts::machine::arm {
namespace {
/// How the operands after the base give the offset.
enum class Offset : uint8_t {
  Immediate,
  /// In units of the access.
  Scaled,
  Register,
  /// A register, and how far it shifts to the left.
  Indexed,
  /// LLVM's addressing modes: a register or none, then packed fields.
  Mode2,
  Mode3,
  /// There is no base operand.
  Literal
};

enum class Indexing : uint8_t { None, Pre, Post };

struct Access {
  StringRef Name;
  bool IsLoad;
  /// 8 is a pair of registers.
  unsigned Bytes;
  bool IsSigned = false;
};
} // namespace

static Expr addOffset(ARMEmitter &E, Expr Base, Offset Kind, unsigned At,
                      unsigned Bytes) {
  switch (Kind) {
  case Offset::Immediate:
  case Offset::Literal:
    // LLVM writes minus zero as the least number.
    return Base + (E.number(At) == 0x80000000 ? 0 : E.number(At));
  case Offset::Scaled:
    return Base + E.number(At) * Bytes;
  case Offset::Register:
    return Base + E.get(At);
  case Offset::Indexed:
    return Base + (E.get(At) << E.number(At + 1));
  case Offset::Mode2:
  case Offset::Mode3:
    break;
  }
  unsigned Fields = E.number(At + 1), SignAt = Kind == Offset::Mode2 ? 12 : 8;
  unsigned Amount = Fields & ((1 << SignAt) - 1);
  Expr By = E.Operands[At].TheKind == Operand::Absent ? E.word(Amount)
            : Kind == Offset::Mode3
                ? E.get(At)
                : E.shiftByConstant(E.get(At), Shift(Fields >> 13 & 7), Amount);
  return Fields >> SignAt & 1 ? Base - By : Base + By;
}

/// The operands are the data and the updated base (a store has the latter
/// first), then the base and the offset.
static void liftAccess(ARMEmitter &E, Access A, Offset Kind, Indexing Index) {
  bool Updates = Index != Indexing::None, HasBase = Kind != Offset::Literal;
  unsigned Count = A.Bytes == 8 ? 2 : 1, Size = A.Bytes / Count;
  unsigned DataAt = Updates && !A.IsLoad, BaseAt = Count + Updates;
  Expr Base = HasBase ? E.getBase(BaseAt) : E.word(E.getPC() & ~3u);
  Expr Moved = addOffset(E, Base, Kind, BaseAt + HasBase, A.Bytes);
  Expr Address = Index == Indexing::Post ? Base : Moved;
  if (Updates)
    E.set(BaseAt, Moved);
  for (unsigned At = DataAt; At < DataAt + Count; ++At) {
    E.require(!Updates || E.number(At) != E.number(BaseAt));
    if (E.isPC(At))
      E.require(A.Bytes == 4 && (A.IsLoad ? !E.I.Next.ITState : !E.isThumb()));
  }
  if (Count == 2 && A.IsLoad)
    E.require(E.number(0) != E.number(1));
  if (E.isThumb() && HasBase && E.isPC(BaseAt))
    E.require(A.IsLoad && E.I.At.Address % 4 == 0);

  for (unsigned I = 0; I < Count; ++I) {
    Expr Place = Address + 4 * I;
    if (!A.IsLoad)
      E.store(Place, extract(E.getOrPC(DataAt + I), 0, 8 * Size));
    else if (E.isPC(I))
      E.jump(E.load(Place, 4));
    else
      E.set(I, extend(E.load(Place, Size), 32, A.IsSigned));
  }
}

static void addAccessRules(Rules &Table, Access A) {
  auto Add = [&](StringRef Prefix, StringRef Suffix, Offset Kind,
                 Indexing Index = Indexing::None) {
    Table.add(Prefix + A.Name + Suffix,
              [=](ARMEmitter &E) { liftAccess(E, A, Kind, Index); });
  };
  if (!A.IsSigned && (A.Bytes == 1 || A.Bytes == 4)) {
    Add("", "i12", Offset::Immediate);
    Add("", "rs", Offset::Mode2);
    Add("", "_PRE_IMM", Offset::Immediate, Indexing::Pre);
    Add("", "_PRE_REG", Offset::Mode2, Indexing::Pre);
    Add("", "_POST_IMM", Offset::Mode2, Indexing::Post);
    Add("", "_POST_REG", Offset::Mode2, Indexing::Post);
  } else {
    Add("", "", Offset::Mode3);
    Add("", "_PRE", Offset::Mode3, Indexing::Pre);
    Add("", "_POST", Offset::Mode3, Indexing::Post);
  }
  Add("t2", "i8", Offset::Immediate);
  Add("t2", "_PRE", Offset::Immediate, Indexing::Pre);
  Add("t2", "_POST", Offset::Immediate, Indexing::Post);
  if (A.Bytes == 8)
    return;
  Add("t2", "i12", Offset::Immediate);
  Add("t2", "s", Offset::Indexed);
  Add("t", A.IsSigned ? "" : "r", Offset::Register);
  if (A.IsLoad)
    Add("t2", "pci", Offset::Literal);
  if (!A.IsSigned)
    Add("t", "i", Offset::Scaled);
  if (A.Bytes == 4)
    Add("t", "spi", Offset::Scaled);
  if (A.Bytes == 4 && A.IsLoad)
    Add("t", "pci", Offset::Literal);
}

/// Moves the registers from operand \p ListAt on. \p Mode is IA, IB, DA or DB:
/// increment or decrement, after or before.
static void liftMultiple(ARMEmitter &E, bool IsLoad, StringRef Mode,
                         Register BaseRegister, bool Updates, unsigned ListAt) {
  SmallVector<Register, 32> List;
  bool HasPC = false;
  for (const Operand &Each : llvm::drop_begin(E.Operands, ListAt)) {
    for (unsigned I = 0; I < std::max(Each.NumWords, 1u); ++I)
      List.push_back(Each.Number + I);
    HasPC |= Each.Number == PC;
    if (Each.Number == BaseRegister && Updates)
      E.require(!IsLoad && List.size() == 1);
  }
  E.require(BaseRegister != PC && !List.empty());
  if (HasPC)
    E.require(IsLoad ? !E.I.Next.ITState : !E.isThumb());
  if (E.isThumb() && E.I.getSize() == 4 && List.front() < FirstFloat)
    E.require(List.size() > 1 && !llvm::is_contained(List, SP) &&
              !(HasPC && llvm::is_contained(List, LR)));
  if (BaseRegister == PC)
    return;

  Expr Base = E.read(BaseRegister);
  int Size = 4 * List.size();
  int Step = Mode[0] == 'I' ? Size : -Size;
  int At = std::min(Step, 0) + (Mode == "IB" || Mode == "DA" ? 4 : 0);
  if (Updates)
    E.write(BaseRegister, Base + Step);
  for (Register R : List) {
    Expr Place = Base + std::exchange(At, At + 4);
    if (!IsLoad)
      E.store(Place, R == PC ? E.word(E.getPC()) : E.read(R));
    else if (R == PC)
      E.jump(E.load(Place, 4));
    else
      E.write(R, E.load(Place, 4));
  }
}

static void addMultipleRules(Rules &Table, bool IsLoad) {
  auto Add = [&](const Twine &Stem, StringRef Mode, bool Updates) {
    Table.add(Stem + Mode + (Updates ? "_UPD" : ""), [=](ARMEmitter &E) {
      liftMultiple(E, IsLoad, Mode, E.number(0), Updates, 1 + Updates);
    });
  };
  StringRef Name = IsLoad ? "LDM" : "STM";
  for (bool Updates : {false, true}) {
    for (StringRef Mode : {"IA", "IB", "DA", "DB"})
      Add(Name, Mode, Updates);
    for (StringRef Mode : {"IA", "DB"})
      Add("t2" + Name, Mode, Updates);
  }
  for (StringRef Precision : {"S", "D"}) {
    Add("V" + Name + Precision, "IA", false);
    Add("V" + Name + Precision, "IA", true);
    Add("V" + Name + Precision, "DB", true);
  }
  Table.add(IsLoad ? "tPOP" : "tPUSH", [=](ARMEmitter &E) {
    liftMultiple(E, IsLoad, IsLoad ? "IA" : "DB", SP, /*Updates=*/true, 0);
  });
  if (!IsLoad)
    return Add("tSTM", "IA", true);
  // It updates the base unless it loads it.
  Table.add("tLDMIA", [](ARMEmitter &E) {
    liftMultiple(E, /*IsLoad=*/true, "IA", E.number(0),
                 !E.field(E.number(0), 1), 1);
  });
}

static void liftFloatAccess(ARMEmitter &E, bool IsLoad) {
  E.require(IsLoad || !E.isThumb() || !E.isPC(1));
  Expr Base = E.getBase(1);
  int Distance = 4 * (E.number(2) & 0xff);
  int At = E.number(2) & 0x100 ? -Distance : Distance;
  for (unsigned I = 0; I < E.Operands[0].NumWords; ++I, At += 4) {
    if (IsLoad)
      E.write(E.number(0) + I, E.load(Base + At, 4));
    else
      E.store(Base + At, E.read(E.number(0) + I));
  }
}

/// The status is written first, so the store may not need its register. After
/// the status come the data, which may be a pair, and the base.
static void requireDistinctStatus(ARMEmitter &E) {
  for (const Operand &Each : llvm::drop_begin(E.Operands))
    E.require(Each.TheKind != Operand::General ||
              (Each.Number != E.number(0) && Each.Number != PC));
  E.require(!E.isPC(0));
}

Expr liftExclusiveGuard(ARMEmitter &E, Expr Condition) {
  requireDistinctStatus(E);
  if (E.isPC(0))
    return {};
  Expr Succeeds = E.claimReservation(Monitor);
  if (!Condition.V) {
    E.set(0, E.word(1));
    return Succeeds;
  }
  E.write(Monitor, E.read(Monitor) & ~Condition);
  E.set(0, choose(Condition, E.word(1), E.get(0)));
  return Condition & Succeeds;
}

void liftOrderedAccess(ARMEmitter &E, bool IsLoad, unsigned Bytes,
                       bool IsExclusive) {
  unsigned Count = Bytes == 8 ? 2 : 1, Size = Bytes / Count;
  unsigned DataAt = !IsLoad && IsExclusive, BaseAt = DataAt + Count;
  Expr Address = E.get(BaseAt);
  if (BaseAt + 1 < E.Operands.size())
    Address = Address + 4 * int64_t(E.number(BaseAt + 1));
  for (unsigned At = DataAt; At < BaseAt; ++At)
    E.require(!E.isPC(At) &&
              (!IsLoad || At == 0 || E.number(0) != E.number(At)));
  if (IsExclusive && IsLoad) {
    E.write(Monitor, E.truth(true));
  } else if (IsExclusive) {
    requireDistinctStatus(E);
    E.set(0, E.word(0));
  }
  for (unsigned I = 0; I < Count; ++I) {
    Expr Place = Address + 4 * int64_t(I);
    if (IsLoad)
      E.set(I, extend(E.load(Place, Size), 32));
    else
      E.store(Place, resize(E.get(DataAt + I), 8 * Size));
  }
}

static void addExclusiveRules(Rules &Table) {
  for (auto [Size, Bytes] :
       {std::pair{"B", 1u}, {"H", 2u}, {"", 4u}, {"D", 8u}})
    for (bool IsLoad : {false, true})
      Table.add("{,t2}" + Twine(IsLoad ? "LDREX" : "STREX") + Size,
                [IsLoad, Bytes = Bytes](ARMEmitter &E) {
                  liftOrderedAccess(E, IsLoad, Bytes, /*IsExclusive=*/true);
                });
  Table.add("{,t2}CLREX",
            [](ARMEmitter &E) { E.write(Monitor, E.truth(false)); });
}

void addMemoryRules(Rules &Table) {
  addExclusiveRules(Table);
  static constexpr Access Accesses[] = {
      {"LDR", true, 4},  {"LDRB", true, 1},        {"LDRH", true, 2},
      {"LDRD", true, 8}, {"LDRSB", true, 1, true}, {"LDRSH", true, 2, true},
      {"STR", false, 4}, {"STRB", false, 1},       {"STRH", false, 2},
      {"STRD", false, 8}};
  for (Access A : Accesses)
    addAccessRules(Table, A);
  for (bool IsLoad : {false, true}) {
    addMultipleRules(Table, IsLoad);
    Table.add(IsLoad ? "VLDRS VLDRD" : "VSTRS VSTRD",
              [=](ARMEmitter &E) { liftFloatAccess(E, IsLoad); });
  }
}
} // namespace ts::machine::arm
