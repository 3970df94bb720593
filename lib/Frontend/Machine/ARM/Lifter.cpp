//===- Lifter.cpp - Decoding ARM and Thumb --------------------------------===//

#include "../RuleLifter.h"
#include "ARM.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Endian.h"

namespace ts::machine::arm {
static Operand readOperand(const llvm::MCOperand &Given,
                           const llvm::MCRegisterInfo &Registers) {
  if (Given.isImm())
    return {Operand::Immediate, static_cast<uint32_t>(Given.getImm())};
  if (!Given.getReg())
    return {};
  // Names are like R1, SP, S1, D1, Q1, and D1_D2 for a pair.
  StringRef Name = Registers.getName(Given.getReg());
  unsigned Number = Registers.getEncodingValue(Given.getReg());
  size_t Size = StringRef("SDQ").find(Name[0]);
  if (Size != StringRef::npos && llvm::isDigit(Name[1]))
    return {Operand::Float, FirstFloat + (Number << Size),
            static_cast<unsigned>(1 + Name.count('_')) << Size};
  return {Name.size() <= 3 ? Operand::General : Operand::Other, Number};
}

/// A pair of general registers, as R0_R1, counts as two operands.
static void addOperand(SmallVectorImpl<Operand> &Operands,
                       const llvm::MCOperand &Given,
                       const llvm::MCRegisterInfo &Registers) {
  Operand Read = readOperand(Given, Registers);
  if (Read.TheKind == Operand::Other &&
      Registers.getName(Given.getReg())[0] == 'R')
    Operands.append(
        {{Operand::General, Read.Number}, {Operand::General, Read.Number + 1}});
  else
    Operands.push_back(Read);
}

ARMEmitter::ARMEmitter(const Description &Target, const MachineInstruction &I,
                       Environment &Env, const Disassembler &MC)
    : Emitter(Target, I, Env), Opcode(MC.getOpcodeName(I)) {
  auto Roles = MC.getInstructions().get(I.Inst.getOpcode()).operands();
  for (auto [Index, Given] : llvm::enumerate(I.Inst)) {
    bool HasRole = Index < Roles.size();
    if (HasRole && Roles[Index].isOptionalDef())
      SetsFlags = Given.isReg() && Given.getReg();
    else if (!HasRole || !Roles[Index].isPredicate())
      addOperand(Operands, Given, MC.getRegisters());
    else if (Given.isImm())
      Condition = Given.getImm();
  }
  if (I.At.ITState)
    Condition = I.At.ITState >> 4;
  else if (!isThumb())
    Condition = std::min(field(28, 4), Always);
}

Expr ARMEmitter::liftGuard() { return liftCondition(*this, Opcode); }

Expr ARMEmitter::getOrPC(unsigned Index) {
  require(Operands[Index].TheKind == Operand::General);
  return isPC(Index) ? word(getPC()) : read(number(Index));
}

Expr ARMEmitter::getBase(unsigned Index) {
  return isPC(Index) ? word(getPC() & ~3u) : get(Index);
}

Expr ARMEmitter::get(unsigned Index) {
  require(!isPC(Index));
  return getOrPC(Index);
}

void ARMEmitter::set(unsigned Index, Expr E) {
  require(Operands[Index].TheKind == Operand::General && !isPC(Index));
  write(number(Index), E);
}

void ARMEmitter::jump(Expr Target) {
  // Only the last instruction of an IT block may branch.
  require(!I.Next.ITState);
  leave(Effect::Jump, Target);
}

void ARMEmitter::call(Expr Target) {
  require(!I.Next.ITState);
  write(LR, word(I.Next.getPointer()));
  leave(Effect::Call, Target);
}

void addWithThumb(Rules &Table, const Twine &Name, const Rules::Rule &R) {
  Table.add(Name + " t2" + Name, R);
}

/// LLVM overlooks some bits that should be zero, or should repeat others.
static bool hasUnpredictableBits(const MachineInstruction &I) {
  auto Is = [&](uint32_t Mask, uint32_t Bits) {
    return (I.Encoding & Mask) == Bits;
  };
  if (I.At.IsThumb) {
    bool IsShiftedData = Is(0xfe000000, 0xea000000);
    bool IsExtension = Is(0xff80f080, 0xfa00f080);
    bool IsBitField = Is(0xfb108000, 0xf3000000);
    bool IsReversalOrCount = Is(0xffd0f0c0, 0xfa90f080);
    return (IsShiftedData && !Is(1 << 15, 0)) ||
           (IsExtension && !Is(1 << 6, 0)) ||
           (IsBitField && !Is(1 << 26 | 1 << 5, 0)) ||
           (IsReversalOrCount && !Is(0xf, I.Encoding >> 16 & 0xf));
  }
  if (Is(0xf0000000, 0xf0000000))
    return false;
  bool IsIndexedMode3 = Is(0x0e400090, 0x90) && !Is(0x60, 0);
  bool IsHalfProduct = Is(0x0ff00090, 0x01600080) || Is(0x0ff000b0, 0x012000a0);
  bool IsMove = Is(0x0fa00ff0, 0x01a00000);
  return (IsIndexedMode3 && !Is(0xf00, 0)) ||
         (IsHalfProduct && !Is(0xf000, 0)) || (IsMove && !Is(0xf0000, 0));
}

static Rules makeRules(bool IsMicrocontroller) {
  Rules Table;
  for (auto *Add : {addArithmeticRules, addControlRules, addFloatRules,
                    addMediaRules, addMemoryRules})
    Add(Table);
  if (IsMicrocontroller)
    addMicrocontrollerRules(Table);
  return Table;
}

namespace {
/// The disassembler that it inherits is for Thumb.
class ARMLifter final : public RuleLifter<ARMEmitter> {
public:
  ARMLifter(const Description &Target, const Rules &Table, StringRef Triple,
            StringRef Features)
      : RuleLifter(Target, Table, Triple, Features) {
    if (!Target.IsThumbOnly)
      ARM.emplace("armv7a-linux-gnueabihf", Features);
  }

  MachineInstruction decode(ArrayRef<uint8_t> Bytes, Position At) override {
    MachineInstruction I{At, At};
    if (At.IsThumb) {
      decodeThumb(Bytes, I);
      return I;
    }
    I.Next.Address += 4;
    if (ARM && Bytes.size() >= 4 && At.Address % 4 == 0) {
      I.Encoding = llvm::support::endian::read32le(Bytes.data());
      I.IsValid =
          ARM->decode(Bytes.take_front(4), I.Inst) && !hasUnpredictableBits(I);
    }
    return I;
  }

  std::string print(const MachineInstruction &I) override {
    return (I.At.IsThumb || !ARM ? MC : *ARM).print(I, I.At.Address);
  }

private:
  void decodeThumb(ArrayRef<uint8_t> Bytes, MachineInstruction &I);
  /// Decodes a hint or an IT instruction, for its effect on LLVM's state.
  void feed(uint8_t LowByte) {
    llvm::MCInst Ignored;
    MC.decode({LowByte, 0xbf}, Ignored);
  }

  std::optional<Disassembler> ARM;
};
} // namespace

/// `strd r4, r5, [sp, #-8]!`, which LLVM takes to be unpredictable.
static bool isPushOfPair(uint32_t Encoding) {
  auto IsPlain = [&](unsigned Low) {
    unsigned R = Encoding >> Low & 15;
    return R != SP && R != PC;
  };
  return Encoding >> 16 == 0xe96d && IsPlain(12) && IsPlain(8);
}

void ARMLifter::decodeThumb(ArrayRef<uint8_t> Bytes, MachineInstruction &I) {
  using llvm::support::endian::read16le;
  unsigned Size = Bytes.size() >= 2 && Bytes[1] >= 0xe8 ? 4 : 2;
  uint8_t State = I.At.ITState;
  I.Next.Address += Size;
  I.Next.ITState = State & 7 ? (State & 0xe0) | (State << 1 & 0x1f) : 0;
  if (Bytes.size() < Size || I.At.Address % 2)
    return;
  I.Encoding = read16le(Bytes.data());
  if (Size == 4)
    I.Encoding = I.Encoding << 16 | read16le(Bytes.data() + 2);

  bool IsIT = I.Encoding >> 8 == 0xbf && (I.Encoding & 0xf);
  if (IsIT) {
    // Blocks do not nest, and "always" has no opposite.
    if (State || Bytes[0] >= 0xf0 ||
        (Bytes[0] >= 0xe0 && !llvm::isPowerOf2_32(Bytes[0] & 0xf)))
      return;
    I.Next.ITState = Bytes[0];
  }

  // LLVM keeps an IT state between calls. Give it a block of this instruction
  // alone, and then use up whatever is left with nops.
  if (State)
    feed((State & 0xf0) | 8);
  I.IsValid =
      MC.decode(Bytes.take_front(Size), I.Inst, isPushOfPair(I.Encoding)) &&
      !hasUnpredictableBits(I);
  for (unsigned Left = IsIT ? 4 : State != 0; Left; --Left)
    feed(0);

  // In a block these ignore the condition, or are unpredictable.
  if (State && llvm::is_contained<StringRef>({"tBKPT", "tMOVSr", "tCBZ",
                                              "tCBNZ", "tBcc", "t2Bcc", "tCPS"},
                                             getOpcodeName(I)))
    I.IsValid = false;
}

std::unique_ptr<Lifter> createLifter(const Description &Target) {
  // ARMv8-M has all that the earlier microcontrollers have.
  if (Target.IsThumbOnly) {
    static const Rules Table = makeRules(/*IsMicrocontroller=*/true);
    return std::make_unique<ARMLifter>(Target, Table, "thumbv8m.main-none-eabi",
                                       "+dsp,+fp-armv8d16");
  }
  static const Rules Table = makeRules(/*IsMicrocontroller=*/false);
  return std::make_unique<ARMLifter>(Target, Table, "thumbv7a-linux-gnueabihf",
                                     "+vfp4,+neon,+hwdiv,+hwdiv-arm,+mp");
}
} // namespace ts::machine::arm
