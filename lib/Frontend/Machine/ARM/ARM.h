//===- ARM.h - What the rules for ARM and Thumb share -----------*- C++ -*-===//
#ifndef TS_LIB_FRONTEND_MACHINE_ARM_H
#define TS_LIB_FRONTEND_MACHINE_ARM_H

#include "../Flags.h"

namespace ts::machine {
class Disassembler;

namespace arm {
constexpr Register SP = 13, LR = 14;
/// The number by which instructions name the program counter.
constexpr unsigned PC = 15;
/// Less is N xor V. Keeping it in place of V makes each signed condition one
/// comparison of the values that were compared.
constexpr Register Negative = 15, Zero = 16, Carry = 17, Less = 18;
/// The same four, of the last floating-point comparison.
constexpr Register FirstFloatFlag = 19;
constexpr Register FirstGE = 23, ThreadPointer = 27;
/// The 64 words of d0 to d31, low word first. The first 32 are s0 to s31.
constexpr Register FirstFloat = 28;
constexpr Register Monitor = 92;
/// Only on Cortex-M: the masks of interrupts, the number of the exception that
/// is being handled, the mode, and the stack pointer that is not in use.
constexpr Register PriorityMask = 93, BasePriority = 94, FaultMask = 95,
                   Exception = 96, Control = 97, OtherStack = 98;

/// LLVM's numbering, which it keeps in the operands.
enum class Shift : uint8_t { None, ASR, LSL, LSR, ROR, RRX };

struct Operand {
  enum Kind : uint8_t { Absent, Immediate, General, Float, Other };
  Kind TheKind = Absent;
  /// The immediate, the general register, or the first word of the others.
  uint32_t Number = 0;
  /// Of a floating-point or vector register.
  unsigned NumWords = 0;
};

/// Operands are numbered as in LLVM, without the condition and the S bit.
class ARMEmitter : public Emitter {
public:
  ARMEmitter(const Description &Target, const MachineInstruction &I,
             Environment &Env, const Disassembler &MC);

  Expr liftGuard();
  bool isThumb() const { return I.At.IsThumb; }
  uint32_t getPC() const { return I.At.Address + (isThumb() ? 4 : 8); }
  uint32_t number(unsigned Index) const { return Operands[Index].Number; }
  bool isPC(unsigned Index) const { return number(Index) == PC; }

  /// These two make the instruction unsupported if they meet the pc.
  Expr get(unsigned Index);
  void set(unsigned Index, Expr E);
  Expr getOrPC(unsigned Index);
  /// As getOrPC, with the pc aligned, as for a literal.
  Expr getBase(unsigned Index);
  /// \p Target includes the mode.
  void jump(Expr Target);
  void call(Expr Target);

  /// If the instruction has the S bit, sets N and Z for \p Result and keeps V.
  void updateSignAndZero(Expr Result);
  Expr shiftByConstant(Expr A, Shift Kind, unsigned Amount);

  const StringRef Opcode;
  SmallVector<Operand, 8> Operands;
  unsigned Condition = Always;
  bool SetsFlags = false;
  static constexpr unsigned Always = 14;
};

using Rules = RuleTable<ARMEmitter>;
void addArithmeticRules(Rules &Table);
void addControlRules(Rules &Table);
void addFloatRules(Rules &Table);
void addMediaRules(Rules &Table);
void addMemoryRules(Rules &Table);
/// These replace some of the others.
void addMicrocontrollerRules(Rules &Table);
/// What FPv5 adds to VFPv4.
void addRoundingRules(Rules &Table);

/// Adds \p Name for ARM, and Thumb-2's opcode of that name.
void addWithThumb(Rules &Table, const Twine &Name, const Rules::Rule &R);
/// The `bool` that decides whether the instruction runs; null if it always
/// does.
Expr liftCondition(ARMEmitter &E, StringRef Opcode);
/// An exclusive access, or one that acquires or releases.
void liftOrderedAccess(ARMEmitter &E, bool IsLoad, unsigned Bytes,
                       bool IsExclusive);
/// The guard of `strex`, under the \p Condition that it has, if any.
Expr liftExclusiveGuard(ARMEmitter &E, Expr Condition);

std::unique_ptr<Lifter> createLifter(const Description &Target);
} // namespace arm
} // namespace ts::machine

#endif // TS_LIB_FRONTEND_MACHINE_ARM_H
