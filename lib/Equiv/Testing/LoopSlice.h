//===- LoopSlice.h - What decides whether a loop ends -----------*- C++ -*-===//
#ifndef TS_LIB_EQUIV_TESTING_LOOPSLICE_H
#define TS_LIB_EQUIV_TESTING_LOOPSLICE_H

#include "Pair/Subject.h"

namespace ts::equiv {
/// The locations on which it depends whether a run at \p Header leaves its
/// loop. If it comes round with the same values in those, it never does.
llvm::BitVector findDeciding(const Routine &R, const BasicBlock &Header);
} // namespace ts::equiv

#endif // TS_LIB_EQUIV_TESTING_LOOPSLICE_H
