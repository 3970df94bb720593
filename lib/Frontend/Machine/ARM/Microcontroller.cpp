//===- Microcontroller.cpp - What only Cortex-M has -----------------------===//

// Interrupts are not run, so whatever decides when they come is an event: each
// change of a mask, each wait and each barrier.

#include "ARM.h"

namespace ts::machine::arm {
namespace {
/// As `mrs` and `msr` number them.
enum Special : uint8_t {
  IPSR = 5,
  MSP = 8,
  PSP = 9,
  PRIMASK = 16,
  BASEPRI = 17,
  BASEPRI_MAX = 18,
  FAULTMASK = 19,
  CONTROL = 20
};
} // namespace

static Expr getException(ARMEmitter &E) { return E.read(Exception) & 0x1ff; }
static Expr isInHandler(ARMEmitter &E) { return ne(getException(E), 0); }

static Expr isPrivileged(ARMEmitter &E) {
  return isInHandler(E) | ~testBit(E.read(Control), 0);
}

static Expr usesProcessStack(ARMEmitter &E) {
  return ~isInHandler(E) & testBit(E.read(Control), 1);
}

static Expr isCurrentStack(ARMEmitter &E, unsigned Which) {
  return Which == PSP ? usesProcessStack(E) : ~usesProcessStack(E);
}

static Expr readSpecial(ARMEmitter &E, unsigned Which) {
  switch (Which) {
  case IPSR:
    return getException(E);
  case CONTROL:
    return E.read(Control) & 7;
  case MSP:
  case PSP:
    return choose(isCurrentStack(E, Which), E.read(SP), E.read(OtherStack));
  case PRIMASK:
    return E.read(PriorityMask) & 1;
  case BASEPRI:
  case BASEPRI_MAX:
    return E.read(BasePriority) & 0xff;
  default:
    E.require(Which == FAULTMASK);
    return E.read(FaultMask) & 1;
  }
}

/// Code without privilege cannot change a mask.
static void setMask(ARMEmitter &E, Register Mask, Expr New) {
  E.write(Mask, choose(isPrivileged(E), New, E.read(Mask)));
}

static void writeMask(ARMEmitter &E, unsigned Which, Expr Given) {
  Register Mask = Which == PRIMASK     ? PriorityMask
                  : Which == FAULTMASK ? FaultMask
                                       : BasePriority;
  Expr New = Given & (Mask == BasePriority ? 0xff : 1);
  if (Which == BASEPRI_MAX) {
    // It only raises the priority, of which 0 is none and 1 the highest.
    Expr Old = readSpecial(E, BASEPRI);
    New = choose(ult(New - 1, Old - 1), New, Old);
  }
  E.signal("set " + E.Target.Registers[Mask].Name, New);
  setMask(E, Mask, New);
}

static void writeStackPointer(ARMEmitter &E, unsigned Which, Expr Given) {
  Expr IsCurrent = isCurrentStack(E, Which), May = isPrivileged(E);
  E.signal(Which == PSP ? "set psp" : "set msp", Given);
  E.write(SP, choose(May & IsCurrent, Given & ~3, E.read(SP)));
  E.write(OtherStack, choose(May & ~IsCurrent, Given & ~3, E.read(OtherStack)));
}

static void liftSpecialWrite(ARMEmitter &E) {
  unsigned Which = E.field(0, 8);
  Expr Given = E.get(1);
  E.require(E.field(10, 2) == 2);
  if (Which == MSP || Which == PSP)
    return writeStackPointer(E, Which, Given);
  E.require(Which >= PRIMASK && Which <= FAULTMASK);
  writeMask(E, Which, Given);
}

static void liftHint(ARMEmitter &E) {
  static constexpr StringRef Names[] = {"nop", "yield", "wfe", "wfi", "sev"};
  E.require(E.number(0) < std::size(Names));
  if (E.number(0) > 1 && E.number(0) < std::size(Names))
    E.signal(Names[E.number(0)]);
}

void addMicrocontrollerRules(Rules &Table) {
  addRoundingRules(Table);
  Table.add("t2MRS_M", [](ARMEmitter &E) {
    unsigned Which = E.field(0, 8);
    Expr Held = readSpecial(E, Which);
    bool IsOpenToAll = Which == IPSR || Which == CONTROL;
    E.set(0, IsOpenToAll ? Held : choose(isPrivileged(E), Held, 0));
  });
  Table.add("t2MSR_M", liftSpecialWrite);
  Table.add("tCPS", [](ARMEmitter &E) {
    constexpr unsigned Faults = 1, Interrupts = 2;
    unsigned Which = E.field(0, 4);
    Expr New = E.word(E.field(4, 1));
    if (Which == Faults || Which == Interrupts)
      return writeMask(E, Which == Faults ? FAULTMASK : PRIMASK, New);
    E.require(Which == (Faults | Interrupts));
    E.signal("set primask and faultmask", New);
    setMask(E, PriorityMask, New);
    setMask(E, FaultMask, New);
  });
  Table.add("tHINT t2HINT", liftHint);
  for (StringRef Barrier : {"dmb", "dsb", "isb"})
    Table.add("t2" + Barrier.upper(), [Barrier](ARMEmitter &E) {
      E.require(Barrier != "isb" || !E.I.Next.ITState);
      E.signal(Barrier);
    });
  // Its handler is part of the image, and may do anything.
  Table.remove("tSVC");
  Table.remove("t2MRC");
  for (auto [Size, Bytes] : {std::pair{"B", 1u}, {"H", 2u}, {"", 4u}})
    for (StringRef Name : {"t2LDA", "t2STL", "t2LDAEX", "t2STLEX"})
      Table.add(Name + Size, [Name, Bytes = Bytes](ARMEmitter &E) {
        liftOrderedAccess(E, Name.contains("LD"), Bytes, Name.contains("EX"));
      });
}
} // namespace ts::machine::arm
