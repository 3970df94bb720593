//===- PPC.h - What the rules for PowerPC share -----------------*- C++ -*-===//
#ifndef TS_LIB_FRONTEND_MACHINE_PPC_H
#define TS_LIB_FRONTEND_MACHINE_PPC_H

#include "../Emitter.h"

namespace ts::machine {
class Disassembler;

namespace ppc {
constexpr Register LR = 32, CTR = 33;
constexpr Register SummaryOverflow = 34, Overflow = 35, Carry = 36;
/// Eight fields of four bits: less, greater, equal and summary overflow.
constexpr Register FirstCondition = 37;
constexpr Register FirstFloat = 69;

/// Operands are numbered as in LLVM.
class PPCEmitter : public Emitter {
public:
  PPCEmitter(const MachineInstruction &I, Environment &Env,
             const Disassembler &MC);

  /// An immediate, or the number of a register within its class.
  uint32_t number(unsigned Index) const { return Operands[Index]; }
  Expr signedHalf(unsigned Index) {
    return word(static_cast<int16_t>(number(Index)));
  }
  Expr get(unsigned Index) { return read(number(Index)); }
  /// As a base, r0 means zero.
  Expr getBase(unsigned Index) { return number(Index) ? get(Index) : word(0); }
  Expr getFloat(unsigned Index) { return read(FirstFloat + number(Index)); }
  /// Writes operand 0 and, in a record form, compares \p Result with zero.
  /// \p Overflows is for the forms that track it.
  void setResult(Expr Result, Expr Overflows = {});
  /// Writes the four bits of a condition field.
  void setField(unsigned Field, ArrayRef<Expr> Bits);

private:
  SmallVector<uint32_t, 6> Operands;
  bool Records;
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
void addArithmeticRules(Rules &Table);
void addControlRules(Rules &Table);
void addFloatRules(Rules &Table);
void addMemoryRules(Rules &Table);

/// The `bool` that decides a branch or trap; null if there is none.
Expr liftCondition(PPCEmitter &E);
/// Registers hold only doubles, so loads and stores of singles convert.
Expr widenSingle(Expr Single);
Expr narrowDouble(PPCEmitter &E, Expr Double);

std::unique_ptr<Lifter> createLifter(const Description &Target);
} // namespace ppc
} // namespace ts::machine

#endif // TS_LIB_FRONTEND_MACHINE_PPC_H
