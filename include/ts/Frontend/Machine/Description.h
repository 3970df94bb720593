//===- Description.h - Registers and conventions ----------------*- C++ -*-===//
#ifndef TS_FRONTEND_MACHINE_DESCRIPTION_H
#define TS_FRONTEND_MACHINE_DESCRIPTION_H

#include "ts/IR/Value.h"
#include <vector>

namespace ts::machine {
/// ARMv7-A with Thumb-2, little-endian; and 32-bit PowerPC, big-endian.
enum class Architecture : uint8_t { ARM, PPC32 };

/// An index into Description::Registers. The general registers come first, by
/// number. The program counter is not among them.
using Register = unsigned;

struct RegisterInfo {
  std::string Name;
  /// `bool` for a flag, `i64` for PowerPC's floating point, or else `i32`.
  Type Ty;
};

/// The state of a processor in user mode, and the conventions of Linux on it.
struct Description {
  Architecture Arch;
  bool IsBigEndian;
  std::vector<RegisterInfo> Registers;
  Register StackPointer, LinkRegister;
  /// In order. The second result is the other half of a 64-bit one.
  std::vector<Register> Arguments, Results;
  std::vector<Register> FloatArguments, FloatResults;
  /// Where further arguments begin, from the stack pointer at the call.
  unsigned StackArgumentOffset = 0;
  /// What a call keeps, besides the stack pointer.
  std::vector<Register> CalleeSaved;
  Register SystemCallNumber;
  std::vector<Register> SystemCallArguments;
  /// What a system call may change, with its result first.
  std::vector<Register> SystemCallResults;
};

const Description &describe(Architecture Arch);
} // namespace ts::machine

#endif // TS_FRONTEND_MACHINE_DESCRIPTION_H
