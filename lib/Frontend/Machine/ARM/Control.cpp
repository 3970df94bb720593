//===- Control.cpp - Conditions, branches and hints -----------------------===//

#include "ARM.h"

namespace ts::machine::arm {
Expr liftCondition(ARMEmitter &E, StringRef Opcode) {
  if (Opcode == "tCBZ" || Opcode == "tCBNZ")
    return emit(Opcode == "tCBZ" ? Op::Eq : Op::Ne, E.get(0), 0);
  Expr Holds = E.Condition == ARMEmitter::Always
                   ? Expr()
                   : testCondition(E, Negative, E.Condition);
  return Opcode.contains("STREX") || Opcode.contains("STLEX")
             ? liftExclusiveGuard(E, Holds)
             : Holds;
}

/// A target in the same mode, at the offset in operand \p Index.
static Expr getRelativeTarget(ARMEmitter &E, unsigned Index = 0) {
  return E.word((E.getPC() + E.number(Index)) | E.isThumb());
}

static void liftTableBranch(ARMEmitter &E, unsigned Bytes) {
  E.require(!E.I.Next.ITState);
  Expr Entry = E.load(E.getOrPC(0) + (E.get(1) << (Bytes - 1)), Bytes);
  E.jump((extend(Entry, 32) << 1) + (E.getPC() | 1));
}

static void addBranchRules(Rules &Table) {
  Table.add("Bcc tB tBcc t2B t2Bcc",
            [](ARMEmitter &E) { E.jump(getRelativeTarget(E)); });
  Table.add("tCBZ tCBNZ",
            [](ARMEmitter &E) { E.jump(getRelativeTarget(E, 1)); });
  Table.add("BL BL_pred tBL",
            [](ARMEmitter &E) { E.call(getRelativeTarget(E)); });
  Table.add("BLXi tBLXi", [](ARMEmitter &E) {
    E.call(E.word(((E.getPC() & ~3u) + E.number(0)) | !E.isThumb()));
  });
  Table.add("BLX BLX_pred tBLXr", [](ARMEmitter &E) { E.call(E.get(0)); });
  Table.add("BX BX_pred tBX", [](ARMEmitter &E) {
    E.require(!E.isPC(0) || E.getPC() % 4 == 0);
    E.jump(E.getOrPC(0));
  });
  Table.add("BX_RET MOVPCLR", [](ARMEmitter &E) { E.jump(E.read(LR)); });
  Table.add("t2TBB", [](ARMEmitter &E) { liftTableBranch(E, 1); });
  Table.add("t2TBH", [](ARMEmitter &E) { liftTableBranch(E, 2); });
}

void addControlRules(Rules &Table) {
  addBranchRules(Table);
  // Under the old ABI the operand is the call's number, which r7 would hide.
  Table.add("SVC tSVC", [](ARMEmitter &E) {
    E.require(E.number(0) == 0);
    E.leave(Effect::SystemCall);
  });
  Table.add("UDF tUDF t2UDF TRAP tTRAP t__brkdiv0 BKPT tBKPT",
            [](ARMEmitter &E) { E.leave(Effect::Trap); });
  // nop and yield.
  Table.add("HINT tHINT t2HINT",
            [](ARMEmitter &E) { E.require(E.number(0) <= 1); });
  // One thread sees nothing of barriers and preloads. Position has IT's effect.
  Table.add("t2IT DMB DSB t2DMB t2DSB PLDi12 PLDrs PLDWi12 PLDWrs "
            "t2PLDi12 t2PLDi8 t2PLDs t2PLDpci t2PLDWi12 t2PLDWi8 t2PLDWs",
            [](ARMEmitter &) {});
  addWithThumb(Table, "ISB",
               [](ARMEmitter &E) { E.require(!E.I.Next.ITState); });
  // Only mrc p15, 0, Rt, c13, c0, 3.
  addWithThumb(Table, "MRC", [](ARMEmitter &E) {
    E.require((E.I.Encoding & 0x0fff0fff) == 0x0e1d0f70);
    E.set(0, E.read(ThreadPointer));
  });
}
} // namespace ts::machine::arm
