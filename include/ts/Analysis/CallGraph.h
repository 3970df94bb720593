//===- CallGraph.h - Which functions call which -----------------*- C++ -*-===//
#ifndef TS_ANALYSIS_CALLGRAPH_H
#define TS_ANALYSIS_CALLGRAPH_H

#include "ts/IR/Module.h"

namespace ts {
/// Whatever \p F can call, directly or not; so \p F too, if it is recursive.
std::vector<Function *> findCallees(const Function &F);

/// A copy of the module of \p Entry that starts there, without the functions
/// that it cannot call, monitors apart. Globals keep their indices.
std::unique_ptr<Module> extractProgram(const Function &Entry);
} // namespace ts

#endif // TS_ANALYSIS_CALLGRAPH_H
