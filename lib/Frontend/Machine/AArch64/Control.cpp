//===- Control.cpp - Branches, hints and system registers -----------------===//

#include "AArch64.h"

namespace ts::machine::aarch64 {
Expr A64Emitter::liftGuard() {
  if (Opcode == "Bcc") {
    Expr Holds = test(field(0, 4));
    return Holds.is(1) ? Expr() : Holds;
  }
  // cbz and tbz, and their opposites.
  if (field(26, 5) == 0b01101) {
    Expr IsSet = field(25, 1)
                     ? testBit(get(Rt), field(31, 1) << 5 | field(19, 5))
                     : ne(get(Rt), 0);
    return field(24, 1) ? IsSet : ~IsSet;
  }
  if (Opcode.starts_with("STX") || Opcode.starts_with("STLX")) {
    // The status is written first, so the store may not need its register.
    bool IsPair = field(21, 1);
    require(number(Rs) != number(Rt) && number(Rs) != number(Rn) &&
            (IsPair ? number(Rs) != number(Rt2) : number(Rt2) == SP));
    set(Rs, word(1));
    return claimReservation(Monitor);
  }
  return {};
}

static Expr getRelative(A64Emitter &E, unsigned Low, unsigned Width) {
  return E.word(E.I.At.Address + 4 * E.signedField(Low, Width));
}

static void call(A64Emitter &E, Expr Callee) {
  E.write(LR, E.word(E.I.Next.Address));
  E.leave(Effect::Call, Callee);
}

/// Those that a program has for itself, and the one that only it may write.
static void liftSystemRegister(A64Emitter &E) {
  constexpr unsigned TPIDR = 0xde82, FPCR = 0xda20;
  unsigned Which = E.field(5, 16);
  bool Reads = E.field(21, 1);
  E.require(Which == TPIDR || (Which == FPCR && Reads));
  if (Reads)
    E.set(Rt, E.read(Which == TPIDR ? ThreadPointer : FloatControl));
  else
    E.write(ThreadPointer, E.get(Rt, 64));
}

void addControlRules(Rules &Table) {
  Table.add(
      "B", [](A64Emitter &E) { E.leave(Effect::Jump, getRelative(E, 0, 26)); });
  Table.add("Bcc CB{Z,NZ}{W,X}", [](A64Emitter &E) {
    E.leave(Effect::Jump, getRelative(E, 5, 19));
  });
  Table.add("TB{Z,NZ}{W,X}", [](A64Emitter &E) {
    E.leave(Effect::Jump, getRelative(E, 5, 14));
  });
  Table.add("BR RET", [](A64Emitter &E) { E.leave(Effect::Jump, E.get(Rn)); });
  Table.add("BL", [](A64Emitter &E) { call(E, getRelative(E, 0, 26)); });
  Table.add("BLR", [](A64Emitter &E) { call(E, E.get(Rn)); });
  Table.add("SVC", [](A64Emitter &E) {
    E.require(E.field(5, 16) == 0);
    E.leave(Effect::SystemCall);
  });
  Table.add("BRK UDF", [](A64Emitter &E) { E.leave(Effect::Trap); });
  Table.add("MRS MSR", liftSystemRegister);
  Table.add("CLREX", [](A64Emitter &E) { E.write(Monitor, E.truth(false)); });
  // nop, yield, csdb and the four of bti.
  Table.add("HINT", [](A64Emitter &E) {
    E.require(
        llvm::is_contained({0u, 1u, 20u, 32u, 34u, 36u, 38u}, E.field(5, 7)));
  });
  // One thread sees nothing of barriers and preloads. Return addresses go
  // unsigned, as on a processor without pointer authentication.
  Table.add("DMB DSB ISB PRFM{ui,l,roW,roX} PRFUMi {PAC,AUT}I{A,B}{SP,1716}",
            [](A64Emitter &) {});
}
} // namespace ts::machine::aarch64
