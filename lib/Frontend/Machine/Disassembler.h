//===- Disassembler.h - LLVM's decoder and printer --------------*- C++ -*-===//
#ifndef TS_LIB_FRONTEND_MACHINE_DISASSEMBLER_H
#define TS_LIB_FRONTEND_MACHINE_DISASSEMBLER_H

#include "ts/Frontend/Machine/Lifter.h"
#include "llvm/MC/MCInstrInfo.h"
#include "llvm/MC/MCRegisterInfo.h"

namespace ts::machine {
/// One instruction set of one target.
class Disassembler {
public:
  Disassembler(StringRef Triple, StringRef Features);
  ~Disassembler();

  /// Whether \p Bytes start with an instruction that is defined, predictable
  /// as far as LLVM knows, and as long as they are.
  /// \p IsKnownGood overrules LLVM if it finds them unpredictable.
  bool decode(ArrayRef<uint8_t> Bytes, llvm::MCInst &Result,
              bool IsKnownGood = false);
  std::string print(const MachineInstruction &I, uint64_t Address);
  /// Empty if \p I is not valid.
  StringRef getOpcodeName(const MachineInstruction &I) const;
  /// For Lifter::listMentions.
  std::optional<Mentions> listMentions(const MachineInstruction &I) const;
  const llvm::MCInstrInfo &getInstructions() const;
  const llvm::MCRegisterInfo &getRegisters() const;

private:
  struct Parts;
  std::unique_ptr<Parts> MC;
};
} // namespace ts::machine

#endif // TS_LIB_FRONTEND_MACHINE_DISASSEMBLER_H
