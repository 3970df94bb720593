//===- Memory.cpp - Loads and stores --------------------------------------===//

#include "PPC.h"

namespace ts::machine::ppc {
namespace {
struct Transfer {
  enum Format : uint8_t { Unsigned, Signed, Reversed, Single };
  enum Bank : uint8_t { General, Float, Scalar };

  /// As the rules spell it, and which of the suffixes U, X and UX it takes.
  StringRef Name, Forms;
  unsigned Bytes;
  Format Data = Unsigned;
  Bank Registers = General;

  bool isLoad() const { return Name[0] == 'L'; }
};
} // namespace

Expr PPCEmitter::getAddress(bool IsIndexed, unsigned LowBitsOfOpcode) {
  Expr Base = field(16, 5) ? read(field(16, 5)) : word(0);
  if (IsIndexed)
    return Base + read(field(11, 5));
  return Base + (signedField(0, 16) & -(int64_t(1) << LowBitsOfOpcode));
}

static void liftTransfer(PPCEmitter &E, Transfer T, StringRef Form) {
  bool IsScaled =
      T.Registers == Transfer::General && (T.Bytes == 8 || T.Name == "LWA");
  Expr Address = E.getAddress(Form.contains('X'), IsScaled ? 2 : 0);
  Register Base = E.field(16, 5), Data = E.field(21, 5);
  if (T.Registers != Transfer::General)
    Data = getHighHalf(T.Registers == Transfer::Float ? Data : E.getXT());
  if (Form.contains('U')) {
    E.require(Base != 0 && !(T.isLoad() && Base == Data));
    E.write(Base, Address);
  }

  if (!T.isLoad()) {
    Expr Held = E.read(Data);
    Held = T.Data == Transfer::Single ? narrowDouble(E, Held)
                                      : resize(Held, 8 * T.Bytes);
    return E.store(Address,
                   T.Data == Transfer::Reversed ? reverseBytes(Held) : Held);
  }
  Expr Loaded = E.load(Address, T.Bytes);
  if (T.Data == Transfer::Single)
    Loaded = widenSingle(Loaded);
  else if (T.Data == Transfer::Reversed)
    Loaded = reverseBytes(Loaded);
  E.write(Data, extend(Loaded, E.Target.Registers[Data].Ty.getWidth(),
                       T.Data == Transfer::Signed));
}

static void addTransfers(Rules &Table, ArrayRef<Transfer> Transfers) {
  for (Transfer T : Transfers)
    for (StringRef Form : llvm::split(T.Forms, ','))
      Table.add(T.Name + Form,
                [=](PPCEmitter &E) { liftTransfer(E, T, Form); });
}

static void liftMultiple(PPCEmitter &E, bool IsLoad) {
  Register First = E.field(21, 5);
  E.require(!IsLoad || E.field(16, 5) < First);
  Expr Start = E.getAddress(/*IsIndexed=*/false);
  for (Register R = First; R < 32; ++R) {
    Expr Place = Start + 4 * int64_t(R - First);
    if (IsLoad)
      E.write(R, E.load(Place, 4));
    else
      E.store(Place, E.read(R));
  }
}

static void addReservationRules(Rules &Table, StringRef Size, unsigned Bytes) {
  Table.add("L" + Size + "ARX{,L}", [Bytes](PPCEmitter &E) {
    E.write(Monitor, E.truth(true));
    E.setResult(E.load(E.getAddress(/*IsIndexed=*/true), Bytes));
  });
  // The guard has cleared the condition field.
  Table.add("ST" + Size + "CX", [Bytes](PPCEmitter &E) {
    E.store(E.getAddress(/*IsIndexed=*/true), resize(E.get(0), 8 * Bytes));
    E.write(FirstCondition + 2, E.truth(true));
  });
}

void addMemoryRules(Rules &Table, unsigned WordBits) {
  using enum Transfer::Format;
  using enum Transfer::Bank;
  constexpr StringRef All = ",U,X,UX";
  addTransfers(Table, {{"LBZ", All, 1},
                       {"LHZ", All, 2},
                       {"LHA", All, 2, Signed},
                       {"LWZ", All, 4},
                       {"STB", All, 1},
                       {"STH", All, 2},
                       {"STW", All, 4},
                       {"LFS", All, 4, Single, Float},
                       {"LFD", All, 8, Unsigned, Float},
                       {"STFS", All, 4, Single, Float},
                       {"STFD", All, 8, Unsigned, Float},
                       {"LHBR", "X", 2, Reversed},
                       {"LWBR", "X", 4, Reversed},
                       {"STHBR", "X", 2, Reversed},
                       {"STWBR", "X", 4, Reversed},
                       {"STFIW", "X", 4, Unsigned, Float}});
  addReservationRules(Table, "W", 4);
  if (WordBits == 32) {
    Table.add("LMW", [](PPCEmitter &E) { liftMultiple(E, /*IsLoad=*/true); });
    Table.add("STMW", [](PPCEmitter &E) { liftMultiple(E, /*IsLoad=*/false); });
    return;
  }
  addTransfers(Table, {{"LWA", ",X,UX", 4, Signed},
                       {"LD", All, 8},
                       {"STD", All, 8},
                       {"LDBR", "X", 8, Reversed},
                       {"STDBR", "X", 8, Reversed},
                       {"LFIWA", "X", 4, Signed, Float},
                       {"LFIWZ", "X", 4, Unsigned, Float},
                       {"LXSD", "X", 8, Unsigned, Scalar},
                       {"LXSSP", "X", 4, Single, Scalar},
                       {"LXSIWA", "X", 4, Signed, Scalar},
                       {"LXSIWZ", "X", 4, Unsigned, Scalar},
                       {"STXSD", "X", 8, Unsigned, Scalar},
                       {"STXSSP", "X", 4, Single, Scalar},
                       {"STXSIW", "X", 4, Unsigned, Scalar}});
  addReservationRules(Table, "B", 1);
  addReservationRules(Table, "H", 2);
  addReservationRules(Table, "D", 8);
}
} // namespace ts::machine::ppc
