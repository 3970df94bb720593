//===- TailCalls.h - Recursion as a loop ------------------------*- C++ -*-===//
#ifndef TS_LIB_EQUIV_PAIR_TAILCALLS_H
#define TS_LIB_EQUIV_PAIR_TAILCALLS_H

#include "ts/IR/Module.h"

namespace ts::equiv {
/// Turns into a jump each call of \p F by itself whose result is returned as it
/// is, or after one kind of associative operation, as in `n * f(n - 1)`.
void eliminateTailCalls(Function &F);
} // namespace ts::equiv

#endif // TS_LIB_EQUIV_PAIR_TAILCALLS_H
