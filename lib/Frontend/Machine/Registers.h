//===- Registers.h - The numbers of the registers ---------------*- C++ -*-===//
#ifndef TS_LIB_FRONTEND_MACHINE_REGISTERS_H
#define TS_LIB_FRONTEND_MACHINE_REGISTERS_H

#include "ts/Frontend/Machine/Description.h"

namespace ts::machine {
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
} // namespace arm

namespace ppc {
constexpr Register LR = 32, CTR = 33;
constexpr Register SummaryOverflow = 34, Overflow = 35, Carry = 36;
/// Eight fields of four bits: less, greater, equal and summary overflow.
constexpr Register FirstCondition = 37;
constexpr Register FirstFloat = 69;
} // namespace ppc
} // namespace ts::machine

#endif // TS_LIB_FRONTEND_MACHINE_REGISTERS_H
