//===- Bytecode.h - IR flattened for the interpreter ------------*- C++ -*-===//
#ifndef TS_LIB_INTERPRETER_BYTECODE_H
#define TS_LIB_INTERPRETER_BYTECODE_H

#include "ts/IR/Module.h"

namespace ts {
enum class Action : uint8_t {
  // These have a fast path for small operands; Evaluate is the rest.
  AddInt,
  SubInt,
  MulInt,
  AddBits,
  SubBits,
  MulBits,
  Eq,
  Ne,
  Lt,
  Le,
  Gt,
  Ge,
  And,
  Or,
  Xor,
  NotBool,
  ULt,
  ULe,
  Shl,
  LShr,
  AShr,
  Divide,
  Remainder,
  SExt,
  ZExt,
  Trunc,
  Evaluate,
  Access,
  /// Any instruction on memory but a call, or a comparison of pointers.
  UseMemory,
  Select,
  Move,
  Load,
  Store,
  Input,
  Havoc,
  Assume,
  Assert,
  Step,
  Iterate,
  Observe,
  /// The run is past the phis of a cut point.
  Arrive,
  Jump,
  Branch,
  Call,
  CallPointer,
  Return,
  Abort
};

/// Operands are registers of the current frame, except for the index of a
/// global (A of a load, Result of a store) and for positions in the code.
struct Command {
  Action What;
  /// 64 less the width, for arithmetic that wraps; the operand's, for ZExt.
  uint8_t Shift = 0;
  uint32_t Result = 0, A = 0, B = 0;
  const Instruction *Source = nullptr;
};

struct Routine {
  uint32_t Start = 0;
  /// A fresh frame. A value's register is its id; then come the locals, and
  /// scratch registers.
  std::vector<BigInt> Registers;
};

/// For each block, whether a jump leads back to it. Every cycle has such a one.
SmallVector<bool, 128> findCutPoints(const Function &F);

struct Bytecode {
  Bytecode(const Module &M, function_ref<bool(const Instruction &)> IsWatched);

  std::vector<Command> Code;
  /// The entry is the first.
  std::vector<Routine> Routines;
  /// The position of each function among them.
  llvm::SmallDenseMap<const Function *, uint32_t> Numbers;
};
} // namespace ts

#endif // TS_LIB_INTERPRETER_BYTECODE_H
