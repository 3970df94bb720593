//===- Printers.h - The analyses, for people --------------------*- C++ -*-===//
#ifndef TS_ANALYSIS_PRINTERS_H
#define TS_ANALYSIS_PRINTERS_H

#include "ts/IR/Module.h"

namespace ts {
/// These two name the blocks as the IR's text does.
void printDominatorTree(const Function &F, raw_ostream &OS);
void printLoops(const Function &F, raw_ostream &OS);

/// Prints \p M with a comment on each value and assertion: what RangeAnalysis
/// finds of it.
void printRanges(const Module &M, raw_ostream &OS);
/// The same for each value of up to 64 bits: its trits and its signed bounds.
void printKnownBits(const Module &M, raw_ostream &OS);
} // namespace ts

#endif // TS_ANALYSIS_PRINTERS_H
