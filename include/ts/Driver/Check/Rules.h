//===- Rules.h - The user's tests, lowered into a module --------*- C++ -*-===//
#ifndef TS_DRIVER_CHECK_RULES_H
#define TS_DRIVER_CHECK_RULES_H

#include "ts/Driver/Check/Config.h"

namespace ts {
/// Finds what is wrong with the text of a rule.
Error checkRules(const CheckOptions &Options);
/// Lowers the rules but -pre into \p M, and gives its public arguments their
/// values.
Error addRules(Module &M, const CheckConfig &Config);
/// Those of the globs in -public that are plain names.
std::vector<StringRef> findPublicNames(const CheckOptions &Options);

/// Has runs of \p M start only where each of \p Conjuncts holds. This is -pre,
/// for every tool. Its arithmetic is exact, whatever the types in \p M. A name
/// is the entry's parameter at its position in \p Parameters, or else a global;
/// one that \p M lacks is a new input. A recursive entry is replaced by a
/// function that calls it, since later calls need not meet the condition.
Error assumePrecondition(Module &M, ArrayRef<StringRef> Conjuncts,
                         ArrayRef<Argument *> Parameters = {});

/// Whether \p Conjunct names one of \p Parameters.
bool namesParameter(StringRef Conjunct, ArrayRef<Argument *> Parameters);
} // namespace ts

#endif // TS_DRIVER_CHECK_RULES_H
