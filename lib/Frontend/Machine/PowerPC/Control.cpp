//===- Control.cpp - Branches, traps and condition bits -------------------===//

#include "PPC.h"

namespace ts::machine::ppc {
namespace {
/// LLVM has dozens of opcodes for branches, each with some fields fixed and
/// missing from its operands, so this takes them from the encoding.
struct Branch {
  enum Source : uint8_t { None, Long, Short, ToLink, ToCount };

  explicit Branch(const PPCEmitter &E) : Links(E.field(0, 1)) {
    unsigned Primary = E.field(26, 6), Extended = E.field(1, 10);
    if (Primary == 18 || Primary == 16)
      Target = Primary == 18 ? Long : Short;
    else if (Primary == 19 && (Extended == 16 || Extended == 528))
      Target = Extended == 16 ? ToLink : ToCount;
    TestsBit = Target != Long && !E.field(25, 1);
    Counts = Target != Long && !E.field(23, 1);
  }
  bool isConditional() const { return TestsBit || Counts; }
  /// The guard of a branch that links overwrites the link register.
  bool isSupported() const {
    return !(Target == ToCount && Counts) &&
           !(Target == ToLink && Links && isConditional());
  }

  Source Target = None;
  bool Links, TestsBit, Counts;
};
} // namespace

static Expr liftBranchCondition(PPCEmitter &E, Branch B) {
  E.require(B.isSupported());
  Expr Taken = E.truth(true);
  if (B.Counts) {
    Expr Count = E.read(CTR);
    E.write(CTR, Count - 1);
    Taken = emit(E.field(22, 1) ? Op::Eq : Op::Ne, Count, 1);
  }
  if (B.TestsBit) {
    Expr Bit = E.read(FirstCondition + E.field(16, 5));
    Taken = Taken & (E.field(24, 1) ? Bit : ~Bit);
  }
  if (B.Links)
    E.write(LR, E.word(E.I.Next.Address));
  return Taken;
}

static Expr liftTrapCondition(PPCEmitter &E) {
  unsigned Width = E.Opcode[1] == 'D' ? 64 : 32;
  E.require(Width <= E.Target.WordBits);
  Expr A = E.get(1, Width);
  Expr B =
      E.Opcode.ends_with("I") ? A.like(E.signedField(0, 16)) : E.get(2, Width);
  Expr Traps = E.truth(false);
  unsigned Bit = 0;
  for (Expr Each : {ult(B, A), ult(A, B), eq(A, B), lt(B, A), lt(A, B)})
    if (E.number(0) >> Bit++ & 1)
      Traps = Traps | Each;
  return Traps;
}

Expr PPCEmitter::liftGuard() {
  if (Branch B(*this); B.Target != Branch::None)
    return B.isConditional() ? liftBranchCondition(*this, B) : Expr();
  if (llvm::is_contained<StringRef>({"TW", "TWI", "TD", "TDI"}, Opcode))
    return field(21, 5) == 31 ? Expr() : liftTrapCondition(*this);
  if (Opcode == "STWCX" ||
      (Target.WordBits == 64 &&
       llvm::is_contained<StringRef>({"STBCX", "STHCX", "STDCX"}, Opcode))) {
    Expr No = truth(false);
    setField(0, {No, No, No, read(SummaryOverflow)});
    return claimReservation(Monitor);
  }
  return {};
}

static void liftBranch(PPCEmitter &E) {
  Branch B(E);
  E.require(B.isSupported());
  Expr Target;
  if (B.Target == Branch::ToLink || B.Target == Branch::ToCount) {
    Target = E.read(B.Target == Branch::ToLink ? LR : CTR);
  } else {
    int64_t Distance = llvm::SignExtend64(E.I.Encoding & ~3u,
                                          B.Target == Branch::Long ? 26 : 16);
    Target = E.word(Distance + (E.field(1, 1) ? 0 : E.I.At.Address));
  }
  if (!B.Links)
    return E.leave(Effect::Jump, Target);
  E.write(LR, E.word(E.I.Next.Address));
  // This is how position-independent code reads the pc.
  if (B.Target != Branch::Short || !Target.is(E.I.Next.Address))
    E.leave(Effect::Call, Target);
}

static void addBranchRules(Rules &Table) {
  Table.add("B BA BL BLA BLR BLRL BCTR BCTRL gBC gBCA gBCL gBCLA gBCLR gBCLRL "
            "gBCCTR gBCCTRL",
            liftBranch);
  Table.add("BD{NZ,Z}{,A,L,LA,LR}{,m,p}", liftBranch);
}

static Expr packConditions(PPCEmitter &E, unsigned First, unsigned Count) {
  Expr Packed = E.constant(32, 0);
  for (unsigned Bit = First; Bit < First + Count; ++Bit)
    Packed = Packed | extend(E.read(FirstCondition + Bit), 32) << (31 - Bit);
  return Packed;
}

static void unpackField(PPCEmitter &E, unsigned Field, Expr Packed) {
  for (unsigned Bit = 4 * Field; Bit < 4 * Field + 4; ++Bit)
    E.write(FirstCondition + Bit, testBit(Packed, 31 - Bit));
}

static void addConditionRules(Rules &Table) {
  for (BitwiseForm Form : BitwiseForms)
    Table.add("CR" + Form.Name, [Form](PPCEmitter &E) {
      Expr A = E.read(FirstCondition + E.number(1));
      Expr B =
          E.number(1) == E.number(2) ? A : E.read(FirstCondition + E.number(2));
      E.write(FirstCondition + E.number(0), Form.emit(A, B));
    });
  Table.add("MCRF", [](PPCEmitter &E) {
    for (unsigned I = 0; I < 4; ++I)
      E.write(FirstCondition + 4 * E.number(0) + I,
              E.read(FirstCondition + 4 * E.number(1) + I));
  });
  Table.add("MFCR",
            [](PPCEmitter &E) { E.setResult(packConditions(E, 0, 32)); });
  Table.add("MFOCRF", [](PPCEmitter &E) {
    E.require(llvm::isPowerOf2_32(E.field(12, 8)));
    Expr All = packConditions(E, 0, 32);
    E.setResult(merge(
        E.unspecified("mfocrf", 32, {All.like(0), All, All.like(E.number(1))}),
        All, 0xf0000000 >> 4 * E.number(1)));
  });
  Table.add("MTCRF", [](PPCEmitter &E) {
    for (unsigned Field = 0; Field < 8; ++Field)
      if (E.number(0) & 0x80 >> Field)
        unpackField(E, Field, E.get(1, 32));
  });
  Table.add("MTOCRF", [](PPCEmitter &E) {
    E.require(llvm::isPowerOf2_32(E.field(12, 8)));
    unpackField(E, E.number(0), E.get(1, 32));
  });
}

void addControlRules(Rules &Table, unsigned WordBits) {
  addBranchRules(Table);
  addConditionRules(Table);
  for (Register R : {LR, CTR}) {
    StringRef Name = R == LR ? "LR" : "CTR";
    Table.add("MF" + Name, [R](PPCEmitter &E) { E.setResult(E.read(R)); });
    Table.add("MT" + Name, [R](PPCEmitter &E) { E.write(R, E.get(0)); });
  }
  Table.add("SC", [](PPCEmitter &E) {
    E.require(E.I.Encoding == 0x44000002);
    E.leave(Effect::SystemCall);
  });
  Table.add("TW TWI TRAP", [](PPCEmitter &E) { E.leave(Effect::Trap); });
  // One thread sees nothing of barriers and preloads.
  Table.add("NOP SYNC ISYNC EnforceIEIO DCBT DCBTST", [](PPCEmitter &) {});
  if (WordBits == 32)
    return;
  Table.add("TD TDI", [](PPCEmitter &E) { E.leave(Effect::Trap); });
  Table.add("ISEL", [](PPCEmitter &E) {
    Expr Holds = E.read(FirstCondition + E.field(6, 5));
    E.setResult(choose(Holds, E.getBase(1), E.get(2)));
  });
  Table.add("SETB", [](PPCEmitter &E) {
    Register Less = FirstCondition + 4 * E.field(18, 3);
    E.setResult(choose(E.read(Less), E.word(-1), extend(E.read(Less + 1), 64)));
  });
}
} // namespace ts::machine::ppc
