//===- SameBody.h - Functions that differ only in names ---------*- C++ -*-===//
#ifndef TS_VERIFY_SAMEBODY_H
#define TS_VERIFY_SAMEBODY_H

#include "ts/IR/Module.h"

namespace ts {
/// Whether \p A and \p B differ in nothing but locations, names and messages,
/// given which globals and which callees may stand for each other.
bool haveSameBody(
    const Function &A, const Function &B,
    function_ref<bool(const Slot &, const Slot &)> MatchGlobals,
    function_ref<bool(const Function &, const Function &)> MatchCallees);
} // namespace ts

#endif // TS_VERIFY_SAMEBODY_H
