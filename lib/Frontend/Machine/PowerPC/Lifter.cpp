//===- Lifter.cpp - Decoding PowerPC --------------------------------------===//

#include "../RuleLifter.h"
#include "PPC.h"

namespace ts::machine::ppc {
PPCEmitter::PPCEmitter(const Description &Target, const MachineInstruction &I,
                       Environment &Env, const Disassembler &MC)
    : Emitter(Target, I, Env), Opcode(MC.getOpcodeName(I)) {
  for (const llvm::MCOperand &Given : I.Inst)
    Operands.push_back(Given.isReg()
                           ? MC.getRegisters().getEncodingValue(Given.getReg())
                           : Given.getImm());
}

void PPCEmitter::setField(unsigned Field, ArrayRef<Expr> Bits) {
  for (unsigned I = 0; I < 4; ++I)
    write(FirstCondition + 4 * Field + I, Bits[I]);
}

void PPCEmitter::setResult(Expr Result, Expr Overflows) {
  Result = extend(Result, Target.WordBits);
  write(number(0), Result);
  bool Records = Opcode.ends_with("_rec");
  if (!Records && !Overflows.V)
    return;
  Expr Summary = read(SummaryOverflow);
  if (Overflows.V) {
    Summary = Summary | Overflows;
    write(Overflow, Overflows);
    write(SummaryOverflow, Summary);
  }
  if (Records)
    setField(0, {lt(Result, 0), lt(word(0), Result), eq(Result, 0), Summary});
}

static Rules makeRules(unsigned WordBits) {
  Rules Table;
  for (auto *Add : {addArithmeticRules, addControlRules, addFloatRules,
                    addMemoryRules, addRotateRules})
    Add(Table, WordBits);
  if (WordBits == 64)
    addVectorRules(Table);
  return Table;
}

std::unique_ptr<Lifter> createLifter(const Description &Target) {
  if (Target.WordBits == 32) {
    static const Rules Table = makeRules(32);
    return std::make_unique<WordLifter<PPCEmitter>>(Target, Table,
                                                    "powerpc-linux-gnu", "");
  }
  static const Rules Table = makeRules(64);
  return std::make_unique<WordLifter<PPCEmitter>>(
      Target, Table,
      Target.IsBigEndian ? "powerpc64-linux-gnu" : "powerpc64le-linux-gnu", "");
}
} // namespace ts::machine::ppc
