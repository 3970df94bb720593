//===- TextFormat.h - The .tsir format --------------------------*- C++ -*-===//
#ifndef TS_IR_TEXTFORMAT_H
#define TS_IR_TEXTFORMAT_H

#include "ts/IR/Module.h"

namespace ts {
/// The number after `tsir` on a file's first line.
inline constexpr unsigned IRFormatVersion = 2;

/// Parsing what this prints, and printing that, gives the same text.
void printModule(const Module &M, raw_ostream &OS);
std::string toText(const Module &M);
/// A comment to end an instruction's line with, or nothing.
using Annotator = function_ref<std::string(const Instruction &)>;
void printAnnotated(const Module &M, raw_ostream &OS, Annotator Comment);
/// By id, the blocks of \p F as that text names them.
std::vector<std::string> getBlockLabels(const Function &F);
/// Draws each function's control-flow graph, for Graphviz.
void printDot(const Module &M, raw_ostream &OS);

/// Reads this version or an earlier one. The result has passed the IR verifier.
Expected<std::unique_ptr<Module>> parseModule(const SourceFile &Source);
} // namespace ts

#endif // TS_IR_TEXTFORMAT_H
