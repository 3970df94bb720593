//===- RuleLifter.h - Lifting by a table of rules --------------*- C++ -*-===//
#ifndef TS_LIB_FRONTEND_MACHINE_RULELIFTER_H
#define TS_LIB_FRONTEND_MACHINE_RULELIFTER_H

#include "Disassembler.h"
#include "Emitter.h"
#include "llvm/Support/Endian.h"

namespace ts::machine {
/// An EmitterT is made from a target, an instruction, an environment and the
/// disassembler. Its liftGuard() gives null if there is none.
template <typename EmitterT> class RuleLifter : public Lifter {
public:
  RuleLifter(const Description &Target, const RuleTable<EmitterT> &Table,
             StringRef Triple, StringRef Features)
      : Target(Target), Table(Table), MC(Triple, Features) {}

  std::string print(const MachineInstruction &I) override {
    return MC.print(I, I.At.Address);
  }

  Value *liftGuard(const MachineInstruction &I, Environment &Env) override {
    if (!I.IsValid)
      return nullptr;
    EmitterT E(Target, I, Env, MC);
    Expr Guard = E.liftGuard();
    return E.finish().TheKind == Effect::Unsupported ? nullptr : Guard.V;
  }

  Effect lift(const MachineInstruction &I, Environment &Env) override {
    if (!I.IsValid)
      return {Effect::Unsupported};
    EmitterT E(Target, I, Env, MC);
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

protected:
  const Description &Target;
  const RuleTable<EmitterT> &Table;
  Disassembler MC;
};

/// For instructions of four bytes each.
template <typename EmitterT>
class WordLifter final : public RuleLifter<EmitterT> {
  using RuleLifter<EmitterT>::Target, RuleLifter<EmitterT>::MC;

public:
  using RuleLifter<EmitterT>::RuleLifter;

  MachineInstruction decode(ArrayRef<uint8_t> Bytes, Position At) override {
    MachineInstruction I{At, {Target.wrap(At.Address + 4)}};
    if (Bytes.size() >= 4 && At.Address % 4 == 0) {
      I.Encoding = llvm::support::endian::read32(
          Bytes.data(), Target.IsBigEndian ? llvm::endianness::big
                                           : llvm::endianness::little);
      I.IsValid = MC.decode(Bytes.take_front(4), I.Inst);
    }
    return I;
  }
};
} // namespace ts::machine

#endif // TS_LIB_FRONTEND_MACHINE_RULELIFTER_H
