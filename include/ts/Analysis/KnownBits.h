//===- KnownBits.h - Showing the bits that are known ------------*- C++ -*-===//
#ifndef TS_ANALYSIS_KNOWNBITS_H
#define TS_ANALYSIS_KNOWNBITS_H

#include "ts/IR/Module.h"

namespace ts {
/// Prints \p M with a comment on each value of up to 64 bits: its trits and its
/// signed bounds, as RangeAnalysis finds them.
void printKnownBits(const Module &M, raw_ostream &OS);
} // namespace ts

#endif // TS_ANALYSIS_KNOWNBITS_H
