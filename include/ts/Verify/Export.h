//===- Export.h - The problem, for other solvers ----------------*- C++ -*-===//
#ifndef TS_VERIFY_EXPORT_H
#define TS_VERIFY_EXPORT_H

#include "ts/IR/Module.h"

namespace ts {
struct ExportOptions {
  /// How many iterations each entry of a loop may make, in a bounded condition.
  uint64_t MaxDepth = 10;
  /// Whether to leave out what is plainly true or false.
  bool Folds = true;
  /// For the comments; null if the module's own source is not at hand.
  const SourceFile *Source = nullptr;
};

// Each takes a module without memory, whose results have been spilled.

/// Writes SMT-LIB that is `sat` exactly if an assertion fails within the depth.
Error exportBoundedVC(const Module &Program, const ExportOptions &Options,
                      raw_ostream &OS);
/// Writes the opposite in infix: a formula that is valid exactly if none does.
Error exportBoxFormula(const Module &Program, const ExportOptions &Options,
                       raw_ostream &OS);

/// Writes Horn clauses, in CHC-COMP's format, that are `sat` exactly if no
/// assertion can fail.
Error exportHornClauses(const Module &Program, const ExportOptions &Options,
                        raw_ostream &OS);
} // namespace ts

#endif // TS_VERIFY_EXPORT_H
