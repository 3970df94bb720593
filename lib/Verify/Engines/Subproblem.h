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

} // namespace ts

#endif // TS_LIB_VERIFY_ENGINES_SUBPROBLEM_H
