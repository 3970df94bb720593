//===- Lifter.cpp - Decoding PowerPC --------------------------------------===//

#include "../Disassembler.h"
#include "PPC.h"
#include "llvm/Support/Endian.h"

namespace ts::machine::ppc {
PPCEmitter::PPCEmitter(const MachineInstruction &I, Environment &Env,
                       const Disassembler &MC)
    : Emitter(I, Env), Records(MC.getOpcodeName(I).ends_with("_rec")) {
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
  write(number(0), Result);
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

namespace {
class PPCLifter final : public Lifter {
public:
  PPCLifter() {
    addArithmeticRules(Table);
    addControlRules(Table);
    addFloatRules(Table);
    addMemoryRules(Table);
  }

  MachineInstruction decode(ArrayRef<uint8_t> Bytes, Position At) override {
    MachineInstruction I{At, {At.Address + 4}};
    if (Bytes.size() >= 4 && At.Address % 4 == 0) {
      I.Encoding = llvm::support::endian::read32be(Bytes.data());
      I.IsValid = MC.decode(Bytes.take_front(4), I.Inst);
    }
    return I;
  }

  std::string print(const MachineInstruction &I) override {
    return MC.print(I, I.At.Address);
  }

  Value *liftGuard(const MachineInstruction &I, Environment &Env) override {
    if (!I.IsValid)
      return nullptr;
    PPCEmitter E(I, Env, MC);
    Expr Guard = liftCondition(E);
    return E.finish().TheKind == Effect::Unsupported ? nullptr : Guard.V;
  }

  Effect lift(const MachineInstruction &I, Environment &Env) override {
    if (!I.IsValid)
      return {Effect::Unsupported};
    PPCEmitter E(I, Env, MC);
    return Table.run(getOpcodeName(I), E);
  }

  std::optional<Mentions>
  listMentions(const MachineInstruction &I) const override {
    return MC.listMentions(I);
  }

  StringRef getOpcodeName(const MachineInstruction &I) const override {
    return MC.getOpcodeName(I);
  }

  std::vector<StringRef> getSupportedOpcodes() const override {
    return Table.getNames();
  }

private:
  Disassembler MC{"powerpc-linux-gnu", ""};
  Rules Table;
};
} // namespace

std::unique_ptr<Lifter> createLifter(const Description &) {
  return std::make_unique<PPCLifter>();
}
} // namespace ts::machine::ppc
