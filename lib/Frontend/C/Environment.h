//===- Environment.h - What lies outside the program ------------*- C++ -*-===//
#ifndef TS_LIB_FRONTEND_C_ENVIRONMENT_H
#define TS_LIB_FRONTEND_C_ENVIRONMENT_H

#include "Linker.h"

namespace ts::c {
/// Whether a function of this name with no body only gives any value.
bool isInputFunction(StringRef Name);

/// Makes \p Start call \p Entry, with objects for its pointers to point to.
void writeStart(Linker &Whole, const clang::FunctionDecl &Entry,
                Function &Start);
/// Has each of Linker::UnknownCalls write what it can reach.
void addEffectsOfUnknownCalls(Linker &Whole);
/// Its counterpart: says which slots events can reach, as ReachedFromOutside
/// describes, and has errno follow from the calls that may write it.
void addEffectsForComparison(Linker &Whole);
void listWhatOutsideReaches(Linker &Whole);
/// Tells the user if a function with no body could change the program's state
/// by name, which a proof does not cover.
void warnOfExports(Linker &Whole);
/// Writes TypesOfGlobals.
void listTypesOfGlobals(Linker &Whole);
/// Keeps up what a comparison of pointers to the heap has asked to know.
void trackReuseOfAddresses(Module &M);

/// Looks for a leak where a run ends: by returning from the entry, or not.
void checkForLeaks(Linker &Whole, IRBuilder &B, bool HasReturned);
/// Where no run can end, a block that is lost would never be noticed.
void doubtEndlessRuns(Linker &Whole);
} // namespace ts::c

#endif // TS_LIB_FRONTEND_C_ENVIRONMENT_H
