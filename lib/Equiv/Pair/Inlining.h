//===- Inlining.h - Which calls become part of their callers ----*- C++ -*-===//
#ifndef TS_LIB_EQUIV_PAIR_INLINING_H
#define TS_LIB_EQUIV_PAIR_INLINING_H

#include "ts/Equiv/Equiv.h"
#include "llvm/ADT/StringSet.h"

namespace ts::equiv {
/// It is made for both sides at once, so that what stays a function has a
/// counterpart.
struct InliningPlan {
  explicit InliningPlan(PerSide<const Module *> Modules);

  /// Whether that side's tail calls become jumps, as the other side does not
  /// recurse.
  PerSide<bool> PrefersLoops;
  /// The functions that stay, since copies of them would grow out of bounds.
  llvm::StringSet<> Kept;
};
} // namespace ts::equiv

#endif
