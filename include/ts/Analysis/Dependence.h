//===- Dependence.h - What an input can influence ---------------*- C++ -*-===//
#ifndef TS_ANALYSIS_DEPENDENCE_H
#define TS_ANALYSIS_DEPENDENCE_H

#include "ts/IR/Module.h"

namespace ts {
/// Whether two runs of \p F that differ only in the results of \p IsSource can
/// differ in which of \p IsSink they execute, or on what operands. A run that
/// never ends only stops early. \p F is in SSA form, with no load or call.
bool mayInfluence(const Function &F,
                  function_ref<bool(const Instruction &)> IsSource,
                  function_ref<bool(const Instruction &)> IsSink);
} // namespace ts

#endif // TS_ANALYSIS_DEPENDENCE_H
