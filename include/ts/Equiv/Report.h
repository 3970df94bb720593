//===- Report.h - Verdicts as text and JSON ---------------------*- C++ -*-===//
#ifndef TS_EQUIV_REPORT_H
#define TS_EQUIV_REPORT_H

#include "ts/Equiv/Equiv.h"
#include "ts/Support/ExitStatus.h"

namespace ts::equiv {
/// What was compared.
struct Heading {
  /// The text leaves them out if they are empty.
  PerSide<std::string> Files;
  /// Empty if the programs have no functions.
  std::string Entry;
  double Seconds = 0;
  /// For JSON, of libraries: the changes that the entry uses; and the exports
  /// that just one file has.
  std::vector<std::string> Changes, Added, Removed;
};

ExitStatus getExitStatus(Verdict V);
/// In colour if \p OS has colours enabled.
void printText(const Heading &About, const Result &R, raw_ostream &OS);
/// One line.
void printJSON(const Heading &About, const Result &R, raw_ostream &OS);
/// The line that follows those of several entries.
void printJSONSummary(const Heading &About, Verdict Worst, raw_ostream &OS);
/// The line for a comparison that bad input prevented.
void printJSONError(const Heading &About, StringRef Reason, raw_ostream &OS);
} // namespace ts::equiv

#endif // TS_EQUIV_REPORT_H
