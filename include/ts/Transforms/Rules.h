//===- Rules.h - The operator's tests, in a module --------------*- C++ -*-===//
#ifndef TS_TRANSFORMS_RULES_H
#define TS_TRANSFORMS_RULES_H

// Each conjunct of a rule is a monitor function of its own, so that a report
// can name the one that failed.

#include "ts/IR/Module.h"
#include "llvm/ADT/SetVector.h"

namespace ts {
/// A monitor with the result that \p Kind has, and no blocks.
Function &createRule(Module &M, Rule Kind);
/// In the order in which they were made.
SmallVector<Function *> findRules(const Module &M, Rule Kind);
llvm::SmallSetVector<const Slot *, 8> findGlobalsRead(const Function &Test);

/// A shadow that holds the value that \p Variable started with, once
/// rememberOldValues() has run.
Slot *getOldValue(Module &M, Slot &Variable);
/// The reverse. \returns null if \p Shadow is no such shadow.
const Slot *findVariableOfOld(const Module &M, const Slot &Shadow);
/// Fills in those shadows at the start of \p F.
void rememberOldValues(Function &F);

/// Assumes \p Tests, each of which returns only constants, at the start of the
/// entry. \p Bind gives the values of their arguments, if they have any.
void assumeAtStart(ArrayRef<Function *> Tests,
                   function_ref<Value *(const Argument &)> Bind = nullptr);
/// If all the integers in \p Test come from constants and `iN`s, computes them
/// in one `iN` that none of them overflows. Solvers are slow to mix the two.
void narrowIntegers(Function &Test);
/// The first instruction of \p F after those that the functions above add.
Instruction &findFirstOwnInstruction(Function &F);
/// Removes from \p F, which is not instrumented, those assumptions and its
/// hints.
void dropMonitorCalls(Function &F);

/// \p Text in quotes, with more room than a name gets.
std::string quoteRule(StringRef Text);
/// As in "alice = 5, old(bob) = 3". \p Lookup gives null for a value that is
/// not to be shown.
std::string describeValues(const Function &Test,
                           function_ref<const BigInt *(const Slot &)> Lookup);
} // namespace ts

#endif // TS_TRANSFORMS_RULES_H
