//===- Memory.cpp - Loads and stores --------------------------------------===//

#include "PPC.h"

namespace ts::machine::ppc {
namespace {
struct Transfer {
  enum Format : uint8_t { Unsigned, Signed, Reversed, Single, Double, LowWord };

  StringRef Name;
  unsigned Bytes;
  Format Data = Unsigned;

  bool isLoad() const { return Name[0] == 'L'; }
  bool isFloat() const { return Data >= Single; }
};
} // namespace

static Expr loadRegister(PPCEmitter &E, Transfer T, Expr Address) {
  Expr First = E.load(Address, std::min(T.Bytes, 4u));
  switch (T.Data) {
  case Transfer::Single:
    return widenSingle(First);
  case Transfer::Double:
    return concatenate({E.load(Address + 4, 4), First});
  case Transfer::Reversed:
    return extend(reverseBytes(First), 32);
  default:
    return extend(First, 32, T.Data == Transfer::Signed);
  }
}

static void storeRegister(PPCEmitter &E, Transfer T, Expr Address, Expr Data) {
  switch (T.Data) {
  case Transfer::Single:
    return E.store(Address, narrowDouble(E, Data));
  case Transfer::Double:
    E.store(Address, extract(Data, 32, 32));
    return E.store(Address + 4, extract(Data, 0, 32));
  case Transfer::Reversed:
    return E.store(Address, reverseBytes(extract(Data, 0, 8 * T.Bytes)));
  default:
    return E.store(Address, extract(Data, 0, 8 * T.Bytes));
  }
}

/// The operands are the data and the updated base (a store has the latter
/// first), then either the base and the index, or the distance and the base.
static void liftTransfer(PPCEmitter &E, Transfer T, bool Updates,
                         bool IsIndexed) {
  unsigned At = 1 + Updates, BaseAt = At + !IsIndexed;
  Register Data =
      E.number(Updates && !T.isLoad()) + (T.isFloat() ? FirstFloat : 0);
  Expr Address =
      E.getBase(BaseAt) + (IsIndexed ? E.get(At + 1) : E.signedHalf(At));
  if (Updates) {
    E.require(E.number(BaseAt) != 0 &&
              !(T.isLoad() && E.number(BaseAt) == Data));
    E.write(E.number(BaseAt), Address);
  }
  if (T.isLoad())
    E.write(Data, loadRegister(E, T, Address));
  else
    storeRegister(E, T, Address, E.read(Data));
}

static void liftMultiple(PPCEmitter &E, bool IsLoad) {
  E.require(!IsLoad || E.number(2) < E.number(0));
  Expr Base = E.getBase(2);
  for (Register R = E.number(0); R < 32; ++R) {
    Expr Place = Base + (E.signedHalf(1) + 4 * (R - E.number(0)));
    if (IsLoad)
      E.write(R, E.load(Place, 4));
    else
      E.store(Place, E.read(R));
  }
}

void addMemoryRules(Rules &Table) {
  using enum Transfer::Format;
  static constexpr Transfer Transfers[] = {{"LBZ", 1},
                                           {"LHZ", 2},
                                           {"LHA", 2, Signed},
                                           {"LWZ", 4},
                                           {"STB", 1},
                                           {"STH", 2},
                                           {"STW", 4},
                                           {"LFS", 4, Single},
                                           {"LFD", 8, Double},
                                           {"STFS", 4, Single},
                                           {"STFD", 8, Double},
                                           {"LHBR", 2, Reversed},
                                           {"LWBR", 4, Reversed},
                                           {"STHBR", 2, Reversed},
                                           {"STWBR", 4, Reversed},
                                           {"STFIW", 4, LowWord}};
  for (Transfer T : Transfers)
    for (StringRef Suffix : {"", "U", "X", "UX"})
      if (Suffix == "X" || (T.Data != Reversed && T.Data != LowWord))
        Table.add(T.Name + Suffix, [=](PPCEmitter &E) {
          liftTransfer(E, T, Suffix.contains('U'), Suffix.contains('X'));
        });
  Table.add("LMW", [](PPCEmitter &E) { liftMultiple(E, /*IsLoad=*/true); });
  Table.add("STMW", [](PPCEmitter &E) { liftMultiple(E, /*IsLoad=*/false); });
}
} // namespace ts::machine::ppc
