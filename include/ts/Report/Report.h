//===- Report.h - Results as text, JSON and SARIF ---------------*- C++ -*-===//
#ifndef TS_REPORT_REPORT_H
#define TS_REPORT_REPORT_H

#include "ts/Report/Result.h"

namespace llvm::json {
class OStream;
} // namespace llvm::json

namespace ts {
/// In colour if \p OS has colours enabled. Problems are left to the caller,
/// since they belong on standard error.
void printText(const CheckResult &R, raw_ostream &OS);
void printSummary(const Tally &T, raw_ostream &OS);

void writeJSON(const CheckResult &R, llvm::json::OStream &J);
/// Writes "location", if \p D has one. It names its file unless that is \p
/// File.
void writeLocation(const Diagnostic &D, StringRef File, llvm::json::OStream &J);
void writeValues(StringRef Key, const NamedValues &Values,
                 llvm::json::OStream &J);
/// Writes "warnings", if there are any.
void writeWarnings(ArrayRef<std::string> Messages, llvm::json::OStream &J);

struct SARIFRule {
  StringRef Id, Description, Remedy;
};

/// A SARIF 2.1.0 log is the header, results separated by commas, and the
/// trailer. A proof has no result, and prints nothing.
void printSARIFHeader(StringRef ToolVersion, ArrayRef<SARIFRule> Rules,
                      raw_ostream &OS);
void printSARIFResult(const CheckResult &R, raw_ostream &OS);
void printSARIFTrailer(raw_ostream &OS);
} // namespace ts

#endif // TS_REPORT_REPORT_H
