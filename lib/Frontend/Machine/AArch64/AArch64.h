//===- AArch64.h - What the rules for AArch64 share -------------*- C++ -*-===//
#ifndef TS_LIB_FRONTEND_MACHINE_AARCH64_H
#define TS_LIB_FRONTEND_MACHINE_AARCH64_H

#include "../Flags.h"
#include "../Lanes.h"

namespace ts::machine {
class Disassembler;

namespace aarch64 {
constexpr Register LR = 30, SP = 31;
/// The four of Flags.
constexpr Register FirstFlag = 32, Carry = 34;
constexpr Register ThreadPointer = 36, FloatControl = 37, Monitor = 38;
/// The two halves of v0 to v31, low half first.
constexpr Register FirstVector = 39;

/// Where an encoding has the number of a register.
enum Field : uint8_t {
  Rd = 0,
  Rt = 0,
  Rn = 5,
  Ra = 10,
  Rt2 = 10,
  Rm = 16,
  Rs = 16
};

/// LLVM's opcode tells the form. The encodings are regular, so the operands
/// come from there.
class A64Emitter : public Emitter {
public:
  A64Emitter(const Description &Target, const MachineInstruction &I,
             Environment &Env, const Disassembler &MC);
  Expr liftGuard();

  unsigned number(Field F) const { return field(F, 5); }
  /// Of an operation on general registers, and of one on vectors.
  unsigned getWidth() const { return field(31, 1) ? 64 : 32; }
  unsigned getVectorWidth() const { return field(30, 1) ? 128 : 64; }

  /// Number 31 is zero here, and the stack pointer in the other two. A narrow
  /// result is extended with zeros.
  Expr get(Field F, unsigned Width);
  Expr get(Field F) { return get(F, getWidth()); }
  void set(Field F, Expr E);
  Expr getOrSP(Field F, unsigned Width = 64) {
    return resize(read(number(F)), Width);
  }
  void setOrSP(Field F, Expr E) { write(number(F), extend(E, 64)); }
  /// Rm, extended as bits 13 to 15 say.
  Expr getExtended(unsigned Width);

  /// The low \p Width bits of a vector register, whose number wraps.
  Lanes getVector(unsigned Number, unsigned LaneWidth, unsigned Width);
  /// Clears the rest of the register.
  void setVector(unsigned Number, ArrayRef<Expr> Result);
  Expr getLane(unsigned Number, unsigned LaneWidth, unsigned Index);
  /// Keeps the rest of the register.
  void setLane(unsigned Number, unsigned Index, Expr E);
  Expr getScalar(Field F, unsigned Width) {
    return getLane(number(F), Width, 0);
  }
  void setScalar(Expr E) { setVector(number(Rd), E); }

  Expr test(unsigned Condition) {
    return testCondition(*this, FirstFlag, Condition);
  }
  /// \p IfHolds, or else the flags that the instruction has.
  void setFlagsConditionally(const Flags &IfHolds);

  const StringRef Opcode;
};

using Rules = RuleTable<A64Emitter>;
void addArithmeticRules(Rules &Table);
void addControlRules(Rules &Table);
void addFloatRules(Rules &Table);
void addMemoryRules(Rules &Table);
void addShuffleRules(Rules &Table);
void addVectorRules(Rules &Table);

/// How LLVM's names end, for integer lanes of up to 32 bits and of all sizes.
inline constexpr StringRef NarrowLanes = "v{8i8,16i8,4i16,8i16,2i32,4i32}",
                           AllLanes = "v{8i8,16i8,4i16,8i16,2i32,4i32,2i64}",
                           AllLanesOrOne =
                               "v{8i8,16i8,4i16,8i16,2i32,4i32,2i64,1i64}";

std::unique_ptr<Lifter> createLifter(const Description &Target);
} // namespace aarch64
} // namespace ts::machine

#endif // TS_LIB_FRONTEND_MACHINE_AARCH64_H
