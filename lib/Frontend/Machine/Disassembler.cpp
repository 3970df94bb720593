//===- Disassembler.cpp - LLVM's decoder and printer ----------------------===//

#include "Disassembler.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/MC/MCAsmInfo.h"
#include "llvm/MC/MCContext.h"
#include "llvm/MC/MCDisassembler/MCDisassembler.h"
#include "llvm/MC/MCInstPrinter.h"
#include "llvm/MC/MCSubtargetInfo.h"
#include "llvm/MC/MCTargetOptions.h"
#include "llvm/MC/TargetRegistry.h"
#include "llvm/Support/TargetSelect.h"

namespace ts::machine {
struct Disassembler::Parts {
  std::unique_ptr<llvm::MCRegisterInfo> Registers;
  std::unique_ptr<llvm::MCInstrInfo> Instructions;
  std::unique_ptr<llvm::MCAsmInfo> Syntax;
  std::unique_ptr<llvm::MCSubtargetInfo> Subtarget;
  std::unique_ptr<llvm::MCContext> Context;
  std::unique_ptr<llvm::MCDisassembler> Decoder;
  std::unique_ptr<llvm::MCInstPrinter> Printer;
};

static const llvm::Target &findLLVMTarget(StringRef Triple) {
  [[maybe_unused]] static const bool Registered = [] {
#define TS_LLVM_TARGET(Name)                                                   \
  LLVMInitialize##Name##TargetInfo();                                          \
  LLVMInitialize##Name##TargetMC();                                            \
  LLVMInitialize##Name##Disassembler();
#include "ts/Frontend/Machine/Targets.def"
    return true;
  }();
  std::string Error;
  return *llvm::TargetRegistry::lookupTarget(Triple, Error);
}

Disassembler::Disassembler(StringRef Triple, StringRef Features)
    : MC(std::make_unique<Parts>()) {
  const llvm::Target &T = findLLVMTarget(Triple);
  llvm::Triple Parsed(Triple);
  MC->Registers.reset(T.createMCRegInfo(Triple));
  MC->Instructions.reset(T.createMCInstrInfo());
  MC->Syntax.reset(
      T.createMCAsmInfo(*MC->Registers, Triple, llvm::MCTargetOptions()));
  MC->Subtarget.reset(T.createMCSubtargetInfo(Triple, "", Features));
  MC->Context = std::make_unique<llvm::MCContext>(
      Parsed, MC->Syntax.get(), MC->Registers.get(), MC->Subtarget.get());
  MC->Decoder.reset(T.createMCDisassembler(*MC->Subtarget, *MC->Context));
  MC->Printer.reset(T.createMCInstPrinter(Parsed, 0, *MC->Syntax,
                                          *MC->Instructions, *MC->Registers));
  MC->Printer->setPrintBranchImmAsAddress(true);
}

Disassembler::~Disassembler() = default;

bool Disassembler::decode(ArrayRef<uint8_t> Bytes, llvm::MCInst &Result,
                          bool IsKnownGood) {
  uint64_t Size = 0;
  auto Status =
      MC->Decoder->getInstruction(Result, Size, Bytes, 0, llvm::nulls());
  return Size == Bytes.size() &&
         (Status == llvm::MCDisassembler::Success ||
          (IsKnownGood && Status == llvm::MCDisassembler::SoftFail));
}

std::string Disassembler::print(const MachineInstruction &I, uint64_t Address) {
  if (!I.IsValid)
    return "<invalid>";
  std::string Text;
  llvm::raw_string_ostream Out(Text);
  MC->Printer->printInst(&I.Inst, Address, "", *MC->Subtarget, Out);
  std::replace(Text.begin(), Text.end(), '\t', ' ');
  return StringRef(Text).trim().str();
}

StringRef Disassembler::getOpcodeName(const MachineInstruction &I) const {
  return I.IsValid ? MC->Instructions->getName(I.Inst.getOpcode()) : "";
}

/// LLVM names general registers alike on all targets, and numbers them as
/// their encodings do.
static bool isGeneralName(StringRef Name) {
  return Name == "SP" || Name == "LR" || Name == "FP" ||
         (StringRef("RWX").contains(Name.front()) && Name.size() > 1 &&
          llvm::all_of(Name.drop_front(), llvm::isDigit));
}

std::optional<Mentions>
Disassembler::listMentions(const MachineInstruction &I) const {
  if (!I.IsValid)
    return std::nullopt;
  const llvm::MCRegisterInfo &Registers = *MC->Registers;
  const llvm::MCInstrDesc &Form = MC->Instructions->get(I.Inst.getOpcode());
  if (Form.isBranch() || Form.isCall() || Form.isReturn() ||
      llvm::any_of(Form.operands(), [](const llvm::MCOperandInfo &Role) {
        return Role.OperandType == llvm::MCOI::OPERAND_PCREL;
      }))
    return std::nullopt;
  Mentions Found;
  for (auto [Index, Operand] : llvm::enumerate(I.Inst)) {
    if (!Operand.isReg() || !Operand.getReg())
      continue;
    for (llvm::MCPhysReg Part : Registers.subregs_inclusive(Operand.getReg())) {
      StringRef Name = Registers.getName(Part);
      if (Name == "PC")
        return std::nullopt;
      if (isGeneralName(Name))
        (Index < Form.getNumDefs() ? Found.Written : Found.Read)
            .push_back(Registers.getEncodingValue(Part));
    }
  }
  return Found;
}

const llvm::MCInstrInfo &Disassembler::getInstructions() const {
  return *MC->Instructions;
}

const llvm::MCRegisterInfo &Disassembler::getRegisters() const {
  return *MC->Registers;
}
} // namespace ts::machine
