//===- Subproblem.h - For engines that verify another program ---*- C++ -*-===//
#ifndef TS_LIB_VERIFY_ENGINES_SUBPROBLEM_H
#define TS_LIB_VERIFY_ENGINES_SUBPROBLEM_H

#include "ts/Analysis/CallGraph.h"
#include "ts/Verify/Verify.h"

namespace ts {
/// Gives \p Part, which was derived from \p P, so many rounds of the engines
/// that derive no further programs.
Verification verifyPart(Problem &P, const Module &Part, unsigned Rounds);
/// The engines of verifyPart.
ArrayRef<EngineInfo> getDirectEngines();

/// A new function of the same module and type, with \p Role in its name.
Function *cloneSignature(const Function &F, StringRef Role);
/// The same, with a copy of the body.
Function *cloneFunction(const Function &F, StringRef Role);
} // namespace ts

#endif // TS_LIB_VERIFY_ENGINES_SUBPROBLEM_H
