//===- Terminators.h - Invariants about the ends of strings -----*- C++ -*-===//
#ifndef TS_INFER_TERMINATORS_H
#define TS_INFER_TERMINATORS_H

#include "ts/Infer/LoopView.h"

namespace ts {
/// For each zero byte that the program writes before the loop: that it is still
/// there, and that the loop's counters and indices have not passed it.
std::vector<Term> guessAboutTerminators(Problem &P, const LoopView &View);
} // namespace ts

#endif
