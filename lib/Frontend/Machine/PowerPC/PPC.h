//===- PPC.h - What the rules for PowerPC share -----------------*- C++ -*-===//
#ifndef TS_LIB_FRONTEND_MACHINE_PPC_H
#define TS_LIB_FRONTEND_MACHINE_PPC_H

#include "../Emitter.h"
#include "../Lanes.h"

namespace ts::machine {
class Disassembler;

namespace ppc {
constexpr Register LR = 32, CTR = 33;
constexpr Register SummaryOverflow = 34, Overflow = 35, Carry = 36;
/// Eight fields of four bits: less, greater, equal and summary overflow.
constexpr Register FirstCondition = 37;
constexpr Register FirstFloat = 69, Monitor = 101;
/// Only with 64 bits: the other halves of vs0 to vs31, whose high ones are the
/// floating-point registers; then both halves of vs32 to vs63, or v0 to v31.
constexpr Register FirstLowHalf = 102, FirstVector = 134;

constexpr Register getHighHalf(unsigned Number) {
  return Number < 32 ? FirstFloat + Number : FirstVector + 2 * (Number - 32);
}
constexpr Register getLowHalf(unsigned Number) {
  return Number < 32 ? FirstLowHalf + Number : getHighHalf(Number) + 1;
}

/// Operands are numbered as in LLVM.
class PPCEmitter : public Emitter {
public:
  PPCEmitter(const Description &Target, const MachineInstruction &I,
             Environment &Env, const Disassembler &MC);
  /// The `bool` that decides a branch, a trap or a conditional store.
  Expr liftGuard();

  /// An immediate, or the number of a register within its class.
  uint32_t number(unsigned Index) const { return Operands[Index]; }
  Expr signedHalf(unsigned Index) {
    return word(static_cast<int16_t>(number(Index)));
  }
  Expr get(unsigned Index) { return read(number(Index)); }
  /// The low \p Width bits.
  Expr get(unsigned Index, unsigned Width) { return resize(get(Index), Width); }
  /// As a base, r0 means zero.
  Expr getBase(unsigned Index) { return number(Index) ? get(Index) : word(0); }
  /// Of a load or store. Some distances leave their low bits to the opcode.
  Expr getAddress(bool IsIndexed, unsigned LowBitsOfOpcode = 0);
  /// The numbers of the registers in an instruction of VSX.
  unsigned getXT() const { return field(0, 1) << 5 | field(21, 5); }
  unsigned getXA() const { return field(2, 1) << 5 | field(16, 5); }
  unsigned getXB() const { return field(1, 1) << 5 | field(11, 5); }
  /// Writes operand 0, extended with zeros, and in a record form compares that
  /// with zero.
  /// \p Overflows is for the forms that track it.
  void setResult(Expr Result, Expr Overflows = {});
  /// Writes the four bits of a condition field.
  void setField(unsigned Field, ArrayRef<Expr> Bits);

  const StringRef Opcode;

private:
  SmallVector<uint32_t, 6> Operands;
};

/// The same eight operations exist on words and on condition bits.
struct BitwiseForm {
  StringRef Name;
  Op Operation;
  bool InvertsSecond = false, InvertsResult = false;

  Expr emit(Expr A, Expr B) const {
    Expr Result = machine::emit(Operation, A, InvertsSecond ? ~B : B);
    return InvertsResult ? ~Result : Result;
  }
};
inline constexpr BitwiseForm BitwiseForms[] = {{"AND", Op::And},
                                               {"OR", Op::Or},
                                               {"XOR", Op::Xor},
                                               {"ANDC", Op::And, true},
                                               {"ORC", Op::Or, true},
                                               {"NAND", Op::And, false, true},
                                               {"NOR", Op::Or, false, true},
                                               {"EQV", Op::Xor, false, true}};

using Rules = RuleTable<PPCEmitter>;
void addArithmeticRules(Rules &Table, unsigned WordBits);
void addControlRules(Rules &Table, unsigned WordBits);
void addFloatRules(Rules &Table, unsigned WordBits);
void addMemoryRules(Rules &Table, unsigned WordBits);
void addRotateRules(Rules &Table, unsigned WordBits);
void addVectorRules(Rules &Table);

/// Registers hold only doubles, so loads and stores of singles convert.
Expr widenSingle(Expr Single);
Expr narrowDouble(PPCEmitter &E, Expr Double);

std::unique_ptr<Lifter> createLifter(const Description &Target);
} // namespace ppc
} // namespace ts::machine

#endif // TS_LIB_FRONTEND_MACHINE_PPC_H
