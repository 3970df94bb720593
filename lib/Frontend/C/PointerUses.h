//===- PointerUses.h - What a function does with a pointer ------*- C++ -*-===//
#ifndef TS_LIB_FRONTEND_C_POINTERUSES_H
#define TS_LIB_FRONTEND_C_POINTERUSES_H

#include "ts/IR/Module.h"

namespace ts::c {
struct PointerUse {
  Instruction *User;
  Value *Pointer;
  /// Null if the pointer is passed on, and so may reach all of its object.
  Value *Length;
  bool Writes;
};

/// Of the pointers that \p F computes from \p Roots. To pass one on counts as a
/// write if \p IsWritable.
std::vector<PointerUse> findUses(Function &F, ArrayRef<Value *> Roots,
                                 bool IsWritable);
} // namespace ts::c

#endif // TS_LIB_FRONTEND_C_POINTERUSES_H
